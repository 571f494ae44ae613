// Subgraphs, reversal and reciprocity.
#include <algorithm>
#include <numeric>

#include "engine/graph/arc_reader.h"
#include "engine/graph/graph_data.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/paging.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

template <class W>
Edges edges_among(const Graph& graph, std::span<const Vertex> place, bool turned,
                  const Control& control) {
  require_memory(control, static_cast<double>(graph.edges() * (2 * sizeof(Vertex) + sizeof(W))),
                 "a copy of the edges");
  Edges edges;
  std::vector<W> weights;
  edges.tails.reserve(graph.edges());
  edges.heads.reserve(graph.edges());
  weights.reserve(graph.edges());
  ArcReader<W> read(graph);
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    check_stop(control);
    if (place[tail] == kNoVertex) continue;
    const Arcs<W> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const Vertex head = arcs.heads[a];
      if (place[head] == kNoVertex || (!graph.directed() && head < tail)) continue;
      edges.tails.push_back(place[turned ? head : tail]);
      edges.heads.push_back(place[turned ? tail : head]);
      weights.push_back(arcs.weights[a]);
    }
  }
  edges.weights = std::move(weights);
  return edges;
}

/// The graph on `kept`, in the form that `graph` has. place[v] is v's index in `kept`.
Graph rebuild(const Graph& graph, std::span<const Vertex> kept, std::span<const Vertex> place,
              bool turned, GraphTraits traits, const Control& control) {
  if (const auto* matrix = std::get_if<DenseMatrix>(&data_of(graph).form)) {
    require_memory(control,
                   static_cast<double>(kept.size() * kept.size() * size_of(matrix->type())),
                   "a copy of the weights");
    const DenseMatrix copy(matrix->type(), kept.size(), kept.size());
    with_type(copy.type(), [&]<class T>(T) {
      const View<T> in = view_of<T>(*matrix);
      const View<T> out = view_of<T>(copy);
      for (std::size_t i = 0; i < kept.size(); ++i) {
        check_stop(control);
        for (std::size_t j = 0; j < kept.size(); ++j) {
          out.row(i)[j] = turned ? in.row(kept[j])[kept[i]] : in.row(kept[i])[kept[j]];
        }
        note_touched(in.row(kept[i]), in.columns * sizeof(T));
      }
    });
    return Graph::from_matrix(copy, std::move(traits), control);
  }
  Edges edges = data_of(graph).weights.decimals == 0
                    ? edges_among<std::int64_t>(graph, place, turned, control)
                    : edges_among<double>(graph, place, turned, control);
  return Graph::from_edges(kept.size(), std::move(edges), std::move(traits), control);
}

bool has_arc(const GraphData& graph, Vertex tail, Vertex head) {
  if (const auto* arcs = std::get_if<Adjacency>(&graph.form)) {
    const Vertex* heads = arcs->heads.data();
    return std::binary_search(heads + arcs->first[tail], heads + arcs->first[tail + 1], head);
  }
  return std::get<DenseMatrix>(graph.form).at(tail, head).has_value();
}

/// Fetches the arcs of the heads of the vertices soon after `tail`, and before that their places.
/// Unless inlined, GCC drops it as having no effect.
[[gnu::always_inline]] inline void prefetch_heads_arcs(const Adjacency& arcs, Vertex tail) {
  constexpr std::size_t kAhead = 32;
  for (std::size_t a = arcs.first[tail];
       a < arcs.first[tail + 1] && a + 2 * kAhead < arcs.heads.size(); ++a) {
    __builtin_prefetch(&arcs.first[std::max(tail, arcs.heads[a + 2 * kAhead])]);
    __builtin_prefetch(arcs.heads.data() + arcs.first[std::max(tail, arcs.heads[a + kAhead])]);
  }
}

}  // namespace

Graph induced_subgraph(const Graph& graph, std::span<const Vertex> kept, const Control& control) {
  std::vector<Vertex> place(graph.vertices(), kNoVertex);
  std::vector<std::string> names;
  for (const Vertex v : kept) {
    place[v] = static_cast<Vertex>(names.size());
    names.push_back(graph.labels()[v]);
  }
  GraphTraits traits = graph.traits();
  traits.labels = Labels::named(std::move(names));
  for (auto* list : {&traits.zones, &traits.no_through}) {
    for (Vertex& v : *list) v = place[v];
    std::erase(*list, kNoVertex);
  }
  return rebuild(graph, kept, place, false, std::move(traits), control);
}

Graph reversed(const Graph& graph, const Control& control) {
  if (!graph.directed()) return graph;
  std::vector<Vertex> all(graph.vertices());
  std::iota(all.begin(), all.end(), 0);
  return rebuild(graph, all, all, true, graph.traits(), control);
}

Reciprocity reciprocity(const Graph& graph, const Control& control) {
  const auto* arcs = std::get_if<Adjacency>(&data_of(graph).form);
  ArcReader<double> read(graph);
  // Each mutual pair has one arc that leads upwards, so only those are looked up.
  std::size_t upwards = 0;
  std::size_t mutual = 0;
  for (Vertex tail = 0; tail < graph.vertices() && (mutual == 0 || mutual == upwards); ++tail) {
    check_stop(control);
    if (arcs != nullptr) prefetch_heads_arcs(*arcs, tail);
    const std::span<const Vertex> heads = read(tail).heads;
    for (auto head = heads.rbegin(); head != heads.rend() && *head > tail; ++head) {
      ++upwards;
      mutual += has_arc(data_of(graph), *head, tail);
    }
  }
  return {2 * mutual == data_of(graph).arcs, mutual > 0};
}

}  // namespace apsp
