// A number as the unevaluated sum of two doubles (Dekker 1971).
#pragma once

#include <cmath>
#include <compare>
#include <concepts>

#include "kernels/tally.h"

namespace apsp {

/// Holds every 64-bit integer and every double exactly, so it compares one with the other. It has
/// a double's range, infinities and NaN, and 106 bits. Sums and products of integers are exact
/// below 2^104. Unlike long double, it gives the same bits on every processor, and in hardware.
class DoubleDouble {
 public:
  constexpr DoubleDouble() = default;
  constexpr DoubleDouble(double value) : high_(value) {}

  template <std::integral T>
  DoubleDouble(T value) : high_(static_cast<double>(value)) {
    if constexpr (sizeof(T) > 4) {
      const T lower = value & 0xffff'ffff;
      *this = exact_sum(static_cast<double>(value - lower), static_cast<double>(lower));
    }
  }

  DoubleDouble(Int128 value)
      : high_(static_cast<double>(value)),
        low_(static_cast<double>(value - static_cast<Int128>(high_))) {}

  /// The nearest float; or the greatest integer not above it, clamped to T's range.
  template <class T>
  T as() const {
    if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      if (*this <= Limits::min()) return Limits::min();
      if (!(*this < Limits::max())) return Limits::max();
      const double whole = std::floor(high_);
      const double rest = whole == high_ ? std::floor(low_) : 0;
      return static_cast<T>(static_cast<Int128>(whole) + static_cast<Int128>(rest));
    } else {
      return static_cast<T>(high_);
    }
  }

  friend std::partial_ordering operator<=>(DoubleDouble, DoubleDouble) = default;

  friend DoubleDouble operator-(DoubleDouble a) { return {-a.high_, -a.low_}; }

  friend DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble highs = exact_sum(a.high_, b.high_);
    if (a.low_ == 0 && b.low_ == 0) return highs;
    const DoubleDouble lows = exact_sum(a.low_, b.low_);
    const DoubleDouble most = exact_sum(highs.high_, highs.low_ + lows.high_);
    return exact_sum(most.high_, most.low_ + lows.low_);
  }

  friend DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

  friend DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const double product = a.high_ * b.high_;
    if (!std::isfinite(product)) return product;
    const double lost = std::fma(a.high_, b.high_, -product);
    return exact_sum(product, lost + (a.high_ * b.low_ + a.low_ * b.high_));
  }

  friend DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
    const double quotient = a.high_ / b.high_;
    const double rest = (a - b * quotient).high_ / b.high_;
    return std::isfinite(rest) ? exact_sum(quotient, rest) : quotient;
  }

  DoubleDouble& operator+=(DoubleDouble other) { return *this = *this + other; }

  friend DoubleDouble abs(DoubleDouble a) { return a.high_ < 0 ? -a : a; }
  friend bool isfinite(DoubleDouble a) { return std::isfinite(a.high_); }
  friend bool isnan(DoubleDouble a) { return std::isnan(a.high_); }

 private:
  constexpr DoubleDouble(double high, double low) : high_(high), low_(low) {}

  static DoubleDouble exact_sum(double a, double b) {
    const double sum = a + b;
    if (!std::isfinite(sum)) return sum;
    return {sum, std::abs(a) < std::abs(b) ? a - (sum - b) : b - (sum - a)};
  }

  double high_ = 0;  ///< The nearest double, so that numbers order as their two parts do.
  double low_ = 0;
};

}  // namespace apsp
