// Reads a graph's arcs on all threads. A GPU solves a dense graph faster than one thread reads it.
#pragma once

#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp::pictures {

/// Calls visit(i, arcs of tails[i], result) for each i. Runs of tails share a Result, and these are
/// returned in order, so nothing depends on the threads.
template <class Result, class Visit>
std::vector<cpu::Private<Result>> read_tails(const Graph& graph, std::span<const Vertex> tails,
                                             const Control& control, Visit visit) {
  const std::size_t grain = rows_per_task(8 + data_of(graph).arcs / (graph.vertices() + 1));
  std::vector<cpu::Private<Result>> results(ceil_div(tails.size(), grain));
  cpu::parallel_ranges(tails.size(), grain, thread_count(control),
                       [&](std::size_t first, std::size_t last, int) {
                         check_stop(control);
                         ArcReader<double> read(graph);
                         for (std::size_t i = first; i < last; ++i) {
                           visit(i, read(tails[i]), results[first / grain].value);
                         }
                       });
  return results;
}

}  // namespace apsp::pictures
