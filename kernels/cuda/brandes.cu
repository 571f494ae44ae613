// A block takes one source, and its threads the vertices of one level of Kahn's order: those whose
// last tight arc has just been followed. Every float is a sum that one thread takes in the order of
// the arcs, and the atomics are on integers, so the bits never depend on timing.
#include "kernels/cuda/brandes.h"
#include "kernels/cuda/check.h"
#include "kernels/cuda/device.h"

namespace apsp::cuda {
namespace {

/// A level of a road network has about this many vertices. The work waits on memory, so a
/// multiprocessor should hold as many blocks as its registers allow.
constexpr unsigned kRouteThreads = 128;
constexpr unsigned kRouteBlocks = 8;

/// All about a vertex in one sector of the cache.
template <class W>
struct alignas(32) Junction {
  W distance;  ///< kUnreached for the source, which no tight arc may enter.
  double paths;
  double carried;  ///< By each path to it, for the pairs that end there or beyond.
  std::uint32_t parents;
  std::uint32_t waiting;
};

/// Rows of any length type, so that the kernel is compiled once for all.
struct RawRows {
  const void* data;
  std::size_t pitch;
  int lane;  ///< The index in AnyRows.

  template <class W, class T>
  __device__ W read(std::size_t at) const {
    const T entry = __ldg(static_cast<const T*>(data) + at);
    return entry == kNoPath<T> ? kUnreached<W> : static_cast<W>(entry);
  }

  template <class W>
  __device__ W at(std::size_t row, std::size_t column) const {
    const std::size_t at = row * pitch + column;
    return lane == 0   ? read<W, std::int16_t>(at)
           : lane == 1 ? read<W, std::int32_t>(at)
           : lane == 2 ? read<W, std::int64_t>(at)
           : lane == 3 ? read<W, float>(at)
                       : read<W, double>(at);
  }
};

constexpr std::size_t slot_bytes(std::size_t vertices) {
  return round_up(vertices * sizeof(Junction<double>) + (2 * vertices + 2) * sizeof(std::uint32_t),
                  128);
}

__device__ void add_load(const LoadSums& sums, std::size_t place, double load) {
  const auto [high, low] = sums.fixed.words(load);
  auto* words = reinterpret_cast<unsigned long long*>(sums.words) + 2 * place;
  if (high != 0) atomicAdd(words, high);
  if (low != 0) atomicAdd(words + 1, low);
}

/// One block's view of its source.
template <class W>
struct Walk {
  const Routes<W>& routes;
  std::uint32_t source;
  Junction<W>* junctions;
  std::uint32_t* queue;   ///< Vertices, level by level.
  std::uint32_t* levels;  ///< Level i is [levels[i], levels[i + 1]) of the queue.

  /// The distance at which routes leave `vertex`, having reached it at `distance`.
  __device__ W departure(std::uint32_t vertex, W distance) const {
    return vertex == source                         ? W{0}
           : __ldg(routes.out.closed + vertex) != 0 ? kUnreached<W>
                                                    : distance;
  }

  /// Calls visit(arc, head) for each tight arc out of `tail`.
  template <class Visit>
  __device__ void for_each_step(std::uint32_t tail, W distance, Visit visit) const {
    const W from = departure(tail, distance);
    const std::uint32_t end = __ldg(routes.out.first + tail + 1);
    for (std::uint32_t a = __ldg(routes.out.first + tail); a < end; ++a) {
      const std::uint32_t head = __ldg(routes.out.heads + a);
      if (routes.slack.is_tight(from, __ldg(routes.weights + a), junctions[head].distance)) {
        visit(a, head);
      }
    }
  }

  /// Calls visit(tail) for each tight arc into `head`.
  template <class DistanceOf, class Visit>
  __device__ void for_each_parent(std::uint32_t head, W distance, DistanceOf distance_of,
                                  Visit visit) const {
    const std::uint32_t end = __ldg(routes.in.first + head + 1);
    for (std::uint32_t a = __ldg(routes.in.first + head); a < end; ++a) {
      const std::uint32_t tail = __ldg(routes.in.heads + a);
      const W from = departure(tail, distance_of(tail));
      if (routes.slack.is_tight(from, __ldg(routes.in_weights + a), distance)) visit(tail);
    }
  }

  /// Returns how many of this thread's vertices have a parent.
  __device__ std::uint32_t count_parents(const RawRows& rows) const {
    const auto distance_of = [&](std::uint32_t v) {
      return rows.at<W>(blockIdx.x, __ldg(routes.column_of + v));
    };
    std::uint32_t children = 0;
    for (std::uint32_t v = threadIdx.x; v < routes.out.vertices; v += kRouteThreads) {
      const W distance = v == source ? kUnreached<W> : distance_of(v);
      std::uint32_t parents = 0;
      for_each_parent(v, distance, distance_of, [&](std::uint32_t) { ++parents; });
      junctions[v] = {distance, v == source ? 1.0 : 0.0, 0, parents, parents};
      children += parents > 0;
    }
    return children;
  }

