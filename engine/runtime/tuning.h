// The tuning constants that all rooms share: the sizes of tasks and blocks, and the split of
// memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace apsp {

/// Rows that make a task long enough to pay for waking a thread.
constexpr std::size_t rows_per_task(std::size_t columns) {
  return std::max<std::size_t>(1, (std::size_t{1} << 17) / std::max<std::size_t>(1, columns));
}

/// Whether `count` scattered entries of a row are sooner taken one by one than the row in vectors.
constexpr bool is_scant(std::size_t count, std::size_t columns) { return count < columns / 16; }

/// The lines of a panel that stay in half of a 1 MiB second-level cache.
inline constexpr std::size_t kCachedLines = 1024;

/// The size of a block of rows, unless the method needs more. Large enough for a disk to stream.
inline constexpr std::size_t kBlockBytes = std::size_t{16} << 20;

/// The fractions of spare memory that go to a method's workers, and to one block of rows, of which
/// a writer holds two.
inline constexpr double kWorkerMemoryFraction = 0.45;
inline constexpr double kBlockMemoryFraction = 0.2;

/// The fraction of all memory that graphs may keep between questions.
inline constexpr double kKeptMemoryFraction = 0.125;

namespace gpu {

/// Device memory left for the kernels' code, the histogram and the allocator's rounding.
inline constexpr double kDeviceSlackBytes = 128 << 20;

/// The host memory that a CUDA context takes.
inline constexpr double kContextHostBytes = 200 << 20;

}  // namespace gpu
}  // namespace apsp
