// What a few short searches show of a graph, and what relaxing it will therefore cost.
#pragma once

#include "engine/method/planner.h"
#include "engine/metric/dijkstra.h"

namespace apsp {

/// Of a usual search, were it run to its end.
struct SearchSample {
  SearchWork work;
  double hops = 1;  ///< The arcs on its longer paths.
};

/// One core's time for a row by Dijkstra's algorithm.
double one_search_seconds(const Problem& problem, const SearchWork& work);

/// A search that reaches everything.
SearchWork whole_search(const Problem& problem);

/// Tries some of `count` sources, of which source(i) is number i.
template <class T>
SearchSample sample_searches(const Digraph<T>& graph, std::size_t count,
                             const std::function<Vertex(std::size_t)>& source, T limit,
                             const Control& control);

/// The target's time to prepare a graph of this size, and to relax all the problem's rows on it.
/// That leaves out filling the lines and taking them, which is rates.pair for each lane of each.
double relaxation_seconds(const Planner& planner, const Target& target, std::size_t nodes,
                          std::size_t arcs, const SearchSample& sample);

}  // namespace apsp
