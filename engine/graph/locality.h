// An order of the vertices that keeps neighbours close in memory.
#pragma once

#include "engine/graph/graph_data.h"

namespace apsp {

struct LocalOrder {
  std::vector<Vertex> vertices;  ///< Empty if the graph's own order will do.
  /// In an undirected graph, no vertex is more arcs than this from the first of its component.
  std::size_t depth = kNoVertex;

  double bytes() const { return static_cast<double>(vertices.size() * sizeof(Vertex)); }
};

/// Depends on the arcs alone, and is kept with them. Linear time.
std::shared_ptr<const LocalOrder> local_order(const Graph& graph, const Control& control);

}  // namespace apsp
