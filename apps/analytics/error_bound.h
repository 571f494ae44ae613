// Betweenness from as many samples as CentralityOptions::error needs.
#pragma once

#include <apsp/centrality.h>

#include "engine/api/solver.h"

namespace apsp {

/// centralities() of the problem's table, for how.error. rows() gives that table, and is not called
/// if random paths are all that the measures need. All ranks call it together.
std::vector<Centrality> within_error(const Problem& problem, const PlanRequest& asked,
                                     const std::function<RowSource&()>& rows,
                                     const std::vector<Measure>& measures,
                                     const CentralityOptions& how);

}  // namespace apsp
