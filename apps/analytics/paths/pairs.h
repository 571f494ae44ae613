// What a list of pairs asks of a solve.
#pragma once

#include <apsp/paths.h>

namespace apsp::paths {

/// Throws InputError for a pair outside the graph, options.from or options.to.
void check_pairs(const Graph& graph, std::span<const VertexPair> pairs, const Options& options);

}  // namespace apsp::paths
