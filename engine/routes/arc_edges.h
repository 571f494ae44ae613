// From the arcs that the methods see to the input's edges.
#pragma once

#include "engine/metric/metric.h"

namespace apsp {

inline constexpr EdgeNumber kNoEdge = ~EdgeNumber{0};

/// For each arc of Metric::arcs(), the place in Graph::edge_list() of the edge that it stands for,
/// or kNoEdge for a turn. Each way of an edge is at most one arc.
std::vector<EdgeNumber> edges_of_arcs(const Metric& metric);

}  // namespace apsp
