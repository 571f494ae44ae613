// What the kernels of both back ends share for counting shortest paths (Brandes 2001).
#pragma once

#include <bit>
#include <cmath>

#include "kernels/length.h"

namespace apsp {

/// Arcs in order of tail, then head, in someone else's host or device memory.
struct RouteArcs {
  std::uint32_t vertices = 0;
  std::uint32_t arcs = 0;
  const std::uint32_t* first = nullptr;  ///< Vertex v's arcs are [first[v], first[v + 1]).
  const std::uint32_t* tails = nullptr;
  const std::uint32_t* heads = nullptr;
  const std::uint8_t* closed = nullptr;  ///< Not 0 for a vertex that routes may not cross.
};

/// An arc is tight, and so on a shortest path, if it leads from its tail's distance to its head's.
/// Floats may miss by room(the head's distance).
struct Slack {
  double relative = 0;
  double absolute = 0;

  constexpr double room(double head) const {
    return relative * (head < 0 ? -head : head) + absolute;
  }

  /// NaN stands for "no path".
  constexpr bool is_tight(double tail, double weight, double head) const {
    const double gap = tail + weight - head;
    return (gap < 0 ? -gap : gap) <= room(head);
  }
  static constexpr bool is_tight(std::int64_t tail, std::int64_t weight, std::int64_t head) {
    return tail != kNoPath<std::int64_t> && head != kNoPath<std::int64_t> &&
           __extension__ static_cast<__int128>(tail) + weight == head;
  }
};

/// What Slack::is_tight takes for "no path".
template <class W>
inline constexpr W kUnreached =
    std::is_integral_v<W> ? kNoPath<W> : std::numeric_limits<W>::quiet_NaN();

/// A number that is not negative, as two words that add without carry and without rounding. So a
/// sum of loads is the same in any order: by thread, by device or by machine.
struct FixedPoint {
  double high_scale = 1;
  double low_scale = 1;

  /// For sums of up to `rows` terms of up to `columns` each.
  static constexpr FixedPoint for_table(std::uint64_t rows, std::uint64_t columns) {
    constexpr std::uint64_t kTop = std::uint64_t{1} << 62;
    return {static_cast<double>(kTop >> std::bit_width(rows * columns)),
            static_cast<double>(kTop >> std::bit_width(rows))};
  }

  struct Words {
    std::uint64_t high;
    std::uint64_t low;
  };

  constexpr Words words(double value) const {
    const double scaled = value * high_scale;
    const auto high = static_cast<std::int64_t>(scaled);
    const auto low = static_cast<std::int64_t>((scaled - static_cast<double>(high)) * low_scale);
    return {static_cast<std::uint64_t>(high), static_cast<std::uint64_t>(low)};
  }
};

/// Counts of paths up to this, and their inverses, are safe in a double.
inline constexpr double kMostPlainPaths = 0x1p900;

}  // namespace apsp
