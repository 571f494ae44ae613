// What a job starts from: a graph to solve, or a table that is solved already.
#pragma once

#include <apsp/read_graph.h>
#include <apsp/row_source.h>

#include <memory>

namespace apsp::job {

struct Source {
  Graph graph;
  std::unique_ptr<RowSource> solved = {};  ///< The graph's table, if there is one.
  std::string name = "the result";         ///< For messages.
};

/// When to check a saved result's graph if that is a matrix, as large as the distances.
enum class WeightCheck { kOnOpening, kOnDemand };

/// Whether `path` names a saved result. "-" is standard input, which holds a graph.
bool is_saved(const std::string& path);

/// Reads a graph, or opens a saved result. That keeps the reading that it was solved with, so it
/// refuses `reading_option`, which is one that was given, such as "--weight", or else empty.
Source open(const std::string& path, const ReadOptions& reading, std::string_view reading_option,
            WeightCheck check);

/// What the list "zones" means as the value of `option`: the graph's zones, or nothing if it has
/// none but has a vertex of that name. Otherwise throws InputError.
std::optional<std::vector<Vertex>> zones_meant(const Graph& graph, std::string_view option);

}  // namespace apsp::job
