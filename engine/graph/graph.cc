// Builds graphs from edges, from matrices and from saved arcs, and checks what it is given.
#include <apsp/error.h>
#include <apsp/graph.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <random>

#include "engine/graph/adjacency_builder.h"
#include "engine/graph/edge_table.h"
#include "engine/graph/same_arcs.h"
#include "engine/graph/turns.h"
#include "engine/graph/weight_profiler.h"
#include "engine/runtime/file_watch.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/mirrored_pairs.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/paging.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/mirror.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

void check_vertices(std::span<const Vertex> list, std::size_t vertices, std::string_view what) {
  const auto is_bad = [limit = static_cast<Vertex>(vertices)](Vertex v) { return v >= limit; };
  if (std::ranges::count_if(list, is_bad) == 0) return;  // Unlike a search, this vectorises.
  const auto bad = std::ranges::find_if(list, is_bad);
  throw InputError(fmt::format("{} {} is vertex {}, but the graph has only {} vertices", what,
                               bad - list.begin(), *bad, vertices));
}

GraphTraits checked(GraphTraits traits, std::size_t vertices) {
  if (vertices > kMaxVertices) {
    throw InputError(fmt::format("{} vertices are past the limit of {}", vertices, kMaxVertices));
  }
  if (traits.labels.size() == 0) traits.labels = Labels::numbered(vertices);
  if (traits.labels.size() != vertices) {
    throw InputError(
        fmt::format("there are {} labels for {} vertices", traits.labels.size(), vertices));
  }
  check_vertices(traits.zones, vertices, "zone");
  check_vertices(traits.no_through, vertices, "zone");
  std::ranges::sort(traits.no_through);
  const auto repeats = std::ranges::unique(traits.no_through);
  traits.no_through.erase(repeats.begin(), repeats.end());
  return traits;
}

template <class W>
void check_weight(W weight, std::size_t tail, std::size_t head, const Labels& labels) {
  if constexpr (std::is_floating_point_v<W>) {
    if (!(weight > -kNoPath<W>)) {
      throw InputError(fmt::format("the edge from {} to {} weighs {}; use inf for no edge",
                                   labels[tail], labels[head], weight));
    }
  }
}

/// Profiles the entries of row i from column `first` to `last`, and returns how many are edges.
template <class T>
std::size_t profile_entries(const T* row, std::size_t i, std::size_t first, std::size_t last,
                            const Labels& labels, WeightProfiler<Wide<T>>& profiler) {
  // Only the extremes of integers matter, and the loop that finds them vectorises.
  std::uint32_t edges = 0;
  T lightest = kNoPath<T>;
  T heaviest = std::numeric_limits<T>::lowest();
  for (std::size_t j = first; j < last; ++j) {
    const T weight = row[j];
    const bool is_edge = weight != kNoPath<T>;
    edges += is_edge;
    if constexpr (std::is_integral_v<T>) {
      const T counted = is_edge ? weight : std::numeric_limits<T>::lowest();
      lightest = weight < lightest ? weight : lightest;
      heaviest = counted > heaviest ? counted : heaviest;
    } else {
      check_weight(weight, i, j, labels);
      if (is_edge) profiler.add(weight);
    }
  }
  if (std::is_integral_v<T> && edges > 0) {
    profiler.add(lightest);
    profiler.add(heaviest);
  }
  return edges;
}

template <class T>
void profile_matrix(View<const T> weights, GraphData& graph, const Control& control) {
  const std::size_t n = weights.rows;
  const Labels& labels = graph.traits.labels;
  WeightProfiler<Wide<T>> whole;
  std::mutex merging;
  const auto profile_rows = [&](std::size_t first, std::size_t last, int) {
    check_stop(control);
    WeightProfiler<Wide<T>> profiler;
    std::size_t arcs = 0;
    for (std::size_t i = first; i < last; ++i) {
      const T* row = weights.row(i);
      arcs += profile_entries(row, i, 0, i, labels, profiler);
      if (!(row[i] >= 0)) profile_entries(row, i, i, i + 1, labels, profiler);
      arcs += profile_entries(row, i, i + 1, n, labels, profiler);
      note_touched(row, n * sizeof(T));
    }
    const std::lock_guard lock(merging);
    whole.merge(profiler);
    graph.arcs += arcs;
  };
  cpu::parallel_ranges(n, rows_per_task(n), thread_count(control), profile_rows);
  graph.weights = whole.profile();
}

