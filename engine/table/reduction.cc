#include "engine/table/reduction.h"

#include <algorithm>

#include "engine/graph/graph_data.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// Bins for any distance that the graph's weights allow.
Bins bins_for(const Description& description) {
  const Graph& graph = expanded(description.graph);
  const WeightProfile& weights = data_of(graph).weights;
  const bool negative = number_as<double>(weights.lightest) < 0;
  const double largest =
      std::max(-number_as<double>(weights.lightest), number_as<double>(weights.heaviest));
  const double scale = power_of_ten(description.decimals.value_or(0));
  // Floats of both signs can all but cancel; twice the longest path leaves room for rounding.
  const double least =
      description.decimals ? 1 : weights.least_magnitude * (negative ? 0x1p-60 : 0.5);
  const double greatest = 2 * largest * scale * static_cast<double>(graph.vertices());
  const std::int64_t steps = Bins::key(std::max(least, greatest)) - Bins::key(least) + 1;
  const std::int64_t zero = negative ? steps : 0;
  return {Bins::key(least), zero, static_cast<std::size_t>(zero + 1 + steps)};
}

double rescale(Term& term, const Description& description) {
  const double scale = power_of_ten(description.decimals.value_or(0));
  return std::visit([=](auto& own) { return own.rescale(scale); }, term);
}

}  // namespace

Folds::Folds(const Description& description, const ReductionRequest& request,
             const Control& control)
    : figures{.least = number_as<double>(data_of(description.graph).weights.lightest) < 0,
              .sum = request.sums},
      bins(request.histogram ? bins_for(description) : Bins{}),
      within(request.within),
      pixels(&request.pixels),
      asked_terms(&request.terms),
      terms(request.terms.begin(), request.terms.end()),
      amounts(request.amounts),
      nearest(std::min(request.nearest, description.columns.size())) {
  for (Term& term : terms) rescale(term, description);
  if (bins.count == 0) return;
  const auto bytes = static_cast<double>(bins.count * sizeof(std::uint64_t));
  require_memory(control, 2 * bytes, "the histogram");
  histograms = affordable(control, thread_count(control), bytes, kBlockMemoryFraction, bytes);
}

bool Folds::only_counts() const {
  return !figures.sum && terms.empty() && bins.count == 0 && within.empty() && by_levels();
}

template <class W>
Reduction Tallies<W>::reduction(const Description& description, const Folds& folds) && {
  const double scale = power_of_ten(description.decimals.value_or(0));
  const auto distance = [&](W value) {
    return scale == 1 ? Number(value) : Number(static_cast<double>(value) / scale);
  };
  const auto farthest = [&](const Tally<W>& tally) {
    return tally.count > 0 ? std::optional(distance(tally.greatest)) : std::nullopt;
  };
  Reduction reduction{{}, folds.bins, std::move(histogram), std::move(pixels)};
  reserve_large(reduction.rows, rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Tally<W>& tally = rows[i];
    RowFigures& row = reduction.rows.emplace_back();
    if constexpr (std::is_integral_v<W>) {
      row.scaled_sum = tally.sum;
      row.sum = static_cast<double>(tally.sum) / scale;
    } else {
      row.sum = tally.sum.value();
    }
    row.reached = tally.count;
    row.least = distance(tally.least);
    row.farthest = farthest(tally);
    if (within.empty()) continue;
    row.reached_within = within[i].count;
    row.farthest_within = farthest(within[i]);
  }
  for (std::size_t k = 0; Term term : *folds.asked_terms) {
    std::vector<double>& sums = reduction.term_sums[term];
    const double factor = rescale(term, description);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      sums.push_back(term_sums[i * folds.terms.size() + k].value() * factor);
    }
    ++k;
  }
  reduction.nearest.reserve(nearest.size() - std::ranges::count_if(nearest, &Near<W>::is_vacant));
  for (Vertex i = 0; i < rows.size() && heap_size > 0; ++i) {
    const std::span own(heaps().row(i), heap_size);
    std::sort(own.begin(), own.end());
    for (const Near<W>& near : own) {
      if (!near.is_vacant()) reduction.nearest.push_back({i, near.column, distance(near.distance)});
    }
  }
  return reduction;
}

template struct Tallies<std::int64_t>;
template struct Tallies<double>;

void include(Summary& summary, const RowFigures& row) {
  summary.reachable_pairs += row.reached;
  summary.diameter = std::max(summary.diameter, row.farthest);
}

}  // namespace apsp
