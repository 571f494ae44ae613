#include "engine/along/trips.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "engine/graph/weight_profiler.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// All trips together stay below 2^61 loads, so both ways of an edge add up too.
constexpr int kLoadBits = 61;

void check_places(const Graph& graph, std::span<const Vertex> places, std::string_view what) {
  std::vector<bool> listed(graph.vertices());
  for (const Vertex v : places) {
    if (v >= graph.vertices()) {
      throw InputError(fmt::format("the demand has the {} {}, but the graph has only {} vertices",
                                   what, v, graph.vertices()));
    }
    if (listed[v])
      throw InputError(fmt::format("the demand has the {} {} twice", what, graph.labels()[v]));
    listed[v] = true;
  }
}

Load load_of(double trips, double factor) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): trips are not negative, and this vectorises.
  return static_cast<std::int64_t>(trips * factor + 0.5);
}

}  // namespace

Options options_for(const Graph& graph, const Demand& demand, Options options) {
  if (options.from || options.to)
    throw InputError("the demand names its pairs, so leave out \a--from\a and \a--to\a");
  const DenseMatrix& trips = demand.trips;
  if (trips.rows() != demand.origins.size() || trips.columns() != demand.destinations.size()) {
    throw InputError(fmt::format("the trips are {} x {}, for {} origins and {} destinations",
                                 trips.rows(), trips.columns(), demand.origins.size(),
                                 demand.destinations.size()));
  }
  if (trips.rows() * trips.columns() > 0 && trips.type() != ValueType::kF64)
    throw InputError(fmt::format("the trips must be f64, not {}", name(trips.type())));
  check_places(graph, demand.origins, "origin");
  check_places(graph, demand.destinations, "destination");
  options.from = demand.origins;
  options.to = demand.destinations;
  return options;
}

Trips::Trips(const KeyedGraph& graph, const DenseMatrix* table) : graph_(graph), table_(table) {
  if (table == nullptr || table->columns() == 0) return;
  const Description& pairs = graph.problem.description;
  std::vector<double> totals(table->rows());
  std::vector<WeightProfiler<double>> profilers(table->rows());
  for_each_in_parallel(
      totals.size(), rows_per_task(table->columns()), graph.control(), [&](std::size_t i) {
        const std::span<const double> row(table->row<double>(i), table->columns());
        WeightProfiler<double> profiler;
        double total = 0;
        for (const double& trips : row) {
          if (!(trips >= 0 && trips < kNoPath<double>)) {
            throw InputError(fmt::format(
                "there are {} trips from {} to {}; a count must be finite and not negative", trips,
                pairs.graph.labels()[pairs.rows[i]],
                pairs.graph.labels()[pairs.columns[&trips - row.data()]]));
          }
          profiler.add(trips);
          total += trips;
        }
        profilers[i] = profiler;
        totals[i] = total;
      });
  WeightProfiler<double> all;
  for (const auto& profiler : profilers) all.merge(profiler);
  const double total = std::accumulate(totals.begin(), totals.end(), 0.0);
  if (total == kNoPath<double>) throw InputError("the trips add up to more than a double holds");
  const WeightProfile profile = all.profile();
  const double scale = power_of_ten(profile.decimals.value_or(0));
  if (profile.decimals && total * scale < std::ldexp(1.0, kLoadBits) &&
      number_as<double>(profile.heaviest) < kDecimalLimit) {
    divisor_ = scale;
  } else {
    unit_ = std::max(std::ldexp(1.0, std::ilogb(total) + 1 - kLoadBits),
                     std::numeric_limits<double>::min());
  }
}

Load Trips::read_row(std::size_t row, Load* loads, std::size_t stride) const {
  const std::size_t columns = graph_.problem.columns();
  const double* trips = table_ == nullptr || columns == 0 ? nullptr : table_->row<double>(row);
  const double factor = divisor_ / unit_;
  const Vertex own = graph_.own_column(row);
  Load total = 0;
  for (std::size_t j = 0; j < columns; ++j) {
    const Load load = trips == nullptr ? 1 : load_of(trips[j], factor);
    loads[j * stride] = load;
    total += load;
  }
  return own == kNoVertex ? total : total - std::exchange(loads[own * stride], 0);
}

Load Trips::staying() const {
  Load total = 0;
  for (std::size_t row = 0; table_ != nullptr && row < table_->rows(); ++row) {
    if (const Vertex own = graph_.own_column(row); own != kNoVertex)
      total += load_of(table_->row<double>(row)[own], divisor_ / unit_);
  }
  return total;
}

}  // namespace apsp
