// A thread keeps a heap for one lane and one chunk of columns; a second launch merges each lane's
// heaps into its first. Columns are taken in a scattered order, since in their own the distances
// may fall steadily, and each would then enter the heap.
#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/cuda/check.h"
#include "kernels/cuda/nearest.h"
#include "kernels/cuda/tuning.h"

namespace apsp::cuda {
namespace {

/// The scratch memory for heaps, which the engine's slack leaves room for.
constexpr std::size_t kHeapBytes = std::size_t{32} << 20;

/// One thread merges a lane's chunks, so there are few. Each has many columns for each place, so
/// that most columns are turned away by one comparison.
constexpr std::size_t kMostHeapChunks = 128;
constexpr std::size_t kColumnsPerPlace = 64;

/// Lanes lie side by side, so that a warp reads whole lines.
template <class W>
struct Heaps {
  Near<W>* places;
  std::size_t size;
  std::size_t lanes;

  __device__ NearHeap<W> of(std::size_t chunk, std::size_t lane) const {
    return {places + chunk * size * lanes + lane, size, lanes};
  }
};

/// The i-th column taken is i * step modulo their number, which has no factor in common with it.
template <class T>
__global__ void __launch_bounds__(kFoldThreads)
    fill_heaps(const Panel<T> panel, const Heaps<Wide<T>> heaps, std::uint32_t chunk,
               std::uint32_t step) {
  const std::size_t lane = blockIdx.x * kFoldThreads + threadIdx.x;
  if (lane >= panel.lanes()) return;
  const Source<T> source = panel.sources[lane];
  const NearHeap<Wide<T>> heap = heaps.of(blockIdx.y, lane);
  Near<Wide<T>> farthest;
  for (std::size_t i = 0; i < heap.size; ++i) heap[i] = farthest;

  const auto count = static_cast<std::uint32_t>(panel.columns);
  const std::uint32_t begin = blockIdx.y * chunk;
  const std::uint32_t end = min(count, begin + chunk);
  auto next = static_cast<std::uint32_t>(std::uint64_t{begin} * step % count);
  for (std::uint32_t first = begin; first < end; first += kFoldBatch) {
    std::uint32_t columns[kFoldBatch];
    T batch[kFoldBatch];
#pragma unroll
    for (int i = 0; i < kFoldBatch; ++i) {
      columns[i] = next;
      batch[i] = panel.reduced(lane, next);
      next += next + step < count ? step : step - count;
    }
#pragma unroll
    for (int i = 0; i < kFoldBatch; ++i) {
      const T distance =
          panel.needs_restoring ? panel.restored(batch[i], source, columns[i]) : batch[i];
      const Near<Wide<T>> offer{distance, columns[i]};
      if (offer < farthest && distance != kNoPath<T> && first + i < end &&
          columns[i] != source.own_column) {
        heap.offer(offer);
        farthest = heap.farthest();
      }
    }
  }
}

template <class W>
__global__ void merge_heaps(const Heaps<W> heaps, unsigned chunks) {
  const std::size_t lane = blockIdx.x * blockDim.x + threadIdx.x;
  if (lane >= heaps.lanes) return;
  const NearHeap<W> first = heaps.of(0, lane);
  for (unsigned chunk = 1; chunk < chunks; ++chunk) {
    for (std::size_t i = 0; i < heaps.size; ++i) first.offer(heaps.of(chunk, lane)[i]);
  }
}

/// Multiples of the golden ratio spread evenly.
std::uint32_t scattering_step(std::size_t columns) {
  auto step = static_cast<std::uint32_t>(0.618034 * static_cast<double>(columns));
  while (std::gcd<std::size_t>(step, columns) != 1) ++step;
  return step;
}

}  // namespace

template <class T>
void find_nearest(const Panel<T>& panel, std::span<const std::uint32_t> rows,
                  View<Near<Wide<T>>> heaps, Stream& stream) {
  using Place = Near<Wide<T>>;
  const std::size_t size = heaps.columns;
  if (size == 0 || panel.columns == 0) return;
  const std::size_t most_heaps = std::max<std::size_t>(1, kHeapBytes / (size * sizeof(Place)));
  std::vector<Place> found;
  for (std::size_t first = 0; first < panel.lanes(); first += most_heaps) {
    const std::size_t lanes = std::min(most_heaps, panel.lanes() - first);
    const std::size_t wanted =
        std::clamp<std::size_t>(panel.columns / (kColumnsPerPlace * size), 1,
                                std::min(kMostHeapChunks, most_heaps / lanes));
    const std::size_t chunk = ceil_div(panel.columns, wanted);
    const unsigned chunks = ceil_div(panel.columns, chunk);
    const Heaps<Wide<T>> own{
        reinterpret_cast<Place*>(stream.scratch(chunks * size * lanes * sizeof(Place))), size,
        lanes};
    fill_heaps<<<dim3(ceil_div(lanes, kFoldThreads), chunks), kFoldThreads, 0, stream.handle()>>>(
        panel.part(first, lanes), own, chunk, scattering_step(panel.columns));
    check_launch();
    // Blocks of one warp spread the few lanes over the multiprocessors.
    merge_heaps<<<ceil_div(lanes, 32), 32, 0, stream.handle()>>>(own, chunks);
    check_launch();
    found.resize(size * lanes);
    stream.copy_bytes(found.data(), own.places, found.size() * sizeof(Place));
    stream.wait();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      Place* const row = heaps.row(rows[first + lane]);
      for (std::size_t i = 0; i < size; ++i) row[i] = found[i * lanes + lane];
    }
  }
}

#define APSP_INSTANTIATE(T)                                                                        \
  template void find_nearest(const Panel<T>&, std::span<const std::uint32_t>, View<Near<Wide<T>>>, \
                             Stream&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
