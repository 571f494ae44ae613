// Few graphs are ever asked for their edges, so an edge's weight and its arc are looked up then,
// and building a graph need not carry edge numbers through its sort.
#include "engine/graph/edge_table.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <numeric>

#include "engine/graph/arc_reader.h"
#include "engine/graph/same_arcs.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

template <class W>
Edges arcs_as_edges(const Graph& graph, const Control& control) {
  const std::size_t count = graph.listed_edges();
  Edges edges{.weights = std::vector<W>()};
  auto& weights = std::get<std::vector<W>>(edges.weights);
  reserve_large(edges.tails, count);
  reserve_large(edges.heads, count);
  reserve_large(weights, count);
  ArcReader<W> read(graph);
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    check_stop(control);
    const Arcs<W> arcs = read(tail);
    const auto from =
        graph.directed() ? 0 : std::ranges::lower_bound(arcs.heads, tail) - arcs.heads.begin();
    edges.heads.insert(edges.heads.end(), arcs.heads.begin() + from, arcs.heads.end());
    weights.insert(weights.end(), arcs.weights.begin() + from, arcs.weights.end());
    edges.tails.resize(edges.heads.size(), tail);
  }
  return edges;
}

bool has_real_edges(const GraphData& graph) {
  return graph.weights.decimals != 0 ||
         std::holds_alternative<std::vector<double>>(graph.own_weights.values);
}

/// For a graph that stores its edges.
template <class W>
std::vector<W> edge_weights(const GraphData& graph, const Control& control) {
  const EdgeTable& edges = *graph.topology->edges;
  const bool all_one = graph.weights.lightest == Number(std::int64_t{1}) &&
                       graph.weights.heaviest == graph.weights.lightest;
  std::vector<W> weights(edges.tails.size(), 1);
  const auto look_up = [&](const auto& arc_weights) {
    for_each_in_parallel(weights.size(), kStepsBetweenStopChecks, control, [&](std::size_t e) {
      const auto arc = find_arc(graph.topology->arcs, edges.tails[e], edges.heads[e]);
      if (arc) weights[e] = static_cast<W>(arc_weights[*arc]);
    });
  };
  if (!all_one) std::visit(look_up, std::get<ArcWeights>(graph.form));
  std::visit(
      [&](const auto& values) {
        auto next = values.begin();
        for_each_mark(graph.own_weights.marks, control,
                      [&](std::size_t e) { weights[e] = static_cast<W>(*next++); });
      },
      graph.own_weights.values);
  return weights;
}

/// Calls visit(edge, tail, head) for each way of each edge, with the tails' arcs fetched ahead.
template <class Visit>
void for_each_way(const GraphData& graph, std::span<const EdgeNumber> beside_arcs,
                  const Control& control, Visit visit) {
  constexpr std::size_t kAhead = 16;
  const EdgeTable& edges = *graph.topology->edges;
  const Lists<Vertex>& arcs = graph.topology->arcs;
  const auto step = [&](std::size_t e, std::span<const Vertex> from, std::span<const Vertex> to) {
    if (e + 2 * kAhead < from.size()) {
      __builtin_prefetch(&arcs.first[from[e + 2 * kAhead]]);
      __builtin_prefetch(arcs.all.data() + arcs.first[from[e + kAhead]]);
      __builtin_prefetch(beside_arcs.data() + arcs.first[from[e + kAhead]]);
    }
    visit(e, from[e], to[e]);
  };
  for_each_index(edges.tails.size(), control, [&](std::size_t e) {
    step(e, edges.tails, edges.heads);
    if (!graph.traits.directed) step(e, edges.heads, edges.tails);
  });
}

/// A bit for each edge that weighs more than its arc, or has none.
std::vector<bool> outweighed_edges(const GraphData& graph, const Control& control) {
  const EdgeTable& edges = *graph.topology->edges;
  std::vector<bool> outweighed(edges.tails.size());
  const auto compare = [&]<class W>(const std::vector<W>& own, const auto& arc_weights) {
    auto next = own.begin();
    for_each_mark(graph.own_weights.marks, control, [&](std::size_t e) {
      const W weight = *next++;
      const auto arc = find_arc(graph.topology->arcs, edges.tails[e], edges.heads[e]);
      outweighed[e] = !arc || DoubleDouble(weight) != DoubleDouble(arc_weights[*arc]);
    });
  };
  std::visit(compare, graph.own_weights.values, std::get<ArcWeights>(graph.form));
  return outweighed;
}

