// The search method's runners, and the least memory that each needs. A runner refers to its
// problem.
#pragma once

#include "engine/method/runner.h"
#include "engine/metric/problem.h"
#include "engine/runtime/gpu.h"

namespace apsp {

/// kBits needs has_equal_weights(). A GPU has no kDijkstra.
enum class SearchKind { kDijkstra, kBits, kRelaxation };

/// Besides the metric's arcs.
struct SearchBytes {
  double shared;
  double worker;
};
template <class T>
SearchBytes search_bytes(const Problem& problem, SearchKind kind);

/// How many of `threads` may search, so that memory stays in proportion to the graph.
int search_threads(const Problem& problem, SearchKind kind, int threads);

/// It holds `arcs`, which are the metric's, so that they are not listed again.
template <class T>
std::unique_ptr<Runner> search_runner(const Problem& problem,
                                      std::shared_ptr<const Digraph<T>> arcs, SearchKind kind);

/// The search method from each column, not from each row.
template <class T>
double backward_search_bytes(const Problem& problem);
template <class T>
std::unique_ptr<Runner> backward_search_runner(const Problem& problem);

namespace gpu {

/// The runner searches from up to `panel_lanes` sources at a time, or as many as suit it if that is
/// 0; from fewer if memory is short.
template <class T>
Needs search_needs(const Problem& problem, SearchKind kind);
template <class T>
std::unique_ptr<Runner> search_runner(const Problem& problem,
                                      std::shared_ptr<const Digraph<T>> arcs, SearchKind kind,
                                      std::size_t panel_lanes);

}  // namespace gpu
}  // namespace apsp
