// The measures' names and order, and those that follow from one row's or column's sums.
#include <apsp/error.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analytics/figures.h"
#include "engine/api/runtime.h"
#include "io/text.h"

namespace apsp {
namespace {

/// `others` is the number of different vertices that row i has entries for.
std::optional<Number> value_of(Measure measure, const Reduction& reduction, std::size_t i,
                               double others) {
  const RowFigures& figures = reduction.rows[i];
  if (measure == Measure::kEccentricity) return figures.farthest;
  if (number_as<double>(figures.least) < 0) return std::nullopt;
  if (figures.reached == 0) return 0.0;
  if (measure == Measure::kHarmonic) return reduction.term_sums.at(Inverse())[i] / others;
  const auto reached = static_cast<double>(figures.reached);
  return figures.sum > 0 ? reached / others * (reached / figures.sum) : 0.0;
}

}  // namespace

std::string_view name(Measure measure) {
  return kMeasureNames.at(static_cast<std::size_t>(measure));
}

Measure measure_named(std::string_view name) {
  const auto* found = std::ranges::find(kMeasureNames, name);
  if (found == kMeasureNames.end()) {
    throw InputError(fmt::format("{} is not a measure; use {}", io::quote(name),
                                 fmt::join(kMeasureNames, ", ")));
  }
  return static_cast<Measure>(found - kMeasureNames.begin());
}

std::vector<std::size_t> Centrality::ranking(std::size_t top) const {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    if (measure == Measure::kEccentricity && values[a] && values[b]) return values[a] < values[b];
    return values[a] > values[b];
  });
  // Equal loads may differ by the rounding of their sums.
  constexpr double kTie = 1e-13;
  for (auto run = order.begin(); run != order.end() && is_betweenness(measure);) {
    const auto value = [&](std::size_t i) { return number_as<double>(values[i].value_or(0.0)); };
    const double least = value(*run) * (1 - kTie);
    const auto end = std::find_if(run + 1, order.end(), [&](auto i) { return value(i) < least; });
    std::sort(run, end);
    run = end;
  }
  order.resize(std::min(top, order.size()));
  return order;
}

void check_options(const std::vector<Measure>& measures, const CentralityOptions& options) {
  if ((options.samples > 0 || options.error) && std::ranges::none_of(measures, is_betweenness)) {
    throw InputError(fmt::format("{} estimates betweenness alone; leave it out for other measures",
                                 options.error ? "\a--error\a" : "\a--samples\a"));
  }
  if (options.samples > 0 && options.error) {
    throw InputError("\a--error\a chooses the number of samples; give it or \a--samples\a");
  }
  if (options.error && !(*options.error > 0 && *options.error < 1)) {
    throw InputError(
        fmt::format("\a--error\a must lie between 0 and 1, as 0.01 does, not {}", *options.error));
  }
  if (options.endpoints && std::ranges::count(measures, Measure::kBetweenness) == 0) {
    throw InputError("\a--endpoints\a applies only to the betweenness of vertices");
  }
}

void add_needs(Measure measure, ReductionRequest& request) {
  request.sums |= measure == Measure::kCloseness;
  if (measure == Measure::kHarmonic) request.terms.insert(Inverse());
}

Centrality from_rows(Measure measure, const Description& table, Direction direction,
                     const Reduction& reduction) {
  const bool outgoing = direction == Direction::kOut;
  const std::vector<Vertex>& across = outgoing ? table.columns : table.rows;
  std::vector<bool> is_across(table.graph.vertices());
  for (const Vertex v : across) is_across[v] = true;

  Centrality centrality{.measure = measure, .vertices = outgoing ? table.rows : table.columns};
  for (std::size_t i = 0; i < centrality.vertices.size(); ++i) {
    const std::size_t others = across.size() - (is_across[centrality.vertices[i]] ? 1 : 0);
    centrality.values.push_back(value_of(measure, reduction, i, static_cast<double>(others)));
  }
  return centrality;
}

}  // namespace apsp
