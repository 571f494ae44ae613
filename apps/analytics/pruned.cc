#include "analytics/pruned.h"

#include <apsp/solve.h>

#include <algorithm>
#include <utility>

#include "analytics/figures.h"
#include "analytics/survey.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/solver.h"
#include "engine/api/table.h"

namespace apsp {
namespace {

std::vector<Centrality> of_rows(Pruning& pruning, std::vector<Vertex> rows,
                                const std::vector<Measure>& measures) {
  return survey(pruning.solve(std::move(rows)), {.measures = measures}).centralities;
}

std::vector<Vertex> rows_for(Pruning& pruning, Measure measure, std::size_t top) {
  if (measure == Measure::kEccentricity) return least_eccentric_rows(pruning, top);
  return nearest_rows(
      pruning, measure == Measure::kCloseness ? Nearness::kCloseness : Nearness::kHarmonic, top);
}

/// With a `top` of 0, all vertices have their values.
std::vector<Centrality> most_central(Pruning& pruning, const std::vector<Measure>& measures,
                                     std::size_t top) {
  const std::vector<Vertex> all = first_rows(pruning.problem().description.graph.vertices());
  if (top == 0) {
    // The bounds of floats never meet.
    if (!pruning.problem().description.decimals) return of_rows(pruning, all, measures);
    return std::vector(measures.size(), Centrality{.measure = Measure::kEccentricity,
                                                   .vertices = all,
                                                   .values = all_eccentricities(pruning)});
  }

  std::vector<Vertex> rows;
  for (const Measure measure : measures) {
    std::vector<Vertex> both;
    std::ranges::set_union(rows, rows_for(pruning, measure, top), std::back_inserter(both));
    rows = std::move(both);
  }
  std::vector<Centrality> found = of_rows(pruning, rows, measures);
  for (Centrality& each : found) {
    const auto values = std::exchange(each.values, std::vector<std::optional<Number>>(all.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) each.values[rows[i]] = values[i];
    each.vertices = all;
  }
  return found;
}

}  // namespace

Diameter pruned_diameter(Pruning& pruning, bool center) {
  ExtremeRows needed = extreme_rows(pruning, center);
  Diameter found = extremes_of(pruning.solve(std::move(needed.rows)),
                               std::move(needed.largest_component), center);
  pruning.settle_type(found.diameter.value());
  found.searches = pruning.searches();
  return found;
}

Diameter diameter(RowSource& rows, bool center) {
  return extremes_of(rows, strong_components(rows.description().graph, rows.control()).largest(),
                     center);
}

Diameter planned_diameter(const Graph& graph, bool center, const Options& options,
                          const PlanRequest& asked, Account& account) {
  return by_bounds_or_rows(
      graph, options, asked, account,
      [&](Pruning& pruning) { return pruned_diameter(pruning, center); },
      [&](RowSource& rows) { return diameter(rows, center); });
}

Diameter diameter(const Graph& graph, const Options& options, bool center) {
  Account account;
  return planned_diameter(graph, center, options,
                          {options.device, options.method, {Question::Output::kFigures}}, account);
}

bool can_prune(const Graph& graph, const Options& options, const std::vector<Measure>& measures,
               const CentralityOptions& how) {
  const auto is_bounded = [&](Measure measure) {
    return measure == Measure::kEccentricity ||
           (how.top > 0 && (measure == Measure::kCloseness || measure == Measure::kHarmonic));
  };
  return !measures.empty() && std::ranges::all_of(measures, is_bounded) &&
         suits_bounds(graph, options);
}

std::vector<Centrality> pruned_centralities(const Graph& graph,
                                            const std::vector<Measure>& measures,
                                            const CentralityOptions& how, const Options& options,
                                            const PlanRequest& asked, Account& account) {
  Pruning pruning(how.direction == Direction::kIn ? reversed(graph, options.control) : graph,
                  options, asked);
  if (pruning.problem().type_is_open) pruned_diameter(pruning, false);
  std::vector<Centrality> found = most_central(pruning, measures, how.top);
  account = {pruning.problem().description, pruning.timings()};
  return found;
}

}  // namespace apsp
