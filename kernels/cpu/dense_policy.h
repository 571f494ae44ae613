// The tuning of the dense CPU kernels; bench/dense_cpu shows the effect of each choice.
//
// Float bits depend on kDirectVertices, kSymmetricVertices, kStripBytes and pivot_count, so those
// must not vary with the machine or the thread count. The rest change speed alone.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace apsp::cpu::policy {

inline constexpr std::size_t kCacheLineBytes = 64;

/// The micro-kernel keeps kTileRows x tile_vectors sums in registers, beside a row of the right
/// operand, a broadcast and a temporary: 30 of AVX-512's 32 registers, or all 16 of the others.
inline constexpr std::size_t kTileRows = 6;
constexpr std::size_t tile_vectors(std::size_t vector_bytes) { return vector_bytes == 64 ? 4 : 2; }

/// The widest micro-kernel's width, which the others divide. Packed panels split at its multiples.
inline constexpr std::size_t kStripBytes = 256;

/// How much of a packed panel is streamed past each group of rows. It has to stay in L2 beside the
/// rows that pass through, and L2 holds 512 KiB or more on current cores.
inline constexpr std::size_t kPanelBytes = std::size_t{256} << 10;

/// A product this deep spends 1 % of its time loading and storing the result, and asks memory for
/// about a byte per core and cycle.
inline constexpr std::size_t kFullDepth = 256;

/// The width of a panel of full depth.
inline constexpr std::size_t kPanelRowBytes = kPanelBytes / kFullDepth;

/// Up to this size a matrix fits a 32 KiB L1 in any lane, and the plain triple loop is fastest.
inline constexpr std::size_t kDirectVertices = 64;

/// The pivots of one round. More make products deeper. Fewer let the one thread that closes the
/// next pivot tile finish before 64 others have updated the rest, which takes about 12 tiles a
/// side, and keep the two panels a small share of the matrix.
constexpr std::size_t pivot_count(std::size_t n) {
  if (n <= 256) return 32;
  if (n < 1536) return 64;
  return n < 4096 ? 128 : kFullDepth;
}

/// From this size on, solving one triangle of a symmetric matrix saves more than mirroring costs.
inline constexpr std::size_t kSymmetricVertices = 512;

/// The side of the squares that are mirrored: a cache line of the narrowest lane.
inline constexpr std::size_t kMirrorSide = kCacheLineBytes / 2;

/// With this many tasks each, threads idle little while the last task ends.
inline constexpr std::size_t kTasksPerThread = 8;

/// A task of a product packs its own panel, which costs as much as updating about ten rows.
inline constexpr std::size_t kMinTaskRows = 16 * kTileRows;

/// The threads worth waking for so many relaxations: each must get about 0.2 ms of them.
constexpr int useful_threads(double relaxations, std::size_t length_bytes, int threads) {
  constexpr double kBytesPerThread = 64e6;
  return static_cast<int>(
      std::max(1.0, std::min<double>(threads, relaxations * length_bytes / kBytesPerThread)));
}

/// The time between heartbeats inside a round. A task adds at most 30 ms, even without vectors.
inline constexpr std::chrono::milliseconds kHeartbeatPeriod{50};

}  // namespace apsp::cpu::policy
