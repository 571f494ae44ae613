// Breadth-first search with one bit for each source. A level reads the last one's news and writes
// other arrays, and only one warp writes a node's strip, so there are no races.
#include <utility>

#include "kernels/cuda/check.h"
#include "kernels/cuda/pull.cuh"

namespace apsp::cuda {
namespace {

using Bits = Vector<std::uint32_t, 4>;

constexpr int kStripWords = kStripBytes / sizeof(std::uint32_t);

/// A block counts so many nodes, in counters of so many binary digits.
constexpr int kCountedNodes = 4 * kStripWords;
constexpr int kCounterDigits = 10;
static_assert(kCountedNodes < 1 << kCounterDigits);

__device__ bool any(Bits bits) { return (bits.at[0] | bits.at[1] | bits.at[2] | bits.at[3]) != 0; }

__device__ void keep(Bits& bits, Bits kept) {
  for (int w = 0; w < 4; ++w) bits.at[w] &= kept.at[w];
}

__device__ void drop(Bits& bits, Bits dropped) {
  for (int w = 0; w < 4; ++w) bits.at[w] &= ~dropped.at[w];
}

__global__ void seed_bits(const BitPanel panel, std::size_t nodes, const std::uint32_t* sources,
                          const std::uint32_t* barred, std::size_t lanes) {
  const std::size_t lane = blockIdx.x * blockDim.x + threadIdx.x;
  if (lane >= lanes) return;
  const std::size_t piece = lane / BitPanel::kPieceLanes;
  const std::size_t word = lane / 32;
  const std::uint32_t bit = 1U << lane % 32;
  // No other lane has this source, or this barred node.
  for (std::size_t w = 4 * piece; w < 4 * piece + 4; ++w) {
    panel.news[sources[lane] * panel.words() + w] = w == word ? bit : 0;
  }
  panel.changed[piece / 32 * nodes + sources[lane]] = 1U << piece % 32;
  panel.unseen[barred[lane] * panel.words() + word] = ~bit;
  atomicOr(panel.live + word, bit);
}

__global__ void __launch_bounds__(kPullThreads, kResidentPullBlocks)
    pull_bits(const InArcs graph, const BitPanel panel) {
  const std::size_t masks = std::size_t{blockIdx.y} * graph.nodes;
  const std::uint32_t piece = blockIdx.y * 32 + own_piece();
  const auto in = [&](std::uint32_t* lines, std::uint32_t node) -> Bits& {
    return reinterpret_cast<Bits*>(lines)[std::size_t{node} * panel.pieces + piece];
  };
  // A lane whose search has ended would keep every node that it missed open for ever.
  const Bits live = piece < panel.pieces ? in(panel.live, 0) : Bits{};
  const unsigned live_pieces = __ballot_sync(kWholeWarp, any(live));

  const auto open_of = [&](std::uint32_t node) {
    const std::uint32_t open = panel.open[masks + node] & live_pieces;
    if (open == 0) panel.next_changed[masks + node] = 0;
    return open;
  };
  for_each_pull(graph, open_of, [&](const Pull& pull) {
    Bits lacked = {};
    if (pull.mask >> own_piece() & 1) lacked = in(panel.unseen, pull.node);
    Bits left = live;
    unsigned open = pull.mask;
    for (std::uint32_t a = pull.begin(); a < pull.count && open != 0; a += pull.step()) {
      const bool has_arc = a + own_piece() < pull.count;
      const std::uint32_t tail = has_arc ? graph.tails[pull.first + a + own_piece()] : 0;
      const std::uint32_t changed = has_arc ? panel.changed[masks + tail] : 0;
      unsigned todo = __ballot_sync(kWholeWarp, (changed & open) != 0);
      while (todo != 0) {
        Bits news[kTailsAtOnce] = {};
#pragma unroll
        for (Bits& bits : news) {
          const Tail next = next_tail(todo, tail, changed);
          if ((next.mask & open) >> own_piece() & 1) bits = in(panel.news, next.node);
        }
        keep(left, lacked);
#pragma unroll
        for (const Bits& bits : news) drop(left, bits);
        open = __ballot_sync(kWholeWarp, any(left));
        todo &= __ballot_sync(kWholeWarp, (changed & open) != 0);
      }
    }
    keep(left, lacked);
    if (!pull.gather(left, keep)) return;
    keep(lacked, live);
    drop(lacked, left);
    if (any(lacked)) {
      in(panel.next_news, pull.node) = lacked;
      if (any(left)) in(panel.unseen, pull.node) = left;
    }
    const unsigned changed = __ballot_sync(kWholeWarp, any(lacked));
    open = __ballot_sync(kWholeWarp, any(left));
    if (own_piece() == 0) {
      panel.next_changed[masks + pull.node] = changed;
      panel.open[masks + pull.node] = open;
    }
  });
}

/// Adds 2^kDigits words to counters that have one word for each binary digit, and returns what that
/// carries out of the lowest kDigits (Harley and Seal's carry-save adders).
template <int kDigits>
__device__ std::uint32_t add_words(std::uint32_t* digits, const std::uint32_t* words) {
  if constexpr (kDigits == 0) {
    return *words;
  } else {
    const std::uint32_t a = add_words<kDigits - 1>(digits, words);
    const std::uint32_t b = add_words<kDigits - 1>(digits, words + (1 << (kDigits - 1)));
    const std::uint32_t old = digits[kDigits - 1];
    digits[kDigits - 1] = old ^ a ^ b;
    return (old & a) | ((old ^ a) & b);
  }
}

/// A thread takes one word of each of the block's lines.
__global__ void __launch_bounds__(kStripWords)
    count_news(const BitPanel panel, std::size_t nodes, const std::uint8_t* roles,
               std::uint8_t least_role, std::uint32_t* counts) {
  constexpr int kBatchDigits = 4;
  constexpr int kBatch = 1 << kBatchDigits;
  __shared__ std::uint32_t changed[kCountedNodes];
  __shared__ std::uint32_t counted[kCountedNodes];
  const std::size_t first = std::size_t{blockIdx.x} * kCountedNodes;
  std::uint32_t any_changed = 0;
  for (int i = threadIdx.x; i < kCountedNodes; i += kStripWords) {
    const bool exists = first + i < nodes;
    any_changed |= changed[i] = exists ? panel.changed[blockIdx.y * nodes + first + i] : 0;
    counted[i] = exists && counts != nullptr && roles[first + i] >= least_role ? ~0U : 0;
  }
  if (__syncthreads_or(any_changed != 0) == 0) return;

  const std::size_t word = blockIdx.y * kStripWords + threadIdx.x;
  const std::uint32_t* news = panel.news + first * panel.words() + word;
  std::uint32_t live = 0;
  std::uint32_t digits[kCounterDigits] = {};
  for (int i = 0; i < kCountedNodes; i += kBatch) {
    std::uint32_t words[kBatch];
#pragma unroll
    for (int j = 0; j < kBatch; ++j) {
      words[j] = changed[i + j] >> threadIdx.x / 4 & 1 ? news[(i + j) * panel.words()] : 0;
    }
#pragma unroll
    for (int j = 0; j < kBatch; ++j) {
      live |= words[j];
      words[j] &= counted[i + j];
    }
    std::uint32_t carry = add_words<kBatchDigits>(digits, words);
#pragma unroll
    for (int d = kBatchDigits; d < kCounterDigits; ++d) {
      digits[d] ^= carry;
      carry &= ~digits[d];
    }
  }
  if (live == 0) return;
  atomicOr(panel.live + word, live);
  for (int bit = 0; bit < 32; ++bit) {
    std::uint32_t count = 0;
#pragma unroll
    for (int d = 0; d < kCounterDigits; ++d) count |= (digits[d] >> bit & 1) << d;
    if (count != 0) atomicAdd(counts + bit * panel.words() + word, count);
  }
}

/// A warp takes a node's strip, and a thread one lane of each word.
template <class T>
__global__ void write_news(const View<T> lines, const BitPanel panel, T distance) {
  const std::size_t node = std::size_t{blockIdx.x} * kPullWarps + threadIdx.x / 32;
  if (node >= lines.rows) return;
  const std::uint32_t changed = panel.changed[blockIdx.y * lines.rows + node];
  Bits own = {};
  if (changed >> own_piece() & 1) {
    own = reinterpret_cast<Bits*>(panel.news)[node * panel.pieces + blockIdx.y * 32 + own_piece()];
  }
  for (std::uint32_t rest = changed; rest != 0; rest &= rest - 1) {
    const int piece = __ffs(rest) - 1;
    T* const lanes = lines.row(node) + (blockIdx.y * 32 + piece) * BitPanel::kPieceLanes;
#pragma unroll
    for (int w = 0; w < 4; ++w) {
      const std::uint32_t word = __shfl_sync(kWholeWarp, own.at[w], piece);
      if (word >> own_piece() & 1) lanes[32 * w + own_piece()] = distance;
    }
  }
}

}  // namespace

void start_bits(const InArcs& graph, const BitPanel& panel, const std::uint32_t* sources,
                const std::uint32_t* barred, std::size_t lanes, const Stream& stream) {
  const std::size_t line_bytes = panel.pieces * kPieceBytes;
  const std::size_t mask_bytes = panel.strips() * graph.nodes * sizeof(std::uint32_t);
  check(cudaMemsetAsync(panel.unseen, 0xFF, graph.nodes * line_bytes, stream.handle()));
  check(cudaMemsetAsync(panel.open, 0xFF, mask_bytes, stream.handle()));
  stream.zero_bytes(panel.changed, mask_bytes);
  stream.zero_bytes(panel.live, line_bytes);
  seed_bits<<<ceil_div(lanes, kPullThreads), kPullThreads, 0, stream.handle()>>>(
      panel, graph.nodes, sources, barred, lanes);
  check_launch();
}

void advance_bits(const InArcs& graph, BitPanel& panel, const Stream& stream) {
  pull_bits<<<pull_grid(graph, panel.strips()), kPullThreads, 0, stream.handle()>>>(graph, panel);
  check_launch();
  std::swap(panel.news, panel.next_news);
  std::swap(panel.changed, panel.next_changed);
}

void count_bits(const InArcs& graph, const BitPanel& panel, const std::uint8_t* roles,
                std::uint8_t least_role, std::uint32_t* counts, const Stream& stream) {
  stream.zero_bytes(panel.live, panel.pieces * kPieceBytes);
  if (counts != nullptr) stream.zero_bytes(counts, 32 * panel.words() * sizeof *counts);
  const dim3 grid(ceil_div(graph.nodes, kCountedNodes), panel.strips());
  count_news<<<grid, kStripWords, 0, stream.handle()>>>(panel, graph.nodes, roles, least_role,
                                                        counts);
  check_launch();
}

template <class T>
void write_level(View<T> lines, const BitPanel& panel, T distance, const Stream& stream) {
  const dim3 grid(ceil_div(lines.rows, kPullWarps), panel.strips());
  write_news<<<grid, kPullThreads, 0, stream.handle()>>>(lines, panel, distance);
  check_launch();
}

template void write_level(View<std::int16_t>, const BitPanel&, std::int16_t, const Stream&);
template void write_level(View<std::int32_t>, const BitPanel&, std::int32_t, const Stream&);
template void write_level(View<std::int64_t>, const BitPanel&, std::int64_t, const Stream&);

}  // namespace apsp::cuda
