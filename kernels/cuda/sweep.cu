// A thread owns the same 16 bytes of every line. So within a run it reads only what it wrote itself
// or an earlier launch did, and needs no barrier.
#include "kernels/cuda/check.h"
#include "kernels/cuda/sweep.h"
#include "kernels/cuda/word.cuh"

namespace apsp::cuda {
namespace {

/// The lines that a block of count_lines takes for each round of atomics.
constexpr std::size_t kCountedLines = 128;

template <class T>
class Piece {
 public:
  static constexpr int kLanes = 16 / sizeof(T);
  using Lanes = Vector<T, kLanes>;

  __device__ static std::uint32_t first_lane() {
    return (blockIdx.y * kSweepThreads + threadIdx.x) * kLanes;
  }

  __device__ explicit Piece(View<T> lines)
      : column_(reinterpret_cast<char*>(lines.data + first_lane())),
        pitch_bytes_(lines.pitch * sizeof(T)) {}

  /// Sets each lane to lane_value(its number in the line).
  template <class LaneValue>
  __device__ void set(LaneValue lane_value) {
    Lanes lanes;
#pragma unroll
    for (int l = 0; l < kLanes; ++l) lanes.at[l] = lane_value(first_lane() + l);
    memcpy(&words_, &lanes, sizeof words_);
  }

  __device__ Lanes lanes() const {
    Lanes lanes;
    memcpy(&lanes, &words_, sizeof words_);
    return lanes;
  }

  __device__ void load(std::uint32_t line) { words_ = in(line); }
  __device__ void store(std::uint32_t line) const { in(line) = words_; }

  /// Loads a batch of lines before it uses any, so that their latencies overlap.
  __device__ void pull(const Shortcut<T>* __restrict__ shortcuts, int count) {
#pragma unroll 1
    for (; count > 0; count -= kShortcutsAtOnce, shortcuts += kShortcutsAtOnce) {
      Words from[kShortcutsAtOnce];
      Word<T> weights[kShortcutsAtOnce];
#pragma unroll
      for (int i = 0; i < kShortcutsAtOnce; ++i) {
        if (i < count) {
          const Shortcut<T> shortcut = shortcuts[i];
          from[i] = in(shortcut.other);
          weights[i] = spread(shortcut.weight);
        }
      }
#pragma unroll
      for (int i = 0; i < kShortcutsAtOnce; ++i) {
#pragma unroll
        for (int w = 0; w < kWords; ++w) {
          if (i < count) words_.at[w] = relax<T>(words_.at[w], from[i].at[w], weights[i]);
        }
      }
    }
  }

 private:
  static constexpr int kWords = kLanes / kLanesPerWord<T>;
  using Words = Vector<Word<T>, kWords>;

  __device__ Words& in(std::uint32_t line) const {
    return *reinterpret_cast<Words*>(column_ + std::size_t{line} * pitch_bytes_);
  }

  char* column_;
  std::uint32_t pitch_bytes_;
  Words words_;
};

/// A thread's share of a counting.
template <class T>
class Reach {
 public:
  __device__ void take(const Piece<T>& piece) {
    const auto lanes = piece.lanes();
#pragma unroll
    for (int l = 0; l < kLanes; ++l) {
      if (lanes.at[l] != kNoPath<T>) {
        ++counts_[l];
        greatest_[l] = lanes.at[l] > greatest_[l] ? lanes.at[l] : greatest_[l];
      }
    }
  }

  /// Neither counts nor maxima depend on the order of the atomics. Doubles that are not negative
  /// order as their bits do.
  __device__ void add_to(const SweepCount<T>& counting, std::size_t lanes) const {
#pragma unroll
    for (int l = 0; l < kLanes; ++l) {
      const std::uint32_t lane = Piece<T>::first_lane() + l;
      if (lane >= lanes || counts_[l] == 0) continue;
      Tally<Wide<T>>& tally = counting.tallies[counting.sources[lane].tally];
      atomicAdd(reinterpret_cast<unsigned long long*>(&tally.count), counts_[l]);
      atomicMax(reinterpret_cast<long long*>(&tally.greatest),
                std::bit_cast<long long>(Wide<T>{greatest_[l]}));
    }
  }

 private:
  static constexpr int kLanes = Piece<T>::kLanes;