/// `weights` itself if it is symmetric, else a copy with the lighter of each pair.
template <class T>
DenseMatrix symmetric(const DenseMatrix& weights, const Labels& labels, const Control& control) {
  const View<const T> in = view_of<T>(weights);
  if (cpu::is_symmetric(view_of<T>(weights), thread_count(control))) return weights;
  require_memory(control, in.rows * in.rows * sizeof(T), "the undirected matrix");
  DenseMatrix copy(weights.type(), in.rows, in.rows);
  const View<T> out = view_of<T>(copy);
  for_each_mirrored_pair(in.rows, control, [&](std::size_t i, std::size_t j) {
    check_weight(in.row(j)[i], j, i, labels);  // std::min would hide a NaN here
    out.row(i)[j] = out.row(j)[i] = std::min(in.row(i)[j], in.row(j)[i]);
  });
  return copy;
}

void check_table(const EdgeTable& edges, std::size_t vertices) {
  const std::size_t count = edges.tails.size();
  check_edge_count(count);
  const auto check_size = [count](const auto& list, std::string_view what) {
    if (list.size() == count) return;
    throw InputError(fmt::format("there are {} {} for {} edges", list.size(), what, count));
  };
  check_size(edges.heads, "heads");
  if (!edges.numbers.empty()) check_size(edges.numbers, "numbers");
  check_edge_count(edges.input_edges);
  for (const Column& column : edges.columns) {
    std::visit([&](const auto& values) { check_size(values, "values in a column"); },
               column.values);
  }
  check_vertices(edges.tails, vertices, "the tail of edge");
  check_vertices(edges.heads, vertices, "the head of edge");
}

/// Checks arcs that were saved, and counts and profiles them.
template <class Stored>
void profile_arcs(const Lists<Vertex>& arcs, const std::vector<Stored>& weights, GraphData& graph) {
  const auto expect = [](bool holds) {
    if (!holds) throw InputError("its arcs are not those of a graph");
  };
  expect(arcs.first.front() == 0 && arcs.first.back() == arcs.all.size() &&
         weights.size() == arcs.all.size() && std::ranges::is_sorted(arcs.first));
  // Each arc's hash cancels that of its reverse. No forger knows the key.
  const std::uint64_t key = std::random_device()();
  std::uint64_t imbalance = 0;
  WeightProfiler<Wide<Stored>> profiler;
  for (Vertex tail = 0; tail < arcs.size(); ++tail) {
    for (std::size_t a = arcs.first[tail]; a < arcs.first[tail + 1]; ++a) {
      const Vertex head = arcs.all[a];
      const Wide<Stored> weight = weights[a] + 0;  // so that -0.0 is 0.0
      expect(head < arcs.size() && (a == arcs.first[tail] || arcs.all[a - 1] < head));
      check_weight(weight, tail, head, graph.traits.labels);
      expect((std::is_integral_v<Stored> || weight != kNoPath<Stored>) &&
             (head != tail || weight < 0));
      profiler.add(weight);
      graph.arcs += head != tail;
      if (graph.traits.directed || head == tail) continue;
      std::uint64_t hash = key;
      for (const std::uint64_t word :
           {std::uint64_t{std::min(tail, head)} << 32 | std::max(tail, head),
            std::bit_cast<std::uint64_t>(weight), key}) {
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
      }
      imbalance += tail < head ? hash : -hash;
    }
  }
  expect(imbalance == 0);
  graph.weights = profiler.profile();
}

