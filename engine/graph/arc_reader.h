// Reads a vertex's outgoing arcs, whichever form its graph has.
#pragma once

#include <span>

#include "engine/graph/graph_data.h"

namespace apsp {

template <class W>
struct Arcs {
  std::span<const Vertex> heads;
  std::span<const W> weights;

  std::size_t size() const { return heads.size(); }
};

/// With W = double, weights are given as they are. W = int64_t needs a graph with
/// WeightProfile::decimals = k, and gives them times 10^k. Each thread needs its own reader.
template <class W>
class ArcReader {
 public:
  explicit ArcReader(const Graph& graph) : graph_(&data_of(graph)) {}

  /// In rising order of head. Valid until the next call.
  Arcs<W> operator()(Vertex tail);

  /// The same without the weights, which may need converting.
  std::span<const Vertex> heads(Vertex tail) {
    const bool listed = std::holds_alternative<ArcWeights>(graph_->form);
    return listed ? graph_->topology->arcs[tail] : (*this)(tail).heads;
  }

 private:
  const GraphData* graph_;
  std::vector<Vertex> heads_;
  std::vector<W> weights_;
};

}  // namespace apsp
