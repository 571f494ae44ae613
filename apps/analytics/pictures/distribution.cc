#include "analytics/pictures/distribution.h"

#include <algorithm>
#include <cmath>

#include "analytics/pictures/wording.h"
#include "engine/api/runtime.h"

namespace apsp::pictures {

double round_step(double range, double parts) {
  const double least = std::max(range / parts, std::numeric_limits<double>::min());
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

Distribution::Distribution(const Stats& stats, std::size_t most_bars) {
  if (stats.histogram.empty()) return;
  const auto distance = [](const DistanceCount& bin) { return number_as<double>(bin.distance); };
  const double low = distance(stats.histogram.front());
  const double high = distance(stats.histogram.back());
  // Larger integers share their entry of the histogram with their neighbours.
  const bool whole = std::ranges::all_of(stats.histogram, [&](const DistanceCount& bin) {
    return std::abs(distance(bin)) < 2048 && std::holds_alternative<std::int64_t>(bin.distance);
  });
  // A bar must be several of the histogram's entries wide. Its first and last may be part empty.
  const double parts = static_cast<double>(most_bars) - 2;
  step = std::max(round_step(high / parts - low / parts, 1),
                  whole ? 1 : round_step(std::max(-low, high), 200));
  if (low == 0 && high == 0) step = 1;
  single_values = whole && step == 1;
  // 0.3 / 0.1 falls just short of 3.
  const auto bar_of = [&](double value) { return std::floor(value / step + 1e-9); };
  first = bar_of(low);
  fractions.resize(static_cast<std::size_t>(bar_of(high) - first) + 1);
  for (const DistanceCount& bin : stats.histogram) {
    fractions[static_cast<std::size_t>(bar_of(distance(bin)) - first)] +=
        static_cast<double>(bin.pairs) / static_cast<double>(stats.reachable_pairs);
  }
}

std::string Distribution::name(std::size_t bar) const {
  return figure(edge(bar)) + (single_values ? "" : " to " + figure(edge(bar + 1)));
}

}  // namespace apsp::pictures
