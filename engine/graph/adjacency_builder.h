// Sorts and merges a list of edges into a graph's arcs.
#pragma once

#include <apsp/options.h>

#include "engine/graph/graph_data.h"

namespace apsp {

/// Sets topology.arcs and all of `graph` that depends on weights, given topology.vertices and edges
/// and graph.traits. The edges must be valid; with no weights, each weighs 1. Linear time. Throws
/// ResourceError and Interrupted.
void build_adjacency(Weights weights, IntegerMaximum maximum, Topology& topology, GraphData& graph,
                     const Control& control);

/// An empty list of the narrowest type that holds such weights.
ArcWeights list_for(const WeightProfile& weights);

}  // namespace apsp
