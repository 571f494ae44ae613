#include "job/job.h"

#include <fmt/core.h>

#include "analytics/figures.h"
#include "analytics/local_efficiency.h"
#include "analytics/paths/pairs.h"
#include "analytics/pictures/heatmap_plan.h"
#include "analytics/planned_accessibility.h"
#include "analytics/planned_centrality.h"
#include "analytics/pruned.h"
#include "analytics/sampled_stats.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"

namespace apsp::job {

Job::Job(Source source, Settings settings)
    : source_(std::move(source)), settings_(std::move(settings)) {
  Options& options = settings_.options;
  if (is_solved()) {
    const ValueType type = source_.solved->description().type;
    if (options.type.value_or(type) != type) {
      throw InputError(fmt::format("{} was solved as {}; for \a--type {}\a, give the graph instead",
                                   source_.name, name(type), name(*options.type)));
    }
    if (settings_.min_weight) {
      options = solving_options();
      part_.reset();
      source_.solved.reset();
    } else if (options.device != Device::kAuto || options.method != Method::kAuto) {
      warnings_.push_back(source_.name +
                          " is already solved, so \a--device\a and \a--method\a have no effect");
    }
  }
  if (settings_.min_weight) {
    source_.graph = with_min_weight(graph(), *settings_.min_weight, options.control);
  }
}

Options Job::solving_options() {
  if (!is_solved()) return options();
  Options again = same_question(rows().description(), options().control);
  again.device = options().device;
  again.method = options().method;
  return again;
}

PlanRequest Job::plan_request(Question::Output output, Checkpoint* checkpoint) const {
  return {.device = options().device,
          .method = options().method,
          .question = {output},
          .team = settings_.team,
          .checkpoint = checkpoint};
}

RowSource& Job::rows(Question::Output output, Checkpoint* checkpoint) {
  if (solver_) return *solver_;
  if (!is_solved()) {
    return solver_.emplace(make_solver(graph(), options(), plan_request(output, checkpoint)));
  }
  if (!options().from && !options().to && !options().cutoff) return *source_.solved;
  return part_ ? *part_ : part_.emplace(*source_.solved, options());
}

RowSource& Job::rows_to_draw(const HeatmapOptions& how) {
  if (solver_ || is_solved()) return rows();
  PlanRequest asked = plan_request(Question::Output::kRows);
  const std::size_t columns = options().to ? options().to->size() : graph().vertices();
  asked.question.reader_bytes =
      pictures::room_for_heatmap(how, row_count(), columns, options().control);
  return solver_.emplace(make_solver(graph(), options(), asked));
}

Result Job::matrix() {
  if (!is_solved()) return solve(graph(), options());
  const Description& table = rows().description();
  require_memory(
      options().control,
      static_cast<double>(table.rows.size() * table.columns.size() * size_of(table.type)),
      "the distances");
  const DenseMatrix matrix(table.type, table.rows.size(), table.columns.size());
  rows().read_rows(first_rows(matrix.rows()), matrix);
  return {table, matrix, options().control};
}

std::vector<Centrality> Job::centralities(const std::vector<Measure>& measures,
                                          const CentralityOptions& how) {
  check_options(measures, how);
  if (is_solved()) return apsp::centralities(rows(), measures, how);
  const Stopwatch watch;
  if (measures == std::vector{Measure::kLocalEfficiency}) {
    const Problem problem = prepare(graph(), options());
    Account& account = account_.emplace(problem.description);
    // The whole table is never solved, so the subgraphs decide whether that type will do.
    const std::optional<ValueType> integers = problem.type_is_open ? options().type : std::nullopt;
    account.table.type = integers.value_or(account.table.type);
    std::vector found = {local_efficiency(account.table, how.direction, options().control,
                                          plan_request(Question::Output::kFigures), integers)};
    account.timings.solve = watch.seconds();
    return found;
  }
  if (can_prune(graph(), options(), measures, how)) {
    return pruned_centralities(graph(), options(), plan_request(Question::Output::kFigures),
                               measures, how, pruning_);
  }
  std::vector<Centrality> found = planned_centralities(
      graph(), options(), plan_request(Question::Output::kFigures), measures, how, solver_);
  if (how.error) {
    account_ = solver_ ? Account{solver_->description(), solver_->timings()}
                       : Account{prepare(graph(), options()).description};
    if (!solver_) account_->table.method = Method::kSearch;
    account_->timings.solve = watch.seconds() - account_->timings.start;
  }
  return found;
}

Diameter Job::diameter(bool center) {
  if (is_solved() || !suits_bounds(graph(), options())) {
    return apsp::diameter(rows(Question::Output::kFigures), center);
  }
  return pruned_diameter(
      pruning_.emplace(graph(), options(), plan_request(Question::Output::kFigures)), center);
}

Stats Job::sampled_stats(const Sampling& how) {
  if (is_solved() || !suits_bounds(graph(), options())) {
    return apsp::sampled_stats(rows(Question::Output::kFigures), how);
  }
  return pruned_stats(
      pruning_.emplace(graph(), options(), plan_request(Question::Output::kFigures)), how);
}

double Job::stats_seconds() {
  rows(Question::Output::kFigures);
  return solver_ ? state_of(*solver_).plan.seconds : 0;
}

std::vector<NearPair> Job::nearest(std::size_t count) {
  if (is_solved()) return apsp::nearest(rows(), count);
  return planned_nearest(graph(), count, options(), plan_request(Question::Output::kFigures),
                         account_.emplace());
}

Access Job::access(std::span<const double> amounts, const AccessOptions& how) {
  if (!is_solved()) {
    return planned_access(graph(), amounts, how, options(),
                          plan_request(Question::Output::kFigures), account_.emplace());
  }
  settings_.options.cutoff = access_cutoff(how, options().cutoff);
  part_.reset();
  return apsp::access(rows(), amounts, how);
}

Skimmer& Job::skimmer(const std::vector<Column>& along) {
  skimmer_ = std::make_unique<Skimmer>(graph(), along, solving_options());
  return *skimmer_;
}

Assignment Job::assign(const Demand& demand) {
  const Stopwatch watch;
  Assignment found = apsp::assign(graph(), demand, options());
  account_ = Account{found.description, {.solve = watch.seconds()}};
  return found;
}

Criticality Job::criticality(const std::optional<Demand>& demand) {
  const Stopwatch watch;
  Criticality found = demand ? apsp::criticality(graph(), *demand, options())
                             : apsp::criticality(graph(), solving_options());
  Timings all = timings();
  all.solve += watch.seconds();
  account_ = Account{found.description, all};
  return found;
}

std::vector<Path> Job::paths(std::span<const VertexPair> pairs) {
  if (!is_solved()) {
    const Stopwatch watch;
    std::vector<Path> found = shortest_paths(graph(), pairs, options());
    path_seconds_ = watch.seconds();
    return found;
  }
  paths::check_pairs(graph(), pairs, options());
  settings_.options.from.reset();
  settings_.options.to.reset();
  return shortest_paths(rows(), pairs);
}

std::size_t Job::row_count() {
  if (is_solved()) return rows().description().rows.size();
  return options().from ? options().from->size() : graph().vertices();
}

}  // namespace apsp::job
