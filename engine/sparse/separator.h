// Cuts a connected graph in two by removing few nodes.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

#include <optional>

#include "engine/runtime/lists.h"

namespace apsp {

/// The fewest nodes that separate the first `ends` nodes of `graph` from the last `ends`, or
/// nothing if that takes more than `most`. Every arc has a twin, and the nodes are numbered as a
/// breadth-first search from the rim meets them. Adds the arcs looked at to `steps`.
std::optional<std::vector<Vertex>> find_separator(const Lists<Vertex>& graph, std::size_t ends,
                                                  std::size_t most, std::size_t& steps,
                                                  const Control& control);

}  // namespace apsp
