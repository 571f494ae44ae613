// Finds out, a weight at a time, what kind of numbers a graph's weights are.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/graph/graph_data.h"
#include "engine/runtime/decimals.h"

namespace apsp {

/// W is int64_t or double. Weights must be finite.
template <class W>
class WeightProfiler {
 public:
  void add(W weight) {
    lightest_ = std::min(lightest_, weight);
    heaviest_ = std::max(heaviest_, weight);
    if constexpr (std::is_floating_point_v<W>) {
      if (weight != 0) least_magnitude_ = std::min(least_magnitude_, std::abs(weight));
      // A weight that is exact with k decimals is exact with more, as far as kDecimalLimit.
      for (; decimals_ <= kMaxDecimals && !is_exact(weight); ++decimals_) scale_ *= 10;
    }
  }

  void merge(const WeightProfiler& other) {
    lightest_ = std::min(lightest_, other.lightest_);
    heaviest_ = std::max(heaviest_, other.heaviest_);
    least_magnitude_ = std::min(least_magnitude_, other.least_magnitude_);
    decimals_ = std::max(decimals_, other.decimals_);
    scale_ = std::max(scale_, other.scale_);
  }

  WeightProfile profile() const {
    if (lightest_ > heaviest_) return {};
    if (decimals_ == 0) {
      return {0, static_cast<std::int64_t>(lightest_), static_cast<std::int64_t>(heaviest_), 1};
    }
    const auto largest = static_cast<double>(std::max(-lightest_, heaviest_));
    const bool exact = decimals_ <= kMaxDecimals && largest * scale_ < kDecimalLimit;
    return {exact ? std::optional(decimals_) : std::nullopt, lightest_, heaviest_,
            least_magnitude_};
  }

 private:
  bool is_exact(double weight) const {
    if (decimals_ == 0) {
      // Past 2^53 every double is whole, but may be a rounding of the integer that was meant.
      return std::abs(weight) <= 0x1p53 &&
             static_cast<double>(static_cast<std::int64_t>(weight)) == weight;
    }
    return std::abs(weight) * scale_ < kDecimalLimit &&
           static_cast<double>(scaled(weight, scale_)) / scale_ == weight;
  }

  W lightest_ = std::numeric_limits<W>::max();
  W heaviest_ = std::numeric_limits<W>::lowest();
  double least_magnitude_ = std::numeric_limits<double>::max();
  int decimals_ = 0;
  double scale_ = 1;
};

}  // namespace apsp
