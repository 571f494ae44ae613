// Counts shortest paths and gathers their loads, for a panel of sources on one thread.
#pragma once

#include <array>
#include <vector>

#include "kernels/cpu/buffer.h"
#include "kernels/cpu/tight_arcs.h"

namespace apsp::cpu {

/// The memory that one thread counts in.
struct RoutePanel {
  /// Marks are read in runs of this many, which may pass the last arc.
  static constexpr std::size_t kMarkRun = 32;

  /// The most that one takes.
  static double bytes(const Routes& routes);

  explicit RoutePanel(const Routes& routes);

  // The caller fills these.
  std::array<RouteLane, kRouteLanes> lanes = {};
  std::vector<RouteLanes> tight_out;
  std::vector<RouteLanes> tight_in;
  std::vector<RouteLanes> counted;  ///< For each node, the lanes in which pairs may end there.

  /// A line for each node. It may hold the distances until the arcs are marked.
  Buffer<double> lines;
  std::vector<Junction<RouteLanes>> junctions;
  std::vector<std::uint32_t> woken;
  std::vector<std::uint32_t> waiting;
  Buffer<NodeVisit<RouteLanes>> visits;
};

/// Adds the loads of the panel's sources to routes.words. If in some lanes a tight arc can never be
/// followed, as on a cycle, it returns those and adds nothing.
RouteLanes add_loads(const Routes& routes, RoutePanel& panel, const Heartbeat& heartbeat);

/// For such a lane, the arcs out that lie on a cycle or behind one.
std::vector<std::size_t> stuck_arcs(const Routes& routes, const RoutePanel& panel, unsigned lane);

}  // namespace apsp::cpu
