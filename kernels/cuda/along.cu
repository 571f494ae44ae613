// One thread climbs for each source. Then each level is a launch, with a thread for each of its
// lines and each lane. Loads are integers, so the order of the atomic additions changes no bit.
#include "kernels/cuda/along.h"
#include "kernels/cuda/check.h"

namespace apsp::cuda {
namespace {

constexpr unsigned kLineThreads = kAlongLaneStep;
constexpr unsigned kWarp = 32;
constexpr unsigned kWholeWarp = ~0U;
constexpr unsigned kTurnedRows = 8;

/// A panel's scratch memory. The rungs' is by lane and then by depth, and the lines' by line and
/// then by lane.
struct Lines {
  KeyedHierarchy hierarchy;
  const SweptNode* swept;
  const std::uint32_t* line_of_node;
  const std::uint32_t* line_of_column;
  const AlongSource* sources;
  std::size_t lanes;
  std::size_t columns;
  std::size_t words;  ///< Sums or loads, for each rung and each entry of a line.
  Rung* rungs;
  PathKey* keys;
  Word* rung_words;
  Word* line_words;
  std::uint32_t* taken;

  Lines(const AlongPanel& panel, std::size_t width)
      : hierarchy(panel.hierarchy),
        swept(panel.swept),
        line_of_node(panel.line_of_node),
        line_of_column(panel.line_of_column),
        sources(panel.sources),
        lanes(panel.lanes),
        columns(panel.columns),
        words(width > 0 ? width : 1),
        rungs(reinterpret_cast<Rung*>(panel.scratch)),
        keys(reinterpret_cast<PathKey*>(rungs + lanes * hierarchy.height)),
        rung_words(reinterpret_cast<Word*>(keys + lanes * panel.levels.back())),
        line_words(rung_words + lanes * hierarchy.height * words),
        taken(reinterpret_cast<std::uint32_t*>(line_words + lanes * panel.levels.back() * words)) {}

