// The whole-table figures, from each row's sums and maxima and one histogram.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "analytics/figures.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp {
namespace {

/// The entries of a vertex with itself.
std::uint64_t count_own_entries(const Description& table) {
  std::vector<bool> is_row(table.graph.vertices());
  for (const Vertex v : table.rows) is_row[v] = true;
  return std::ranges::count_if(table.columns, [&](Vertex v) { return is_row[v]; });
}

/// scaled / 10^decimals, with no zeros at the end of its fraction.
std::string decimal_digits(Int128 scaled, std::size_t decimals) {
  std::string digits = fmt::format("{:0{}}", scaled < 0 ? -scaled : scaled, decimals + 1);
  for (; decimals > 0 && digits.back() == '0'; --decimals) digits.pop_back();
  const std::size_t point = digits.size() - decimals;
  return fmt::format("{}{}{}{}", scaled < 0 ? "-" : "", digits.substr(0, point),
                     decimals > 0 ? "." : "", digits.substr(point));
}

/// The mean of `pairs` distances whose sum overflows. It takes a pass of its own.
double mean_of_huge(RowSource& rows, std::uint64_t pairs) {
  constexpr double kShrinking = 0x1p-64;
  CompensatedSum sum;
  rows.visit_rows([&](std::size_t, const DenseMatrix& block) {
    for (std::size_t i = 0; i < block.rows(); ++i) {
      for (const double distance : std::span(block.row<double>(i), block.columns())) {
        if (distance != kNoPath<double>) sum += {distance * kShrinking};
      }
    }
  });
  return sum.value() / static_cast<double>(pairs) / kShrinking;
}

void add_sums(Stats& stats, RowSource& rows, const Reduction& reduction) {
  const Description& table = rows.description();
  Summary summary;
  Int128 scaled_sum = 0;
  DoubleDouble sum = 0;
  bool negative = false;
  for (const RowFigures& figures : reduction.rows) {
    include(summary, figures);
    scaled_sum += figures.scaled_sum;
    sum += figures.sum;
    negative |= number_as<double>(figures.least) < 0;
  }
  if (table.decimals) {
    stats.exact_distance_sum = decimal_digits(scaled_sum, *table.decimals);
    sum = DoubleDouble(scaled_sum) / power_of_ten(*table.decimals);
  }
  const std::uint64_t pairs = count_pairs(table);
  stats.reachable_pairs = summary.reachable_pairs;
  stats.unreachable_pairs = pairs - summary.reachable_pairs;
  stats.diameter = summary.diameter;
  stats.distance_sum = sum.as<double>();
  if (summary.diameter) {
    stats.mean_distance = isfinite(sum) ? (sum / summary.reachable_pairs).as<double>()
                                        : mean_of_huge(rows, summary.reachable_pairs);
  }
  if (pairs > 0 && !negative && reduction.term_sums.contains(Inverse())) {
    const std::vector<double>& sums = reduction.term_sums.at(Inverse());
    stats.efficiency =
        (std::accumulate(sums.begin(), sums.end(), DoubleDouble()) / pairs).as<double>();
  }
}

std::array<Vertex, 2> diameter_ends(RowSource& rows, const Reduction& reduction) {
  const Description& table = rows.description();
  const Vertex row =
      std::ranges::max_element(reduction.rows, {}, &RowFigures::farthest) - reduction.rows.begin();
  const DenseMatrix distances(table.type, 1, table.columns.size());
  rows.read_rows({&row, 1}, distances);
  std::optional<Number> farthest;
  Vertex end = 0;
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    if (table.columns[j] == table.rows[row] || distances.at(0, j) <= farthest) continue;
    farthest = distances.at(0, j);
    end = table.columns[j];
  }
  return {table.rows[row], end};
}

/// Equal, or as nearly as two float sums of the same weights must be.
bool ties(const Description& table, const Number& a, const Number& b) {
  if (table.decimals) return a == b;
  const double unit = table.type == ValueType::kF32 ? 0x1p-23 : 0x1p-52;
  const double roundings = std::sqrt(static_cast<double>(table.graph.vertices()));
  return std::abs(number_as<double>(a) - number_as<double>(b)) <=
         roundings * unit * std::abs(number_as<double>(b));
}

/// ReductionRequest::within for the columns in `component`.
std::vector<std::uint8_t> marks_of(const Description& table, const std::vector<Vertex>& component) {
  std::vector<std::uint8_t> marks;
  if (component.size() == table.graph.vertices()) return marks;
  std::vector<std::uint8_t> is_member(table.graph.vertices());
  for (const Vertex v : component) is_member[v] = 1;
  for (const Vertex v : table.columns) marks.push_back(is_member[v]);
  return marks;
}

