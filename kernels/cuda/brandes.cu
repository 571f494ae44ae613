// The rounds that kernels/routes.h describes. Each panel has a crew of blocks with a barrier of its
// own, so a few panels fill the card as well as many do. A warp takes a node, with a thread for
// each lane, and all warps of a block share a hub's arcs. The atomics are on integers.
#include <algorithm>

#include "kernels/cuda/brandes.h"
#include "kernels/cuda/check.h"
#include "kernels/cuda/device.h"

namespace apsp::cuda {
namespace {

using LaneBits = std::uint32_t;
using LaneVisit = NodeVisit<LaneBits>;

/// The work waits on memory, but more blocks on a multiprocessor would spill registers, and more
/// lines on their way gain nothing (bench/betweenness.py).
constexpr unsigned kRouteThreads = 512;
constexpr unsigned kRouteBlocks = 2;
constexpr int kLinesAtOnce = 4;

/// A node with more arcs has a whole block, which thus changes the last bits of its sums.
constexpr unsigned kHubArcs = 512;

/// The nodes that a thread takes before its block turns to the hubs among them.
constexpr int kRouteBatches = 4;

/// A narrow round takes some microseconds, so a launch can be waited for.
constexpr int kRouteRoundsPerLaunch = 4096;

/// More blocks would only make a small graph's barrier slower.
constexpr std::size_t kLeastNodesPerRouteBlock = 256;

constexpr unsigned kEveryLane = ~0U;
constexpr unsigned kRouteWarps = kRouteThreads / kRouteLanes;

/// A panel's counts only grow, so that no thread can find one reset before it has read it.
struct Counts {
  std::uint32_t woken;
  std::uint32_t complete;  ///< Nodes with all their lanes counted.
  std::uint32_t waiting;   ///< Nodes that hold some lanes back.
};

struct alignas(128) PanelProgress {
  unsigned long long arrivals;  ///< At the barrier.
  Counts listed;
  // Where the next launch goes on.
  Counts taken;
  std::uint32_t rounds;
  bool counted;
  LaneBits skipped;
};

/// One panel's part of the scratch memory.
struct PanelMemory {
  double* lines;  ///< Distances until the arcs are marked, then paths, then what each path carries.
  LaneVisit* visits;
  Junction<LaneBits>* junctions;
  std::uint32_t* woken;
  std::uint32_t* waiting;
  /// Round r has the visits [starts[r], starts[r + 1]). It completes a node or moves each lane on.
  std::uint32_t* starts;
  LaneBits* tight_out;
  LaneBits* tight_in;

  static constexpr std::size_t bytes(const Routes& routes) {
    constexpr std::size_t kPerNode = kRouteLanes * (sizeof(double) + sizeof(LaneVisit)) +
                                     sizeof(Junction<LaneBits>) + 4 * sizeof(std::uint32_t);
    return round_up((routes.nodes + 1) * kPerNode + 2 * routes.arcs * sizeof(LaneBits), 256);
  }

