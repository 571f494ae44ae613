// What the reduction kernels of both back ends add up. They read true distances, of either sign,
// and leave out the entries that are kNoPath.
#pragma once

#include <bit>
#include <cmath>

#include "kernels/length.h"

namespace apsp {

__extension__ using Int128 = __int128;

/// A sum that carries its rounding errors along (Knuth's two-sum), so that its value is all but
/// independent of the order of its terms, and so of the method, device and thread count.
struct CompensatedSum {
  double high = 0;
  double low = 0;

  static constexpr void add(double& high, double& low, double term) {
    const double sum = high + term;
    const double taken = sum - high;
    low += (high - (sum - taken)) + (term - taken);
    high = sum;
  }
  constexpr CompensatedSum& operator+=(const CompensatedSum& other) {
    add(high, low, other.high);
    low += other.low;
    return *this;
  }
  /// The sum of so many equal terms.
  static constexpr CompensatedSum repeated(double term, std::uint64_t times) {
    const double product = term * static_cast<double>(times);
    return {product, std::fma(term, static_cast<double>(times), -product)};
  }
  /// After an overflow `low` is NaN, which fails this comparison.
  constexpr double value() const { return low < kNoPath<double> ? high + low : high; }
};

/// The figures to take besides `count` and `greatest`.
struct Figures {
  bool least = false;
  bool sum = false;
};

/// Of the entries of one row or column. W is int64_t or double.
template <class W>
struct Tally {
  std::conditional_t<std::is_integral_v<W>, Int128, CompensatedSum> sum = {};
  std::uint64_t count = 0;
  W least = 0;  ///< Or 0, if none is negative.
  W greatest = std::numeric_limits<W>::lowest();

  constexpr Tally& operator+=(const Tally& other) {
    sum += other.sum;
    count += other.count;
    least = other.least < least ? other.least : least;
    greatest = other.greatest > greatest ? other.greatest : greatest;
    return *this;
  }
  /// Takes one or more pairs at the same distance.
  constexpr void add(W distance, std::uint64_t pairs) {
    if constexpr (std::is_integral_v<W>) {
      *this += {Int128{distance} * pairs, pairs, distance, distance};
    } else {
      *this += {CompensatedSum::repeated(distance, pairs), pairs, distance, distance};
    }
  }
};

/// Histogram bins that are under 0.1 % wide, so that each integer below 2,048 has its own: a bin
/// holds the doubles with the same sign, exponent and first ten bits of mantissa. A subnormal is
/// scaled up first, so that its bin is as narrow.
struct Bins {
  static constexpr int kDroppedBits = 42;
  static constexpr double kLeastNormal = 0x1p-1022;
  static constexpr double kLift = 0x1p64;
  static constexpr std::int64_t kKeysPerOctave = 1024;
  static constexpr std::int64_t kLiftedKeys = 64 * kKeysPerOctave;

  std::int64_t first_key = 0;  ///< The key of the least magnitude that gets a bin of its own.
  std::int64_t zero = 0;       ///< The bin of 0. Negative distances lie below it.
  std::size_t count = 0;       ///< No bins: no histogram.

  static constexpr std::int64_t key(double magnitude) {
    const bool lifted = magnitude < kLeastNormal;
    return (std::bit_cast<std::int64_t>(lifted ? magnitude * kLift : magnitude) >> kDroppedBits) -
           (lifted ? kLiftedKeys : 0);
  }
  constexpr std::int64_t of(double distance) const {
    const std::int64_t above = key(distance < 0 ? -distance : distance) - first_key;
    const std::int64_t steps = above < 0 ? 1 : above + 1;
    return zero + (distance > 0 ? steps : distance < 0 ? -steps : 0);
  }
  /// The end of a bin that is nearer to 0.
  constexpr double edge(std::int64_t bin) const {
    if (bin == zero) return 0;
    const std::int64_t steps = bin > zero ? bin - zero : zero - bin;
    const std::int64_t own = first_key + steps - 1;
    const double magnitude =
        own < kKeysPerOctave ? std::bit_cast<double>((own + kLiftedKeys) << kDroppedBits) / kLift
                             : std::bit_cast<double>(own << kDroppedBits);
    return bin > zero ? magnitude : -magnitude;
  }
};

}  // namespace apsp
