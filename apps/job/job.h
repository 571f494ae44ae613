// One question about one input, as every front end asks it: the options are checked, and the
// planner is told what the rows are for.
#pragma once

#include <apsp/heatmap.h>
#include <apsp/paths.h>

#include "analytics/planned.h"
#include "engine/api/along.h"
#include "engine/api/solver.h"
#include "io/result/subtable.h"
#include "job/source.h"

namespace apsp::job {

struct Settings {
  Options options = {};
  /// Lighter edges are raised to this. A solved table then gives only its pairs and its type.
  std::optional<Number> min_weight = {};
  Team* team = &Team::solo();  ///< The ranks that solve together.
  /// Told of options that have no effect, with their marks (see Error).
  std::function<void(const std::string&)> warn = {};
};

/// The first question plans the solve, and rows() gives that table from then on.
class Job {
 public:
  /// Solves nothing. Throws InputError for an option that a solved table cannot honour.
  Job(Source source, Settings settings);

  const Graph& graph() const { return source_.graph; }
  const Options& options() const { return settings_.options; }
  bool is_solved() const { return source_.solved != nullptr; }

  /// The chosen rows and columns, within the cutoff. A solve keeps its work in `checkpoint`.
  RowSource& rows(Question::Output output = Question::Output::kRows,
                  Checkpoint* checkpoint = nullptr);

  /// The same, with a plan that leaves room for such a heatmap.
  RowSource& rows_to_draw(const HeatmapOptions& how);

  /// All of them at once.
  Result matrix();

  Stats stats() { return apsp::stats(rows(Question::Output::kFigures)); }

  Stats sampled_stats(const Sampling& how);

  /// What the planner expects stats() to take; 0 for a solved table.
  double stats_seconds();

  Diameter diameter(bool center);

  std::vector<NearPair> nearest(std::size_t count);

  /// A solved table must reach the largest radius, unless the job has a cutoff of its own.
  Access access(std::span<const double> amounts, const AccessOptions& how);

  // These three solve again, in this process alone, even if there is a solved table.
  Skimmer& skimmer(const std::vector<Column>& along);
  Assignment assign(const Demand& demand);
  /// With no `demand`, each of the chosen pairs has one trip.
  Criticality criticality(const std::optional<Demand>& demand);

  /// The options that solve the chosen pairs from the graph.
  Options solving_options();

  /// The table that the last question was about, of which it may have solved only a few rows.
  const Description& table() {
    if (skimmer_) return skimmer_->description();
    return account_ ? account_->table : rows().description();
  }

  std::vector<Centrality> centralities(const std::vector<Measure>& measures,
                                       const CentralityOptions& how);

  /// The chosen rows and columns only limit which pairs may be asked for.
  std::vector<Path> paths(std::span<const VertexPair> pairs);

  /// How many rows are chosen.
  std::size_t row_count();

  Timings timings() const {
    if (skimmer_) return {.solve = skimmer_->seconds()};
    if (account_) return account_->timings;
    return solver_ ? solver_->timings() : Timings{.solve = path_seconds_};
  }

 private:
  PlanRequest plan_request(Question::Output output = Question::Output::kFigures,
                           Checkpoint* checkpoint = nullptr) const;
  RowSource& solved_rows();

  Source source_;
  Settings settings_;
  std::optional<Solver> solver_;
  std::optional<Account> account_;
  std::unique_ptr<Skimmer> skimmer_;
  std::optional<io::Subtable> part_;
  double path_seconds_ = 0;
};

}  // namespace apsp::job