  __device__ PanelMemory(const Routes& routes, std::byte* all, std::size_t panel) {
    const std::size_t n = routes.nodes;
    lines = reinterpret_cast<double*>(all + panel * bytes(routes));
    visits = reinterpret_cast<LaneVisit*>(lines + n * kRouteLanes);
    junctions = reinterpret_cast<Junction<LaneBits>*>(visits + n * kRouteLanes);
    woken = reinterpret_cast<std::uint32_t*>(junctions + n);
    waiting = woken + n;
    starts = waiting + n;
    tight_out = starts + 2 * n + 2;
    tight_in = tight_out + routes.arcs;
  }
};

/// The panels that are walked at once.
struct Wave {
  Routes routes;
  const RouteLane* lanes;
  std::byte* memory;
  PanelProgress* progress;
};

__device__ unsigned own_lane() { return threadIdx.x % kRouteLanes; }
__device__ unsigned own_warp() { return threadIdx.x / kRouteLanes; }
__device__ bool has_own_lane(LaneBits lanes) { return (lanes >> own_lane() & 1) != 0; }

/// Turns rows into lines, a warp's width of nodes in each block, and wakes the sources.
template <class W, class T>
__global__ void lay_out_lines(const Wave wave, const NodeColumn* columns,
                              const View<const T> rows) {
  __shared__ W tile[kRouteLanes][kRouteLanes + 1];
  const PanelMemory panel(wave.routes, wave.memory, blockIdx.y);
  const std::size_t first = blockIdx.x * kRouteLanes;
  const unsigned count = min(kRouteLanes + 0, wave.routes.nodes - first);
  const unsigned warps = blockDim.x / kRouteLanes;
  const bool present = own_lane() < count;
  const NodeColumn at = columns[first + (present ? own_lane() : 0)];
  if (present && own_warp() == 0) panel.junctions[at.node] = {};
  __syncthreads();
  for (unsigned l = own_warp(); present && l < kRouteLanes; l += warps) {
    const RouteLane lane = wave.lanes[blockIdx.y * kRouteLanes + l];
    const bool listed = lane.source != kNoIndex && lane.self != at.node && at.column != kNoIndex;
    const T entry = listed ? rows.row(lane.row)[at.column] : kNoPath<T>;
    tile[l][own_lane()] = entry == kNoPath<T> ? kUnreached<W> : static_cast<W>(entry);
    if (lane.source == at.node) {  // No other lane has this source.
      tile[l][own_lane()] = 0;
      panel.junctions[at.node] = {1U << l, 1U << l, 0, 0};
      panel.woken[atomicAdd(&wave.progress[blockIdx.y].listed.woken, 1)] = at.node;
    }
  }
  __syncthreads();
  for (unsigned i = own_warp(); i < count; i += warps) {
    const std::size_t node = __shfl_sync(kEveryLane, at.node, i);
    reinterpret_cast<W*>(panel.lines)[node * kRouteLanes + own_lane()] = tile[own_lane()][i];
  }
}

template <class W>
__device__ LaneBits tight_in_warp(Slack slack, W tail, W weight, W head) {
  if constexpr (sizeof(W) < sizeof(Wide<W>)) {
    return __ballot_sync(kEveryLane,
                         max(tail, head) != kNoPath<W> && Wide<W>{tail} + weight == head);
  } else {
    return __ballot_sync(kEveryLane, slack.is_tight(tail, weight, head));
  }
}

/// A warp marks a run of one list's arcs. A symmetric graph has one list for both ways.
template <class W, bool kOut, bool kIn>
__global__ void mark_tight_arcs(const Wave wave, const std::uint32_t* owners,
                                const std::uint32_t* others, const W* weights, const Slack slack) {
  const PanelMemory panel(wave.routes, wave.memory, blockIdx.y);
  const W* lines = reinterpret_cast<const W*>(panel.lines) + own_lane();
  const std::size_t wanted = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t arc = min(wanted, wave.routes.arcs - 1);
  const std::uint32_t owner = owners[arc];
  const std::uint32_t other = others[arc];
  const W weight = weights[arc];
  LaneBits out = 0;
  LaneBits in = 0;
#pragma unroll 8
  for (unsigned i = 0; i < kRouteLanes; ++i) {
    const W near = __ldg(lines + __shfl_sync(kEveryLane, owner, i) * kRouteLanes);
    const W far = __ldg(lines + __shfl_sync(kEveryLane, other, i) * kRouteLanes);
    const W between = __shfl_sync(kEveryLane, weight, i);
    const LaneBits onward = kOut ? tight_in_warp(slack, near, between, far) : 0;
    const LaneBits back = kIn ? tight_in_warp(slack, far, between, near) : 0;
    if (i == own_lane()) out = onward, in = back;
  }
  if (wanted != arc) return;
  if (kOut) panel.tight_out[arc] = out;
  if (kIn) panel.tight_in[arc] = in;
  if (in != 0) atomicOr(&panel.junctions[owner].reached, in);
}

/// What the warps of a block share.
struct BlockMemory {
  LaneVisit hubs[kRouteThreads * kRouteBatches];
  std::uint32_t hub_count;
  double sums[kRouteWarps][kRouteLanes];
};

/// A node's arcs, for one warp or for all of a block's.
template <bool kHub>
struct ArcRuns {
  BlockMemory& shared;
  std::size_t begin;
  std::size_t end;

  /// Whether this warp finishes the node.
  __device__ bool leads() const { return !kHub || own_warp() == 0; }