/// On entry, stats.center is the largest strong component. Where zones or a cutoff hide parts of
/// it, only the vertices that miss least of it count, or else a dead end would be the center.
void find_center(Stats& stats, const Description& table, const Reduction& reduction) {
  const std::vector<Vertex> component = std::exchange(stats.center, {});
  const bool everywhere = component.size() == table.graph.vertices();
  std::vector<bool> is_column(table.graph.vertices());
  for (const Vertex v : table.columns) is_column[v] = true;
  std::vector<std::pair<Number, Vertex>> eccentricities;
  std::uint64_t most_covered = 0;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const RowFigures& figures = reduction.rows[i];
    const std::optional<Number>& farthest = everywhere ? figures.farthest : figures.farthest_within;
    if (!farthest || !std::ranges::binary_search(component, table.rows[i])) continue;
    const std::uint64_t covered = (everywhere ? figures.reached : figures.reached_within) +
                                  (is_column[table.rows[i]] ? 1 : 0);
    if (covered > most_covered) eccentricities.clear();
    most_covered = std::max(most_covered, covered);
    if (covered == most_covered) eccentricities.emplace_back(*farthest, table.rows[i]);
  }
  if (eccentricities.empty()) return;
  const Number radius = std::ranges::min(eccentricities).first;
  stats.radius = radius;
  for (const auto& [eccentricity, vertex] : eccentricities) {
    if (ties(table, eccentricity, radius)) stats.center.push_back(vertex);
  }
}

std::vector<DistanceCount> histogram_of(const Description& table, const Reduction& reduction,
                                        const Number& diameter) {
  const double scale = power_of_ten(table.decimals.value_or(0));
  std::vector<DistanceCount> histogram;
  for (std::int64_t bin = 0; bin < std::ssize(reduction.histogram); ++bin) {
    if (reduction.histogram[bin] == 0) continue;
    // The greatest integers round to 2^63 as doubles.
    const double edge = reduction.bins.edge(bin) / scale;
    histogram.push_back({table.decimals == 0
                             ? Number(static_cast<std::int64_t>(std::min(edge, 0x1.ffcp62)))
                             : Number(edge),
                         reduction.histogram[bin]});
  }
  histogram.back().distance = diameter;
  return histogram;
}

Number effective_diameter(const Stats& stats) {
  std::uint64_t covered = 0;
  return std::ranges::find_if(stats.histogram,
                              [&](const DistanceCount& count) {
                                covered += count.pairs;
                                return 10 * covered >= 9 * stats.reachable_pairs;
                              })
      ->distance;
}

double interpolated_effective_diameter(const Stats& stats, std::uint64_t own_entries) {
  std::map<double, double> pairs_at = {{0, static_cast<double>(own_entries)}};
  for (const auto& [distance, pairs] : stats.histogram) {
    pairs_at[number_as<double>(distance)] += static_cast<double>(pairs);
  }
  double missing = 0.9 * static_cast<double>(stats.reachable_pairs + own_entries);
  double before = pairs_at.begin()->first;
  for (const auto& [distance, pairs] : pairs_at) {
    if (pairs > missing) return before + (distance - before) * (missing / pairs);
    missing -= pairs;
    before = distance;
  }
  return before;
}

}  // namespace

Diameter extremes_of(RowSource& rows, std::vector<Vertex> largest_component, bool center) {
  const Description& table = rows.description();
  Stats stats{.center = std::move(largest_component)};
  const Reduction reduction = reduce_rows(rows, {.within = marks_of(table, stats.center)});
  find_center(stats, table, reduction);
  Summary summary;
  for (const RowFigures& figures : reduction.rows) include(summary, figures);
  Diameter found{
      .diameter = summary.diameter, .radius = stats.radius, .searches = table.rows.size()};
  if (found.diameter) found.diameter_ends = diameter_ends(rows, reduction);
  if (center) found.center = std::move(stats.center);
  return found;
}

std::uint64_t count_pairs(const Description& table) {
  return table.rows.size() * table.columns.size() - count_own_entries(table);
}

double bin_width(const Description& table, const Number& distance) {
  constexpr int kBits = std::numeric_limits<double>::digits - 1 - Bins::kDroppedBits;
  const double scale = power_of_ten(table.decimals.value_or(0));
  const double size = std::abs(number_as<double>(distance)) * scale;
  const double width = size > 0 ? std::ldexp(1.0, std::ilogb(size) - kBits) : 0;
  return table.decimals && width <= 1 ? 0 : width / scale;
}

bool is_reach_limited(const Description& table, const Stats& stats) {
  return stats.unreachable_pairs > 0 &&
         (table.cutoff || !expanded(table.graph).traits().no_through.empty());
}

Stats begin_stats(const RowSource& rows, ReductionRequest& request) {
  const Description& table = rows.description();
  const Components strong = strong_components(table.graph, rows.control());
  Stats stats{.center = strong.largest(), .components = strong.count};
  stats.weak_components =
      table.graph.directed() ? weak_components(table.graph, rows.control()).count : strong.count;
  stats.largest_component = stats.center.size();
  request.sums = request.histogram = true;
  request.terms.insert(Inverse());
  request.within = marks_of(table, stats.center);
  return stats;
}

void finish_stats(Stats& stats, RowSource& rows, const Reduction& reduction) {
  const Description& table = rows.description();
  add_sums(stats, rows, reduction);
  find_center(stats, table, reduction);
  if (!stats.diameter) return;
  stats.histogram = histogram_of(table, reduction, *stats.diameter);
  stats.diameter_ends = diameter_ends(rows, reduction);
  stats.effective_diameter = effective_diameter(stats);
  stats.effective_diameter_interpolated =
      interpolated_effective_diameter(stats, count_own_entries(table));
}

}  // namespace apsp
