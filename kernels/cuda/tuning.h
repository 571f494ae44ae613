// The CUDA kernels' tuning constants. They change speed, never an exact result.
#pragma once

#include <cstddef>

namespace apsp::cuda {

/// The tile kernels run kSide x kSide threads a block.
inline constexpr int kSide = 16;
inline constexpr int kTileThreads = kSide * kSide;

/// A large tile gives each thread 8 x 8 accumulators, which hide the loads from shared memory. A
/// small one gives it 4 x 4, and four times as many blocks to spread over the multiprocessors.
inline constexpr int kLargeTile = 128;
inline constexpr int kSmallTile = 64;

/// 64-bit lanes would need twice the registers for a large tile, and run no faster on it.
template <class T>
inline constexpr int kLargestTile = sizeof(T) == 8 ? kSmallTile : kLargeTile;

/// Tests and benchmarks force a size.
enum class Tiles { kAuto, kSmall, kLarge };

/// Large tiles win once each multiprocessor has this many (bench/dense_gpu).
inline constexpr std::size_t kLargeTilesPerMultiprocessor = 4;

/// Blocks that should share a multiprocessor's 65,536 registers, so that one computes while
/// another loads its tile.
constexpr int resident_blocks(int tile, std::size_t length_bytes) {
  return tile == kLargeTile || length_bytes == 8 ? 2 : 4;
}

/// Of eight accumulators, those that take the fused add-and-minimum. The others add on the multiply
/// pipe, which would idle, and share a three-way minimum between two sums (bench/dense_gpu).
inline constexpr int kFusedOfEight = 3;

/// The bytes of each operand's row that are staged at a time. Two stages of two large operands
/// fill 32 KiB, so that two blocks fit in the 64 KiB of sm_75.
inline constexpr int kStageBytes = 64;

/// The depth that min_plus packs at a time: deep enough to hide reading and writing the result.
inline constexpr std::size_t kPackedDepth = 1024;

/// Relaxations between heartbeats: 2 ms on an H100, 0.3 s in float64 on the slowest cards.
inline constexpr std::size_t kRelaxationsPerBeat = std::size_t{1} << 35;

/// The sweeps' blocks, and the lines that a thread has on their way from memory at once.
inline constexpr int kSweepThreads = 128;
inline constexpr int kShortcutsAtOnce = 4;

/// The most threads that divide a node's up shortcuts, as the top levels have too few nodes.
inline constexpr int kMostClimbers = 8;

/// The searches' blocks, the nodes that a warp looks up at once, and the tails that it has on their
/// way from memory at once. A node with more arcs than a warp should take gets a block.
inline constexpr int kPullWarps = 8;
inline constexpr int kResidentPullBlocks = 4;
inline constexpr int kNodesPerWarp = 16;
inline constexpr int kTailsAtOnce = 4;
inline constexpr std::size_t kMostWarpArcs = 256;

/// The reductions' blocks, and the entries that a thread has on their way at once.
inline constexpr int kFoldThreads = 256;
inline constexpr int kFoldBatch = 8;

/// Each chunk of columns costs a tally a lane, written and read back.
inline constexpr std::size_t kLeastFoldChunk = 512;
inline constexpr std::size_t kMostFoldChunks = 128;

/// Four octaves of bins, in 32 KiB. A prime, because the bins of small integers are multiples of
/// large powers of two.
inline constexpr int kCachedBins = 4093;

/// Threads that copy to and from pinned memory, and the bytes that each holds (bench/dense_gpu).
inline constexpr int kMostCopyThreads = 16;
inline constexpr std::size_t kCopyBytes = std::size_t{1} << 21;

}  // namespace apsp::cuda
