#include "job/job.h"

#include <fmt/core.h>

#include <utility>

#include "analytics/figures.h"
#include "analytics/paths/pairs.h"
#include "analytics/pictures/heatmap_plan.h"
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
    }
  }
  if (settings_.min_weight) {
    source_.graph = with_min_weight(graph(), *settings_.min_weight, options.control);
  }
}

Options Job::solving_options() {
  if (!is_solved()) return options();
  Options again = same_question(solved_rows().description(), options().control);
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
  const bool says_how = options().device != Device::kAuto || options().method != Method::kAuto;
  if (const auto warn = std::exchange(settings_.warn, {}); warn && says_how) {
    warn(source_.name + " is already solved, so \a--device\a and \a--method\a have no effect");
  }
  return solved_rows();
}

RowSource& Job::solved_rows() {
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
  return planned_centralities(graph(), measures, how, options(), plan_request(),
                              account_.emplace());
}

Diameter Job::diameter(bool center) {
  if (is_solved()) return apsp::diameter(rows(), center);
  return planned_diameter(graph(), center, options(), plan_request(), account_.emplace());
}

Stats Job::sampled_stats(const Sampling& how) {
  if (is_solved()) return apsp::sampled_stats(rows(), how);
  return planned_sampled_stats(graph(), how, options(), plan_request(), account_.emplace());
}

double Job::stats_seconds() {
  rows(Question::Output::kFigures);
  return solver_ ? state_of(*solver_).plan.seconds : 0;
}

std::vector<NearPair> Job::nearest(std::size_t count) {
  if (is_solved()) return apsp::nearest(rows(), count);
  return planned_nearest(graph(), count, options(), plan_request(), account_.emplace());
}

Access Job::access(std::span<const double> amounts, const AccessOptions& how) {
  if (!is_solved()) {
    return planned_access(graph(), amounts, how, options(), plan_request(), account_.emplace());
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
  if (is_solved()) return solved_rows().description().rows.size();
  return options().from ? options().from->size() : graph().vertices();
}

}  // namespace apsp::job
