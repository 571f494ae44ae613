// A path's length and its rank among equally short ones, as one integer that adds exactly. So
// whatever the method, the device or the order of adding, the least key belongs to the same path.
#pragma once

#include "kernels/length.h"

namespace apsp {

/// The length stands above KeyScale::shift bits that break ties. Every arc's key is positive, so
/// the path with the least key has no cycle.
__extension__ using PathKey = unsigned __int128;

/// Two of these still add up.
template <>
inline constexpr PathKey kNoPath<PathKey> = PathKey{1} << 126;

struct KeyScale {
  int shift = 62;   ///< From 1 to 63.
  double unit = 1;  ///< What a length of 1 stands for. A power of two.

  /// Below 2^64.
  constexpr std::uint64_t integer(std::uint64_t high, std::uint64_t low) const {
    return high << (64 - shift) | low >> shift;
  }

  /// Only the sum rounds, or a half past 2^53, so a fused multiply-add gives the same.
  constexpr double real(std::uint64_t high, std::uint64_t low) const {
    const auto upper = static_cast<double>(static_cast<std::int64_t>(high));
    const auto lower = static_cast<double>(static_cast<std::int64_t>(low >> shift));
    return (upper * static_cast<double>(std::uint64_t{1} << (64 - shift)) + lower) * unit;
  }
};

constexpr std::uint64_t high_word(PathKey key) { return static_cast<std::uint64_t>(key >> 64); }
constexpr std::uint64_t low_word(PathKey key) { return static_cast<std::uint64_t>(key); }

}  // namespace apsp
