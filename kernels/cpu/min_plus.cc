// Each task owns a block of the result and packs the panels it needs, so threads never wait for
// one another. A minimum is exact in any order, so no split changes the bits of a float.
#include "kernels/cpu/min_plus.h"

#include <algorithm>

#include "kernels/cpu/buffer.h"
#include "kernels/cpu/dense_policy.h"
#include "kernels/cpu/parallel.h"
#include "kernels/cpu/tile_kernels.h"

namespace apsp::cpu {
namespace {

using std::size_t;

/// The rows of a task, when each block of rows makes `across` tasks.
size_t task_rows(size_t rows, size_t across, int threads) {
  if (threads == 1) return rows;
  const size_t down = ceil_div(policy::kTasksPerThread * threads, across);
  return std::max(round_up(ceil_div(rows, down), policy::kTileRows), policy::kMinTaskRows);
}

}  // namespace

template <class T>
void min_plus(View<T> c, View<const T> a, View<const T> b, int threads) {
  if (c.rows == 0 || c.columns == 0 || b.rows == 0) return;
  threads = policy::useful_threads(1.0 * c.rows * c.columns * b.rows, sizeof(T), threads);
  const size_t width =
      std::min(round_up(c.columns, kStripLanes<T>), policy::kPanelRowBytes / sizeof(T));
  const size_t steps = ceil_div(b.rows, policy::kPanelBytes / (width * sizeof(T)));
  const size_t depth = ceil_div(b.rows, steps);
  const size_t across = ceil_div(c.columns, width);
  const size_t height = task_rows(c.rows, across, threads);
  const size_t tasks = ceil_div(c.rows, height) * across;

  const TileKernels<T> kernels = tile_kernels<T>();
  const Buffer<T> panels = allocate<T>(std::min<size_t>(threads, tasks) * depth * width);
  parallel_for(tasks, threads, [&](size_t task, int worker) {
    T* panel = panels.get() + worker * depth * width;
    const size_t i = task / across * height;
    const size_t j = task % across * width;
    const View<T> block =
        c.block(i, j, std::min(height, c.rows - i), std::min(width, c.columns - j));
    for (size_t k = 0; k < b.rows; k += depth) {
      const size_t count = std::min(depth, b.rows - k);
      kernels.pack(b.block(k, j, count, block.columns), panel);
      kernels.relax(block, a.block(i, k, block.rows, count), panel);
    }
  });
}

#define APSP_INSTANTIATE(T) template void min_plus<T>(View<T>, View<const T>, View<const T>, int);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cpu
