// The one tolerance for "this arc is on a shortest path", by a table's distances.
#pragma once

#include <apsp/row_source.h>

#include "kernels/routes.h"

namespace apsp {

/// Whether the table's distances and its graph's weights are integers on one scale.
bool adds_exactly(const Description& table);

/// How far below 0 the graph's least distance lies. Throws NegativeCycleError.
double depth_of(const Graph& graph, const Control& control);

/// All that rounding can explain, if no distance lies more than `depth` below 0. It is none if the
/// table adds exactly.
Slack slack_of(const Description& table, double depth);

}  // namespace apsp