  std::uint32_t counts_[kLanes] = {};
  T greatest_[kLanes] = {};
};

template <class T>
__global__ void climb_level(const View<T> lines, const Climb<T> level) {
  if (Piece<T>::first_lane() >= lines.columns) return;
  const UpwardNode node = level.nodes[blockIdx.x];
  Piece<T> piece(lines);
  piece.set([&](std::size_t lane) {
    return lane < lines.columns && level.sources[lane] == node.vertex ? T{0} : kNoPath<T>;
  });
  piece.pull(level.shortcuts + node.first_shortcut,
             level.nodes[blockIdx.x + 1].first_shortcut - node.first_shortcut);
  piece.store(node.line);
  if (Piece<T>::first_lane() == 0) level.seeded[node.line] = 1;
}

template <class T>
__global__ void __launch_bounds__(kSweepThreads)
    descend_runs(const View<T> lines, const Descent<T> level, const SweepCount<T> counting) {
  if (Piece<T>::first_lane() >= lines.columns) return;
  const Run run = level.runs[blockIdx.x];
  Piece<T> piece(lines);
  Reach<T> reach;
  const Shortcut<T>* shortcuts = level.shortcuts + level.first[run.begin];
  std::uint32_t first = level.first[run.begin];  // Only differences of these are used.
  for (std::uint32_t line = run.begin; line < run.end; ++line) {
    const std::uint32_t last = level.first[line + 1];
    const std::uint8_t role = counting.roles != nullptr ? counting.roles[line] : kReread;
    piece.set([](std::size_t) { return kNoPath<T>; });
    if (level.seeded[line] != 0) piece.load(line);
    piece.pull(shortcuts, last - first);
    if (role & kReread) piece.store(line);
    if (role & kCounted) reach.take(piece);
    shortcuts += last - first;
    first = last;
  }
  reach.add_to(counting, lines.columns);
}

/// A lane's own column will be counted with the others, so its count starts at -1.
template <class T>
__global__ void clear_tallies(const SweepCount<T> counting, std::size_t lanes) {
  const std::size_t lane = blockIdx.x * blockDim.x + threadIdx.x;
  if (lane >= lanes) return;
  const Source<T> source = counting.sources[lane];
  counting.tallies[source.tally] = {.count = -std::uint64_t{source.own_column < counting.columns}};
}

template <class T>
__global__ void count_lines(const View<T> lines, const SweepCount<T> counting) {
  if (Piece<T>::first_lane() >= lines.columns) return;
  Piece<T> piece(lines);
  Reach<T> reach;
#pragma unroll 4
  for (std::uint32_t line = blockIdx.x; line < lines.rows; line += gridDim.x) {
    piece.load(line);
    if (counting.roles[line] & kCounted) reach.take(piece);
  }
  reach.add_to(counting, lines.columns);
}

template <class T>
dim3 grid(View<T> lines, std::size_t count) {
  return dim3(count, ceil_div(lines.columns, kSweepThreads * Piece<T>::kLanes));
}

}  // namespace

template <class T>
void climb(View<T> lines, const Climb<T>& level, const Stream& stream) {
  if (level.count == 0) return;
  climb_level<<<grid(lines, level.count), kSweepThreads, 0, stream.handle()>>>(lines, level);
  check_launch();
}

template <class T>
void start_count(View<T> lines, const SweepCount<T>& counting, const Stream& stream) {
  clear_tallies<<<ceil_div(lines.columns, kSweepThreads), kSweepThreads, 0, stream.handle()>>>(
      counting, lines.columns);
  check_launch();
  if (lines.rows == 0) return;
  count_lines<<<grid(lines, ceil_div(lines.rows, kCountedLines)), kSweepThreads, 0,
                stream.handle()>>>(lines, counting);
  check_launch();
}

template <class T>
void descend(View<T> lines, const Descent<T>& level, const SweepCount<T>& counting,
             const Stream& stream) {
  if (level.count == 0) return;
  descend_runs<<<grid(lines, level.count), kSweepThreads, 0, stream.handle()>>>(lines, level,
                                                                                counting);
  check_launch();
}

#define APSP_INSTANTIATE(T)                                                \
  template void climb(View<T>, const Climb<T>&, const Stream&);            \
  template void start_count(View<T>, const SweepCount<T>&, const Stream&); \
  template void descend(View<T>, const Descent<T>&, const SweepCount<T>&, const Stream&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
