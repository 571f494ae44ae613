#include "cli/effects.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/comparison.h"
#include "cli/figures_file.h"
#include "engine/api/graph.h"
#include "engine/api/turns.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

/// Without the last digits, where the difference of two decimals shows their rounding.
double change_value(DoubleDouble size) {
  const auto real = size.as<double>();
  return real == std::floor(real) ? real
                                  : number_as<double>(parse_number(fmt::format("{:.12g}", real)));
}

std::string change_text(DoubleDouble size) {
  return (size > 0 ? "+" : "") + rounded(change_value(size));
}

}  // namespace

bool is_same_network(const Graph& a, const Graph& b, const Control& control) {
  if (a.vertices() != b.vertices() || a.traits().no_through != b.traits().no_through ||
      !std::ranges::equal(turns_of(a), turns_of(b))) {
    return false;
  }
  ArcReader<double> read_a(a);
  ArcReader<double> read_b(b);
  for (Vertex v = 0; v < a.vertices(); ++v) {
    check_stop(control);
    const Arcs<double> left = read_a(v);
    const Arcs<double> right = read_b(v);
    if (!std::ranges::equal(left.heads, right.heads) ||
        !std::ranges::equal(left.weights, right.weights))
      return false;
  }
  return true;
}

void Effects::add(const Mismatch& pair) {
  if (!pair.expected || !pair.found) return;
  const DoubleDouble size =
      number_as<DoubleDouble>(*pair.found) - number_as<DoubleDouble>(*pair.expected);
  if (!isfinite(size)) return;
  total_ += size;
  if (size > rise_.size) rise_ = {size, pair};
  if (size < fall_.size) fall_ = {size, pair};
}

std::vector<std::string> Effects::sentences(const Comparison& comparison) const {
  if (comparison.mismatches == 0) return {};
  const std::uint64_t worse = comparison.too_long + comparison.missing_paths;
  const std::uint64_t better = comparison.too_short + comparison.false_paths;
  if (worse == comparison.mismatches) return {"No pair is better off in B."};
  if (better == comparison.mismatches) return {"No pair is worse off in B."};
  return {fmt::format("B is better for {}, and worse for {}.", io::counted(better, "pair"), worse)};
}

void Effects::add_to(TextTable& table, const Comparison& comparison) const {
  const std::string kinds =
      counted_kinds(comparison, {"longer", "shorter", "cut off", "newly connected"});
  table.add({"changed",
             kinds.empty()
                 ? "no pair"
                 : fmt::format("{} in B: {}", io::counted(comparison.mismatches, "pair"), kinds)});
  for (const auto& [name, change] : {std::pair("largest rise", rise_), {"largest fall", fall_}}) {
    if (change.size == 0) continue;
    table.add({name, fmt::format("{}, from {} to {} ({} becomes {})", change_text(change.size),
                                 label(change.pair.from), label(change.pair.to),
                                 rounded(change.pair.expected), rounded(change.pair.found))});
  }
  if (const std::uint64_t kept = comparison.too_long + comparison.too_short; kept > 0) {
    table.add({"net change",
               fmt::format("{} in all, or {} for each pair that is longer or shorter",
                           change_text(total_), change_text(total_ / static_cast<double>(kept)))});
  }
  if (comparison.mismatches == 0) return;
  const auto add_ends = [&](const char* name, const Comparison::Spread& spread, bool of_rows) {
    constexpr std::size_t kShown = 3;
    std::vector<std::string> most;
    for (const Cluster& at : std::span(spread.worst).first(std::min(kShown, spread.worst.size()))) {
      most.push_back(fmt::format("{} ({})",
                                 label(of_rows ? table_.rows[at.row] : table_.columns[at.column]),
                                 io::counted(at.mismatches, "pair")));
    }
    table.add(
        {name, fmt::format("{} affected, most of all {}", spread.affected, fmt::join(most, ", "))});
  };
  add_ends("origins", comparison.rows, true);
  add_ends("destinations", comparison.columns, false);
}

Json Effects::json(const Comparison& comparison) const {
  const auto largest = [&](const Change& change) {
    if (change.size == 0) return Json();
    return Json::object({{"from", label(change.pair.from)},
                         {"to", label(change.pair.to)},
                         {"a", change.pair.expected},
                         {"b", change.pair.found},
                         {"change", change_value(change.size)}});
  };
  return Json::object({{"longer", comparison.too_long},
                       {"shorter", comparison.too_short},
                       {"cut_off", comparison.missing_paths},
                       {"connected", comparison.false_paths},
                       {"net_change", change_value(total_)},
                       {"largest_rise", largest(rise_)},
                       {"largest_fall", largest(fall_)}});
}

}  // namespace apsp::cli
