// The arithmetic, for both back ends, that takes a caller's entries to lengths and back.
#pragma once

#include <bit>
#include <cmath>

#include "kernels/tally.h"

/// Expands X once for each type that a caller's matrix may have.
#define APSP_FOR_EACH_ENTRY(X) X(std::int32_t) X(std::int64_t) X(float) X(double)

/// Expands X(entry, length type) for each length type that is faster than its entries, and exact
/// for whole ones.
#define APSP_FOR_EACH_NARROWING(X) \
  X(std::int32_t, std::int16_t)    \
  X(std::int64_t, std::int16_t)    \
  X(std::int64_t, std::int32_t)    \
  X(float, std::int16_t)           \
  X(float, std::int32_t)           \
  X(double, std::int16_t)          \
  X(double, std::int32_t)

namespace apsp {

/// What kinds of value some entries hold. It has no branches, so that a loop over add() vectorises.
template <class T>
struct EntrySurvey {
  using Bits = std::conditional_t<sizeof(T) == 8, std::int64_t,
                                  std::conditional_t<sizeof(T) == 4, std::int32_t, std::int16_t>>;
  enum Kind : Bits { kGap = 1, kNegative = 2, kFraction = 4, kInvalid = 8 };

  /// Floats that are not negative order as their bits do, and the others have negative bits.
  Bits heaviest_bits = 0;
  Bits kinds = 0;

  constexpr void add(T entry) {
    const bool gap = entry == kNoPath<T>;
    EntrySurvey one{gap ? Bits{0} : std::bit_cast<Bits>(entry), 0};
    one.kinds = (gap ? Bits{kGap} : Bits{0}) | (entry < 0 ? Bits{kNegative} : Bits{0});
    if constexpr (std::is_floating_point_v<T>) {
      // From kWhole on there are no bits for a fraction, so adding it rounds one away.
      constexpr T kWhole = 1 / std::numeric_limits<T>::epsilon();
      const T size = std::abs(entry) < kWhole ? std::abs(entry) : kWhole;
      one.kinds |= (size + kWhole) - kWhole != size ? Bits{kFraction} : Bits{0};
      one.kinds |= entry > -kNoPath<T> ? Bits{0} : Bits{kInvalid};
    }
    merge(one);
  }

  constexpr void merge(const EntrySurvey& other) {
    heaviest_bits = other.heaviest_bits > heaviest_bits ? other.heaviest_bits : heaviest_bits;
    kinds |= other.kinds;
  }

  constexpr bool has(Kind kind) const { return (kinds & kind) != 0; }

  /// The greatest entry that is not "no path", and at least 0.
  constexpr T heaviest() const { return std::bit_cast<T>(heaviest_bits); }
};

/// `value`, which To can hold, or To's own "no path".
template <class To, class From>
constexpr To recast(From value) {
  const bool gap = value == kNoPath<From>;
  const auto number = static_cast<To>(gap ? From{0} : value);
  return gap ? kNoPath<To> : number;
}

/// A weight made non-negative by `shift`, its tail's potential less its head's.
template <class Length, class T>
constexpr Length reduce_weight(T weight, Wide<T> shift) {
  if (weight == kNoPath<T>) return kNoPath<Length>;
  const Wide<T> reduced = weight + shift;
  return static_cast<Length>(reduced > 0 ? reduced : 0);  // Rounding may leave it just below.
}

/// Sets `entry` to the true distance, given the same shift. False if T cannot hold that.
template <class T, class Length>
constexpr bool restore_distance(Length reduced, Wide<T> shift, T& entry) {
  if (reduced == kNoPath<Length>) {
    entry = kNoPath<T>;
    return true;
  }
  using Sum = std::conditional_t<std::is_same_v<T, std::int64_t>, Int128, Wide<T>>;
  const Sum distance = static_cast<Sum>(reduced) - shift;
  // No distance lies below the least potential, which is known to fit.
  if (distance > std::numeric_limits<T>::max() || distance == kNoPath<T>) return false;
  entry = static_cast<T>(distance);
  return true;
}

}  // namespace apsp
