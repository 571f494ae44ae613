// A thread sums one lane over one strip of columns, so a warp reads each line coalesced. In a
// second launch one warp owns each pixel and adds its parts, with no atomics.
#include "kernels/cuda/check.h"
#include "kernels/cuda/pixels.h"

namespace apsp::cuda {
namespace {

constexpr int kWarp = 32;
constexpr int kThreads = 256;

/// The lines that a thread has on their way from memory at once.
constexpr int kBatch = 8;

template <class T>
__global__ void __launch_bounds__(kThreads)
    sum_strips(const Panel<T> panel, const Grouping strips, PixelPart<T>* parts) {
  const std::size_t lane = blockIdx.y * kThreads + threadIdx.x;
  if (lane >= panel.lanes()) return;
  const Source<T> source = panel.sources[lane];
  const std::uint32_t end = strips.first[blockIdx.x + 1];
  PixelPart<T> part;
  for (std::uint32_t first = strips.first[blockIdx.x]; first < end; first += kBatch) {
    std::uint32_t columns[kBatch];
    T batch[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      columns[i] = strips.members[min(first + i, end - 1)];
      batch[i] = panel.reduced(lane, columns[i]);
    }
    if (panel.needs_restoring) {
#pragma unroll
      for (int i = 0; i < kBatch; ++i) batch[i] = panel.restored(batch[i], source, columns[i]);
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (first + i < end && columns[i] != source.own_column) part.take(batch[i]);
    }
  }
  parts[blockIdx.x * panel.lanes() + lane] = part;
}

/// The sum of the thread `distance` further on in the warp.
__device__ PixelSum shuffled_down(const PixelSum& sum, int distance) {
  std::uint64_t words[sizeof(PixelSum) / sizeof(std::uint64_t)];
  memcpy(words, &sum, sizeof sum);
#pragma unroll
  for (std::uint64_t& word : words) word = __shfl_down_sync(~0U, word, distance);
  PixelSum other;
  memcpy(&other, words, sizeof other);
  return other;
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    add_parts(const PixelFold into, const PixelPart<T>* parts, std::size_t lanes) {
  const std::size_t row = blockIdx.y;
  const std::size_t column = blockIdx.x * (kThreads / kWarp) + threadIdx.x / kWarp;
  const std::uint32_t begin = into.lanes.first[row];
  const std::uint32_t end = into.lanes.first[row + 1];
  if (begin == end || column >= into.width) return;  // Whole warps leave, so the shuffles are safe.
  PixelSum sum;
  for (std::uint32_t i = begin + threadIdx.x % kWarp; i < end; i += kWarp) {
    const PixelPart<T>* of_lane = parts + into.lanes.members[i];
    for (auto strip = into.first_strip[column]; strip < into.first_strip[column + 1]; ++strip) {
      sum.add(of_lane[strip * lanes]);
    }
  }
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    if (distance < end - begin) sum += shuffled_down(sum, distance);
  }
  if (threadIdx.x % kWarp == 0) into.pixels[row * into.width + column] += sum;
}

}  // namespace

template <class T>
void add_pixels(const Panel<T>& panel, const PixelFold& into, Stream& stream) {
  const std::size_t lanes = panel.lanes();
  if (lanes == 0 || into.strips.count == 0) return;
  auto* const parts = reinterpret_cast<PixelPart<T>*>(
      stream.scratch(lanes * into.strips.count * sizeof(PixelPart<T>)));
  const dim3 strips(into.strips.count, ceil_div(lanes, kThreads));
  sum_strips<<<strips, kThreads, 0, stream.handle()>>>(panel, into.strips, parts);
  check_launch();
  const dim3 pixels(ceil_div(into.width, kThreads / kWarp), into.lanes.count);
  add_parts<<<pixels, kThreads, 0, stream.handle()>>>(into, parts, lanes);
  check_launch();
}

#define APSP_INSTANTIATE(T) template void add_pixels(const Panel<T>&, const PixelFold&, Stream&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
