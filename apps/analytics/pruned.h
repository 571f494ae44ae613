// The diameter and the most central vertices, from the few rows that bounds leave.
#pragma once

#include "analytics/planned.h"
#include "engine/api/bounds.h"

namespace apsp {

Diameter pruned_diameter(Pruning& pruning, bool center);

/// Whether pruned_centralities() can answer.
bool can_prune(const Graph& graph, const Options& options, const std::vector<Measure>& measures,
               const CentralityOptions& how);

/// For Direction::kIn, the account is of the reversed graph.
std::vector<Centrality> pruned_centralities(const Graph& graph,
                                            const std::vector<Measure>& measures,
                                            const CentralityOptions& how, const Options& options,
                                            const PlanRequest& asked, Account& account);

}  // namespace apsp
