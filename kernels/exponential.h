// exp() as arithmetic and selects, which a loop can take in vectors, as it cannot the C library's.
#pragma once

#include <bit>

#include "kernels/length.h"

namespace apsp {

/// Taylor's series for e^x from the term of degree `kDegree` on, times kDegree! / x^kDegree.
template <int kDegree>
constexpr double exponential_series(double x) {
  if constexpr (kDegree == 13) {
    return 1;
  } else {
    return 1 + x * (1.0 / (kDegree + 1)) * exponential_series<kDegree + 1>(x);
  }
}

/// e^x to a few units in the last place; 0 below -708, and infinity above 709.
constexpr double exponential(double x) {
  // Adding 1.5 * 2^52 leaves the nearest integer in the low bits.
  constexpr double kRounder = 0x1.8p52;
  // ln 2 in two parts, of which the first is short enough that its multiples are exact.
  constexpr double kLn2High = 0x1.62e42feep-1;
  constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  const double rounded = x * (1 / (kLn2High + kLn2Low)) + kRounder;
  const double twos = rounded - kRounder;
  const auto power = std::bit_cast<double>((std::bit_cast<std::uint64_t>(rounded) + 1023) << 52);
  const double value = power * exponential_series<0>(x - twos * kLn2High - twos * kLn2Low);
  return x < -708 ? 0 : x > 709 ? kNoPath<double> : value;
}

}  // namespace apsp
