// Sums of doubles with no rounding, as integers of several words.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "engine/runtime/double_double.h"

namespace apsp {

/// A whole number of units, in two's complement. The unit, 2^unit_exponent, is for its user to
/// keep.
template <std::size_t kWords>
class ExactSum {
 public:
  /// The exponent of a double's last place.
  static int last_place(double number) { return std::max(exponent_field(number), 1) - 1075; }

  ExactSum() = default;

  /// `number`, or that plus half its last place. That half must be a whole number of units.
  ExactSum(double number, int unit_exponent, bool plus_half) {
    if (number == 0) return;
    constexpr std::uint64_t kLeadingBit = std::uint64_t{1} << 52;
    const auto digits =
        static_cast<std::int64_t>(std::bit_cast<std::uint64_t>(number) % kLeadingBit +
                                  (exponent_field(number) > 0 ? kLeadingBit : 0));
    const std::int64_t halves = (number < 0 ? -2 : 2) * digits + (plus_half ? 1 : 0);
    const auto shift = static_cast<std::size_t>(last_place(number) - 1 - unit_exponent);
    Int128 rest = Int128{halves} << shift % 64;
    for (std::size_t i = shift / 64; i < kWords; ++i, rest >>= 64) {
      words_[i] = static_cast<std::uint64_t>(rest);
    }
  }

  friend ExactSum operator+(ExactSum a, const ExactSum& b) {
    Int128 carry = 0;
    for (std::size_t i = 0; i < kWords; ++i, carry >>= 64) {
      carry += Int128{a.words_[i]} + b.words_[i];
      a.words_[i] = static_cast<std::uint64_t>(carry);
    }
    return a;
  }

  friend bool operator<(const ExactSum& a, const ExactSum& b) {
    std::size_t i = kWords - 1;
    if (a.words_[i] != b.words_[i]) {
      return static_cast<std::int64_t>(a.words_[i]) < static_cast<std::int64_t>(b.words_[i]);
    }
    while (i > 0 && a.words_[i] == b.words_[i]) --i;
    return a.words_[i] < b.words_[i];
  }

  /// Of a sum that is at most 0.
  DoubleDouble value(int unit_exponent) const {
    DoubleDouble size = 0;
    Int128 carry = 1;
    for (std::size_t i = 0; i < kWords; ++i, carry >>= 64) {
      carry += ~words_[i];
      // Each half is exact as a double.
      for (const int shift : {0, 32}) {
        size += std::ldexp(static_cast<std::uint32_t>(carry >> shift),
                           unit_exponent + static_cast<int>(64 * i) + shift);
      }
    }
    return DoubleDouble() - size;
  }

 private:
  static int exponent_field(double number) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(number) >> 52 & 0x7ff);
  }

  std::array<std::uint64_t, kWords> words_ = {};  ///< The least first.
};

}  // namespace apsp
