// A thread owns the same 16 bytes of every line. So within a run it reads only what it wrote itself
// or an earlier launch did, and needs no barrier.
#include <algorithm>

#include "kernels/cuda/check.h"
#include "kernels/cuda/sweep.h"
#include "kernels/cuda/word.cuh"

namespace apsp::cuda {
namespace {

/// The lines that a block of count_lines takes for each round of atomics.
constexpr std::size_t kCountedLines = 128;

constexpr unsigned kWholeWarp = ~0U;

/// A thread's lanes of one line.
template <class T>
struct alignas(16) Piece {
  static constexpr int kLanes = 16 / sizeof(T);
  static constexpr int kWords = kLanes / kLanesPerWord<T>;
  using Lanes = Vector<T, kLanes>;

  Word<T> words[kWords];

  __device__ static std::uint32_t first_lane() {
    return (blockIdx.y * kSweepThreads + threadIdx.x) * kLanes;
  }

  /// Each lane is lane_value(its number in the line).
  template <class LaneValue>
  __device__ static Piece of(LaneValue lane_value) {
    Lanes lanes;
#pragma unroll
    for (int l = 0; l < kLanes; ++l) lanes.at[l] = lane_value(first_lane() + l);
    Piece piece;
    memcpy(&piece, &lanes, sizeof piece);
    return piece;
  }

  __device__ Lanes lanes() const {
    Lanes lanes;
    memcpy(&lanes, this, sizeof lanes);
    return lanes;
  }

  __device__ void lower(const Piece& from, Word<T> weight) {
#pragma unroll
    for (int w = 0; w < kWords; ++w) words[w] = relax<T>(words[w], from.words[w], weight);
  }
};

/// A thread's pieces of all lines. One that is past the last lane gets those of the first, to read.
template <class T>
class Pieces {
 public:
  __device__ explicit Pieces(View<T> lines)
      : own_(Piece<T>::first_lane() < lines.columns),
        column_(reinterpret_cast<char*>(lines.data + (own_ ? Piece<T>::first_lane() : 0))),
        pitch_bytes_(lines.pitch * sizeof(T)) {}

  __device__ bool are_own() const { return own_; }
  __device__ Piece<T>& operator[](std::uint32_t line) const {
    return *reinterpret_cast<Piece<T>*>(column_ + std::size_t{line} * pitch_bytes_);
  }

 private:
  bool own_;
  char* column_;
  std::uint32_t pitch_bytes_;
};

/// A thread's part of a counting.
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

  /// It took lines of the run from `begin` to `end`. Neither counts nor maxima depend on the order
  /// of the atomics. Doubles that are not negative order as their bits do.
  __device__ void add_to(const SweepCount<T>& counting, std::size_t lanes, std::size_t begin,
                         std::size_t end) const {
#pragma unroll
    for (int l = 0; l < kLanes; ++l) {
      const std::uint32_t lane = Piece<T>::first_lane() + l;
      if (lane >= lanes || counts_[l] == 0) continue;
      const std::uint64_t times =
          counting.halved != nullptr
              ? times_counted(counting.halved[lane], begin, end, counting.trunk_end)
              : 1;
      Tally<Wide<T>>& tally = counting.tallies[counting.sources[lane].tally];
      atomicAdd(reinterpret_cast<unsigned long long*>(&tally.count), times * counts_[l]);
      atomicMax(reinterpret_cast<long long*>(&tally.greatest),
                std::bit_cast<long long>(Wide<T>{greatest_[l]}));
    }
  }

 private:
  static constexpr int kLanes = Piece<T>::kLanes;

  std::uint32_t counts_[kLanes] = {};
  T greatest_[kLanes] = {};
};

/// The threads of one threadIdx.x divide the node's shortcuts. Each loads a few lines before it
/// uses any, so that their latencies overlap.
template <class T>
__global__ void __launch_bounds__(kSweepThreads* kMostClimbers)
    climb_level(const View<T> lines, const Climb<T> level) {
  extern __shared__ Vector<std::uint32_t, 4> handed_over[];
  Piece<T>* const others = reinterpret_cast<Piece<T>*>(handed_over) + threadIdx.x;
  const Pieces<T> pieces(lines);
  const UpwardNode node = level.nodes[blockIdx.x];
  const std::size_t last = pieces.are_own() ? level.nodes[blockIdx.x + 1].first_shortcut : 0;
  Piece<T> piece = Piece<T>::of([&](std::size_t lane) {
    return lane < lines.columns && level.sources[lane] == node.position ? T{0} : kNoPath<T>;
  });
#pragma unroll 1
  for (std::size_t first = node.first_shortcut + threadIdx.y * kShortcutsAtOnce; first < last;
       first += blockDim.y * kShortcutsAtOnce) {
    Shortcut<T> shortcuts[kShortcutsAtOnce];
    Piece<T> from[kShortcutsAtOnce];
#pragma unroll
    for (int i = 0; i < kShortcutsAtOnce; ++i) {
      shortcuts[i] = level.shortcuts[std::min(first + i, last - 1)];
      from[i] = pieces[shortcuts[i].other];
    }
#pragma unroll
    for (int i = 0; i < kShortcutsAtOnce; ++i) piece.lower(from[i], spread(shortcuts[i].weight));
  }
  if (threadIdx.y > 0) others[(threadIdx.y - 1) * kSweepThreads] = piece;
  __syncthreads();
  if (threadIdx.y > 0 || !pieces.are_own()) return;
  for (unsigned y = 1; y < blockDim.y; ++y) piece.lower(others[(y - 1) * kSweepThreads], 0);
  pieces[node.line] = piece;
  if (Piece<T>::first_lane() == 0) level.seeded[node.line] = 1;
}

/// Reads a run's batches, one ahead of their use. Each thread of a warp holds one weight.
template <class T>
class BatchReader {
 public:
  __device__ BatchReader(const Descent<T>& level, std::size_t first)
      : next_tails_(level.tails + first),
        next_weight_(level.weights[first].data() + threadIdx.x % warpSize),
        tails_(*next_tails_),
        coming_(*next_weight_) {}

