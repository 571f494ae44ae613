// The tuning constants of the planner and of what the methods share. Times are seconds on a fast
// AVX-512 core, or on an H200. What matters is their ratios, which `bench/planner.py --explain`
// puts to the test.
#pragma once

#include <cstddef>

namespace apsp {

/// The least that loading the driver and starting CUDA cost. Shorter jobs do not even look for a
/// GPU.
inline constexpr double kLeastGpuStart = 0.25;

/// A job that would take the CPU this long can afford to start CUDA in vain.
inline constexpr double kLongJobSeconds = 1.5;

/// On the CPU, what a shortcut's time gains for each doubling of the lines past kCachedLines, until
/// they all come from memory.
inline constexpr double kMissesPerDoubling = 1;
inline constexpr double kMostMisses = 8;

/// What any plan pays for ordering a row and keeping its figures, on one thread.
inline constexpr double kRowSeconds = 0.12e-6;

/// What any plan on the CPU pays for each row, in waking threads and touching their memory, until
/// each thread has so many.
inline constexpr double kWakingRow = 2e-6;
inline constexpr std::size_t kRowsToWake = 64;

namespace gpu {

/// Handing out a closed matrix takes few launches, so its panels only need to fill the card.
inline constexpr std::size_t kDensePanelLanes = 2048;

/// A panel's lanes share its launches, but the panel must stay short enough for a quick Ctrl-C.
inline constexpr std::size_t kSparsePanelLanes = 8192;
inline constexpr double kMostPanelBytes = 32.0 * (1 << 30);

/// One warp sweeps a cell line by line, so cells must be many; but each line left in the trunk
/// costs a block of its own. From 128 to 1,024 the time is about the same (bench/sparse_gpu), and
/// with the CPU's size the planner lays out one hierarchy for both devices.
inline constexpr std::size_t kCellLines = 1024;

/// Rows that take several times as long to send to the host as their panel's launches do.
inline constexpr std::size_t kBatchRows = 256;

/// The cost model's seconds, fitted on an H200 (bench/sparse_gpu). Those of a sweep are for each
/// byte of a lane, on one multiprocessor. The start is what is left of it once the driver is
/// loaded.
inline constexpr double kStartSeconds = 0.12;
inline constexpr double kPivotSeconds = 0.33e-6;
inline constexpr double kUploadByteSeconds = 0.05e-9;
inline constexpr double kPairByteSeconds = 40e-12;
inline constexpr double kShortcutByteSeconds = 20e-12;
inline constexpr double kCellShortcutByteSeconds = 6e-12;
inline constexpr double kPanelSeconds = 1e-3;

/// Once a process has a context, a job pays only for its streams and buffers.
inline constexpr double kSetupSeconds = 0.005;

}  // namespace gpu
}  // namespace apsp