  __device__ std::size_t rung(std::size_t lane, std::size_t depth) const {
    return lane * hierarchy.height + depth;
  }
  __device__ std::size_t tail_of(std::uint32_t shortcut) const {
    return line_of_node[hierarchy.shortcuts[shortcut].other];
  }
  __device__ double* rung_sums(std::size_t lane, std::size_t depth) const {
    return reinterpret_cast<double*>(rung_words) + rung(lane, depth) * words;
  }
  __device__ double& sum(std::size_t line, std::size_t k, std::size_t lane) const {
    return reinterpret_cast<double*>(line_words)[(line * words + k) * lanes + lane];
  }
};

__device__ void add_load(Load* to, Load load) {
  atomicAdd(reinterpret_cast<unsigned long long*>(to), load);
}

/// Few threads to a block spread the climbs over the multiprocessors.
__global__ void __launch_bounds__(kWarp) climb_all(const Lines lines, const Summing summing) {
  const std::size_t lane = blockIdx.x * kWarp + threadIdx.x;
  const std::uint32_t source = lines.sources[lane].node;
  Rung* const rungs = lines.rungs + lines.rung(lane, 0);
  climb(lines.hierarchy, source, rungs);
  sum_over_rungs(rungs, lines.hierarchy.nodes[source].depth, summing.values, summing.width,
                 lines.rung_sums(lane, 0));
}

__global__ void __launch_bounds__(kLineThreads)
    descend_level(const Lines lines, const Summing summing, std::size_t first_line) {
  const std::size_t line = first_line + blockIdx.x;
  const std::size_t lane = blockIdx.y * kLineThreads + threadIdx.x;
  const KeyedHierarchy& hierarchy = lines.hierarchy;
  const std::uint32_t v = lines.swept[line].node;
  const TreeNode node = hierarchy.nodes[v];
  const bool is_below = lines.sources[lane].node - v < node.subtree;
  PathKey least = is_below ? lines.rungs[lines.rung(lane, node.depth)].key : kNoPath<PathKey>;
  std::uint32_t taken = kNoIndex;
  const std::uint32_t end = hierarchy.first[2 * v + 2];
#pragma unroll 4
  for (std::uint32_t s = hierarchy.first[2 * v + 1]; s < end; ++s) {
    const PathKey key =
        lines.keys[lines.tail_of(s) * lines.lanes + lane] + hierarchy.shortcuts[s].key;
    taken = key < least ? s : taken;
    least = key < least ? key : least;
  }
  lines.keys[line * lines.lanes + lane] = least;
  if (summing.width == 0) lines.taken[line * lines.lanes + lane] = taken;
  for (std::size_t k = 0; k < summing.width; ++k) {
    double sum = 0;
    if (taken != kNoIndex) {
      sum = lines.sum(lines.tail_of(taken), k, lane) + summing.values[taken * summing.width + k];
    } else if (is_below) {
      sum = lines.rung_sums(lane, node.depth)[k];
    }
    lines.sum(line, k, lane) = sum;
  }
}

/// A block turns a square of columns and lanes of one table, so that it reads and writes in runs.
__global__ void __launch_bounds__(kWarp* kTurnedRows)
    write_entries(const Lines lines, const Summing summing, const View<Word> entries) {
  __shared__ Word square[kWarp][kWarp + 1];
  const std::size_t first_column = std::size_t{blockIdx.x} * kWarp;
  const std::size_t first_lane = blockIdx.y * kWarp;
  const std::size_t table = blockIdx.z;
  for (unsigned c = threadIdx.y; c < kWarp && first_column + c < lines.columns; c += kTurnedRows) {
    const std::size_t line = lines.line_of_column[first_column + c];
    const std::size_t lane = first_lane + threadIdx.x;
    const PathKey key = lines.keys[line * lines.lanes + lane];
    const Word distance = summing.rule(high_word(key), low_word(key), lines.sources[lane].potential,
                                       summing.potentials[first_column + c]);
    square[c][threadIdx.x] =
        table == 0 ? distance
                   : summing.entry(table - 1, lines.sum(line, table - 1, lane), distance);
  }
  __syncthreads();
  const std::size_t column = first_column + threadIdx.x;
  for (unsigned l = threadIdx.y; l < kWarp && column < lines.columns; l += kTurnedRows) {
    const std::uint32_t row = lines.sources[first_lane + l].row;
    if (row != kNoIndex)
      entries.row(row * (1 + summing.width) + table)[column] = square[threadIdx.x][l];
  }
}

/// The reverse, into lines that are 0.
__global__ void __launch_bounds__(kWarp* kTurnedRows)
    read_trips(const Lines lines, const View<const Load> trips) {
  __shared__ Load square[kWarp][kWarp + 1];
  const std::size_t first_column = std::size_t{blockIdx.x} * kWarp;
  const std::size_t first_lane = blockIdx.y * kWarp;
  const std::size_t column = first_column + threadIdx.x;
  for (unsigned l = threadIdx.y; l < kWarp && column < lines.columns; l += kTurnedRows) {
    const std::uint32_t row = lines.sources[first_lane + l].row;
    square[l][threadIdx.x] = row == kNoIndex ? 0 : trips.row(row)[column];
  }
  __syncthreads();
  for (unsigned c = threadIdx.y; c < kWarp && first_column + c < lines.columns; c += kTurnedRows) {
    const std::size_t line = lines.line_of_column[first_column + c];
    lines.line_words[line * lines.lanes + first_lane + threadIdx.x] = square[threadIdx.x][c];
  }
}

__global__ void __launch_bounds__(kLineThreads)
    load_level(const Lines lines, std::size_t first_line, Load* flows) {
  const std::size_t line = first_line + blockIdx.x;
  const std::size_t lane = blockIdx.y * kLineThreads + threadIdx.x;
  const Load load = lines.line_words[line * lines.lanes + lane];
  const std::uint32_t taken = lines.taken[line * lines.lanes + lane];
  if (load != 0 && taken != kNoIndex) {
    add_load(&lines.line_words[lines.tail_of(taken) * lines.lanes + lane], load);
  } else if (load != 0) {
    const std::uint32_t v = lines.swept[line].node;
    const TreeNode node = lines.hierarchy.nodes[v];
    if (lines.sources[lane].node - v < node.subtree)
      lines.rung_words[lines.rung(lane, node.depth)] = load;
  }
  // Nearby sources take few shortcuts between them, so a warp adds up each one's loads first.
  unsigned waiting = __ballot_sync(kWholeWarp, load != 0 && taken != kNoIndex);
  while (waiting != 0) {
    const std::uint32_t shortcut = __shfl_sync(kWholeWarp, taken, __ffs(waiting) - 1);
    Load all = taken == shortcut ? load : 0;
    for (unsigned step = kWarp / 2; step > 0; step /= 2)
      all += __shfl_down_sync(kWholeWarp, all, step);
    if (threadIdx.x % kWarp == 0) add_load(flows + shortcut, all);
    waiting &= ~__ballot_sync(kWholeWarp, taken == shortcut);
  }
}

__global__ void __launch_bounds__(kWarp)
    load_all_rungs(const Lines lines, Load* flows, Load* arrived) {
  const std::size_t lane = blockIdx.x * kWarp + threadIdx.x;
  const std::size_t first = lines.rung(lane, 0);
  const std::uint32_t start = lines.hierarchy.nodes[lines.sources[lane].node].depth;
  add_load(arrived, load_rungs(lines.rungs + first, start, lines.rung_words + first,
                               [flows](std::uint32_t s, Load load) { add_load(flows + s, load); }));
}

dim3 level_grid(const AlongPanel& panel, std::size_t level) {
  return {panel.levels[level + 1] - panel.levels[level],
          static_cast<unsigned>(panel.lanes / kLineThreads)};
}

dim3 square_grid(const AlongPanel& panel, std::size_t tables) {
  return {static_cast<unsigned>(ceil_div(panel.columns, kWarp)),
          static_cast<unsigned>(panel.lanes / kWarp), static_cast<unsigned>(tables)};
}

void sweep_keys(const AlongPanel& panel, const Lines& lines, const Summing& summing,
                const Stream& stream) {
  climb_all<<<panel.lanes / kWarp, kWarp, 0, stream.handle()>>>(lines, summing);
  for (std::size_t level = 0; level + 1 < panel.levels.size(); ++level) {
    descend_level<<<level_grid(panel, level), kLineThreads, 0, stream.handle()>>>(
        lines, summing, panel.levels[level]);
  }
}

}  // namespace

void sum_along(const AlongPanel& panel, const Summing& summing, View<Word> entries,
               const Stream& stream) {
  const Lines lines(panel, summing.width);
  sweep_keys(panel, lines, summing, stream);
  write_entries<<<square_grid(panel, 1 + summing.width), dim3(kWarp, kTurnedRows), 0,
                  stream.handle()>>>(lines, summing, entries);
  check_launch();
}

void load_along(const AlongPanel& panel, View<const Load> trips, Load* flows, Load* arrived,
                const Stream& stream) {
  const Lines lines(panel, 0);
  sweep_keys(panel, lines, {}, stream);
  stream.zero_bytes(lines.rung_words,
                    panel.lanes * (panel.hierarchy.height + panel.levels.back()) * sizeof(Load));
  read_trips<<<square_grid(panel, 1), dim3(kWarp, kTurnedRows), 0, stream.handle()>>>(lines, trips);
  for (std::size_t level = panel.levels.size() - 1; level-- > 0;) {
    load_level<<<level_grid(panel, level), kLineThreads, 0, stream.handle()>>>(
        lines, panel.levels[level], flows);
  }
  load_all_rungs<<<panel.lanes / kWarp, kWarp, 0, stream.handle()>>>(lines, flows, arrived);
  check_launch();
}

}  // namespace apsp::cuda
