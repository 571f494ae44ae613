// The tuning constants of the search method. Times are seconds on a fast AVX-512 core, or on an
// H200. What matters is their ratios, which `bench/planner.py --explain` puts to the test.
#pragma once

#include <cstddef>

namespace apsp {

/// One core's cost for each node settled, arc scanned and move in the heap by Dijkstra's algorithm,
/// and for each entry of a row that is not scant.
inline constexpr double kDijkstraNode = 10e-9;
inline constexpr double kDijkstraArc = 1e-9;
inline constexpr double kDijkstraMove = 8e-9;
inline constexpr double kDijkstraEntry = 0.1e-9;

/// Of copying the graph for searches and trying a few, for each node and arc.
inline constexpr double kSamplingNode = 35e-9;
inline constexpr double kSamplingArc = 1.8e-9;

/// Of laying a graph out for a bit-parallel search, for each node and arc.
inline constexpr double kHopGraphNode = 60e-9;
inline constexpr double kHopGraphArc = 3e-9;

/// The tails that a node pulls from first, in order. Sorting the others would gain nothing.
inline constexpr std::size_t kLeadingHubs = 4;

/// One core's cost in a bit-parallel search: each time that a node is in a panel's frontier, for
/// each lane at each level, and for each byte of a row.
inline constexpr double kBitSearchNode = 22e-9;
inline constexpr double kBitSearchArc = 2.3e-9;
inline constexpr double kBitSearchLane = 10e-9;
inline constexpr double kBitSearchByte = 0.04e-9;

/// The threads' panels take at most so many times the graph's memory, and so much more. Further
/// threads would only wait for memory. A thread usually has these bytes for each node.
inline constexpr double kPanelGraphs = 5;
inline constexpr double kPanelBytes = 768 << 20;
inline constexpr std::size_t kUsualBitBytes = 280;
inline constexpr std::size_t kUsualRelaxationBytes = 600;

/// The nodes of a ball: the lanes of the narrowest panel.
inline constexpr std::size_t kBallNodes = 64;

/// How far ahead a pass asks for a node's arcs, which the lines have driven from the cache.
inline constexpr std::size_t kNodesAhead = 2;

/// Of preparing a graph for relaxation, for each node and arc.
inline constexpr double kRelaxationSetupNode = 100e-9;
inline constexpr double kRelaxationSetupArc = 10e-9;

/// Relaxing a panel on the CPU does the work of so many passes over all arcs.
inline constexpr double kLeastPasses = 2;
inline constexpr double kPassesPerHop = 0.1;

/// Filling and taking a relaxed panel costs as much as so many pairs of a sweep.
inline constexpr double kRelaxedPairs = 2;

/// How much longer an arc takes than a shortcut of a sweep, whose order is known beforehand.
inline constexpr double kPull = 2.5;

/// For each entry of a table that is found by columns and read by rows.
inline constexpr double kTurnedEntry = 2e-9;

/// For each negative arc's tail that a row asks, and for each node that it is offered by one.
inline constexpr double kDetour = 3e-9;

/// Up to this many rows, trying a few searches would take as long as the job.
inline constexpr std::size_t kUnsampledRows = 4;

namespace gpu {

/// What a warp takes of a line.
inline constexpr std::size_t kStripBytes = 512;

/// The strips in a line. They share each launch, and one's hubs overlap the next's work.
inline constexpr std::size_t kRelaxedStrips = 64;
inline constexpr std::size_t kBitStrips = 8;

/// A bit-parallel search takes as long for a strip as pulling so many lines: for each arc, and for
/// each node at each level.
inline constexpr double kBitArcPulls = 2;
inline constexpr double kBitLevelPulls = 4;

/// Launching a level or a pass, and waiting to hear whether it was the last.
inline constexpr double kStepSeconds = 30e-6;

}  // namespace gpu
}  // namespace apsp
