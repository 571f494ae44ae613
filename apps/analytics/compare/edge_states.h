// Turns for the reference, by the textbook's way and not the engine's: a route's state is the edge
// that it came by.
#pragma once

#include <apsp/graph.h>

namespace apsp::compare {

struct EdgeStates {
  /// With no turns. A route from vertex v starts at v, and may end at any state that v owns.
  Graph graph;
  std::vector<Vertex> owners;
};

/// For a graph with turns.
EdgeStates edge_states(const Graph& graph, const Control& control);

}  // namespace apsp::compare
