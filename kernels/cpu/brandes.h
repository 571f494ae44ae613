// Counts shortest paths and gathers their loads, for a panel of sources on one thread.
#pragma once

#include <array>
#include <vector>

#include "kernels/cpu/buffer.h"
#include "kernels/cpu/tight_arcs.h"

namespace apsp::cpu {

/// An arc that is tight in some lanes, as a visit to one of its ends lists it.
struct RouteStep {
  std::uint32_t other;
  std::uint32_t arc;  ///< Among the node's.
  std::uint32_t lanes;
};

/// The steps that are listed at a time fit the first-level cache. Lines are fetched so many steps
/// and visits ahead, which covers the time that memory takes (bench/betweenness.py).
inline constexpr std::size_t kListedSteps = 1024;
inline constexpr std::size_t kStepsAhead = 24;
inline constexpr std::size_t kVisitsAhead = 8;

/// Each level takes a pass over all nodes. With so few, no count can pass kMostPlainPaths.
inline constexpr unsigned kMostRouteLevels = 32;
inline constexpr std::uint8_t kNoLevel = 255;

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
  std::vector<RouteLanes> counted;   ///< For each node, the lanes in which pairs may end there.
  std::vector<std::uint8_t> levels;  ///< In place of the marks: a line for each node.

  /// A line for each node. It may hold the distances until the arcs are marked.
  Buffer<double> lines;
  std::vector<Junction<RouteLanes>> junctions;
  std::vector<std::uint32_t> woken;
  std::vector<std::uint32_t> waiting;
  Buffer<NodeVisit<RouteLanes>> visits;
  std::vector<RouteLanes> in_level;
  std::vector<RouteStep> steps;
};

/// Adds the loads of the panel's sources to routes.words. If in some lanes a tight arc can never be
/// followed, as on a cycle, it returns those and adds nothing.
RouteLanes add_loads(const Routes& routes, RoutePanel& panel, const Heartbeat& heartbeat);

/// The same sums, bit for bit, where all arcs weigh the same and the panel's nodes lie in the first
/// `levels` levels or kNoLevel. It needs no marks, which in a small world saves over half the time.
void add_level_loads(const Routes& routes, RoutePanel& panel, unsigned levels,
                     const Heartbeat& heartbeat);

/// For a lane that add_loads() returns, the arcs out that lie on a cycle or behind one.
std::vector<std::size_t> stuck_arcs(const Routes& routes, const RoutePanel& panel, unsigned lane);

}  // namespace apsp::cpu
