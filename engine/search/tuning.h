// The tuning constants of the search method. Times are seconds on a fast AVX-512 core, or on an
// H200. What matters is their ratios, which `bench/planner --explain` puts to the test.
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

/// One core's cost in a bit-parallel search, each time that a node is in a batch's frontier.
inline constexpr double kBitSearchNode = 12e-9;
inline constexpr double kBitSearchArc = 1.2e-9;
inline constexpr double kBitSearchEntry = 0.04e-9;

/// For each entry of a table that is found by columns and read by rows.
inline constexpr double kTurnedEntry = 2e-9;

/// Up to this many rows, trying a few searches would take as long as the job.
inline constexpr std::size_t kUnsampledRows = 4;

}  // namespace apsp
