// The tuning constants of sums and loads along paths. Times are seconds on a fast AVX-512 core
// (bench/transport.py).
#pragma once

#include <cstddef>

namespace apsp {

/// A search's cost for each node and arc, and that of customising a triangle, with keys.
inline constexpr double kKeyedNode = 80e-9;
inline constexpr double kKeyedArc = 4e-9;
inline constexpr double kKeyedTriangle = 10e-9;

/// The part of an order's cost that is charged to one set of new weights.
inline constexpr double kShareOfOrdering = 0.1;

/// A source's cost for each node that it descends to, and for each entry of a table.
inline constexpr double kSweptNode = 4e-9;
inline constexpr double kWrittenEntry = 3e-9;

/// The CPU's time from which a GPU gains, if it has to be started and if not.
inline constexpr double kWorthStartingGpu = 1.5;
inline constexpr double kWorthRunningGpu = 0.1;

/// Each level of a GPU's panel is a launch, which these lanes share.
inline constexpr std::size_t kGpuAlongLanes = 1024;

/// The origins whose criticalities are added up before they join the others'. The order of adding
/// depends on this alone.
inline constexpr std::size_t kOriginsPerSum = 16;

}  // namespace apsp
