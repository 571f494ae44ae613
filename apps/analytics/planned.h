// Questions about a graph, each answered by a solve that is planned for it and then ends.
#pragma once

#include <apsp/accessibility.h>
#include <apsp/centrality.h>
#include <apsp/solve.h>
#include <apsp/stats.h>

#include "engine/api/solver.h"

namespace apsp {

/// What is left of such a solve, which may have computed only a few of the table's rows.
struct Account {
  Description table = {};
  Timings timings = {};
};

// These two take the extremes from bounds where those hold, and else from all pairs.
Diameter planned_diameter(const Graph& graph, bool center, const Options& options,
                          const PlanRequest& asked, Account& account);
Stats planned_sampled_stats(const Graph& graph, const Sampling& how, const Options& options,
                            const PlanRequest& asked, Account& account);

/// The planner is told from how many rows paths will be counted, and if drawn rows are all that is
/// needed, only those are solved: a plan for all might close the whole matrix first.
/// check_options() must have passed.
std::vector<Centrality> planned_centralities(const Graph& graph,
                                             const std::vector<Measure>& measures,
                                             const CentralityOptions& how, Options options,
                                             PlanRequest asked, Account& account);

std::vector<NearPair> planned_nearest(const Graph& graph, std::size_t count, const Options& options,
                                      PlanRequest asked, Account& account);

Access planned_access(const Graph& graph, std::span<const double> amounts, const AccessOptions& how,
                      Options options, PlanRequest asked, Account& account);

/// Throws InputError unless `how` can be answered.
void check_access(const AccessOptions& how);

/// The lesser of `cutoff` and the largest radius. Checks `how`.
std::optional<Number> access_cutoff(const AccessOptions& how, const std::optional<Number>& cutoff);

}  // namespace apsp
