// Decimal weights as exact integers: x stands for x * 10^k.
#pragma once

#include <cmath>
#include <cstdint>

namespace apsp {

/// 10^22 is the last power of ten that a double holds exactly.
inline constexpr int kMaxDecimals = 22;

/// Below this magnitude, a scaled integer survives division by 10^k and multiplication back.
inline constexpr std::int64_t kDecimalLimit = std::int64_t{1} << 51;

constexpr double power_of_ten(int k) {
  double power = 1;
  while (k-- > 0) power *= 10;
  return power;
}

/// value * scale as the nearest integer, whose magnitude must be below kDecimalLimit.
inline std::int64_t scaled(double value, double scale) {
  // Adding 1.5 * 2^52 leaves no bits for a fraction; unlike llround, this vectorises.
  constexpr double kRounder = 0x1.8p52;
  return static_cast<std::int64_t>((value * scale + kRounder) - kRounder);
}

}  // namespace apsp
