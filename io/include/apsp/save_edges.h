// Writes results beside the edges that they are about.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

#include <filesystem>
#include <vector>

namespace apsp {

/// Saves a row for each edge of the input, in its order, as CSV, or for x.tsv with tabs. The rows
/// are the input's own if ReadOptions::keep_rows kept them; else `edge`, `from`, `to`, `weight` and
/// Graph::columns(). The `results` follow, each with a value for each edge of Graph::edge_list().
/// If some rows have a way back, each result also gets a column NAME_back. The file appears whole
/// or not at all. Throws InputError for a wrong count or path, and ResourceError.
void save_edges(const Graph& graph, const std::vector<Column>& results,
                const std::filesystem::path& path, const Control& control = {});

}  // namespace apsp
