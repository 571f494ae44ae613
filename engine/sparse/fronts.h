// Contracts the nodes of a dissection, a dense front at a time, and keeps only the shortcuts that
// shortest paths need.
#pragma once

#include "engine/sparse/contraction.h"
#include "engine/sparse/dissection.h"

namespace apsp {

/// Neighbour::other is a node of the graph that was dissected.
template <class T>
struct ContractedSubtree {
  std::vector<Vertex>
      nodes;  ///< Its boundary, and then its own from the last contracted to the first.
  std::size_t boundary = 0;
  /// For each of those, its shortcuts to the ones before it. Those within the boundary stand for
  /// the paths through the subtree.
  Lists<Neighbour<T>> neighbours;
};

/// The fronts above the subtrees are the core.
template <class T>
struct ContractedFronts {
  std::vector<ContractedSubtree<T>> subtrees;  ///< None if most nodes would stay in the core.
  double steps = 0;
  bool cramped = false;  ///< Whether more time or memory would have given another result.
};

/// `tree` is the dissection of `graph`. `partners` may be null.
template <class T>
ContractedFronts<T> contract_fronts(const Lists<Neighbour<T>>& graph, const Dissection& tree,
                                    const ContractionLimits& limits, const Control& control,
                                    Partners* partners);

}  // namespace apsp