  /// Calls step(run, tight, other) for each of this warp's runs of arcs. Each thread has an arc of
  /// the run: those of `lanes` in which it is tight, and its other end.
  template <class Step>
  __device__ void for_each(RouteArcs arcs, const LaneBits* marks, LaneBits lanes, Step step) const {
    for (std::size_t run = begin + (kHub ? own_warp() * kRouteLanes : 0); run < end;
         run += kHub ? kRouteThreads : kRouteLanes) {
      const std::size_t arc = min(run + own_lane(), end - 1);
      const LaneBits tight = __ldg(marks + arc) & lanes;
      step(run, run + own_lane() < end ? tight : 0, __ldg(arcs.others + arc));
    }
  }

  /// Of the warps' sums, for the leading warp.
  __device__ double total(double sum) const {
    if (!kHub) return sum;
    shared.sums[own_warp()][own_lane()] = sum;
    __syncthreads();
    for (unsigned warp = 1; leads() && warp < kRouteWarps; ++warp)
      sum += shared.sums[warp][own_lane()];
    __syncthreads();
    return sum;
  }
};

/// Calls take(i, value) for each tight arc i of a run, in order, with this thread's lane of the
/// line at its other end, or 0 if it is not tight in that lane. Several lines are on their way at
/// once.
template <class Take>
__device__ void read_lines(const double* lines, LaneBits tight, std::uint32_t other, Take take) {
  for (unsigned left = __ballot_sync(kEveryLane, tight != 0); left != 0;) {
    double values[kLinesAtOnce];
    unsigned ahead = left;
#pragma unroll
    for (int k = 0; k < kLinesAtOnce; ++k, ahead &= ahead - 1) {
      if (ahead == 0) break;
      const int i = __ffs(ahead) - 1;
      const std::size_t node = __shfl_sync(kEveryLane, other, i);
      const bool wanted = has_own_lane(__shfl_sync(kEveryLane, tight, i));
      values[k] = wanted ? lines[node * kRouteLanes + own_lane()] : 0;
    }
#pragma unroll
    for (int k = 0; k < kLinesAtOnce; ++k, left &= left - 1) {
      if (left == 0) break;
      take(__ffs(left) - 1, values[k]);
    }
  }
}

/// The blocks of one panel, which are one row of the grid.
struct Crew {
  BlockMemory& shared;
  PanelProgress& progress;

  __device__ static bool leads() { return blockIdx.x == 0 && threadIdx.x == 0; }

  /// A cooperative launch has all blocks running, so none waits for ever.
  __device__ void sync() const {
    __syncthreads();
    if (gridDim.x == 1) return;
    if (threadIdx.x == 0) {
      __threadfence();
      const unsigned long long all = (atomicAdd(&progress.arrivals, 1) / gridDim.x + 1) * gridDim.x;
      while (*static_cast<volatile unsigned long long*>(&progress.arrivals) < all) {
      }
      __threadfence();
    }
    __syncthreads();
  }

