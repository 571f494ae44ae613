// The tuning constants of counting paths. Times are seconds on a fast AVX-512 core, or on an H200.
// What matters is their ratios, which `bench/planner --explain` puts to the test.
#pragma once

#include <cstddef>

namespace apsp {

/// One core's cost of counting the paths from a source, for each node and arc, and a busy GPU's for
/// either (bench/measures.py). A GPU walks each source's arcs slowly, however few the sources are.
inline constexpr double kCountingNode = 25e-9;
inline constexpr double kCountingArc = 1e-9;
inline constexpr double kGpuCountingStep = 0.15e-9;
inline constexpr double kGpuWalkedArc = 140e-9;

/// A launch cannot be stopped, so the paths of a larger graph are counted on the CPU.
inline constexpr std::size_t kMostWalkedArcs = 4'000'000;

}  // namespace apsp
