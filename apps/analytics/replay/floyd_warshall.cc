#include "analytics/replay/floyd_warshall.h"

#include <algorithm>

#include "analytics/replay/search.h"

namespace apsp::replay {

bool close_in_order(std::size_t n, double* lengths, Pair* pairs, const Control& control) {
  for (std::size_t pivot = 0; pivot < n; ++pivot) {
    report(control, "solving", fraction(pivot, n));
    // A negative cycle shows here, at the last of its vertices. Without one the pivot's row stays
    // as it is, so the other rows can change at once.
    if (lengths[pivot * n + pivot] < 0) return false;
    const double* const onward = lengths + pivot * n;
    const Pair* const onward_pairs = pairs + pivot * n;
    constexpr std::size_t kEntriesPerTask = 1 << 16;
    for_each_in_parallel(n, kEntriesPerTask / n, control, [&](std::size_t i) {
      double* const row = lengths + i * n;
      Pair* const row_pairs = pairs + i * n;
      const double so_far = row[pivot];
      for (std::size_t j = 0, end = so_far == kFar ? 0 : n; j < end; ++j) {
        const double offered = so_far + onward[j];
        if (offered >= row[j]) [[likely]]
          continue;
        if (row[j] == kFar) row_pairs[j].pivot = static_cast<std::int16_t>(pivot);
        row[j] = offered;
        row_pairs[j].before = onward_pairs[j].before;
        row_pairs[j].is_real = std::max(row_pairs[pivot].is_real, onward_pairs[j].is_real);
      }
    });
  }
  for (std::size_t v = 0; v < n; ++v) {
    if (lengths[v * n + v] < 0) return false;
  }
  return true;
}

}  // namespace apsp::replay
