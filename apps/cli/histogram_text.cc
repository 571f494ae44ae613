#include "cli/histogram_text.h"

#include <algorithm>
#include <cmath>

#include "analytics/pictures/distribution.h"
#include "analytics/pictures/wording.h"
#include "cli/text_table.h"

namespace apsp::cli {

std::string histogram_text(const Stats& stats) {
  constexpr std::size_t kMostLines = 20;
  constexpr double kLongestBar = 40;
  const pictures::Distribution bars(stats, kMostLines);
  if (bars.fractions.empty()) return {};
  const double tallest = std::ranges::max(bars.fractions);
  TextTable table(">>");
  table.add({"distance", "share"});
  for (std::size_t bar = 0; bar < bars.fractions.size(); ++bar) {
    const double fraction = bars.fractions[bar];
    std::vector<std::string> cells = {bars.name(bar), pictures::percent(fraction)};
    const auto length = static_cast<std::size_t>(std::lround(kLongestBar * fraction / tallest));
    if (length > 0) cells.emplace_back(length, '#');
    table.add(std::move(cells));
  }
  return '\n' + table.text();
}

}  // namespace apsp::cli