  /// For each i below `count`: one thread gets a visit from take(i); if it has lanes, a warp or a
  /// block calls work(visit, runs); and one thread calls finish(node, what the leading warp
  /// returned). Threads take and finish side by side, so that a warp waits once for all its nodes.
  template <class Take, class Work, class Finish>
  __device__ void spread(std::uint32_t count, RouteArcs arcs, Take take, Work work,
                         Finish finish) const {
    const std::uint32_t warps = gridDim.x * kRouteWarps;
    for (std::uint32_t first = 0; first < count;) {
      bool any_hub = false;
      for (int batch = 0; batch < kRouteBatches && first < count;
           ++batch, first += warps * kRouteLanes) {
        const std::uint32_t i = first + own_lane() * warps + own_warp() * gridDim.x + blockIdx.x;
        const LaneVisit own = i < count ? take(i) : LaneVisit{};
        const std::size_t begin = __ldg(arcs.first + own.node);
        const std::uint32_t degree = __ldg(arcs.first + own.node + 1) - begin;
        const bool hub = own.lanes != 0 && degree > kHubArcs;
        if (hub) shared.hubs[atomicAdd(&shared.hub_count, 1)] = own;
        any_hub |= hub;
        LaneBits result = 0;
        for (unsigned left = __ballot_sync(kEveryLane, own.lanes != 0 && !hub); left != 0;
             left &= left - 1) {
          const int j = __ffs(left) - 1;
          const std::size_t from = __shfl_sync(kEveryLane, begin, j);
          const LaneBits found =
              work(LaneVisit{__shfl_sync(kEveryLane, own.node, j),
                             __shfl_sync(kEveryLane, own.lanes, j)},
                   ArcRuns<false>{shared, from, from + __shfl_sync(kEveryLane, degree, j)});
          if (j == own_lane()) result = found;
        }
        finish(own.node, result);
      }
      if (__syncthreads_or(any_hub) == 0) continue;
      for (std::uint32_t h = 0; h < shared.hub_count; ++h) {
        const LaneVisit hub = shared.hubs[h];
        const LaneBits found =
            work(hub, ArcRuns<true>{shared, arcs.first[hub.node], arcs.first[hub.node + 1]});
        if (threadIdx.x == 0) finish(hub.node, found);
      }
      __syncthreads();
      if (threadIdx.x == 0) shared.hub_count = 0;
      __syncthreads();
    }
  }
};

__global__ void __launch_bounds__(kRouteThreads, kRouteBlocks)
    count_paths(const __grid_constant__ Wave wave) {
  __shared__ BlockMemory shared;
  const Routes& routes = wave.routes;
  const PanelMemory panel(routes, wave.memory, blockIdx.y);
  PanelProgress& progress = wave.progress[blockIdx.y];
  const Crew crew{shared, progress};
  if (progress.counted) return;
  if (threadIdx.x == 0) shared.hub_count = 0;
  __syncthreads();
  Counts taken = progress.taken;
  std::uint32_t round = progress.rounds;

  const auto take_woken = [&](std::uint32_t i) {
    const std::uint32_t node = panel.woken[i];
    return LaneVisit{node, atomicExch(&panel.junctions[node].woken, 0)};
  };
  const auto sum_parents = [&](LaneVisit visit, auto runs) -> LaneBits {
    double paths = 0;
    LaneBits blocked = 0;
    runs.for_each(routes.in, panel.tight_in, visit.lanes,
                  [&](std::size_t, LaneBits tight, std::uint32_t tail) {
                    const LaneBits done = tight != 0 ? panel.junctions[tail].done : 0;
                    // A lane that is not done holds anything, but its sum is not used.
                    read_lines(panel.lines, tight, tail, [&](int, double more) { paths += more; });
                    blocked |= tight & ~done;
                  });
    if (__any_sync(kEveryLane, blocked != 0)) {
      for (int step = 1; step < 32; step *= 2)
        blocked |= __shfl_xor_sync(kEveryLane, blocked, step);
    }
    paths = runs.total(has_own_lane(visit.lanes & ~blocked) ? paths : kUnreached<double>);
    const bool ready = runs.leads() && !isnan(paths);
    if (ready) {
      // A source has no parent, and one path.
      panel.lines[visit.node * kRouteLanes + own_lane()] = fmax(paths, 1.0);
      if (paths > kMostPlainPaths && !has_own_lane(progress.skipped)) {
        atomicOr(&progress.skipped, 1U << own_lane());
      }
    }
    return __ballot_sync(kEveryLane, ready);
  };
  // The visits of waiting nodes follow those of a round's complete ones.
  const auto hold = [&](std::uint32_t node, LaneBits ready) {
    if (ready == 0) return;
    const Junction<LaneBits> before = panel.junctions[node];
    panel.junctions[node].held = before.held | ready;
    if ((before.held | ready | before.done) == before.reached) {
      panel.visits[atomicAdd(&progress.listed.complete, 1) + taken.waiting].node = node;
    } else if (before.held == 0) {
      panel.waiting[atomicAdd(&progress.listed.waiting, 1) - taken.waiting] = node;
    }
  };
  const auto wake_children = [&](LaneVisit visit, auto runs) -> LaneBits {
    runs.for_each(routes.out, panel.tight_out, visit.lanes,
                  [&](std::size_t, LaneBits tight, std::uint32_t head) {
                    if (tight != 0 && atomicOr(&panel.junctions[head].woken, tight) == 0) {
                      panel.woken[atomicAdd(&progress.listed.woken, 1) - taken.woken] = head;
                    }
                  });
    return 0;
  };

  bool counted = false;
  for (int i = 0; i < kRouteRoundsPerLaunch; ++i, ++round) {
    const std::uint32_t woken = progress.listed.woken - taken.woken;
    taken.woken += woken;
    crew.spread(woken, routes.in, take_woken, sum_parents, hold);
    crew.sync();

    const std::uint32_t first = taken.complete + taken.waiting;
    const std::uint32_t complete = progress.listed.complete - taken.complete;
    const bool releases = complete == 0 || is_wide_round(woken, routes.nodes);
    const std::uint32_t released = releases ? progress.listed.waiting - taken.waiting : 0;
    taken.complete += complete;
    taken.waiting += released;
    if (crew.leads()) panel.starts[round] = first;
    counted = complete + released == 0;
    if (counted) break;
    const auto record = [&](std::uint32_t k) {
      const std::uint32_t node =
          k < complete ? panel.visits[first + k].node : panel.waiting[k - complete];
      const LaneVisit visit{node, atomicExch(&panel.junctions[node].held, 0)};
      atomicOr(&panel.junctions[node].done, visit.lanes);
      return panel.visits[first + k] = visit;
    };
    crew.spread(complete + released, routes.out, record, wake_children,
                [](std::uint32_t, LaneBits) {});
    crew.sync();
  }

  for (std::size_t v = blockIdx.x * kRouteThreads + threadIdx.x; counted && v < routes.nodes;
       v += gridDim.x * kRouteThreads) {
    const LaneBits stuck = panel.junctions[v].reached & ~panel.junctions[v].done;
    if (stuck != 0) atomicOr(&progress.skipped, stuck);
  }
  if (crew.leads()) progress.taken = taken, progress.rounds = round, progress.counted = counted;
}

/// Adds the loads of a warp's lanes. One half of it sums the high words, and the other the low.
__device__ void add_lanes(const Routes& routes, std::size_t place, double load) {
  if (!__any_sync(kEveryLane, load != 0)) return;
  constexpr unsigned kHalf = kRouteLanes / 2;
  const auto [high, low] = routes.fixed.words(load);
  const unsigned half = own_lane() / kHalf;
  std::int64_t sum =
      (half == 0 ? high : low) + __shfl_xor_sync(kEveryLane, half == 0 ? low : high, kHalf);
  for (unsigned step = 1; step < kHalf; step *= 2) sum += __shfl_xor_sync(kEveryLane, sum, step);
  if (own_lane() % kHalf == 0 && sum != 0) {
    atomicAdd(reinterpret_cast<unsigned long long*>(routes.words) + 2 * place + half, sum);
  }
}

/// Replaces each node's paths by what each of them carries, for the pairs that end there or beyond.
__global__ void __launch_bounds__(kRouteThreads, kRouteBlocks)
    gather_loads(const __grid_constant__ Wave wave) {
  __shared__ BlockMemory shared;
  const Routes& routes = wave.routes;
  const PanelMemory panel(routes, wave.memory, blockIdx.y);
  PanelProgress& progress = wave.progress[blockIdx.y];
  const Crew crew{shared, progress};
  if (threadIdx.x == 0) shared.hub_count = 0;
  __syncthreads();
  const LaneBits skipped = progress.skipped;
  const std::uint32_t source = wave.lanes[blockIdx.y * kRouteLanes + own_lane()].source;
  const double rows = source == kNoIndex ? 0 : fmax(1.0, routes.ends[source]);

  const auto sum_children = [&](LaneVisit visit, auto runs) -> LaneBits {
    double& own = panel.lines[visit.node * kRouteLanes + own_lane()];
    const bool used = has_own_lane(visit.lanes);
    const double paths = used ? own : 1;
    const double ends = __ldg(routes.ends + visit.node);
    double beyond = 0;
    runs.for_each(routes.out, panel.tight_out, visit.lanes,
                  [&](std::size_t run, LaneBits tight, std::uint32_t head) {
                    read_lines(panel.lines, tight, head, [&](int i, double carried) {
                      beyond += carried;
                      if (routes.of_arcs)
                        add_lanes(routes, routes.nodes + run + i, paths * rows * carried);
                    });
                  });
    beyond = runs.total(beyond);
    if (!runs.leads()) return 0;
    if (used) own = __fma_rn(ends, __drcp_rn(paths), beyond);
    add_lanes(routes, visit.node, visit.node == source ? 0 : paths * rows * beyond);
    return 0;
  };

  std::uint32_t round = progress.rounds;
  if (round == 0) return;
  for (int i = 0; i < kRouteRoundsPerLaunch && round > 0; ++i, --round) {
    const std::uint32_t first = panel.starts[round - 1];
    const auto take = [&](std::uint32_t k) {
      const LaneVisit visit = panel.visits[first + k];
      return LaneVisit{visit.node, visit.lanes & ~skipped};
    };
    crew.spread(panel.starts[round] - first, routes.out, take, sum_children,
                [](std::uint32_t, LaneBits) {});
    crew.sync();
  }
  if (crew.leads()) progress.rounds = round;
}

/// Launches a kernel until every panel is finished(progress).
template <class Finished>
void launch_crews(void (*kernel)(Wave), Wave wave, std::span<PanelProgress> progress,
                  const Stream& stream, const Heartbeat& heartbeat, Finished finished) {
  const dim3 grid(std::min(most_route_panels() / progress.size(),
                           ceil_div(wave.routes.nodes, kLeastNodesPerRouteBlock)),
                  progress.size());
  void* arguments[] = {&wave};
  do {
    heartbeat(0);
    check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), grid, kRouteThreads,
                                      arguments, 0, stream.handle()));
    stream.copy_bytes(progress.data(), wave.progress, progress.size_bytes());
    stream.wait();
  } while (!std::all_of(progress.begin(), progress.end(), finished));
}

}  // namespace

