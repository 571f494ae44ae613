#include <apsp/solve.h>
#include <fmt/core.h>

#include <cstring>
#include <numeric>

#include "engine/routes/load_job.h"
#include "engine/routes/region_loads.h"
#include "engine/routes/turning_loads.h"
#include "engine/runtime/block_progress.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/partners.h"
#include "engine/runtime/value_type.h"
#include "engine/solver/rank_rows.h"
#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

/// The same entries as i32, in the same memory.
DenseMatrix narrowed(const DenseMatrix& wide) {
  auto* bytes = static_cast<std::byte*>(wide.data());
  for (std::size_t i = 0; i < wide.rows() * wide.columns(); ++i) {
    std::int64_t entry = 0;
    std::memcpy(&entry, bytes + i * sizeof entry, sizeof entry);
    const auto narrow = to_entry<std::int32_t>(entry, 1);
    std::memcpy(bytes + i * sizeof narrow, &narrow, sizeof narrow);
  }
  return {ValueType::kI32, wide.rows(),    wide.columns(),
          bytes,           wide.columns(), std::make_shared<DenseMatrix>(wide)};
}

}  // namespace

SolverState::SolverState(const Graph& graph, const Options& options, const PlanRequest& how)
    : SolverState(Stopwatch(), graph, options, how) {}

SolverState::SolverState(const Stopwatch& watch, const Graph& graph, const Options& options,
                         const PlanRequest& how)
    : problem(prepare(graph, options)),
      asked(how),
      plan(make_plan(problem, asked)),
      seconds(watch.seconds() - plan.start_seconds),
      summarised(problem.rows()) {
  if (problem.control.log) problem.control.log(fmt::format("planning took {:.3g} s", seconds));
  renew_reservation();
  asked.checkpoint = nullptr;  // it is of this solve, and not of others planned like it
  problem.description.device = plan.device;
  problem.description.method = plan.method;
  if (problem.type_is_open && !asked.question.wants_matrix() && asked.question.nearest == 0) {
    summarise_the_rest();
    settle_type(options.type);
  }
}

Reduction SolverState::run(std::span<const Vertex> rows, const ReductionRequest& request,
                           const DenseMatrix* out, bool only_totals) {
  const Folds folds(problem.description, request, problem.control);
  if (rows.empty()) return Tallies<double>(folds, 0).reduction(problem.description, folds);
  const Stopwatch watch;
  const bool stands_alone = out == nullptr || rows.size() == problem.rows();
  reservation.set(0);
  Reduction reduction = plan.runner->run({rows, folds, out,
                                          stands_alone ? heartbeat(problem.control, "solving")
                                                       : BlockProgress::heartbeat(problem.control),
                                          only_totals});
  check_unchanged(problem.description.graph);
  renew_reservation();
  for (std::size_t i = 0; i < rows.size(); ++i) summarise(rows[i], reduction.rows[i]);
  seconds += watch.seconds();
  return reduction;
}

std::size_t SolverState::block_rows() const {
  return rows_per_block(problem.description, problem.control, plan.runner->batch_rows());
}

void SolverState::summarise(Vertex row, const RowFigures& figures) {
  if (summarised[row]) return;
  summarised[row] = true;
  include(totals.summary, figures);
  totals.least = std::min(totals.least, figures.least);
}

void SolverState::summarise_the_rest() {
  std::vector<Vertex> rest;
  for (Vertex row = 0; row < problem.rows(); ++row) {
    if (!summarised[row]) rest.push_back(row);
  }
  if (team().size() > 1) {
    const Hand hand =
        rest.size() == problem.rows() ? plan.runner->deal(team().rank(), team().size()) : Hand();
    if (have_same_key(team(), hand.key)) {
      run(hand.rows, {}, nullptr, true);
      summarised.assign(problem.rows(), true);
      return;
    }
  }
  if (rest.empty()) return;
  const std::vector<Vertex> own = owned_by(team().rank(), rest);
  run(own, {}, nullptr, own.size() == problem.rows());
}

void SolverState::settle_type(std::optional<ValueType> wanted) {
  const auto [summary, least] = team_totals();
  const auto lowest = std::get<std::int64_t>(least);
  const auto highest = std::get<std::int64_t>(summary.diameter.value_or(Number()));
  problem.settle_type(lowest, highest, wanted);
}

