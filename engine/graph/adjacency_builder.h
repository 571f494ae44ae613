// Sorts and merges a list of edges into a graph's arcs.
#pragma once

#include <apsp/options.h>

#include "engine/graph/graph_data.h"

namespace apsp {

/// Sets graph.form, arcs, weights and dropped, given its vertices and traits. The edges must be
/// valid, and are freed early. Linear time. Throws ResourceError and Interrupted.
void build_adjacency(Edges edges, GraphData& graph, const Control& control);

}  // namespace apsp