std::shared_ptr<GraphData> without_arcs(std::shared_ptr<const Topology> topology,
                                        GraphTraits traits) {
  auto graph = std::make_shared<GraphData>();
  graph->traits = checked(std::move(traits), topology->vertices);
  graph->topology = std::move(topology);
  return graph;
}

std::shared_ptr<GraphData> data_of_edges(std::size_t vertices,
                                         std::shared_ptr<const EdgeTable> table, Weights weights,
                                         IntegerMaximum maximum, GraphTraits traits,
                                         const Control& control) {
  const auto topology = std::make_shared<Topology>(Topology{vertices, std::move(table)});
  auto graph = without_arcs(topology, std::move(traits));
  const EdgeTable& edges = *topology->edges;
  std::visit(
      [&](const auto& list) {
        const std::size_t count = edges.tails.size();
        if (edges.heads.size() != count || (!list.empty() && list.size() != count)) {
          throw InputError(fmt::format("there are {} tails, {} heads and {} weights", count,
                                       edges.heads.size(), list.size()));
        }
        check_table(edges, vertices);
        for (std::size_t e = 0; e < list.size(); ++e) {
          check_weight(list[e], edges.tails[e], edges.heads[e], graph->traits.labels);
        }
      },
      weights);
  build_adjacency(std::move(weights), maximum, *topology, *graph, control);
  return graph;
}

std::shared_ptr<GraphData> reweighted_data(const Graph& graph, Weights weights,
                                           IntegerMaximum maximum, GraphTraits traits,
                                           const Control& control) {
  const Weights own = has_turns(graph) ? weights : Weights();
  const std::shared_ptr<const Topology>& old = data_of(graph).topology;
  auto data = without_arcs(old, std::move(traits));
  if (!weigh_same_arcs(graph, weights, *data, control)) {
    data = data_of_edges(graph.vertices(), edge_table(graph, control), std::move(weights), maximum,
                         std::move(data->traits), control);
    const Lists<Vertex>& arcs = data->topology->arcs;
    if (arcs.first == old->arcs.first && arcs.all == old->arcs.all) data->topology = old;
  }
  data->junctions = data_of(graph).junctions;
  if (has_turns(graph))
    data->expanded = expanded(graph).with_weights(with_penalties(own, *data->junctions), control);
  return data;
}

/// Gives the ways back their rows' weights. A way that is closed beside an open one stays so.
template <class W>
void spread_to_ways_back(const Graph& graph, std::vector<W>& weights, const Control& control) {
  const std::vector<EdgeNumber> numbers = graph.edge_numbers();
  const auto rows = std::span(numbers).first(weights.size());
  const auto spread = [&]<class Old>(const std::vector<Old>& old) {
    for (std::size_t back = rows.size(); back < old.size(); ++back) {
      const auto row = std::min<std::size_t>(
          std::ranges::lower_bound(rows, numbers[back]) - rows.begin(), rows.size() - 1);
      weights.push_back(weights[row]);
      const bool row_closed = old[row] == kNoPath<Old>;
      if (row_closed != (old[back] == kNoPath<Old>)) weights[row_closed ? row : back] = kNoPath<W>;
    }
  };
  std::visit(spread, graph.edge_list(control).weights);
}

}  // namespace

Graph::Graph() : data_(std::make_shared<GraphData>()) {}

Graph graph_of_edges(std::size_t vertices, std::shared_ptr<const EdgeTable> edges, Weights weights,
                     IntegerMaximum maximum, GraphTraits traits, const Control& control) {
  return graph_of(data_of_edges(vertices, std::move(edges), std::move(weights), maximum,
                                std::move(traits), control));
}

Graph Graph::from_edges(std::size_t vertices, Edges edges, GraphTraits traits,
                        const Control& control) {
  auto table =
      std::make_shared<EdgeTable>(EdgeTable{std::move(edges.tails), std::move(edges.heads)});
  return graph_of_edges(vertices, std::move(table), std::move(edges.weights),
                        IntegerMaximum::kWeighs, std::move(traits), control);
}

