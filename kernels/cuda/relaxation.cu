// Lines that are relaxed in place. A warp may read a line while its owner lowers it. Each lane that
// it reads is the length of some path, and whatever it misses it reads in the next pass. So the
// fixed point is the same on every run.
#include "kernels/cuda/check.h"
#include "kernels/cuda/pull.cuh"

namespace apsp::cuda {
namespace {

/// What changed in a node's strip, by pairs of pieces, as memory moves 32 bytes at a time. The even
/// bits are of `pass`, and the odd bits of the pass before. It is read and written whole.
struct alignas(8) Changes {
  static constexpr std::uint32_t kEven = 0x55555555;

  std::uint32_t pass;
  std::uint32_t bits;

  /// The mask of both pieces of each pair that has one in `mask`.
  __device__ static std::uint32_t pairs(std::uint32_t mask) {
    return ((mask | mask >> 1) & kEven) * 3;
  }

  /// The pieces that changed in pass `now` or the one before.
  __device__ std::uint32_t recent(std::uint32_t now) const {
    return pairs(pass == now ? bits : pass == now - 1 ? bits & kEven : 0);
  }

  __device__ Changes after(std::uint32_t now, std::uint32_t mask) const {
    return {now, (mask & kEven) | (recent(now) & ~kEven)};
  }
};

/// Past the first-level cache, which would not see other blocks' stores.
template <class Value>
__device__ Value load_fresh(const void* from) {
  using Raw = std::conditional_t<sizeof(Value) == 8, unsigned long long, uint4>;
  return std::bit_cast<Value>(__ldcg(static_cast<const Raw*>(from)));
}

/// The thread's piece of each line.
template <class T>
struct Pieces {
  static constexpr int kLanes = kPieceBytes / sizeof(T);
  static constexpr int kWords = kLanes / kLanesPerWord<T>;
  using Lanes = Vector<T, kLanes>;
  using Words = Vector<Word<T>, kWords>;

  View<T> lines;

  __device__ static std::uint32_t first_lane() { return (blockIdx.y * 32 + own_piece()) * kLanes; }
  __device__ bool exists() const { return first_lane() < lines.columns; }
  __device__ Words* in(std::uint32_t node) const {
    return reinterpret_cast<Words*>(lines.row(node) + first_lane());
  }

