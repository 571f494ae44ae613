// What the kernels of both back ends share for counting shortest paths (Brandes 2001) in panels.
//
// An arc is tight in a lane if it lies on a shortest path from that lane's source. A node sums its
// parents' paths once they are all done, and holds the sum back until its other lanes have caught
// up. Nearby sources thus come to visit most nodes together. When nothing can go on, or much of the
// graph is woken at once, every node passes on what it holds. The visits are recorded, and loads
// are gathered along them backwards. Each lane adds in the order of the arcs, so its bits depend
// neither on the other lanes nor on timing.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/length.h"

/// Expands X once for each type in which tight arcs are found.
#define APSP_FOR_EACH_ROUTE_LENGTH(X) X(std::int32_t) X(std::int64_t) X(double)

namespace apsp {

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

/// Node v's arcs, out of it or into it, are [first[v], first[v + 1]).
struct RouteArcs {
  const std::size_t* first = nullptr;
  const std::uint32_t* others = nullptr;  ///< The node at each arc's other end.
};

/// A number as two words that add without carry and without rounding. So a sum of loads is the same
/// in any order: by lane, by thread, by device or by machine.
struct FixedPoint {
  /// Adding it to a smaller number leaves no bits for a fraction.
  static constexpr double kRounder = 0x1.8p52;

  double high_scale = 1;
  double low_scale = 1;

  /// For sums of up to `rows` terms, which come to at most rows * columns.
  static FixedPoint for_table(std::uint64_t rows, std::uint64_t columns) {
    return {std::ldexp(1, 51 - static_cast<int>(std::bit_width(rows * columns))),
            std::ldexp(1, std::min(51, 62 - static_cast<int>(std::bit_width(rows))))};
  }

  struct Words {
    std::int64_t high;
    std::int64_t low;
  };

  constexpr Words words(double value) const {
    const double scaled = value * high_scale;
    const double high = (scaled + kRounder) - kRounder;
    const double low = ((scaled - high) * low_scale + kRounder) - kRounder;
    return {static_cast<std::int64_t>(high), static_cast<std::int64_t>(low)};
  }

  /// Adds to the two words of a place.
  void add(double value, std::uint64_t* sum) const {
    const auto [high, low] = words(value);
    sum[0] += high;
    sum[1] += low;
  }
};

/// A graph and the sums of its loads, in someone else's host or device memory.
struct Routes {
  std::uint32_t nodes = 0;
  std::size_t arcs = 0;
  RouteArcs out = {};
  RouteArcs in = {};
  /// For each node, the number of the table's columns that it stands for. As a source it stands for
  /// as many rows, and at least one.
  const double* ends = nullptr;

  FixedPoint fixed = {};
  bool of_arcs = false;
  std::uint64_t* words = nullptr;  ///< Two for each node, then for each arc out if `of_arcs`.
};

/// Beside Routes::out and Routes::in.
template <class W>
struct RouteWeights {
  const W* out = nullptr;
  const W* in = nullptr;
  Slack slack = {};
};

/// In place of a node or a column.
inline constexpr std::uint32_t kNoIndex = ~std::uint32_t{0};

/// Where a node's distances are in the rows. The node that a zone's routes leave from has none.
struct NodeColumn {
  std::uint32_t node;
  std::uint32_t column;
};

struct RouteLane {
  std::uint32_t source = kNoIndex;  ///< None in a lane that is not used.
  std::uint32_t self = kNoIndex;    ///< The node where routes would come back to the same vertex.
  std::uint32_t row = 0;            ///< In the block of distances.
};

/// A node's lanes, a bit for each.
template <class Lanes>
struct alignas(4 * sizeof(Lanes)) Junction {
  Lanes reached;  ///< With a tight arc into it, or that start here.
  Lanes woken;    ///< In which a parent has been done since it last looked.
  Lanes held;     ///< Counted, but not yet passed on.
  Lanes done;
};

template <class Lanes>
struct NodeVisit {
  std::uint32_t node;
  Lanes lanes;
};

/// Whether a round is as wide as those of a small world, where lanes gain nothing by waiting.
constexpr bool is_wide_round(std::size_t woken, std::size_t nodes) { return 8 * woken > nodes; }

/// Counts of paths up to this, and their inverses, are safe in a double.
inline constexpr double kMostPlainPaths = 0x1p900;

}  // namespace apsp
