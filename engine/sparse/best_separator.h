// Cuts a connected graph in several directions, and keeps the best cut.
#pragma once

#include "engine/sparse/separator.h"

namespace apsp {

/// Every arc has a twin. Nothing if the graph is too small to cut, or needs more than `most` nodes.
std::optional<std::vector<Vertex>> best_separator(const Lists<Vertex>& graph, std::size_t most,
                                                  const Control& control);

}  // namespace apsp
