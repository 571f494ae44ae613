#include "engine/graph/components.h"

#include <algorithm>
#include <numeric>

#include "engine/graph/arc_reader.h"
#include "engine/runtime/disjoint_sets.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/paging.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// Tarjan's algorithm with an explicit stack. next_head(tail, cursor) gives a vertex's heads one
/// at a time and then kNoVertex; the cursor starts at 0. If `places` is given, it receives those of
/// topological_places().
template <class NextHead>
Components tarjan(std::size_t n, const Control& control, Vertex* places, NextHead next_head) {
  struct Frame {
    Vertex vertex;
    Vertex number;
    std::size_t cursor;
  };
  Components found{0, std::vector<Vertex>(n, kNoVertex)};
  std::vector<Vertex> low(n, 0);  // 0 until visited, kNoVertex once in a component
  std::vector<Vertex> open;
  std::vector<Frame> path;
  Vertex visited = 0;
  auto unfinished = static_cast<Vertex>(n);
  const auto enter = [&](Vertex v) {
    check_stop(control);
    low[v] = ++visited;
    open.push_back(v);
    path.push_back({v, visited, 0});
  };
  for (Vertex root = 0; root < n; ++root) {
    if (low[root] == 0) enter(root);
    while (!path.empty()) {
      const Vertex v = path.back().vertex;
      if (const Vertex head = next_head(v, path.back().cursor); head != kNoVertex) {
        if (low[head] == 0) {
          enter(head);
        } else {
          low[v] = std::min(low[v], low[head]);
        }
        continue;
      }
      if (low[v] == path.back().number) {
        for (; low[v] != kNoVertex; open.pop_back()) {
          found.of[open.back()] = static_cast<Vertex>(found.count);
          low[open.back()] = kNoVertex;
        }
        ++found.count;
      }
      if (places != nullptr) places[v] = --unfinished;
      path.pop_back();
      if (!path.empty()) low[path.back().vertex] = std::min(low[path.back().vertex], low[v]);
    }
  }
  return found;
}

Components search_lists(std::span<const std::size_t> first, std::span<const Vertex> heads,
                        const Control& control, Vertex* places) {
  return tarjan(first.size() - 1, control, places, [&](Vertex tail, std::size_t& cursor) {
    const std::size_t arc = first[tail] + cursor++;
    return arc < first[tail + 1] ? heads[arc] : kNoVertex;
  });
}

Components search_graph(const Graph& graph, const Control& control, Vertex* places) {
  if (const auto* arcs = arc_lists(graph))
    return search_lists(arcs->first, arcs->all, control, places);
  const auto& matrix = std::get<DenseMatrix>(data_of(graph).form);
  return with_type(matrix.type(), [&]<class T>(T) {
    const View<T> weights = view_of<T>(matrix);
    return tarjan(weights.rows, control, places, [&](Vertex tail, std::size_t& cursor) {
      if (cursor == 0 || cursor == weights.columns)
        note_touched(weights.row(tail), weights.columns * sizeof(T));
      while (cursor < weights.columns && weights.row(tail)[cursor] == kNoPath<T>) ++cursor;
      return cursor < weights.columns ? static_cast<Vertex>(cursor++) : kNoVertex;
    });
  });
}

}  // namespace

std::vector<Vertex> Components::largest() const {
  std::vector<Vertex> sizes(count);
  for (const Vertex component : of) ++sizes[component];
  const auto earliest = std::ranges::max_element(of, {}, [&](Vertex c) { return sizes[c]; });
  std::vector<Vertex> members;
  for (Vertex v = 0; v < of.size(); ++v) {
    if (of[v] == *earliest) members.push_back(v);
  }
  return members;
}

Components strong_components(std::span<const std::size_t> first, std::span<const Vertex> heads,
                             const Control& control) {
  return search_lists(first, heads, control, nullptr);
}

Components strong_components(const Graph& graph, const Control& control) {
  if (const std::size_t n = graph.vertices(); n > 0 && data_of(graph).arcs == n * (n - 1)) {
    return {1, std::vector<Vertex>(n)};  // It has every arc.
  }
  return search_graph(graph, control, nullptr);
}

std::vector<Vertex> topological_places(const Graph& graph, const Control& control) {
  std::vector<Vertex> places(graph.vertices());
  search_graph(graph, control, places.data());
  return places;
}

Components weak_components(const Graph& graph, const Control& control) {
  const std::size_t n = graph.vertices();
  DisjointSets sets(n);
  ArcReader<double> read(graph);
  for (std::size_t tail = 0, apart = n; tail < n && apart > 1; ++tail) {
    check_stop(control);
    for (const Vertex head : read.heads(tail)) {
      const Vertex a = sets.root(tail);
      const Vertex b = sets.root(head);
      sets.attach(std::max(a, b), std::min(a, b));
      if (a != b) --apart;
    }
  }
  // Each root is its set's earliest vertex, so it is numbered before the others.
  Components found{0, std::vector<Vertex>(n)};
  for (Vertex v = 0; v < n; ++v) {
    const Vertex root = sets.root(v);
    found.of[v] = root == v ? static_cast<Vertex>(found.count++) : found.of[root];
  }
  return found;
}

}  // namespace apsp
