// Where parallel edges have different turns, a path's vertices leave its edges open. The lightest
// choice is a shortest path in layers, one for each step, of the expanded graph's vertices.
#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>

#include "engine/graph/arc_reader.h"
#include "engine/graph/turns.h"
#include "engine/runtime/double_double.h"

namespace apsp {
namespace {

template <class W>
std::vector<EdgeNumber> lightest_edges(const Graph& graph, std::span<const Vertex> vertices,
                                       const Control& control) {
  struct Reach {
    Vertex vertex = 0;
    DoubleDouble length = 0;
    std::size_t before = 0;               ///< The Reach that it goes on from.
    std::optional<EdgeNumber> edge = {};  ///< Nothing after a turn edge.
  };
  const Graph& inner = expanded(graph);
  const std::vector<Vertex>& owners = data_of(graph).junctions->owners;
  EdgeFinder edges(inner, control);
  ArcReader<W> read(inner);
  std::vector<Reach> all = {{vertices[0]}};
  const auto is_better = [](const Reach& a, const Reach& b) {
    return a.length != b.length ? a.length < b.length : a.edge < b.edge;
  };
  // Adds the vertices of `owner` that are one arc on from all[first] or a later one.
  const auto go_on = [&](std::size_t first, Vertex owner, bool turns) {
    const std::size_t last = all.size();
    for (std::size_t i = first; i < last; ++i) {
      const Reach from = all[i];
      const Arcs<W> arcs = read(from.vertex);
      for (std::size_t a = 0; a < arcs.size(); ++a) {
        const Vertex head = arcs.heads[a];
        if (owners[head] != owner || turns != (owners[from.vertex] == owner)) continue;
        Reach next{head, from.length + arcs.weights[a], i};
        if (!turns) next.edge = edges.number(from.vertex, head);
        const std::span<Reach> layer = std::span(all).subspan(last);
        if (const auto known = std::ranges::find(layer, head, &Reach::vertex);
            known == layer.end()) {
          all.push_back(next);
        } else if (is_better(next, *known)) {
          *known = next;
        }
      }
    }
    return last;
  };
  std::size_t arrivals = 0;
  for (std::size_t i = 1; i < vertices.size(); ++i) {
    go_on(arrivals, vertices[i - 1], true);
    arrivals = go_on(arrivals, vertices[i], false);
    if (arrivals < all.size()) continue;
    throw InputError(fmt::format("no edge that the turns allow leads on from {} to {}",
                                 graph.labels()[vertices[i - 1]], graph.labels()[vertices[i]]));
  }
  const std::span<const Reach> ends = std::span(all).subspan(arrivals);
  std::vector<EdgeNumber> numbers;
  for (std::size_t i = arrivals + (std::ranges::min_element(ends, is_better) - ends.begin()); i > 0;
       i = all[i].before) {
    if (const std::optional<EdgeNumber> edge = all[i].edge) numbers.push_back(*edge);
  }
  std::ranges::reverse(numbers);
  return numbers;
}

}  // namespace

std::vector<EdgeNumber> edges_through(const Graph& graph, std::span<const Vertex> vertices,
                                      const Control& control) {
  if (std::ranges::max(vertices) >= graph.vertices())
    throw InputError("a vertex is not in the graph");
  return data_of(expanded(graph)).weights.decimals
             ? lightest_edges<std::int64_t>(graph, vertices, control)
             : lightest_edges<double>(graph, vertices, control);
}

}  // namespace apsp
