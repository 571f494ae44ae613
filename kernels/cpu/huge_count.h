// Path counts beyond a double's range, and their inverses.
#pragma once

#include <algorithm>
#include <cmath>

namespace apsp::cpu {

/// fraction * 2^(kBits * exponent).
class HugeCount {
 public:
  HugeCount() = default;
  static HugeCount one() { return {1, 0}; }

  friend HugeCount operator+(HugeCount a, HugeCount b) {
    if (a.exponent_ < b.exponent_) std::swap(a, b);
    a.fraction_ += shifted(b.fraction_, b.exponent_ - a.exponent_);
    if (a.fraction_ > kBase) return {a.fraction_ / kBase, a.exponent_ + 1};
    return a;
  }
  friend double operator*(HugeCount a, HugeCount b) {
    return shifted(a.fraction_ * b.fraction_, a.exponent_ + b.exponent_);
  }
  friend HugeCount operator/(double a, HugeCount b) {
    return a > 0 ? HugeCount(a / b.fraction_, -b.exponent_) : HugeCount();
  }

 private:
  static constexpr int kBits = 256;
  static constexpr double kBase = 0x1p256;

  HugeCount(double fraction, int exponent) : fraction_(fraction), exponent_(exponent) {}

  static double shifted(double fraction, int exponent) {
    if (exponent == 0 || fraction == 0) return fraction;
    return std::ldexp(fraction, kBits * std::max(exponent, -8));
  }

  double fraction_ = 0;
  int exponent_ = -(1 << 29);  // so that 0 never sets the scale of a sum
};

}  // namespace apsp::cpu
