// A request for loads, in the terms of the code that counts them.
#pragma once

#include "engine/routes/route_graph.h"
#include "engine/runtime/team.h"
#include "engine/table/loads.h"

namespace apsp {

class Runner;

/// Where paths are counted, and from which rows.
struct LoadSources {
  /// The table whose pairs count.
  const Description& table;
  const Control& control;
  const LoadRequest& request;
  Team& team;
  RouteGraph graph;
  /// The rows that this rank counts from, with those of nearby vertices together. Those that
  /// have no arc to start on are left out.
  std::vector<Vertex> sources;

  /// See RouteGraph for `distances` and `useful`. `own_rows` rise, and are put in balls of
  /// `ball_rows`.
  LoadSources(const Description& pairs, const Description& distances,
              std::span<const std::uint64_t> useful, const LoadRequest& wanted, Team& ranks,
              std::span<const Vertex> own_rows, std::size_t ball_rows, const Control& limits);

  /// Of all ranks, from this one's Routes::words.
  Loads loads(std::span<const std::uint64_t> words) const;
};

/// For counting from rows of distances. All ranks make one together.
struct LoadJob : LoadSources {
  /// The table's rows with every vertex as a column. Often the table's own.
  RowSource& whole;

  /// This rank can read `own_rows`, which rise.
  LoadJob(const Description& pairs, RowSource& rows, const LoadRequest& wanted, Team& ranks,
          std::span<const Vertex> own_rows);
};

/// The solve that gives LoadJob::whole, or nothing if the table's own rows will do.
std::optional<Options> whole_rows_solve(const Description& table, const Control& control);

/// Reads `rows` to the host in blocks, and adds their loads to `words`. Shows each block to the
/// reducer, if there is one.
void add_on_cpu(const LoadJob& job, std::span<const Vertex> rows, std::span<std::uint64_t> words,
                BlockReducer* reducer = nullptr);

Loads count_on_cpu(const LoadJob& job);

/// Counts on the GPU if that is where `runner` computes the job's whole rows, else as above.
Loads count_where_solved(const LoadJob& job, Runner& runner);

}  // namespace apsp
