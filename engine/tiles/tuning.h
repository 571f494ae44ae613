// The tuning constants of the tile schedule (bench/tiles). They change speed, never an exact
// result.
#pragma once

#include <cstddef>

namespace apsp::tiles {

/// Sides are multiples of this, so that only the last tile has a ragged edge for the kernels.
constexpr std::size_t side_step(bool on_gpu) { return on_gpu ? 128 : 64; }

/// Each round moves the whole matrix, so larger tiles move less. At these sides a product takes
/// longer than its tiles take to cross a disk's or a GPU's bus, and the first load and the last
/// save, which nothing hides, stay short.
constexpr std::size_t most_side(bool on_gpu) { return on_gpu ? 12288 : 8192; }

/// Tiles that the CPU works on where they lie gain nothing past this side, and smaller ones make
/// smaller messages and spread more evenly.
inline constexpr std::size_t kMostSideInPlace = 1024;

/// Rather than go below this side to stay in memory, tiles go to a file.
inline constexpr std::size_t kLeastSideInMemory = 256;

/// With fewer tile rows each, ranks wait for the first pivot for a noticeable fraction of the time.
inline constexpr std::size_t kLeastTileRowsPerRank = 4;

/// A step on a smaller tile is over before a thread has woken to move the next.
inline constexpr std::size_t kLeastOverlapBytes = std::size_t{64} << 10;

/// The fraction of spare memory that closing may take. The rest is for blocks of rows.
inline constexpr double kTileMemoryFraction = 0.8;

/// The buffer in which a thread makes or copies rows.
inline constexpr std::size_t kRowBufferBytes = std::size_t{512} << 10;

/// The rows of a tiled core that a panel of the sparse method crosses at a time.
inline constexpr std::size_t kCrossedRows = 128;

/// For the planner: bytes a second to or from a scratch disk and a GPU, and the tiles that a
/// product moves.
inline constexpr double kDiskBytesPerSecond = 1.5e9;
inline constexpr double kBusBytesPerSecond = 25e9;
inline constexpr double kTilesMovedPerStep = 2.5;

}  // namespace apsp::tiles
