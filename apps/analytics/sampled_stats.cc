// The figures of a whole table, estimated from rows drawn at random.
#include <algorithm>
#include <cmath>

#include "analytics/figures.h"
#include "analytics/pruned.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/solver.h"
#include "io/result/subtable.h"

namespace apsp {
namespace {

std::vector<Vertex> drawn_vertices(const Description& table, const Sampling& how) {
  if (how.samples == 0) throw InputError("\a--samples\a must be at least 1");
  std::vector<Vertex> drawn =
      drawn_rows(table.rows.size(), {.samples = how.samples, .seed = how.seed});
  for (Vertex& row : drawn) row = table.rows[row];
  return drawn;
}

/// The mean is a ratio of two sums over the drawn rows, with the standard error of one (Cochran,
/// Sampling Techniques). That is blind to rows unlike any that were drawn, such as a long thin
/// tail. With 95 % confidence those are under 3 in K of all, so the bound also allows for so many
/// rows that reach all they can, as far from the mean as can be.
double mean_error(const Stats& stats, const Description& table, const Reduction& drawn,
                  const Control& control) {
  // More than the normal distribution's 1.96, since rows' means are skewed.
  constexpr double kStandardErrors = 2.33;
  constexpr double kUnseenRows = 3;
  if (drawn.rows.size() == table.rows.size()) return 0;
  const double mean = stats.mean_distance.value();
  const auto samples = static_cast<double>(drawn.rows.size());
  double range = std::max(number_as<double>(stats.diameter.value()) - mean, mean);
  double reached = 0;
  double most_reached = 0;
  for (const RowFigures& row : drawn.rows) {
    range = std::max(range, mean - number_as<double>(row.least));
    reached += static_cast<double>(row.reached);
    most_reached = std::max(most_reached, static_cast<double>(row.reached));
  }
  if (drawn.rows.size() == 1 || range == 0) return range;
  if (!table.cutoff && stats.components > 1) {
    most_reached = static_cast<double>(
        std::min(table.columns.size(), weak_components(table.graph, control).largest().size()));
  }
  // In units of the range, so that no square overflows.
  double squares = 0;
  for (const RowFigures& row : drawn.rows) {
    squares += std::pow((row.sum - mean * static_cast<double>(row.reached)) / range, 2);
  }
  const double undrawn = 1 - fraction(drawn.rows.size(), table.rows.size());
  const double spread = std::sqrt(undrawn * squares * samples / (samples - 1));
  return range *
         std::min(1.0, std::hypot(kStandardErrors * spread, kUnseenRows * most_reached) / reached);
}

/// `drawn` has some of the table's rows.
Stats estimated_stats(const Description& table, RowSource& drawn, const Diameter& extremes) {
  ReductionRequest request;
  Stats stats = begin_stats(drawn, request);
  request.within.clear();  // which serves only the centre
  const Reduction reduction = reduce_rows(drawn, request);
  finish_stats(stats, drawn, reduction);

  const std::uint64_t pairs = count_pairs(table);
  const std::uint64_t drawn_pairs = count_pairs(drawn.description());
  const DoubleDouble factor = drawn_pairs > 0 ? DoubleDouble(pairs) / drawn_pairs : 1;
  const auto scale_up = [&](std::uint64_t& count) {
    count = (count * factor + 0.5).as<std::uint64_t>();
  };
  scale_up(stats.reachable_pairs);
  stats.unreachable_pairs = pairs - stats.reachable_pairs;
  stats.distance_sum = (stats.distance_sum * factor).as<double>();
  if (drawn_pairs != pairs) stats.exact_distance_sum.clear();
  for (DistanceCount& count : stats.histogram) scale_up(count.pairs);
  stats.diameter = extremes.diameter;
  stats.diameter_ends = extremes.diameter_ends;
  stats.radius = extremes.radius;
  stats.center.clear();
  stats.samples = reduction.rows.size();
  if (stats.mean_distance)
    stats.mean_distance_error = mean_error(stats, table, reduction, drawn.control());
  return stats;
}

}  // namespace

Stats sampled_stats(RowSource& rows, const Sampling& how) {
  io::Subtable drawn(rows, {.from = drawn_vertices(rows.description(), how)});
  return estimated_stats(rows.description(), drawn, diameter(rows));
}

Stats planned_sampled_stats(const Graph& graph, const Sampling& how, const Options& options,
                            const PlanRequest& asked, Account& account) {
  const auto by_bounds = [&](Pruning& pruning) {
    const Description& table = pruning.problem().description;
    std::vector<Vertex> drawn = drawn_vertices(table, how);
    const Diameter extremes = pruned_diameter(pruning, false);
    return estimated_stats(table, pruning.solve(std::move(drawn)), extremes);
  };
  return by_bounds_or_rows(graph, options, asked, account, by_bounds,
                           [&](RowSource& rows) { return sampled_stats(rows, how); });
}

Stats sampled_stats(const Graph& graph, const Sampling& how, const Options& options) {
  Account account;
  return planned_sampled_stats(
      graph, how, options, {options.device, options.method, {Question::Output::kFigures}}, account);
}

}  // namespace apsp