  /// Queues each child that `tail` is the last parent of. All its parents are then in this level or
  /// an earlier one, so their paths were counted before the last barrier.
  __device__ void pass_on(std::uint32_t tail, std::uint32_t& queued, bool& too_many) const {
    const double own_paths = junctions[tail].paths;
    for_each_step(tail, junctions[tail].distance, [&](std::uint32_t, std::uint32_t head) {
      Junction<W>& child = junctions[head];
      double paths = own_paths;
      if (child.parents > 1) {
        if (atomicSub(&child.waiting, 1) > 1) return;
        paths = 0;
        for_each_parent(
            head, child.distance, [&](std::uint32_t v) { return junctions[v].distance; },
            [&](std::uint32_t parent) { paths += junctions[parent].paths; });
        too_many |= paths > kMostPlainPaths;
      }
      child.paths = paths;
      queue[atomicAdd(&queued, 1)] = head;
    });
  }

  /// Its children are in later levels, which are done.
  __device__ void gather(std::uint32_t tail, const LoadSums& sums) const {
    const double paths = junctions[tail].paths;
    double beyond = 0;
    for_each_step(tail, junctions[tail].distance, [&](std::uint32_t arc, std::uint32_t head) {
      const double carried = junctions[head].carried;
      beyond += carried;
      if (sums.arcs) add_load(sums, std::size_t{routes.out.vertices} + arc, paths * carried);
    });
    junctions[tail].carried = beyond + (__ldg(routes.is_end + tail) != 0 ? __drcp_rn(paths) : 0);
    if (tail != source) add_load(sums, tail, paths * beyond);
  }
};

template <class W>
__global__ void __launch_bounds__(kRouteThreads, kRouteBlocks)
    walk_sources(const __grid_constant__ Routes<W> routes, const RawRows rows,
                 const std::uint32_t* sources, const LoadSums sums, std::uint8_t* skipped,
                 std::byte* scratch) {
  __shared__ std::uint32_t queued;
  __shared__ std::uint32_t children;
  const std::size_t n = routes.out.vertices;
  auto* const junctions = reinterpret_cast<Junction<W>*>(scratch + blockIdx.x * slot_bytes(n));
  auto* const queue = reinterpret_cast<std::uint32_t*>(junctions + n);
  const Walk<W> walk{routes, sources[blockIdx.x], junctions, queue, queue + n};
  if (threadIdx.x == 0) {
    queued = 1;
    children = 0;
    queue[0] = walk.source;
    walk.levels[0] = 0;
  }
  __syncthreads();
  atomicAdd(&children, walk.count_parents(rows));
  __syncthreads();

  bool too_many = false;
  std::uint32_t depth = 0;
  for (std::uint32_t begin = 0, end = 1; begin < end;) {
    ++depth;
    if (threadIdx.x == 0) walk.levels[depth] = end;
    for (std::uint32_t i = begin + threadIdx.x; i < end; i += kRouteThreads) {
      walk.pass_on(queue[i], queued, too_many);
    }
    __syncthreads();
    begin = end;
    end = queued;
    __syncthreads();  // All have read the end before the next level moves it.
  }

  const bool skip = __syncthreads_or(too_many) != 0 || queued != children + 1;
  if (threadIdx.x == 0) skipped[blockIdx.x] = skip;
  if (skip) return;  // The whole block does.
  for (; depth > 0; --depth) {
    const std::uint32_t end = walk.levels[depth];
    for (std::uint32_t i = walk.levels[depth - 1] + threadIdx.x; i < end; i += kRouteThreads) {
      walk.gather(queue[i], sums);
    }
    __syncthreads();
  }
}

}  // namespace

std::size_t brandes_sources_at_once() {
  return std::size_t{kRouteBlocks} * current_card().multiprocessors;
}

std::size_t brandes_scratch_bytes(std::size_t vertices) { return slot_bytes(vertices); }

template <class W>
void add_loads(const Routes<W>& routes, const AnyRows& rows, const std::uint32_t* sources,
               const LoadSums& sums, std::uint8_t* skipped, std::byte* scratch,
               const Stream& stream) {
  RawRows raw{nullptr, 0, static_cast<int>(rows.index())};
  std::size_t count = 0;
  std::visit([&](auto view) { raw.data = view.data, raw.pitch = view.pitch, count = view.rows; },
             rows);
  if (count == 0) return;
  walk_sources<<<count, kRouteThreads, 0, stream.handle()>>>(routes, raw, sources, sums, skipped,
                                                             scratch);
  check_launch();
}

template void add_loads(const Routes<double>&, const AnyRows&, const std::uint32_t*,
                        const LoadSums&, std::uint8_t*, std::byte*, const Stream&);
template void add_loads(const Routes<std::int64_t>&, const AnyRows&, const std::uint32_t*,
                        const LoadSums&, std::uint8_t*, std::byte*, const Stream&);

}  // namespace apsp::cuda
