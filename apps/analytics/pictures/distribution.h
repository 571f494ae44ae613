// The distances of a table in a few bars with round edges.
#pragma once

#include <apsp/stats.h>

namespace apsp::pictures {

/// The least of 1, 2, 5, 10, 20 and so on, or their tenths, that cuts `range` into at most `parts`.
double round_step(double range, double parts);

struct Distribution {
  double step = 1;
  double first = 0;  ///< Bar i holds the distances from (first + i) * step up to the next bar's.
  bool single_values = false;     ///< Whether each bar holds just the distance that it starts at.
  std::vector<double> fractions;  ///< Of the pairs that have a path. Empty if there are none.

  Distribution(const Stats& stats, std::size_t most_bars);

  double edge(std::size_t bar) const { return (first + static_cast<double>(bar)) * step; }

  /// Such as "7" and "200 to 400".
  std::string name(std::size_t bar) const;
};

}  // namespace apsp::pictures