Solver::Solver(const Graph& graph, const Options& options)
    : Solver(make_solver(graph, options, {options.device, options.method})) {}

Solver::Solver(std::unique_ptr<SolverState> state) : state_(std::move(state)) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

const Description& Solver::description() const { return state_->problem.description; }

const Control& Solver::control() const { return state_->problem.control; }

void Solver::read_rows(std::span<const Vertex> rows, const DenseMatrix& out) {
  check_rows(description(), rows, out);
  state_->read_together(rows, out);
}

std::size_t Solver::block_rows() const {
  return state_->team().least(static_cast<std::int64_t>(state_->block_rows()));
}

Summary Solver::summary() {
  state_->summarise_the_rest();
  return state_->team_totals().summary;
}

Reduction Solver::reduce(const ReductionRequest& request) {
  const Description& own = description();
  if (request.incoming && (own.graph.directed() || own.rows != own.columns)) {
    // Reading tiles again costs far less than closing them again, and a few rows far less than a
    // row for each column.
    constexpr std::size_t kManyColumnsPerRow = 8;
    if ((state_->plan.tiled && own.method == Method::kDense) ||
        own.rows.size() * kManyColumnsPerRow <= own.columns.size()) {
      return RowSource::reduce(request);
    }
    // The distances to a vertex are those from it in the reversed graph.
    Options turned = same_question(own, control());
    std::swap(turned.from, turned.to);
    if (own.decimals == 0) turned.type = own.type;  // which is settled already
    PlanRequest asked = state_->asked;
    asked.device = own.device;
    asked.method = own.method;
    state_->reservation.set(0);  // the two never solve at once
    std::optional<Reduction> reduction;
    // Decimals that are exact one way may be too large to prove so the other way.
    if (SolverState reverse(reversed(own.graph, control()), turned, asked);
        reverse.problem.description.decimals == own.decimals) {
      reduction = reverse.reduce_together(request);
      state_->seconds += reverse.seconds;
    }
    state_->renew_reservation();
    return reduction ? std::move(*reduction) : RowSource::reduce(request);
  }
  return state_->reduce_together(request);
}

Loads Solver::loads(const LoadRequest& request) {
  const Stopwatch watch;
  const double seconds_before = state_->seconds;
  const Description& own = description();
  if (has_turns(own.graph)) {
    state_->reservation.set(0);
    Solver inner = make_solver(expanded(own.graph), same_question(own, control()), state_->asked);
    Loads loads = turning_loads(own, inner, request);
    state_->renew_reservation();
    state_->seconds += watch.seconds();
    return loads;
  }
  refuse_zero_cycles(own.graph, control());
  if (own.device == Device::kCpu && own.method == Method::kSearch &&
      suits_regions(state_->problem)) {
    Loads loads =
        count_in_regions(state_->problem, request, state_->team(), RankRows(*this).rows());
    state_->seconds += watch.seconds();
    return loads;
  }
  std::optional<Solver> other;
  if (const std::optional<Options> options = whole_rows_solve(own, control())) {
    state_->reservation.set(0);
    other = make_solver(own.graph, *options, state_->asked);
  }
  Solver& whole = other ? *other : *this;
  RankRows rank_rows(whole);
  Loads loads = count_where_solved({own, rank_rows, request, state_->team(), rank_rows.rows()},
                                   *whole.state_->plan.runner);
  state_->renew_reservation();
  state_->seconds = seconds_before + watch.seconds();
  return loads;
}

Timings Solver::timings() const {
  Timings timings = state_->plan.runner->timings();
  timings.solve = state_->seconds;
  timings.start = state_->plan.start_seconds;
  return timings;
}

Result solve(const Graph& graph, const Options& options) {
  SolverState state(graph, options, {options.device, options.method, {Question::Output::kMatrix}});
  Description& description = state.problem.description;
  DenseMatrix matrix(description.type, description.rows.size(), description.columns.size());
  if (matrix.rows() > 0) state.run(first_rows(matrix.rows()), {}, &matrix);
  if (state.problem.type_is_open) {
    state.settle_type(options.type);
    if (description.type != matrix.type()) matrix = narrowed(matrix);
  }
  return {std::move(description), std::move(matrix), options.control};
}

}  // namespace apsp