std::size_t most_route_panels() {
  int counting = 0;
  int gathering = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&counting, count_paths, kRouteThreads, 0));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&gathering, gather_loads, kRouteThreads, 0));
  return static_cast<std::size_t>(std::min(counting, gathering)) * current_card().multiprocessors;
}

std::size_t route_panel_bytes(const Routes& routes) {
  return PanelMemory::bytes(routes) + sizeof(PanelProgress);
}

template <class W>
std::vector<std::size_t> add_loads(const DeviceRoutes<W>& graph, const AnyRows& rows,
                                   std::span<const RouteLane> lanes, std::byte* scratch,
                                   const Stream& stream, const Heartbeat& heartbeat) {
  const Routes& routes = graph.routes;
  const std::size_t panels = lanes.size() / kRouteLanes;
  std::vector<PanelProgress> progress(panels);
  const Wave wave{routes, lanes.data(), scratch,
                  reinterpret_cast<PanelProgress*>(scratch + panels * PanelMemory::bytes(routes))};
  stream.zero_bytes(wave.progress, panels * sizeof(PanelProgress));

  constexpr unsigned kThreads = 256;
  const auto lay_out = [&]<class T>(View<const T> typed) {
    if constexpr (std::is_integral_v<T> == std::is_integral_v<W>) {
      lay_out_lines<W>
          <<<dim3(ceil_div(routes.nodes, kRouteLanes), panels), kThreads, 0, stream.handle()>>>(
              wave, graph.columns, typed);
    }
  };
  std::visit(lay_out, rows);
  check_launch();
  const auto mark = [&](auto kernel, const std::uint32_t* owners, RouteArcs arcs,
                        const W* weights) {
    if (routes.arcs == 0) return;
    kernel<<<dim3(ceil_div(routes.arcs, kThreads), panels), kThreads, 0, stream.handle()>>>(
        wave, owners, arcs.others, weights, graph.weights.slack);
    check_launch();
  };
  if (routes.in.others == routes.out.others) {
    mark(mark_tight_arcs<W, true, true>, graph.tails, routes.out, graph.weights.out);
  } else {
    mark(mark_tight_arcs<W, true, false>, graph.tails, routes.out, graph.weights.out);
    mark(mark_tight_arcs<W, false, true>, graph.heads, routes.in, graph.weights.in);
  }
  launch_crews(count_paths, wave, progress, stream, heartbeat,
               [](const PanelProgress& panel) { return panel.counted; });
  launch_crews(gather_loads, wave, progress, stream, heartbeat,
               [](const PanelProgress& panel) { return panel.rounds == 0; });

  std::vector<std::size_t> skipped;
  for (std::size_t l = 0; l < lanes.size(); ++l) {
    if ((progress[l / kRouteLanes].skipped >> l % kRouteLanes & 1) != 0) skipped.push_back(l);
  }
  return skipped;
}

#define APSP_INSTANTIATE_LOADS(W)                                                     \
  template std::vector<std::size_t> add_loads(const DeviceRoutes<W>&, const AnyRows&, \
                                              std::span<const RouteLane>, std::byte*, \
                                              const Stream&, const Heartbeat&);
APSP_FOR_EACH_ROUTE_LENGTH(APSP_INSTANTIATE_LOADS)

}  // namespace apsp::cuda
