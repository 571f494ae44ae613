#include "analytics/planned_centrality.h"

#include <algorithm>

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
  if (how.samples == 0 || !std::ranges::all_of(measures, is_betweenness)) {
    return centralities(solver.emplace(make_solver(graph, options, asked)), measures, how);
  }
  std::vector<Vertex> drawn = drawn_rows(rows, how);
  if (options.from) {
    for (Vertex& row : drawn) row = (*options.from)[row];
  }
  options.from = drawn;
  std::vector<Centrality> found =
      centralities(solver.emplace(make_solver(graph, options, asked)), measures);
  for (Centrality& each : found) scale_up(each, drawn.size(), rows);
  return found;
}

std::vector<Centrality> centralities(RowSource& rows, const std::vector<Measure>& measures,
                                     const CentralityOptions& options) {
  const bool counts = std::ranges::any_of(measures, is_betweenness);
  if (options.samples > 0 && !counts) {
    throw InputError("only betweenness and edge-betweenness are estimated from samples");
  }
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
  if (!counts || !is_fresh) {
    return survey(rows, {.measures = measures, .options = options}).centralities;
  }
  SolverState& state = state_of(*given);
  state.reservation.set(0);  // the two never solve at once
  std::optional<Solver> planned;
  std::vector<Centrality> found = planned_centralities(
      table.graph, same_question(table, rows.control()), state.asked, measures, options, planned);
  state.seconds += planned.value().timings().solve;
  planned.reset();
  state.renew_reservation();
  return found;
}

}  // namespace apsp
