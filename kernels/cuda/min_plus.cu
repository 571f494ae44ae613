// Packs a slab of each operand, then gives each tile of the result to one block.
#include <algorithm>

#include "kernels/cuda/check.h"
#include "kernels/cuda/min_plus.h"
#include "kernels/cuda/patch.cuh"
#include "kernels/cuda/product.cuh"

namespace apsp::cuda {
namespace {

/// Both operands, each as one strip of `depth` packed rows for each tile of the result's side.
template <class T>
struct Slabs {
  Word<T>* left;
  T* right;
  unsigned row_tiles;
  unsigned column_tiles;
  std::size_t depth;  ///< A multiple of the tile's side.
};

template <class T, int kTile>
__global__ void __launch_bounds__(kTileThreads)
    pack(const Slabs<T> slabs, const View<const T> a, const View<const T> b) {
  __shared__ TileMemory<T, kTile> shared;
  const bool is_left = blockIdx.x < slabs.row_tiles;
  const unsigned strip = is_left ? blockIdx.x : blockIdx.x - slabs.row_tiles;
  const std::size_t offset = (strip * slabs.depth + blockIdx.y * kTile) * kTile;
  Patch<T, kTile> patch(shared, is_left ? tile_of<kTile>(a, strip, blockIdx.y)
                                        : tile_of<kTile>(b, blockIdx.y, strip));
  if (is_left) {
    patch.pack_transposed(slabs.left + offset);
  } else {
    patch.pack(slabs.right + offset);
  }
}

template <class T, int kTile>
__global__ void __launch_bounds__(kTileThreads, resident_blocks(kTile, sizeof(T)))
    multiply(const View<T> c, const Slabs<T> slabs, int depth) {
  __shared__ TileMemory<T, kTile> shared;
  const unsigned i = blockIdx.x / slabs.column_tiles;
  const unsigned j = blockIdx.x % slabs.column_tiles;
  const Tile<T> tile = tile_of<kTile>(c, i, j);
  Product<T, kTile> product(shared, slabs.left + i * slabs.depth * kTile,
                            slabs.right + j * slabs.depth * kTile);
  product.load(tile);
  product.run(depth);
  product.store(tile);
}

template <class T, int kTile>
void multiply_slabs(View<T> c, View<const T> a, View<const T> b, Stream& stream) {
  std::byte* const scratch =
      stream.scratch(min_plus_scratch_bytes(c.rows, c.columns, a.columns, sizeof(T)));
  Slabs<T> slabs{.left = reinterpret_cast<Word<T>*>(scratch),
                 .row_tiles = static_cast<unsigned>(ceil_div(c.rows, kTile)),
                 .column_tiles = static_cast<unsigned>(ceil_div(c.columns, kTile))};
  for (std::size_t k = 0; k < a.columns; k += kPackedDepth) {
    const std::size_t depth = std::min(kPackedDepth, a.columns - k);
    slabs.depth = round_up(depth, kTile);
    slabs.right = reinterpret_cast<T*>(slabs.left + slabs.row_tiles * slabs.depth * kTile);
    const dim3 strips(slabs.row_tiles + slabs.column_tiles, slabs.depth / kTile);
    pack<T, kTile><<<strips, tile_threads(), 0, stream.handle()>>>(
        slabs, a.block(0, k, a.rows, depth), b.block(k, 0, depth, b.columns));
    check_launch();
    multiply<T, kTile>
        <<<slabs.row_tiles * slabs.column_tiles, tile_threads(), 0, stream.handle()>>>(c, slabs,
                                                                                       depth);
    check_launch();
  }
}

}  // namespace

std::size_t min_plus_scratch_bytes(std::size_t rows, std::size_t columns, std::size_t depth,
                                   std::size_t length_bytes) {
  const std::size_t word_bytes = std::max<std::size_t>(length_bytes, 4);
  return round_up(std::min(depth, kPackedDepth), kLargeTile) *
         (round_up(rows, kLargeTile) * word_bytes + round_up(columns, kLargeTile) * length_bytes);
}

template <class T>
void min_plus(View<T> c, View<const T> a, View<const T> b, Stream& stream, Tiles tiles) {
  if (c.rows == 0 || c.columns == 0) return;
  if (uses_large_tiles(tiles, c.rows, c.columns)) {
    multiply_slabs<T, kLargestTile<T>>(c, a, b, stream);
  } else {
    multiply_slabs<T, kSmallTile>(c, a, b, stream);
  }
}

#define APSP_INSTANTIATE(T) \
  template void min_plus(View<T>, View<const T>, View<const T>, Stream&, Tiles);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
