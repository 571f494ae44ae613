// The diameter and the most central vertices, from the few rows that bounds leave.
#pragma once

#include <apsp/centrality.h>
#include <apsp/stats.h>

#include "engine/api/bounds.h"

namespace apsp {

Diameter pruned_diameter(Pruning& pruning, bool center);

/// Whether pruned_centralities() can answer.
bool can_prune(const Graph& graph, const Options& options, const std::vector<Measure>& measures,
               const CentralityOptions& how);

/// Leaves in `pruning` what was solved, which for Direction::kIn is the reversed graph.
std::vector<Centrality> pruned_centralities(const Graph& graph, const Options& options,
                                            const PlanRequest& asked,
                                            const std::vector<Measure>& measures,
                                            const CentralityOptions& how,
                                            std::optional<Pruning>& pruning);

}  // namespace apsp
