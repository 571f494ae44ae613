// How ranks divide the subtrees of a dissection, and hand each other what they have contracted.
#pragma once

#include "engine/runtime/partners.h"
#include "engine/sparse/fronts.h"

namespace apsp {

/// A rank for each subtree, given their falling `steps`, such that all have about as many.
std::vector<int> deal_subtrees(std::span<const double> steps, int ranks);

/// Fills in the subtrees that `owners` gives to other ranks, unless one of those has another
/// `graph` or other `roots`, or too little `room` for all their bytes. Then the ranks part.
template <class T>
void exchange_subtrees(Partners& partners, const Lists<Neighbour<T>>& graph,
                       std::span<const Vertex> roots, std::span<const int> owners, double room,
                       std::span<ContractedSubtree<T>> subtrees);

}  // namespace apsp
