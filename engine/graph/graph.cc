// Builds graphs from edges and from matrices.
#include <apsp/error.h>
#include <apsp/graph.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "engine/graph/adjacency_builder.h"
#include "engine/graph/graph_data.h"
#include "engine/graph/weight_profiler.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/mirrored_pairs.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/paging.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

void check_vertices(std::span<const Vertex> list, std::size_t vertices, std::string_view what) {
  const auto bad = std::ranges::find_if(list, [&](Vertex v) { return v >= vertices; });
  if (bad != list.end()) {
    throw InputError(fmt::format("{} {} is vertex {}, but the graph has only {} vertices", what,
                                 bad - list.begin(), *bad, vertices));
  }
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
  std::atomic<bool> same = true;
  for_each_mirrored_pair(in.rows, control, [&](std::size_t i, std::size_t j) {
    if (in.row(i)[j] != in.row(j)[i] && same) same = false;
  });
  if (same) return weights;
  require_memory(control, in.rows * in.rows * sizeof(T), "the undirected matrix");
  DenseMatrix copy(weights.type(), in.rows, in.rows);
  const View<T> out = view_of<T>(copy);
  for_each_mirrored_pair(in.rows, control, [&](std::size_t i, std::size_t j) {
    check_weight(in.row(j)[i], j, i, labels);  // std::min would hide a NaN here
    out.row(i)[j] = out.row(j)[i] = std::min(in.row(i)[j], in.row(j)[i]);
  });
  return copy;
}

std::shared_ptr<GraphData> without_arcs(std::size_t vertices, GraphTraits traits) {
  auto graph = std::make_shared<GraphData>();
  graph->vertices = vertices;
  graph->traits = checked(std::move(traits), vertices);
  return graph;
}

}  // namespace

Graph::Graph() : data_(std::make_shared<GraphData>()) {}

Graph Graph::from_edges(std::size_t vertices, Edges edges, GraphTraits traits,
                        const Control& control) {
  auto graph = without_arcs(vertices, std::move(traits));
  const std::size_t count = edges.tails.size();
  if (count > kMaxEdges) {
    throw InputError(fmt::format("{} edges are past the limit of {}", count, kMaxEdges));
  }
  std::visit(
      [&]<class W>(std::vector<W>& weights) {
        if (edges.heads.size() != count || (!weights.empty() && weights.size() != count)) {
          throw InputError(fmt::format("there are {} tails, {} heads and {} weights", count,
                                       edges.heads.size(), weights.size()));
        }
        check_vertices(edges.tails, vertices, "the tail of edge");
        check_vertices(edges.heads, vertices, "the head of edge");
        for (std::size_t e = 0; e < weights.size(); ++e) {
          check_weight(weights[e], edges.tails[e], edges.heads[e], graph->traits.labels);
        }
      },
      edges.weights);
  build_adjacency(std::move(edges), *graph, control);
  return Graph(std::move(graph));
}

Graph Graph::from_matrix(const DenseMatrix& weights, GraphTraits traits, const Control& control) {
  if (weights.rows() != weights.columns()) {
    throw InputError(fmt::format("a weight matrix must be square, not {} x {}", weights.rows(),
                                 weights.columns()));
  }
  auto graph = without_arcs(weights.rows(), std::move(traits));
  with_type(weights.type(), [&]<class T>(T) {
    const DenseMatrix kept =
        graph->traits.directed ? weights : symmetric<T>(weights, graph->traits.labels, control);
    profile_matrix<T>(view_of<T>(kept), *graph, control);
    graph->form = kept;
  });
  return Graph(std::move(graph));
}

std::size_t Graph::vertices() const { return data_->vertices; }

std::size_t Graph::edges() const { return directed() ? data_->arcs : data_->arcs / 2; }

const GraphTraits& Graph::traits() const { return data_->traits; }

Graph with_traits(Graph&& graph, GraphTraits traits) {
  std::shared_ptr<const GraphData> old = std::move(graph.data_);
  // Every GraphData is created non-const, so its only holder may change it.
  auto data = old.use_count() == 1 ? std::const_pointer_cast<GraphData>(old)
                                   : std::make_shared<GraphData>(*old);
  data->traits = checked(std::move(traits), data->vertices);
  data->prepared.clear();
  return Graph(std::move(data));
}

}  // namespace apsp
