// How a launch of the search kernels divides a strip's nodes and arcs among its warps.
#pragma once

#include "kernels/cuda/search.h"
#include "kernels/cuda/word.cuh"

namespace apsp::cuda {

inline constexpr unsigned kWholeWarp = ~0U;
inline constexpr int kPullThreads = 32 * kPullWarps;

/// The thread's piece of its strip.
__device__ inline unsigned own_piece() { return threadIdx.x % 32; }

/// The arcs to one node that a warp takes, 32 at a time.
struct Pull {
  std::uint32_t node;
  std::uint32_t mask;  ///< The node's, which is not 0.
  std::size_t first;
  std::uint32_t count;
  bool is_hub;

  __device__ std::uint32_t begin() const { return is_hub ? threadIdx.x / 32 * 32 : 0; }
  __device__ std::uint32_t step() const { return is_hub ? kPullThreads : 32; }

  /// Merges what a hub's warps found into the first one's piece. Returns whether this warp has the
  /// node's whole result.
  template <class Piece, class Merge>
  __device__ bool gather(Piece& piece, Merge merge) const {
    if (!is_hub) return true;
    __shared__ Piece pieces[kPullThreads];
    pieces[threadIdx.x] = piece;
    __syncthreads();
    if (threadIdx.x >= 32) return false;
    for (int i = 1; i < kPullWarps; ++i) merge(piece, pieces[32 * i + threadIdx.x]);
    return true;
  }
};

/// One row of blocks for each strip. Blocks start in order, so the nodes that are at work together
/// are of one strip, which the cache may hold, and its hubs start first.
inline dim3 pull_grid(const InArcs& graph, std::size_t strips) {
  return dim3(graph.hubs + ceil_div(graph.nodes - graph.hubs, kPullWarps * kNodesPerWarp), strips);
}

/// Calls visit(Pull) with the whole warp, for each of its nodes whose mask_of(node) is not 0. A
/// warp's nodes lie far apart in the order, so that all warps have about the same number of arcs.
template <class MaskOf, class Visit>
__device__ void for_each_pull(const InArcs& graph, MaskOf mask_of, Visit visit) {
  const bool is_hub = blockIdx.x < graph.hubs;
  const std::uint32_t warps = (gridDim.x - graph.hubs) * kPullWarps;
  const std::uint32_t warp = (blockIdx.x - graph.hubs) * kPullWarps + threadIdx.x / 32;
  const std::size_t place =
      is_hub ? blockIdx.x : graph.hubs + warp + std::size_t{own_piece()} * warps;
  // Each of the first threads looks up one node, so that their latencies overlap.
  Pull own = {};
  if (own_piece() < (is_hub ? 1 : kNodesPerWarp) && place < graph.nodes) {
    own.node = graph.order != nullptr ? graph.order[place] : place;
    own.mask = mask_of(own.node);
    own.first = graph.first[own.node];
    own.count = graph.first[own.node + 1] - own.first;
  }
#pragma unroll 1
  for (unsigned rest = __ballot_sync(kWholeWarp, own.mask != 0); rest != 0; rest &= rest - 1) {
    const int from = __ffs(rest) - 1;
    visit(Pull{__shfl_sync(kWholeWarp, own.node, from), __shfl_sync(kWholeWarp, own.mask, from),
               __shfl_sync(kWholeWarp, own.first, from), __shfl_sync(kWholeWarp, own.count, from),
               is_hub});
  }
}

/// What one thread of the warp looked up.
struct Tail {
  int thread;
  std::uint32_t node;
  std::uint32_t mask;
};

/// Takes the lowest thread out of `todo`, and gives its tail to all. The mask is 0 if none is left.
__device__ inline Tail next_tail(unsigned& todo, std::uint32_t node, std::uint32_t mask) {
  const int thread = __ffs(todo) - 1;
  const Tail tail{thread, __shfl_sync(kWholeWarp, node, thread),
                  __shfl_sync(kWholeWarp, todo != 0 ? mask : 0, thread)};
  todo &= todo - 1;
  return tail;
}

}  // namespace apsp::cuda
