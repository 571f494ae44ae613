// Subgraphs, reversal, raised weights and reciprocity.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/graph/arc_reader.h"
#include "engine/graph/edge_table.h"
#include "engine/graph/turns.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/paging.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

template <class T>
std::vector<T> picked(const std::vector<T>& list, std::span<const EdgeNumber> places) {
  std::vector<T> values;
  values.reserve(places.size());
  for (const EdgeNumber place : places) values.push_back(list[place]);
  return values;
}

/// The edges whose ends both have a place, between those places. Their weights go to `weights`.
EdgeTable edges_among(const Graph& graph, std::span<const Vertex> place, Weights& weights,
                      const Control& control) {
  Edges all = graph.edge_list(control);
  weights = std::move(all.weights);
  EdgeTable edges{std::move(all.tails), std::move(all.heads), {}, {}};
  const std::size_t count = edges.tails.size();
  check_edge_count(count);
  require_memory(control,
                 static_cast<double>(
                     count * (sizeof(EdgeNumber) + graph.columns().size() * sizeof(std::string))),
                 "a copy of the edges");
  std::vector<EdgeNumber> kept;
  kept.reserve(count);
  std::visit(
      [&](auto& list) {
        for_each_index(count, control, [&](std::size_t e) {
          const Vertex tail = place[edges.tails[e]];
          const Vertex head = place[edges.heads[e]];
          if (tail == kNoVertex || head == kNoVertex) return;
          edges.tails[kept.size()] = tail;
          edges.heads[kept.size()] = head;
          list[kept.size()] = list[e];
          kept.push_back(static_cast<EdgeNumber>(e));
        });
        list.resize(kept.size());
      },
      weights);
  edges.tails.resize(kept.size());
  edges.heads.resize(kept.size());
  for (const Column& column : graph.columns()) {
    std::visit(
        [&](const auto& values) { edges.columns.push_back({column.name, picked(values, kept)}); },
        column.values);
  }
  const auto& own = data_of(graph).topology->edges;
  edges.input_edges = input_edges(graph);
  if (own) edges.rows = own->rows;
  if (own && !own->numbers.empty()) {
    edges.numbers = picked(own->numbers, kept);
  } else if (kept.size() < count) {
    edges.numbers = std::move(kept);
  }
  return edges;
}

/// The turns between those edges, by their places there.
std::vector<EdgeTurn> turns_among(const Graph& graph, std::span<const Vertex> place, bool turned) {
  std::vector<EdgeTurn> turns;
  if (!has_turns(graph)) return turns;
  const EdgeTable& edges = *data_of(graph).topology->edges;
  std::vector<EdgeNumber> kept_before = {0};
  for (std::size_t e = 0; e < edges.tails.size(); ++e) {
    const bool is_kept = place[edges.tails[e]] != kNoVertex && place[edges.heads[e]] != kNoVertex;
    kept_before.push_back(kept_before[e] + is_kept);
  }
  for (auto [in, out, penalty] : turns_of(graph)) {
    if (kept_before[in] == kept_before[in + 1] || kept_before[out] == kept_before[out + 1])
      continue;
    if (turned) std::swap(in, out);
    turns.push_back({kept_before[in], kept_before[out], penalty});
  }
  return turns;
}

/// The graph on `kept`, in the form that `graph` has. place[v] is v's index in `kept`.
Graph rebuild(Graph graph, std::span<const Vertex> kept, std::span<const Vertex> place, bool turned,
              GraphTraits traits, const Control& control) {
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
  Weights weights;
  auto edges = std::make_shared<EdgeTable>(edges_among(graph, place, weights, control));
  if (turned) edges->tails.swap(edges->heads);
  const IntegerMaximum maximum = integer_maximum(graph);
  std::vector<EdgeTurn> turns = turns_among(graph, place, turned);
  graph = Graph();
  graph = graph_of_edges(kept.size(), std::move(edges), std::move(weights), maximum,
                         std::move(traits), control);
  return turns.empty() ? graph : with_edge_turns(graph, std::move(turns), control);
}

/// The matrix with its lighter entries raised, as the type Out.
template <class Out, class T>
DenseMatrix raised_matrix(View<T> in, Out least, const Control& control) {
  require_memory(control, static_cast<double>(in.rows * in.rows * sizeof(Out)),
                 "a copy of the weights");
  DenseMatrix copy(value_type_of<Out>(), in.rows, in.rows);
  const View<Out> out = view_of<Out>(copy);
  for_each_in_parallel(in.rows, rows_per_task(in.rows), control, [&](std::size_t i) {
    std::transform(in.row(i), in.row(i) + in.rows, out.row(i), [least](T weight) {
      return weight == kNoPath<T> ? kNoPath<Out> : std::max(least, static_cast<Out>(weight));
    });
    note_touched(in.row(i), in.rows * sizeof(T));
  });
  return copy;
}

