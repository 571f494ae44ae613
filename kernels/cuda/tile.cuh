// What the tile routines share: where a tile lies, and the block's shared memory.
#pragma once

#include <cstddef>

#include "kernels/cuda/device.h"
#include "kernels/cuda/tuning.h"
#include "kernels/cuda/word.cuh"
#include "kernels/length.h"

namespace apsp::cuda {

/// The part of one tile that lies inside its matrix.
template <class T>
struct Tile {
  T* data;
  std::size_t pitch;
  int rows;
  int columns;

  __device__ bool has(int i, int j) const { return i < rows && j < columns; }
  __device__ T& at(int i, int j) const { return data[i * pitch + j]; }
};

/// The tile in row i and column j of `matrix`'s tiles. It is empty past the matrix's edge.
template <int kTile, class T>
__device__ Tile<T> tile_of(View<T> matrix, std::size_t i, std::size_t j) {
  const auto extent = [](std::size_t size, std::size_t first) {
    return first < size ? static_cast<int>(min(size - first, std::size_t{kTile})) : 0;
  };
  return {matrix.data + (i * matrix.pitch + j) * kTile, matrix.pitch,
          extent(matrix.rows, i * kTile), extent(matrix.columns, j * kTile)};
}

/// Steps of k that are staged at a time.
template <class T>
inline constexpr int kStageDepth = kStageBytes / sizeof(Word<T>);

/// A block does one of these jobs at a time, with a barrier in between.
template <class T, int kTile>
union alignas(16) TileMemory {
  struct {
    Word<T> left[kStageDepth<T>][kTile];
    Word<T> right[kStageDepth<T>][kTile / kLanesPerWord<T>];
  } stages[2];
  struct {
    Word<T> row[kTile];
    Word<T> column[kTile];
  } pivots[2];
  Word<T> strip[kSide][kTile + 2];  // Padded, so that reading a column meets no bank twice.
};

inline dim3 tile_threads() { return {kSide, kSide}; }

/// Unless forced, whether a result of this size has enough large tiles to fill the current card.
inline bool uses_large_tiles(Tiles tiles, std::size_t rows, std::size_t columns) {
  if (tiles != Tiles::kAuto) return tiles == Tiles::kLarge;
  return ceil_div(rows, kLargeTile) * ceil_div(columns, kLargeTile) >=
         kLargeTilesPerMultiprocessor * current_card().multiprocessors;
}

}  // namespace apsp::cuda
