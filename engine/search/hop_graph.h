// A graph whose arcs all weigh the same, laid out for the bit-parallel search of either device.
#pragma once

#include "engine/method/line_order.h"
#include "engine/method/runner.h"

namespace apsp {

/// Positions go by falling number of tails, and each one's tails begin with the greatest hubs.
/// Those are reached first, so a node that pulls from them soon has all its bits.
struct HopGraph {
  std::vector<Vertex> node_at;  ///< The metric's.
  Lists<Vertex> tails;
  std::optional<Lists<Vertex>> heads;  ///< Unless they are the same.

  /// The most that it takes, with the metric's reversed arcs.
  static double bytes(const Problem& problem);
  double bytes() const;
};

/// Whether the bit-parallel search can solve it.
bool has_equal_weights(const Description& table);

/// What a pass makes of a position. Each role includes the one before.
enum Role : std::uint8_t { kNoColumn, kColumn, kMarkedColumn };

/// The positions where some lanes start, and those of their own columns.
struct HopLanes {
  std::vector<Vertex> sources;
  std::vector<Vertex> barred;
};

/// A problem with equal weights, in levels.
template <class T>
struct HopProblem {
  explicit HopProblem(const Problem& problem);

  HopLanes lanes(std::span<const Vertex> sources) const;
  std::vector<std::uint8_t> roles(const Folds& folds) const;

  const Problem& problem;
  std::shared_ptr<const HopGraph> graph;
  LineOrder order;
  T weight;
  std::size_t last_level;  ///< Within the cutoff.
};

/// Whether a pass needs only to know how many nodes each lane reaches at each level.
inline bool counts_levels(const Pass& pass) {
  return pass.out == nullptr && pass.folds.by_levels();
}

}  // namespace apsp