ArcEdges find_arc_edges(const Graph& graph, const Control& control) {
  constexpr EdgeNumber kNone = ~EdgeNumber{0};
  static_assert(kMaxEdges <= kNone);
  const GraphData& data = data_of(graph);
  if (!data.topology->edges) {
    return find_arc_edges(
        Graph::from_edges(graph.vertices(), graph.edge_list(control), graph.traits(), control),
        control);
  }
  const Lists<Vertex>& arcs = data.topology->arcs;
  require_memory(control, static_cast<double>(arcs.all.size() * sizeof(EdgeNumber)),
                 "each arc's edge");
  std::vector<EdgeNumber> edge_of(arcs.all.size(), kNone);
  const std::vector<bool> outweighed = outweighed_edges(data, control);
  const std::vector<EdgeNumber>& numbers = data.topology->edges->numbers;
  const std::size_t ways_back = first_way_back(graph);
  for_each_way(data, edge_of, control, [&](std::size_t e, Vertex tail, Vertex head) {
    const auto arc = outweighed[e] ? std::nullopt : find_arc(arcs, tail, head);
    if (!arc) return;
    // A way back is listed after later rows.
    EdgeNumber& holder = edge_of[*arc];
    if (holder == kNone || (e >= ways_back && numbers[e] < numbers[holder]))
      holder = static_cast<EdgeNumber>(e);
  });
  // Only a forged result can cause this.
  if (std::ranges::count(edge_of, kNone) > 0) throw InputError("an arc of the graph has no edge");
  return {std::move(edge_of)};
}

}  // namespace

std::size_t Graph::listed_edges() const {
  if (data_->topology->edges) return data_->topology->edges->tails.size();
  std::size_t count = edges();
  if (number_as<double>(data_->weights.lightest) >= 0) return count;
  ArcReader<double> read(*this);
  for (Vertex v = 0; v < vertices(); ++v) count += std::ranges::binary_search(read(v).heads, v);
  return count;
}

Edges Graph::edge_list(const Control& control) const {
  constexpr double kEdgeBytes = 2 * sizeof(Vertex) + sizeof(double);
  require_memory(control, kEdgeBytes * listed_edges(), "a list of the edges");
  const auto list = [&]<class W>(W) -> Edges {
    const EdgeTable* edges = data_->topology->edges.get();
    if (edges == nullptr) return arcs_as_edges<W>(*this, control);
    return {edges->tails, edges->heads, edge_weights<W>(*data_, control)};
  };
  return has_real_edges(*data_) ? list(0.0) : list(std::int64_t{0});
}

std::vector<EdgeNumber> Graph::edge_numbers() const {
  const EdgeTable* edges = data_->topology->edges.get();
  if (edges != nullptr && !edges->numbers.empty()) return edges->numbers;
  check_edge_count(listed_edges());
  std::vector<EdgeNumber> numbers(listed_edges());
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

const std::vector<Column>& Graph::columns() const {
  static const std::vector<Column> none;
  return data_->topology->edges ? data_->topology->edges->columns : none;
}

void check_edge_count(std::size_t count) {
  if (count > kMaxEdges) {
    throw InputError(fmt::format("{} edges are past the limit of {}", count, kMaxEdges));
  }
}

std::shared_ptr<const EdgeTable> edge_table(const Graph& graph, const Control& control) {
  if (const auto& own = data_of(graph).topology->edges) return own;
  Edges edges = graph.edge_list(control);
  return std::make_shared<EdgeTable>(EdgeTable{std::move(edges.tails), std::move(edges.heads)});
}

IntegerMaximum integer_maximum(const Graph& graph) {
  return data_of(graph).weights.heaviest == Number(kNoPath<std::int64_t>) ? IntegerMaximum::kWeighs
                                                                          : IntegerMaximum::kCloses;
}

std::size_t input_edges(const Graph& graph) {
  const EdgeTable* edges = data_of(graph).topology->edges.get();
  if (edges == nullptr) return graph.listed_edges();
  return std::max(edges->input_edges, edges->numbers.empty()
                                          ? edges->tails.size()
                                          : std::ranges::max(edges->numbers) + std::size_t{1});
}

std::size_t first_way_back(const Graph& graph) {
  const EdgeTable* edges = data_of(graph).topology->edges.get();
  if (edges == nullptr || edges->numbers.empty()) return graph.listed_edges();
  const auto last = std::ranges::adjacent_find(edges->numbers, std::greater_equal());
  return std::min<std::size_t>(last - edges->numbers.begin() + 1, edges->numbers.size());
}

std::shared_ptr<const ArcEdges> arc_edges(const Graph& graph, const Control& control) {
  // Only parallel and closed edges make them depend on the weights.
  const GraphData& data = data_of(graph);
  Cache& cache = has_arc_for_each_way(data) ? topology_cache(graph) : data.prepared;
  return cache.get(control, [&] { return find_arc_edges(graph, control); });
}

}  // namespace apsp
