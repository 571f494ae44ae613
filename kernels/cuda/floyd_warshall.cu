// Blocked Floyd-Warshall (Venkataraman et al. 2003) in two launches a round, on one stream.
//
// With the pivot tile P closed, the pivot row becomes R = P (x) row, and every other tile is
// relaxed by column (x) R. R holds P itself, so that product also does the pivot column's second
// phase.
//
// The first phase is done a round ahead: the block that updates the next pivot is scheduled first
// and closes it while the others work. The blocks in its row and column pack their tiles as the
// next round's operands. Each tile has one owner a launch, and operands are read only from packed
// copies that an earlier launch wrote, so there are no atomics and no races.
#include <algorithm>
#include <utility>

#include "kernels/cuda/check.h"
#include "kernels/cuda/floyd_warshall.h"
#include "kernels/cuda/patch.cuh"
#include "kernels/cuda/product.cuh"

namespace apsp::cuda {
namespace {

/// A pivot's row and column as they were before its round, packed tile by tile.
template <class T>
struct Cross {
  Word<T>* column;
  T* row;
  bool* column_has_path;  ///< For each tile. One with no path relaxes nothing.
  bool* row_has_path;
};

template <class T>
struct Round {
  View<T> d;
  int pivot;       ///< -1 for the launch that only prepares round 0.
  int depth;       ///< The pivot's vertices.
  bool symmetric;  ///< Whether only the tiles on and above the diagonal are kept up to date.
  Cross<T> now;
  Cross<T> next;
  T* closed_row;  ///< R, packed.
};

template <int kTile, class Packed>
__device__ Packed* packed_tile(Packed* panel, int index) {
  return panel + std::size_t{kTile * kTile} * index;
}

/// Phase 2. The whole round waits for it, so it is cut into small tiles.
template <class T, int kTile>
__global__ void __launch_bounds__(kTileThreads) close_row(const Round<T> round) {
  __shared__ TileMemory<T, kSmallTile> shared;
  constexpr int kParts = kTile / kSmallTile;
  const int j = blockIdx.x / kParts;
  if (!round.now.row_has_path[j]) return;
  const int top = blockIdx.y * kSmallTile;
  const int left = blockIdx.x % kParts * kSmallTile;
  Product<T, kSmallTile, kTile> product(shared,
                                        packed_tile<kTile>(round.now.column, round.pivot) + top,
                                        packed_tile<kTile>(round.now.row, j) + left);
  product.clear();  // P's diagonal is 0, so the product includes the row itself.
  product.run(round.depth);
  product.store(tile_of<kSmallTile>(round.d, round.pivot * kParts + blockIdx.y, blockIdx.x));
  product.store({packed_tile<kTile>(round.closed_row, j) + top * kTile + left, kTile, kSmallTile,
                 kSmallTile});
}

/// Packs tile (i, j) of the next pivot's cross, having closed it if it is that pivot (phase 1).
template <class T, int kTile>
__device__ void look_ahead(const Round<T>& round, TileMemory<T, kTile>& shared, int i, int j) {
  const int pivot = round.pivot + 1;
  const Cross<T>& cross = round.next;
  const Tile<T> tile = tile_of<kTile>(round.d, i, j);
  Patch<T, kTile> patch(shared, tile);
  if (i == j) patch.close();  // close_row writes it back.
  const bool has_path = patch.has_path();
  const bool leads = threadIdx.x == 0 && threadIdx.y == 0;
  const bool mirrored = round.symmetric && i != j;
  const int other = i == pivot ? j : i;
  Word<T>* const column = packed_tile<kTile>(cross.column, other);
  T* const row = packed_tile<kTile>(cross.row, other);
  if (i == pivot) {
    patch.pack(row);
    if (mirrored) patch.pack(column);
  }
  if (j == pivot) {
    patch.pack_transposed(column);
    if (mirrored) patch.pack_transposed(row);
  }
  if (leads && (i == pivot || mirrored)) cross.row_has_path[other] = has_path;
  if (leads && (j == pivot || mirrored)) cross.column_has_path[other] = has_path;
}

/// Phase 3. Every branch here is taken by the whole block or by none of it.
template <class T, int kTile>
__global__ void __launch_bounds__(kTileThreads, resident_blocks(kTile, sizeof(T)))
    update(const __grid_constant__ Round<T> round) {
  __shared__ TileMemory<T, kTile> shared;
  const int next = round.pivot + 1;
  const auto rotate = [&](int index) {
    return index + next - (index + next < gridDim.x ? 0 : gridDim.x);
  };
  const int i = rotate(blockIdx.y);
  const int j = rotate(blockIdx.x);
  if (round.symmetric && i > j) return;
  if (round.pivot >= 0 && i != round.pivot &&
      (round.now.column_has_path[i] & round.now.row_has_path[j])) {
    const Tile<T> tile = tile_of<kTile>(round.d, i, j);
    Product<T, kTile> product(shared, packed_tile<kTile>(round.now.column, i),
                              packed_tile<kTile>(round.closed_row, j));
    product.load(tile);
    product.run(round.depth);
    product.store(tile);
  }
  if (i != next && j != next) return;
  __syncthreads();  // The tile is read back, by other threads than wrote it.
  look_ahead(round, shared, i, j);
}

/// Copies the upper triangle to the lower.
template <class T>
__global__ void __launch_bounds__(kTileThreads) mirror(const View<T> d) {
  __shared__ TileMemory<T, kSmallTile> shared;
  if (blockIdx.y > blockIdx.x) return;
  Patch<T, kSmallTile> patch(shared, tile_of<kSmallTile>(d, blockIdx.y, blockIdx.x));
  const Tile<T> lower = tile_of<kSmallTile>(d, blockIdx.x, blockIdx.y);
  patch.for_each_transposed([&](Word<T> value, int i, int j) {
    if (lower.has(i, j) && (blockIdx.x != blockIdx.y || i > j)) lower.at(i, j) = value;
  });
}

template <class T, int kTile>
Round<T> first_round(View<T> d, bool symmetric, Stream& stream) {
  std::byte* free = stream.scratch(floyd_warshall_scratch_bytes(d.rows, sizeof(T)));
  const auto take = [&]<class Item>(Item*& pointer, std::size_t count) {
    pointer = reinterpret_cast<Item*>(std::exchange(free, free + count * sizeof(Item)));
  };
  const std::size_t tiles = ceil_div(d.rows, kTile);
  Round<T> round{.d = d, .pivot = -1, .symmetric = symmetric};
  take(round.closed_row, tiles * kTile * kTile);
  for (Cross<T>* cross : {&round.now, &round.next}) {
    take(cross->column, tiles * kTile * kTile);
    take(cross->row, tiles * kTile * kTile);
  }
  for (Cross<T>* cross : {&round.now, &round.next}) {
    take(cross->column_has_path, tiles);
    take(cross->row_has_path, tiles);
  }
  return round;
}

template <class T, int kTile>
void run_rounds(View<T> d, Stream& stream, const Heartbeat& heartbeat, bool symmetric) {
  constexpr int kParts = kTile / kSmallTile;
  const std::size_t n = d.rows;
  const int tiles = ceil_div(n, kTile);
  const std::size_t rounds_per_beat = ceil_div(kRelaxationsPerBeat, n * n * kTile);
  Pacer pacer(stream, heartbeat);
  for (Round<T> round = first_round<T, kTile>(d, symmetric, stream); round.pivot < tiles;
       ++round.pivot) {
    if (round.pivot >= 0) {
      round.depth = std::min<std::size_t>(kTile, n - std::size_t{kTile} * round.pivot);
      close_row<T, kTile>
          <<<dim3(tiles * kParts, kParts), tile_threads(), 0, stream.handle()>>>(round);
      check_launch();
    }
    update<T, kTile><<<dim3(tiles, tiles), tile_threads(), 0, stream.handle()>>>(round);
    check_launch();
    std::swap(round.now, round.next);
    if ((round.pivot + 1) % rounds_per_beat == 0) pacer.step((round.pivot + 1.0) / tiles);
  }
}

}  // namespace

std::size_t floyd_warshall_scratch_bytes(std::size_t n, std::size_t length_bytes) {
  const std::size_t word_bytes = std::max<std::size_t>(length_bytes, 4);
  return round_up(n, kLargeTile) * (kLargeTile * (3 * length_bytes + 2 * word_bytes) + 1);
}

template <class T>
void floyd_warshall(View<T> d, Stream& stream, const Heartbeat& heartbeat, bool symmetric,
                    Tiles tiles) {
  const std::size_t n = d.rows;
  if (n == 0) return;
  if (uses_large_tiles(tiles, symmetric ? n / 2 : n, n)) {
    run_rounds<T, kLargestTile<T>>(d, stream, heartbeat, symmetric);
  } else {
    run_rounds<T, kSmallTile>(d, stream, heartbeat, symmetric);
  }
  if (symmetric) {
    const unsigned side = ceil_div(n, kSmallTile);
    mirror<<<dim3(side, side), tile_threads(), 0, stream.handle()>>>(d);
    check_launch();
  }
}

#define APSP_INSTANTIATE(T) \
  template void floyd_warshall(View<T>, Stream&, const Heartbeat&, bool, Tiles);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
