// A graph's edges, whether it stores them or they are its arcs.
#pragma once

#include <algorithm>
#include <bit>

#include "engine/graph/graph_data.h"
#include "engine/runtime/monitor.h"

namespace apsp {

/// Throws InputError past kMaxEdges.
void check_edge_count(std::size_t count);

/// The graph's own table, or else one made from its arcs.
std::shared_ptr<const EdgeTable> edge_table(const Graph& graph, const Control& control);

/// Among the weights that graph.edge_list() gives.
IntegerMaximum integer_maximum(const Graph& graph);

/// Graph::with_weights, with other traits, which must not change the direction.
Graph reweighted(const Graph& graph, Weights weights, IntegerMaximum maximum, GraphTraits traits,
                 const Control& control);

/// Calls visit(edge) for the edges in OwnWeights::marks, rising.
template <class Visit>
void for_each_mark(std::span<const std::uint64_t> marks, const Control& control, Visit visit) {
  for_each_index(marks.size(), control, [&](std::size_t w) {
    for (std::uint64_t word = marks[w]; word != 0; word &= word - 1) {
      visit(64 * w + std::countr_zero(word));
    }
  });
}

/// The place in arcs.all of the arc from `tail` to `head`.
inline std::optional<std::size_t> find_arc(const Lists<Vertex>& arcs, Vertex tail, Vertex head) {
  const std::span<const Vertex> heads = arcs[tail];
  const auto found = std::ranges::lower_bound(heads, head);
  if (found == heads.end() || *found != head) return std::nullopt;
  return arcs.first[tail] + (found - heads.begin());
}

}  // namespace apsp
