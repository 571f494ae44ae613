#include "analytics/compare/symptoms.h"

#include <fmt/core.h>

#include <bit>

#include "engine/api/runtime.h"

namespace apsp::compare {

std::optional<Number> to_distance(Exact value, bool whole) {
  if (value == kInfinity) return std::nullopt;
  if (whole && value >= -0x1p63 && value < 0x1p63) return value.as<std::int64_t>();
  return value.as<double>();
}

bool is_misread(ValueType type, Exact found, Exact expected) {
  if (!isfinite(found) || !isfinite(expected)) return false;
  return with_type(type, [&]<class T>(T) {
    using Real = std::conditional_t<sizeof(T) == 4, float, double>;
    using Whole = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
    using Other = std::conditional_t<std::is_integral_v<T>, Real, Whole>;
    const auto other = static_cast<Exact>(std::bit_cast<Other>(found.as<T>()));
    return abs(other - expected) < 1e-4 * abs(expected);
  });
}

void Symptoms::include(const Symptoms& other) {
  expected.include(other.expected);
  false_paths.include(other.false_paths);
  true_no_paths += other.true_no_paths;
  negative += other.negative;
  diagonal += other.diagonal;
  misread += other.misread;
}

std::vector<std::string> Symptoms::describe(const Comparison& comparison, bool whole) const {
  constexpr double kRounding = 1e-4;
  const auto text = [whole](Exact value) { return to_string(*to_distance(value, whole)); };
  const std::uint64_t all = comparison.mismatches;
  const std::uint64_t longer = comparison.too_long + comparison.missing_paths;
  const std::uint64_t shorter = comparison.too_short + comparison.false_paths;
  const bool one_value = comparison.false_paths > 1 && false_paths.least == false_paths.greatest;
  const bool is_mark = one_value && true_no_paths == 0;

  if (2 * misread > comparison.too_long + comparison.too_short) {
    return {fmt::format("The entries look like {}: check the type after --raw.",
                        whole ? "floats read as integers" : "integers read as floats")};
  }
  std::vector<std::string> sentences;
  if (is_mark) {
    sentences.push_back(fmt::format(
        "Pairs with no path hold {0}. If that is the table's mark for them, pass --no-path {0}.",
        text(false_paths.least)));
  } else if (comparison.false_paths > 0 && false_paths.least > 2 * abs(expected.greatest)) {
    sentences.push_back(
        fmt::format("Pairs with no path hold {}, far above any distance, as when weights are added "
                    "to a mark for \"no path\".",
                    false_paths.least == false_paths.greatest
                        ? text(false_paths.least)
                        : text(false_paths.least) + " to " + text(false_paths.greatest)));
  }
  if (negative > (is_mark && false_paths.least < 0 ? comparison.false_paths : 0) &&
      expected.least >= 0) {
    sentences.emplace_back(
        "Some distances are negative where none should be, as when a sum overflows.");
  }
  if (longer + shorter < all) sentences.emplace_back("Some entries are NaN.");
  if (diagonal == all) sentences.emplace_back("All lie on the diagonal, which should be 0.");
  if (!sentences.empty()) return sentences;

  const auto& relative = comparison.largest_relative;
  if (!whole && comparison.too_long + comparison.too_short == all && relative &&
      relative->error < kRounding) {
    return {fmt::format("All are as small as rounding errors: --tolerance {:.1e} accepts them.",
                        relative->error * 1.1)};
  }
  if (all > 1 && longer == all)
    return {"All are too long, as when updates are lost or edges are missing."};
  if (all > 1 && shorter == all)
    return {"All are too short, as when the graph has more edges, or lighter ones."};
  return {};
}

}  // namespace apsp::compare
