// The efficiency of the subgraph on each vertex's neighbours (Latora and Marchiori 2001).
#pragma once

#include <apsp/centrality.h>

#include "engine/api/solver.h"

namespace apsp {

/// Reads none of the table's distances. Sets its device and method to those that solved the largest
/// subgraph. `integers` is the type that the subgraphs' distances must fit, if any.
Centrality local_efficiency(Description& table, Direction direction, const Control& control,
                            const PlanRequest& asked, std::optional<ValueType> integers = {});

}  // namespace apsp
