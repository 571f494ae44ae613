// The diameter and the most central vertices, from the few rows that bounds leave.
#pragma once

#include "analytics/planned.h"
#include "engine/api/bounds.h"

namespace apsp {

Diameter pruned_diameter(Pruning& pruning, bool center);

/// Whether pruned_centralities() can answer.
bool can_prune(const Graph& graph, const Options& options, const std::vector<Measure>& measures,
               const CentralityOptions& how);

/// by_bounds(Pruning&) where bounds hold, and else from_rows(RowSource&) of a solve of all pairs.
auto by_bounds_or_rows(const Graph& graph, const Options& options, const PlanRequest& asked,
                       Account& account, const auto& by_bounds, const auto& from_rows) {
  if (!suits_bounds(graph, options)) {
    Solver rows = make_solver(graph, options, asked);
    auto found = from_rows(rows);
    account = {rows.description(), rows.timings()};
    return found;
  }
  Pruning pruning(graph, options, asked);
  auto found = by_bounds(pruning);
  account = {pruning.problem().description, pruning.timings()};
  return found;
}

/// For Direction::kIn, the account is of the reversed graph.
std::vector<Centrality> pruned_centralities(const Graph& graph,
                                            const std::vector<Measure>& measures,
                                            const CentralityOptions& how, const Options& options,
                                            const PlanRequest& asked, Account& account);

}  // namespace apsp
