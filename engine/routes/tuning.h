// The tuning constants of counting paths. Times are seconds on a fast AVX-512 core, or on an H200.
// What matters is their ratios, which `bench/planner.py --explain` puts to the test.
#pragma once

#include <cstddef>

namespace apsp {

/// One core's cost of counting the paths from a source, for each node and arc, and a busy GPU's for
/// either (bench/betweenness.py). A GPU must also be sent each arc, however few the sources are.
inline constexpr double kCountingNode = 15e-9;
inline constexpr double kCountingArc = 1e-9;
inline constexpr double kGpuCountingStep = 0.018e-9;
inline constexpr double kGpuSentArc = 10e-9;

/// One core's cost of drawing a path: for each end, for each arc scanned, and for each node that
/// passes through a heap (bench/betweenness.py).
inline constexpr double kDrawnEnd = 100e-9;
inline constexpr double kDrawnArc = 2e-9;
inline constexpr double kDrawnHeapNode = 30e-9;

/// The search of a region moves its horizon on by so many arcs of the mean weight.
inline constexpr double kStrideArcs = 4;

/// Reading a row costs about as much as looking at this many arcs for each of its entries.
inline constexpr double kArcsPerEntry = 16;

/// Sources are taken in balls of this many, which fill whole panels on either device.
inline constexpr std::size_t kBallRows = 32;

/// The CPU's workers and their rows take at most these bytes, and so many times the graph's.
inline constexpr double kCountingBytes = 768 << 20;
inline constexpr double kCountingGraphs = 6;

/// The panels in a block of rows, for each worker.
inline constexpr std::size_t kPanelsPerWorker = 4;

/// Rows that give each multiprocessor of a GPU a panel.
inline constexpr std::size_t kCountedPassRows = 4096;

/// The panels that a GPU walks at once. A launch passes over their memory a few dozen times at
/// most, and cannot be stopped.
inline constexpr std::size_t kMostWaveBytes = std::size_t{16} << 30;

}  // namespace apsp
