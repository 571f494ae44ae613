// Each node's tails in the GPU's memory, as the search kernels read them.
#pragma once

#include <algorithm>

#include "engine/graph/graph_data.h"
#include "engine/runtime/lists.h"
#include "kernels/cuda/array.h"
#include "kernels/cuda/search.h"
#include "kernels/cuda/tuning.h"

namespace apsp::gpu {

class InArcs {
 public:
  /// Nodes are taken in `order`, but for the hubs. If it is empty, the hubs have the least numbers.
  InArcs(const Lists<Vertex>& tails, std::span<const Vertex> order, const cuda::Stream& stream) {
    const auto is_hub = [&](Vertex node) { return tails[node].size() > cuda::kMostWarpArcs; };
    std::vector<Vertex> hubs_first(order.begin(), order.end());
    std::ranges::stable_partition(hubs_first, is_hub);
    view_ = {static_cast<Vertex>(tails.size()), first_.assign(tails.first, stream),
             tails_.assign(tails.all, stream), order_.assign(hubs_first, stream), 0};
    for (Vertex node = 0; node < tails.size(); ++node) view_.hubs += is_hub(node);
  }

  static double bytes(std::size_t nodes, std::size_t arcs) {
    return static_cast<double>(nodes * sizeof(std::size_t) + (nodes + arcs) * sizeof(Vertex));
  }

  const cuda::InArcs& view() const { return view_; }

 private:
  cuda::Array<std::size_t> first_;
  cuda::Array<Vertex> tails_;
  cuda::Array<Vertex> order_;
  cuda::InArcs view_;
};

}  // namespace apsp::gpu
