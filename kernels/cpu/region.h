// Finds the nodes that a panel's sources reach and their distances, in time for those alone.
#pragma once

#include <span>
#include <vector>

#include "kernels/cpu/tight_arcs.h"

namespace apsp::cpu {

/// The nodes that were reached, numbered afresh. Each thread needs its own.
struct Region {
  static constexpr std::size_t kBytesPerNode = 6 * sizeof(std::uint32_t);

  explicit Region(std::size_t graph_nodes) : place_of(graph_nodes, kNoIndex) {}

  std::vector<std::uint32_t> nodes;     ///< At each place. The sources come first.
  std::vector<std::uint32_t> place_of;  ///< For each node of the graph, or kNoIndex.

  std::vector<std::uint32_t> queue;
  std::vector<std::uint32_t> postponed;
  std::vector<std::uint8_t> listed;  ///< For each place, whether it is in either of those.
};

template <class W>
struct RegionLimits {
  W cutoff;  ///< Pairs count up to this distance,
  W limit;   ///< and their paths stay within this one, which lies in [0, kNoPath).
  W stride;  ///< A few arcs' length. It changes only the time.
};

/// Searches from up to kRouteLanes different nodes. Gives each place its line, as mark_tight_arcs
/// takes it, and the lanes in which it lies within the cutoff. Integer weights may be negative.
template <class W>
void search_region(RouteArcs arcs, const W* weights, std::span<const std::uint32_t> sources,
                   const RegionLimits<W>& limits, Region& region, W* lines, RouteLanes* counted,
                   const Heartbeat& heartbeat);

}  // namespace apsp::cpu
