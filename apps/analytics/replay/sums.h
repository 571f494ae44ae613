// Sums over many searches, which run side by side but are added up in NetworkX's order.
#pragma once

#include "analytics/replay/search.h"

namespace apsp::replay {

/// Whose betweenness is wanted, and by which of NetworkX's formulas.
enum class Load {
  kVertices,
  kVerticesWithEnds,
  kArcs,
  /// A vertex that is no target shares its load equally among the arcs into it.
  kArcsOfSubset,
};

/// Brandes's (2001) sums over the paths from `sources` to the vertices marked in `is_target`, not
/// scaled. There are `size` of them. A vertex adds to its own, and arc a to that at edge_of[a].
std::vector<double> loads(const Adjacency& graph, Rule rule, Load load,
                          std::span<const Vertex> sources, std::span<const std::uint8_t> is_target,
                          std::span<const std::uint32_t> edge_of, std::size_t size,
                          const Control& control);

/// Which sum the inverse of a distance goes to: its source's, its target's, or the only one.
enum class SumBy { kSource, kTarget, kAll };

/// Sums of 1 / d for d > 0, over the same pairs.
std::vector<double> inverse_sums(const Adjacency& graph, Rule rule, SumBy by,
                                 std::span<const Vertex> sources,
                                 std::span<const std::uint8_t> is_target, const Control& control);

/// For each source: how many others it reaches, the sum of those distances, and the greatest.
struct RowSums {
  std::vector<std::size_t> reached;
  std::vector<double> sums;
  std::vector<double> farthest;
};

/// Not by Bellman-Ford. `compensated` adds as Python's sum() does from 3.12, by Neumaier's (1974)
/// method.
RowSums row_sums(const Adjacency& graph, Rule rule, std::span<const Vertex> sources,
                 bool compensated, const Control& control);

}  // namespace apsp::replay