  /// Moves on to the next batch, and returns its tails.
  __device__ Tails next() {
    const Tails tails = tails_;
    weight_ = spread(coming_);
    tails_ = *++next_tails_;
    coming_ = *(next_weight_ += kBatchTails * kGroupLines);
    return tails;
  }

  __device__ Word<T> weight(int place) const { return __shfl_sync(kWholeWarp, weight_, place); }

 private:
  const Tails* next_tails_;
  const T* next_weight_;
  Tails tails_;
  T coming_;
  Word<T> weight_ = 0;
};

template <class T>
__global__ void __launch_bounds__(kSweepThreads)
    descend_runs(const View<T> lines, const Descent<T> level, const SweepCount<T> counting) {
  if (level.runs[blockIdx.x].first_cell >= level.cells) return;
  const Pieces<T> pieces(lines);
  if (!__any_sync(kWholeWarp, pieces.are_own())) return;
  const Group* next = level.groups + level.runs[blockIdx.x].first_group;
  const Group* const last = level.groups + level.runs[blockIdx.x + 1].first_group;
  BatchReader<T> batches(level, level.runs[blockIdx.x].first_batch);
  Reach<T> reach;
  const unsigned member = threadIdx.x % warpSize;
  for (Group coming = *next; next != last;) {
    const Group group = coming;
    coming = *++next;
    const std::uint8_t is_seeded = member < group.size ? level.seeded[group.line + member] : 0;
    Piece<T> own[kGroupLines];
#pragma unroll
    for (Piece<T>& piece : own) piece = Piece<T>::of([](std::size_t) { return kNoPath<T>; });
#pragma unroll 1
    for (std::uint32_t b = 0; b < group.batches; ++b) {
      const Tails tails = batches.next();
      Piece<T> from[kBatchTails];
#pragma unroll
      for (int t = 0; t < kBatchTails; ++t) from[t] = pieces[tails.lines[t]];
#pragma unroll
      for (int t = 0; t < kBatchTails; ++t) {
#pragma unroll
        for (int i = 0; i < kGroupLines; ++i)
          own[i].lower(from[t], batches.weight(t * kGroupLines + i));
      }
    }
    if (const unsigned seeded = __ballot_sync(kWholeWarp, is_seeded != 0); seeded != 0) {
#pragma unroll
      for (int i = 0; i < kGroupLines; ++i) {
        if (seeded >> i & 1) own[i].lower(Piece<T>(pieces[group.line + i]), 0);
      }
    }
    batches.next();
    const unsigned wanted = counting.counted != nullptr ? group.reread : (1U << group.size) - 1;
    const unsigned stored = pieces.are_own() ? wanted : 0;
    const unsigned counted = counting.counted != nullptr ? group.counted : 0;
#pragma unroll
    for (int i = 0; i < kGroupLines; ++i) {
#pragma unroll
      for (int j = 0; j < i; ++j) own[i].lower(own[j], batches.weight(place_within(j, i)));
      if (stored >> i & 1) pieces[group.line + i] = own[i];
      if (counted >> i & 1) reach.take(own[i]);
    }
  }
  reach.add_to(counting, lines.columns, level.groups[level.runs[blockIdx.x].first_group].line,
               last[-1].line + last[-1].size);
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
  const Pieces<T> pieces(lines);
  if (!pieces.are_own()) return;
  Reach<T> reach;
#pragma unroll 4
  for (std::uint32_t line = blockIdx.x; line < lines.rows; line += gridDim.x) {
    const Piece<T> piece = pieces[line];
    if (counting.counted[line] != 0) reach.take(piece);
  }
  reach.add_to(counting, lines.columns, 0, lines.rows);
}

template <class T>
dim3 grid(View<T> lines, std::size_t count) {
  return dim3(count, ceil_div(lines.columns, kSweepThreads * Piece<T>::kLanes));
}

}  // namespace

template <class T>
void climb(View<T> lines, const Climb<T>& level, const Stream& stream) {
  if (level.count == 0) return;
  // Each takes at least a few rounds of loads, or else handing over would cost more.
  const std::size_t climbers =
      std::clamp<std::size_t>(level.most_shortcuts / (4 * kShortcutsAtOnce), 1, kMostClimbers);
  const std::size_t shared_bytes = (climbers - 1) * kSweepThreads * sizeof(Piece<T>);
  climb_level<<<grid(lines, level.count), dim3(kSweepThreads, climbers), shared_bytes,
                stream.handle()>>>(lines, level);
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
