// What the heatmap kernels of both back ends add up. A pixel is a group of rows by a group of
// columns, and it counts the distances that are not kNoPath.
#pragma once

#include <span>
#include <vector>

#include "kernels/tally.h"

namespace apsp {

/// Some distances of the length type T: fewer than 2^32, so that the sum cannot overflow.
template <class T>
struct PixelPart {
  std::conditional_t<std::is_same_v<T, std::int64_t>, Int128, Wide<T>> sum = 0;
  std::uint64_t count = 0;

  constexpr void take(T distance) {
    sum += distance != kNoPath<T> ? distance : 0;
    count += distance != kNoPath<T> ? 1 : 0;
  }
};

/// A sum whose bits do not depend on the order of its parts, so threads and ranks may bring them as
/// they come (after Demmel and Nguyen 2013). Each part is cut into digits at fixed binary places,
/// digits are added with no carry, and the three highest places met so far are kept. Those hold
/// integers exactly, and all bits of the largest real.
class PixelSum {
 public:
  template <class T>
  constexpr void add(const PixelPart<T>& part) {
    count_ += part.count;
    if constexpr (std::is_integral_v<T>) {
      place_ = kPlaceOfOne;
      add_digits(part.sum, 1);
    } else {
      *this += of_real(part.sum);
    }
  }

  constexpr PixelSum& operator+=(PixelSum other) {
    rise_to(other.place_);
    other.rise_to(place_);
    for (int i = 0; i < 3; ++i) digits_[i] += other.digits_[i];
    count_ += other.count_;
    return *this;
  }

  constexpr std::uint64_t count() const { return count_; }

  /// The sum is significand() * 2^exponent(), which is beyond any double if a part was infinite.
  constexpr Int128 significand() const {
    return (Int128{digits_[2]} << 2 * kBits) + (Int128{digits_[1]} << kBits) + digits_[0];
  }
  constexpr int exponent() const { return (static_cast<int>(place_) - kPlaceOfOne) * kBits; }

 private:
  static constexpr int kBits = 32;
  static constexpr int kPlaceOfOne = 34;  // The least double, 2^-1074, lies in place 0.
  static constexpr int kPlaceOfInfinity = 255;

  static constexpr PixelSum of_real(double real) {
    constexpr int kFractionBits = 52;
    constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << kFractionBits;
    const auto bits = std::bit_cast<std::uint64_t>(real);
    const auto biased = static_cast<int>(bits >> kFractionBits & 0x7ff);
    const int lowest_bit = (biased > 0 ? biased : 1) - 1075 + kPlaceOfOne * kBits;
    const Int128 magnitude = bits % kHiddenBit + (biased > 0 ? kHiddenBit : 0);
    PixelSum sum;
    sum.place_ = biased == 0x7ff ? kPlaceOfInfinity : lowest_bit / kBits;
    sum.add_digits(magnitude << lowest_bit % kBits, real < 0 ? -1 : 1);
    return sum;
  }

  constexpr void add_digits(Int128 value, std::int64_t sign) {
    digits_[0] += sign * static_cast<std::uint32_t>(value);
    digits_[1] += sign * static_cast<std::uint32_t>(value >> kBits);
    digits_[2] += sign * static_cast<std::int64_t>(value >> 2 * kBits);
  }

  constexpr void rise_to(int place) {
    const int steps = place - static_cast<int>(place_);
    if (steps <= 0) return;
    digits_[0] = steps == 1 ? digits_[1] : steps == 2 ? digits_[2] : 0;
    digits_[1] = steps == 1 ? digits_[2] : 0;
    digits_[2] = 0;
    place_ = place;
  }

  // All bits 0 is the empty sum.
  std::int64_t digits_[3] = {};
  std::uint64_t place_ : 8 = 0;
  std::uint64_t count_ : 56 = 0;
};

}  // namespace apsp
