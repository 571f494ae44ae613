// The tuning constants of the sparse method. Times are seconds on a fast AVX-512 core, or on an
// H200. What matters is their ratios, which `bench/planner --explain` puts to the test.
#pragma once

#include <cstddef>

namespace apsp {

/// One core's cost for each neighbour that contraction looks at, and what it costs at best for
/// each node and arc.
inline constexpr double kContractionStep = 3e-9;
inline constexpr double kContractionNode = 250e-9;
inline constexpr double kContractionArc = 30e-9;

/// The least costs of contracting and sweeping are those of roads. Social graphs take this many
/// times as long, so a contraction is tried only if it could win by as much.
inline constexpr double kContractionMargin = 5;

/// Contraction gains little from more threads than this, as it chooses its rounds on one.
inline constexpr int kContractionThreads = 3;

}  // namespace apsp
