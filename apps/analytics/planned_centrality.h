// Centralities from a solve that is planned for them.
#pragma once

#include <apsp/centrality.h>

#include "engine/api/solver.h"

namespace apsp {

/// centralities() of the table that `options` describe. The planner is told from how many rows
/// paths will be counted, and if drawn rows are all that is needed, only those are solved: a plan
/// for all might close the whole matrix first. `solver` is left with the table that was used, if
/// any was. check_options() must have passed.
std::vector<Centrality> planned_centralities(const Graph& graph, Options options, PlanRequest asked,
                                             const std::vector<Measure>& measures,
                                             const CentralityOptions& how,
                                             std::optional<Solver>& solver);

}  // namespace apsp
