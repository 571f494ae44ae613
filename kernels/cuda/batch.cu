// Blocked Floyd-Warshall with a whole matrix to each block, so that rounds are parted by barriers
// in place of launches. The blocks stay, and take the next matrix from a counter. While one closes
// a pivot or waits for memory, its neighbours on the multiprocessor keep the pipes busy.
#include <algorithm>

#include "kernels/cuda/batch.h"
#include "kernels/cuda/check.h"
#include "kernels/cuda/patch.cuh"
#include "kernels/cuda/product.cuh"

namespace apsp::cuda {
namespace {

/// The counter comes first in the scratch memory, and keeps what follows aligned.
constexpr std::size_t kCounterBytes = 256;

/// A block's packed operands: one left tile, and the pivot row.
constexpr std::size_t operand_bytes(int tile, std::size_t vertices, std::size_t length_bytes) {
  return tile *
         (tile * std::max<std::size_t>(length_bytes, 4) + round_up(vertices, tile) * length_bytes);
}

std::size_t block_count(int tile, std::size_t matrices, std::size_t length_bytes) {
  return std::min<std::size_t>(
      matrices, resident_blocks(tile, length_bytes) * current_card().multiprocessors);
}

/// Every branch here is taken by the whole block or by none of it.
template <class T, int kTile>
class BlockSolver {
 public:
  __device__ BlockSolver(TileMemory<T, kTile>& shared, std::byte* operands, View<T> d)
      : shared_(shared),
        left_(reinterpret_cast<Word<T>*>(operands)),
        row_(reinterpret_cast<T*>(left_ + kTile * kTile)),
        d_(d),
        tiles_(ceil_div(d.rows, kTile)) {}

  __device__ void solve() {
    for (int k = 0; k < tiles_; ++k) {
      close_pivot(k);
      if (tiles_ == 1) return;
      const unsigned reached = pack_row(k);
      // The pivot's own row goes first (phase 2), and the others then read it (phase 3).
      for (int step = 0, i = k; step < tiles_; ++step, i = i + 1 == tiles_ ? 0 : i + 1) {
        if (pack_left(i, k)) relax_row(i, k, reached);
      }
    }
  }

 private:
  __device__ Tile<T> tile(int i, int j) const { return tile_of<kTile>(d_, i, j); }

  __device__ void close_pivot(int k) {
    Patch<T, kTile> pivot(shared_, tile(k, k));
    pivot.close();
    pivot.store(tile(k, k));  // Each thread reads back only what it wrote, until the next barrier.
  }

  /// A bit for each tile of the pivot row that has a path.
  __device__ unsigned pack_row(int k) {
    unsigned reached = 0;
    for (int j = 0; j < tiles_; ++j) {
      Patch<T, kTile> patch(shared_, tile(k, j));
      patch.pack(row_ + j * kTile * kTile);
      reached |= unsigned{patch.has_path()} << j;
    }
    return reached;
  }

  __device__ bool pack_left(int i, int k) {
    Patch<T, kTile> patch(shared_, tile(i, k));
    if (!patch.has_path()) return false;
    patch.pack_transposed(left_);  // It ends with a barrier.
    return true;
  }

  __device__ void relax_row(int i, int k, unsigned reached) {
    const int depth = tile(k, k).rows;
    for (int j = 0; j < tiles_; ++j) {
      if ((reached >> j & 1) == 0 || (i == k && j == k)) continue;
      T* const packed = row_ + j * kTile * kTile;
      Product<T, kTile> product(shared_, left_, packed);
      product.load(tile(i, j));
      product.run(depth);
      product.store(tile(i, j));
      // All of the old packed tile had arrived before the product's last barrier.
      if (i == k) product.store({packed, kTile, kTile, kTile});
      __syncthreads();
    }
  }

  TileMemory<T, kTile>& shared_;
  Word<T>* const left_;
  T* const row_;
  const View<T> d_;
  const int tiles_;
};

template <class T, int kTile>
__global__ void __launch_bounds__(kTileThreads, resident_blocks(kTile, sizeof(T)))
    solve_each(const View<T>* matrices, unsigned count, std::byte* scratch,
               std::size_t block_bytes) {
  __shared__ TileMemory<T, kTile> shared;
  __shared__ unsigned taken;
  std::byte* const operands = scratch + kCounterBytes + blockIdx.x * block_bytes;
  for (unsigned index = blockIdx.x; index < count; index = taken) {
    BlockSolver<T, kTile>(shared, operands, matrices[index]).solve();
    __syncthreads();
    if (threadIdx.x == 0 && threadIdx.y == 0) {
      taken = gridDim.x + atomicAdd(reinterpret_cast<unsigned*>(scratch), 1);
    }
    __syncthreads();
  }
}

template <class T, int kTile>
void run_batch(std::span<const View<T>> matrices, std::size_t most_vertices, Stream& stream) {
  const std::size_t blocks = block_count(kTile, matrices.size(), sizeof(T));
  const std::size_t block_bytes = operand_bytes(kTile, most_vertices, sizeof(T));
  std::byte* const scratch = stream.scratch(kCounterBytes + blocks * block_bytes);
  stream.zero_bytes(scratch, kCounterBytes);
  solve_each<T, kTile><<<blocks, tile_threads(), 0, stream.handle()>>>(
      matrices.data(), matrices.size(), scratch, block_bytes);
  check_launch();
}

}  // namespace

std::size_t batch_scratch_bytes(std::size_t count, std::size_t most_vertices,
                                std::size_t length_bytes) {
  const auto bytes = [&](int tile) {
    return block_count(tile, count, length_bytes) *
           operand_bytes(tile, most_vertices, length_bytes);
  };
  return kCounterBytes + std::max(bytes(kSmallTile), length_bytes == 4 ? bytes(kLargeTile) : 0);
}

template <class T>
void floyd_warshall_batch(std::span<const View<T>> matrices, std::size_t fewest_vertices,
                          std::size_t most_vertices, Stream& stream) {
  if (matrices.empty()) return;
  // Large tiles are up to a fifth faster in 32-bit lengths if they add no padding (bench/batch).
  if constexpr (sizeof(T) == 4) {
    if (most_vertices > 2 * kLargeTile &&
        round_up(fewest_vertices, kSmallTile) == round_up(most_vertices, kLargeTile)) {
      return run_batch<T, kLargeTile>(matrices, most_vertices, stream);
    }
  }
  run_batch<T, kSmallTile>(matrices, most_vertices, stream);
}

#define APSP_INSTANTIATE(T) \
  template void floyd_warshall_batch(std::span<const View<T>>, std::size_t, std::size_t, Stream&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
