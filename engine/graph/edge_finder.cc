// From an arc to the input's edge. Where the edges are the arcs, as in a matrix, they are counted
// and never listed.
#include <apsp/error.h>
#include <fmt/core.h>

#include <utility>

#include "engine/graph/arc_reader.h"
#include "engine/graph/edge_table.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// An undirected edge is listed at its lower end.
std::span<const Vertex> listed_heads(const Graph& graph, ArcReader<double>& read, Vertex tail) {
  const std::span<const Vertex> heads = read(tail).heads;
  return {graph.directed() ? heads.begin() : std::ranges::lower_bound(heads, tail), heads.end()};
}

}  // namespace

struct EdgeFinder::FirstEdges {
  std::vector<std::size_t> of;  ///< For each tail.

  double bytes() const { return static_cast<double>(of.size() * sizeof(std::size_t)); }
};

EdgeFinder::EdgeFinder(const Graph& graph, const Control& control) : graph_(graph) {
  const GraphData& data = data_of(graph);
  if (data.topology->edges) {
    of_arcs_ = arc_edges(graph, control);
    return;
  }
  of_rows_ = data.prepared.get(control, [&] {
    const std::size_t n = graph.vertices();
    const bool complete = data.arcs == n * (n - 1) && number_as<double>(data.weights.lightest) >= 0;
    FirstEdges first = {std::vector<std::size_t>(n + 1)};
    ArcReader<double> read(graph);
    for (Vertex tail = 0; tail < n; ++tail) {
      check_stop(control);
      first.of[tail + 1] = first.of[tail] + (complete ? n - 1 - (graph.directed() ? 0 : tail)
                                                      : listed_heads(graph, read, tail).size());
    }
    return first;
  });
}

std::size_t EdgeFinder::place(Vertex tail, Vertex head) {
  if (std::max(tail, head) >= graph_.vertices()) throw InputError("a vertex is not in the graph");
  if (of_arcs_) {
    if (const auto arc = find_arc(*arc_lists(graph_), tail, head)) return of_arcs_->of[*arc];
  } else {
    if (!graph_.directed() && head < tail) std::swap(tail, head);
    if (std::exchange(last_tail_, tail) != tail) {
      ArcReader<double> read(graph_);
      const std::span<const Vertex> heads = listed_heads(graph_, read, tail);
      last_heads_.assign(heads.begin(), heads.end());
    }
    const auto found = std::ranges::lower_bound(last_heads_, head);
    if (found != last_heads_.end() && *found == head)
      return of_rows_->of[tail] + (found - last_heads_.begin());
  }
  throw InputError(
      fmt::format("no edge leads from {} to {}", graph_.labels()[tail], graph_.labels()[head]));
}

EdgeNumber EdgeFinder::number(Vertex tail, Vertex head) {
  const std::size_t at = place(tail, head);
  check_edge_count(at);
  const EdgeTable* edges = data_of(graph_).topology->edges.get();
  return edges == nullptr || edges->numbers.empty() ? static_cast<EdgeNumber>(at)
                                                    : edges->numbers[at];
}

}  // namespace apsp
