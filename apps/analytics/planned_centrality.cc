// Which solve, if any, suits the centralities that are asked for.
#include <algorithm>

#include "analytics/error_bound.h"
#include "analytics/figures.h"
#include "analytics/local_efficiency.h"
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

/// The whole table is never solved, so the subgraphs decide whether a type of integer will do.
Centrality local_efficiency_alone(const Graph& graph, Direction direction, const Options& options,
                                  const PlanRequest& asked, Account& account) {
  const Stopwatch watch;
  const Problem problem = prepare(graph, options);
  const std::optional<ValueType> integers = problem.type_is_open ? options.type : std::nullopt;
  account = {problem.description};
  account.table.type = integers.value_or(account.table.type);
  Centrality found = local_efficiency(account.table, direction, options.control, asked, integers);
  account.timings.solve = watch.seconds();
  return found;
}

/// The table is solved only if random paths will not do.
std::vector<Centrality> planned_within_error(const Graph& graph,
                                             const std::vector<Measure>& measures,
                                             const CentralityOptions& how, const Options& options,
                                             const PlanRequest& asked, Account& account) {
  const Stopwatch watch;
  const Problem problem = prepare(graph, options);
  std::optional<Solver> solver;
  const auto table = [&]() -> RowSource& {
    return solver ? *solver : solver.emplace(make_solver(graph, options, asked));
  };
  std::vector<Centrality> found = within_error(problem, asked, table, measures, how);
  account =
      solver ? Account{solver->description(), solver->timings()} : Account{problem.description};
  if (!solver) account.table.method = Method::kSearch;
  account.timings.solve = watch.seconds() - account.timings.start;
  return found;
}

}  // namespace

std::vector<Centrality> planned_centralities(const Graph& graph,
                                             const std::vector<Measure>& measures,
                                             const CentralityOptions& how, Options options,
                                             PlanRequest asked, Account& account) {
  if (measures == std::vector{Measure::kLocalEfficiency}) {
    return {local_efficiency_alone(graph, how.direction, options, asked, account)};
  }
  if (can_prune(graph, options, measures, how)) {
    return pruned_centralities(graph, measures, how, options, asked, account);
  }
  const std::size_t rows = options.from ? options.from->size() : graph.vertices();
  if (std::ranges::any_of(measures, is_betweenness)) {
    asked.question = {.counted_rows = how.samples > 0 ? std::min(how.samples, rows) : rows};
  }
  if (how.error) return planned_within_error(graph, measures, how, options, asked, account);

  const bool only_drawn = how.samples > 0 && std::ranges::all_of(measures, is_betweenness);
  if (only_drawn) {
    std::vector<Vertex> drawn = drawn_rows(rows, how);
    if (options.from) {
      for (Vertex& row : drawn) row = (*options.from)[row];
    }
    options.from = std::move(drawn);
  }
  Solver table = make_solver(graph, options, asked);
  std::vector<Centrality> found = centralities(
      table, measures, only_drawn ? CentralityOptions{.endpoints = how.endpoints} : how);
  if (only_drawn) {
    for (Centrality& each : found) scale_up(each, table.description().rows.size(), rows);
  }
  account = {table.description(), table.timings()};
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
    if (Account account; can_prune(table.graph, whole, measures, options)) {
      return pruned_centralities(table.graph, measures, options, whole, asked, account);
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
  Account account;
  std::vector<Centrality> found = planned_centralities(
      table.graph, measures, options, same_question(table, rows.control()), state.asked, account);
  state.seconds += watch.seconds() - account.timings.start;
  state.renew_reservation();
  return found;
}

}  // namespace apsp
