// The efficiency of the subgraph on each vertex's neighbours (Latora and Marchiori 2001).
#pragma once

#include <apsp/centrality.h>

#include "engine/api/solver.h"

namespace apsp {

/// Reads none of the table's distances. Sets its device and method to those that solved the largest
/// subgraph.
Centrality local_efficiency(Description& table, Direction direction, const Control& control,
                            const PlanRequest& asked);

}  // namespace apsp