bool has_arc(const Graph& graph, Vertex tail, Vertex head) {
  if (const auto* arcs = arc_lists(graph)) return find_arc(*arcs, tail, head).has_value();
  return std::get<DenseMatrix>(data_of(graph).form).at(tail, head).has_value();
}

/// Fetches the arcs of the heads of the vertices soon after `tail`, and before that their places.
/// Unless inlined, GCC drops it as having no effect.
[[gnu::always_inline]] inline void prefetch_heads_arcs(const Lists<Vertex>& arcs, Vertex tail) {
  constexpr std::size_t kAhead = 32;
  for (std::size_t a = arcs.first[tail];
       a < arcs.first[tail + 1] && a + 2 * kAhead < arcs.all.size(); ++a) {
    __builtin_prefetch(&arcs.first[std::max(tail, arcs.all[a + 2 * kAhead])]);
    __builtin_prefetch(arcs.all.data() + arcs.first[std::max(tail, arcs.all[a + kAhead])]);
  }
}

}  // namespace

Graph induced_subgraph(Graph graph, std::span<const Vertex> kept, const Control& control) {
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
  return rebuild(std::move(graph), kept, place, false, std::move(traits), control);
}

Graph reversed(const Graph& graph, const Control& control) {
  if (!graph.directed()) return graph;
  std::vector<Vertex> all(graph.vertices());
  std::iota(all.begin(), all.end(), 0);
  return rebuild(graph, all, all, true, graph.traits(), control);
}

Graph raised(const Graph& graph, Number least, GraphTraits traits, const Control& control) {
  const auto* matrix = std::get_if<DenseMatrix>(&data_of(graph).form);
  // A matrix would lose a negative loop that is raised, and the later edges their numbers.
  if (matrix != nullptr && graph.listed_edges() == graph.edges()) {
    const DenseMatrix copy = with_type(matrix->type(), [&]<class T>(T) {
      const auto exact = number_as<DoubleDouble>(least);
      const T own = exact.as<T>();
      if (DoubleDouble(own) == exact && own != kNoPath<T>) {
        return raised_matrix(view_of<T>(*matrix), own, control);
      }
      if (std::is_integral_v<T> && DoubleDouble(exact.as<std::int64_t>()) == exact) {
        return raised_matrix(view_of<T>(*matrix), exact.as<std::int64_t>(), control);
      }
      return raised_matrix(view_of<T>(*matrix), exact.as<double>(), control);
    });
    check_unchanged(graph);
    return Graph::from_matrix(copy, std::move(traits), control);
  }
  Weights weights = graph.edge_list(control).weights;
  const IntegerMaximum maximum = integer_maximum(graph);
  const auto floor = number_as<double>(least);
  const auto* integers = std::get_if<std::vector<std::int64_t>>(&weights);
  if (integers != nullptr && !(floor == std::floor(floor) && floor < 0x1p63)) {
    std::vector<double> reals(integers->size());
    std::ranges::transform(*integers, reals.begin(), [&](std::int64_t weight) {
      const bool closed = weight == kNoPath<std::int64_t> && maximum == IntegerMaximum::kCloses;
      return closed ? kNoPath<double> : static_cast<double>(weight);
    });
    weights = std::move(reals);
  }
  std::visit(
      [&]<class W>(std::vector<W>& list) {
        for (W& weight : list) weight = std::max(weight, number_as<W>(least));
      },
      weights);
  return reweighted(graph, std::move(weights), maximum, std::move(traits), control);
}

Reciprocity reciprocity(const Graph& graph, const Control& control) {
  const auto* arcs = arc_lists(graph);
  ArcReader<double> read(graph);
  // Each mutual pair has one arc that leads upwards, so only those are looked up.
  std::size_t upwards = 0;
  std::size_t mutual = 0;
  for (Vertex tail = 0; tail < graph.vertices() && (mutual == 0 || mutual == upwards); ++tail) {
    check_stop(control);
    if (arcs != nullptr) prefetch_heads_arcs(*arcs, tail);
    const std::span<const Vertex> heads = read.heads(tail);
    for (auto head = heads.rbegin(); head != heads.rend() && *head > tail; ++head) {
      ++upwards;
      mutual += has_arc(graph, *head, tail);
    }
  }
  return {2 * mutual == data_of(graph).arcs, mutual > 0};
}

}  // namespace apsp
