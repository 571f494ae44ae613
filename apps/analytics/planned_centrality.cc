#include "analytics/planned_centrality.h"

#include <algorithm>

#include "analytics/error_bound.h"
#include "analytics/figures.h"
#include "analytics/pruned.h"
#include "analytics/survey.h"
#include "engine/api/table.h"

namespace apsp {
namespace {

/// Whether nothing has been computed under a plan that knows nothing of counting paths.
bool may_plan_again(const SolverState& state) {
  return state.asked.question.counted_rows == 0 && !state.summarised.empty() &&
         std::ranges::count(state.summarised, true) == 0;
}

}  // namespace

std::vector<Centrality> planned_centralities(const Graph& graph, Options options, PlanRequest asked,
                                             const std::vector<Measure>& measures,
                                             const CentralityOptions& how,
                                             std::optional<Solver>& solver) {
  const std::size_t rows = options.from ? options.from->size() : graph.vertices();
  if (std::ranges::any_of(measures, is_betweenness)) {
    asked.question = {.counted_rows = how.samples > 0 ? std::min(how.samples, rows) : rows};
  }
  solver.reset();
  const auto table = [&]() -> RowSource& {
    return solver ? *solver : solver.emplace(make_solver(graph, options, asked));
  };
  if (how.error) return within_error(prepare(graph, options), asked, table, measures, how);
  if (how.samples == 0 || !std::ranges::all_of(measures, is_betweenness)) {
    return centralities(table(), measures, how);
  }
  std::vector<Vertex> drawn = drawn_rows(rows, how);
  if (options.from) {
    for (Vertex& row : drawn) row = (*options.from)[row];
  }
  options.from = drawn;
  std::vector<Centrality> found = centralities(table(), measures, {.endpoints = how.endpoints});
  for (Centrality& each : found) scale_up(each, drawn.size(), rows);
  return found;
}

std::vector<Centrality> centralities(RowSource& rows, const std::vector<Measure>& measures,
                                     const CentralityOptions& options) {
  check_options(measures, options);
  const bool counts = std::ranges::any_of(measures, is_betweenness);
  auto* given = dynamic_cast<Solver*>(&rows);
  const bool is_fresh = given != nullptr && may_plan_again(state_of(*given));
  const Description& table = rows.description();
  if (is_fresh && table.rows == first_rows(table.graph.vertices()) && table.columns == table.rows) {
    const PlanRequest& asked = state_of(*given).asked;
    Options whole = same_question(table, rows.control());
    whole.from = whole.to = std::nullopt;
    whole.method = asked.method;
    if (std::optional<Pruning> pruning; can_prune(table.graph, whole, measures, options)) {
      return pruned_centralities(table.graph, whole, asked, measures, options, pruning);
    }
  }
  if (options.error && !is_fresh) {
    return within_error(
        prepare(table.graph, same_question(table, rows.control())),
        given != nullptr ? state_of(*given).asked : PlanRequest(),
        [&]() -> RowSource& { return rows; }, measures, options);
  }
  if (!counts || !is_fresh) {
    return survey(rows, {.measures = measures, .options = options}).centralities;
  }
  SolverState& state = state_of(*given);
  state.reservation.set(0);  // the two never solve at once
  const Stopwatch watch;
  std::optional<Solver> planned;
  std::vector<Centrality> found = planned_centralities(
      table.graph, same_question(table, rows.control()), state.asked, measures, options, planned);
  state.seconds += watch.seconds() - (planned ? planned->timings().start : 0);
  planned.reset();
  state.renew_reservation();
  return found;
}

}  // namespace apsp
