// Finds and alters a graph's listed edges, parallel and closed ones too.
#pragma once

#include "engine/graph/graph_data.h"

namespace apsp {

/// Gives places in the table, which must outlive it.
class EdgesByEnds {
 public:
  EdgesByEnds(const EdgeTable& edges, std::size_t vertices, const Control& control);

  /// By head, and then by place.
  std::span<const EdgeNumber> from(Vertex tail) const { return by_tail_[tail]; }

  std::span<const EdgeNumber> between(Vertex tail, Vertex head) const;

 private:
  const EdgeTable& edges_;
  Lists<EdgeNumber> by_tail_;
};

/// A directed graph that stores its edges. Those of an undirected one gain their ways back.
Graph with_listed_ways(const Graph& graph, const Control& control);

/// For a graph that has columns.
Graph without_last_column(const Graph& graph);

/// Sets the weight at a place, or appends it just past the last. Infinity closes an edge, and
/// integers all become reals if `weight` is no integer.
void set_weight(Weights& weights, std::size_t place, Number weight);

}  // namespace apsp
