// New weights for a graph whose arcs they cannot change, with no sorting.
#pragma once

#include "engine/graph/graph_data.h"

namespace apsp {

/// Whether the graph stores its edges, and each way of each is an arc of its own: none is parallel,
/// closed or a self-loop.
inline bool has_arc_for_each_way(const GraphData& graph) {
  const EdgeTable* edges = graph.topology->edges.get();
  return edges != nullptr && graph.arcs == edges->tails.size() * (graph.traits.directed ? 1 : 2);
}

/// Does for `renewed`, which has the topology of `old`, what build_adjacency() would. Returns false
/// instead unless `old` has an arc for each way, and each edge a finite weight.
bool weigh_same_arcs(const Graph& old, const Weights& weights, GraphData& renewed,
                     const Control& control);

}  // namespace apsp
