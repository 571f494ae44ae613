// A request for loads, in the terms of the code that counts them.
#pragma once

#include "engine/routes/route_graph.h"
#include "engine/table/loads.h"

namespace apsp {

class Runner;

struct LoadJob {
  /// The table whose pairs count.
  const Description& table;
  /// The same rows with every vertex as a column, which paths are found from. Often the table's
  /// own.
  RowSource& whole;
  const LoadRequest& request;
  RouteGraph graph;
  FixedPoint fixed;
  std::vector<std::uint8_t> is_end;  ///< For each vertex, whether it is a column of the table.

  LoadJob(const Description& pairs, RowSource& rows, const LoadRequest& wanted);

  /// Of the route graph's vertices, and its arcs if they are asked for.
  std::size_t places() const;

  /// From the two words of each place.
  Loads loads(std::vector<std::uint64_t> words) const;
};

/// The solve that gives LoadJob::whole, or nothing if the table's own rows will do.
std::optional<Options> whole_rows_solve(const Description& table, const Control& control);

/// Reads blocks of rows to the host, and counts on the CPU.
Loads count_on_cpu(const LoadJob& job);

/// Counts on the GPU if that is where `runner` computes the job's whole rows, else as above.
Loads count_where_solved(const LoadJob& job, Runner& runner);

}  // namespace apsp