Graph reweighted(const Graph& graph, Weights weights, IntegerMaximum maximum, GraphTraits traits,
                 const Control& control) {
  return graph_of(reweighted_data(graph, std::move(weights), maximum, std::move(traits), control));
}

Graph Graph::with_weights(Weights weights, const Control& control) const {
  const std::size_t count = std::visit([](const auto& list) { return list.size(); }, weights);
  if (count < listed_edges() && count == first_way_back(*this)) {
    std::visit([&](auto& list) { spread_to_ways_back(*this, list, control); }, weights);
  } else if (count != listed_edges()) {
    throw InputError(fmt::format(
        "there are {} weights for {} edges; give one for each edge of the input, parallel ones and "
        "self-loops too",
        count, listed_edges()));
  }
  GraphTraits renewed = traits();
  renewed.reading.weights = "as given";
  auto data = reweighted_data(*this, std::move(weights), IntegerMaximum::kCloses,
                              std::move(renewed), control);
  data->family = data_->family;
  data->has_new_weights = true;
  return Graph(std::move(data));
}

Graph graph_of_arcs(Lists<Vertex> arcs, ArcWeights weights, std::shared_ptr<const EdgeTable> edges,
                    OwnWeights own_weights, GraphTraits traits) {
  const auto topology = std::make_shared<Topology>(Topology{arcs.size(), std::move(edges)});
  auto graph = without_arcs(topology, std::move(traits));
  std::visit([&](const auto& list) { profile_arcs(arcs, list, *graph); }, weights);
  if (topology->edges) check_table(*topology->edges, arcs.size());
  const std::size_t count = topology->edges ? topology->edges->tails.size() : 0;
  std::size_t values = std::visit([](const auto& list) { return list.size(); }, own_weights.values);
  bool beyond = false;
  for_each_mark(own_weights.marks, {}, [&](std::size_t e) {
    beyond |= e >= count;
    --values;
  });
  if (beyond || values != 0) throw InputError("its edges do not match their weights");
  topology->arcs = std::move(arcs);
  graph->form = std::move(weights);
  graph->own_weights = std::move(own_weights);
  return graph_of(std::move(graph));
}

Graph Graph::from_matrix(const DenseMatrix& weights, GraphTraits traits, const Control& control) {
  if (weights.rows() != weights.columns()) {
    throw InputError(fmt::format("a weight matrix must be square, not {} x {}", weights.rows(),
                                 weights.columns()));
  }
  auto graph =
      without_arcs(std::make_shared<Topology>(Topology{weights.rows()}), std::move(traits));
  with_type(weights.type(), [&]<class T>(T) {
    const DenseMatrix kept =
        graph->traits.directed ? weights : symmetric<T>(weights, graph->traits.labels, control);
    profile_matrix<T>(view_of<T>(kept), *graph, control);
    graph->form = kept;
  });
  return Graph(std::move(graph));
}

std::size_t Graph::vertices() const { return data_->topology->vertices; }

std::size_t Graph::edges() const { return directed() ? data_->arcs : data_->arcs / 2; }

const GraphTraits& Graph::traits() const { return data_->traits; }

void check_unchanged(const Graph& graph) {
  const auto* matrix = std::get_if<DenseMatrix>(&data_of(graph).form);
  if (matrix != nullptr && matrix->rows() > 0) refuse_change(changed_mapping(matrix->data()));
}

Graph with_traits(Graph&& graph, GraphTraits traits) {
  std::shared_ptr<const GraphData> old = std::move(graph.data_);
  // Every GraphData is created non-const, so its only holder may change it.
  auto data = old.use_count() == 1 ? std::const_pointer_cast<GraphData>(old)
                                   : std::make_shared<GraphData>(*old);
  traits = checked(std::move(traits), data->topology->vertices);
  const bool expands_anew = data->expanded && traits.no_through != data->traits.no_through;
  data->traits = std::move(traits);
  data->prepared.clear();
  data->family = std::make_shared<Cache>();
  const Graph renewed(data);
  return expands_anew ? with_edge_turns(renewed, data->junctions->turns, {}) : renewed;
}

}  // namespace apsp