  __device__ static Words none() {
    Words words;
    for (auto& word : words.at) word = spread(kNoPath<T>);
    return words;
  }
  __device__ static void lower(Words& best, Words from, T weight = 0) {
    for (int w = 0; w < kWords; ++w) best.at[w] = relax<T>(best.at[w], from.at[w], spread(weight));
  }
  __device__ static bool differ(Words a, Words b) {
    bool differs = false;
    for (int w = 0; w < kWords; ++w) differs |= a.at[w] != b.at[w];
    return differs;
  }
  /// Puts change(lane's number, its value) in each lane.
  template <class Change>
  __device__ static void for_each_lane(Words& words, Change change) {
    auto lanes = std::bit_cast<Lanes>(words);
#pragma unroll
    for (int l = 0; l < kLanes; ++l) lanes.at[l] = change(first_lane() + l, lanes.at[l]);
    words = std::bit_cast<Words>(lanes);
  }
};

/// Lanes past the last become kNoPath, as they are relaxed with the others.
template <class T>
__global__ void seed_lines(const RelaxedPanel<T> panel, const std::uint32_t* sources) {
  using Own = Pieces<T>;
  const Own pieces{panel.lines};
  const std::size_t lanes = panel.lines.columns;
  if (blockIdx.x == 0 && threadIdx.x == 0) panel.last_change[blockIdx.y] = 1;
  for (std::size_t node = blockIdx.x * kPullWarps + threadIdx.x / 32; node < panel.lines.rows;
       node += gridDim.x * kPullWarps) {
    auto words = Own::none();
    if (pieces.exists()) {
      if (sources == nullptr) words = *pieces.in(node);
      Own::for_each_lane(words, [&](std::uint32_t lane, T seed) {
        if (lane >= lanes) return kNoPath<T>;
        return sources != nullptr && __ldg(sources + lane) == node ? T{0} : seed;
      });
      if (sources != nullptr || Own::first_lane() + Own::kLanes > lanes) *pieces.in(node) = words;
    }
    const unsigned seeded = __ballot_sync(kWholeWarp, Own::differ(words, Own::none()));
    if (own_piece() == 0) {
      panel.changes[blockIdx.y * panel.lines.rows + node] =
          std::bit_cast<std::uint64_t>(Changes{1, Changes::pairs(seeded) & Changes::kEven});
    }
  }
}

template <class T>
__global__ void __launch_bounds__(kPullThreads, kResidentPullBlocks)
    pull_lines(const InArcs graph, const T* __restrict__ weights, const RelaxedPanel<T> panel,
               std::uint32_t pass, T limit) {
  using Own = Pieces<T>;
  using Words = typename Own::Words;
  // During a pass this can only rise from pass - 1 to pass, so a block's threads agree.
  const std::uint32_t last_change = panel.last_change[blockIdx.y];
  if (last_change + 1 < pass) return;
  const Own pieces{panel.lines};
  std::uint64_t* const changes = panel.changes + std::size_t{blockIdx.y} * graph.nodes;
  const unsigned own_bit = pieces.exists() ? 1U << own_piece() : 0;
  bool has_lowered = false;

  for_each_pull(
      graph, [](std::uint32_t) { return 1; },
      [&](const Pull& pull) {
        Words best = Own::none();
        for (std::uint32_t a = pull.begin(); a < pull.count; a += pull.step()) {
          std::uint32_t tail = 0;
          std::uint32_t changed = 0;
          T weight = 0;
          if (a + own_piece() < pull.count) {
            tail = graph.tails[pull.first + a + own_piece()];
            weight = weights[pull.first + a + own_piece()];
            changed = load_fresh<Changes>(changes + tail).recent(pass);
          }
          for (unsigned todo = __ballot_sync(kWholeWarp, changed != 0); todo != 0;) {
            Words from[kTailsAtOnce];
            int arcs[kTailsAtOnce];
#pragma unroll
            for (int i = 0; i < kTailsAtOnce; ++i) {
              const Tail next = next_tail(todo, tail, changed);
              from[i] = next.mask & own_bit ? load_fresh<Words>(pieces.in(next.node)) : Own::none();
              arcs[i] = next.thread;
            }
#pragma unroll
            for (int i = 0; i < kTailsAtOnce; ++i) {
              Own::lower(best, from[i], __shfl_sync(kWholeWarp, weight, arcs[i]));
            }
          }
        }
        if (!pull.gather(best, [](Words& into, Words other) { Own::lower(into, other); })) return;
        if (limit != kNoPath<T>) {
          Own::for_each_lane(
              best, [&](std::uint32_t, T value) { return value > limit ? kNoPath<T> : value; });
        }
        const bool has_offer =
            Changes::pairs(__ballot_sync(kWholeWarp, Own::differ(best, Own::none()))) & own_bit;
        const Words old = has_offer ? load_fresh<Words>(pieces.in(pull.node)) : best;
        const Changes before = load_fresh<Changes>(changes + pull.node);
        Own::lower(best, old);
        const std::uint32_t lowered =
            Changes::pairs(__ballot_sync(kWholeWarp, Own::differ(best, old)));
        if (lowered & own_bit) *pieces.in(pull.node) = best;
        if (lowered != 0 && own_piece() == 0) {
          changes[pull.node] = std::bit_cast<std::uint64_t>(before.after(pass, lowered));
          has_lowered = true;
        }
      });
  if (has_lowered && last_change != pass) panel.last_change[blockIdx.y] = pass;
}

}  // namespace

template <class T>
void start_relaxing(const RelaxedPanel<T>& panel, const std::uint32_t* sources,
                    const Stream& stream) {
  const dim3 grid(ceil_div(panel.lines.rows, kPullWarps * kNodesPerWarp), panel.strips());
  seed_lines<<<grid, kPullThreads, 0, stream.handle()>>>(panel, sources);
  check_launch();
}

template <class T>
void relax_pass(const InArcs& graph, const T* weights, const RelaxedPanel<T>& panel,
                std::uint32_t pass, T limit, const Stream& stream) {
  pull_lines<<<pull_grid(graph, panel.strips()), kPullThreads, 0, stream.handle()>>>(
      graph, weights, panel, pass, limit);
  check_launch();
}

#define APSP_INSTANTIATE(T)                                                                   \
  template void start_relaxing(const RelaxedPanel<T>&, const std::uint32_t*, const Stream&);  \
  template void relax_pass(const InArcs&, const T*, const RelaxedPanel<T>&, std::uint32_t, T, \
                           const Stream&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
