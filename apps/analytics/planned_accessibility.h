// nearest() and access() from solves that are planned for them.
#pragma once

#include <apsp/accessibility.h>

#include "analytics/account.h"
#include "engine/api/solver.h"

namespace apsp {

std::vector<NearPair> planned_nearest(const Graph& graph, std::size_t count, const Options& options,
                                      PlanRequest asked, Account& account);

Access planned_access(const Graph& graph, std::span<const double> amounts, const AccessOptions& how,
                      Options options, PlanRequest asked, Account& account);

/// Throws InputError unless `how` can be answered.
void check_access(const AccessOptions& how);

/// The lesser of `cutoff` and the largest radius. Checks `how`.
std::optional<Number> access_cutoff(const AccessOptions& how, const std::optional<Number>& cutoff);

}  // namespace apsp
