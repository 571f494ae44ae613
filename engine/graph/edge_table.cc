// Few graphs are ever asked for their edges, so an edge's weight and its arc are looked up then,
// and building a graph need not carry edge numbers through its sort.
#include "engine/graph/edge_table.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <numeric>

#include "engine/graph/arc_reader.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/parallel.h"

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
    cpu::parallel_ranges(weights.size(), kStepsBetweenStopChecks, thread_count(control),
                         [&](std::size_t first, std::size_t last, int) {
                           check_stop(control);
                           for (std::size_t e = first; e < last; ++e) {
                             const auto arc =
                                 find_arc(graph.topology->arcs, edges.tails[e], edges.heads[e]);
                             if (arc) weights[e] = static_cast<W>(arc_weights[*arc]);
                           }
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

ArcEdges find_arc_edges(const Graph& graph, const Control& control) {
  constexpr EdgeNumber kNone = ~EdgeNumber{0};
  static_assert(kMaxEdges <= kNone);
  Edges edges = graph.edge_list(control);
  const Lists<Vertex>* arcs = arc_lists(graph);
  if (arcs == nullptr) {
    return find_arc_edges(
        Graph::from_edges(graph.vertices(), std::move(edges), graph.traits(), control), control);
  }
  require_memory(control, static_cast<double>(arcs->all.size() * sizeof(EdgeNumber)),
                 "each arc's edge");
  std::vector<EdgeNumber> edge_of(arcs->all.size(), kNone);
  const std::size_t ways_back = first_way_back(graph);
  // A way back is listed after later rows.
  const auto is_earlier = [&](std::size_t e, EdgeNumber holder) {
    if (holder == kNone || e < ways_back) return holder == kNone;
    const std::vector<EdgeNumber>& numbers = data_of(graph).topology->edges->numbers;
    return numbers[e] < numbers[holder];
  };
  const auto claim_arcs = [&]<class W>(const std::vector<W>& weights, const auto& arc_weights) {
    const auto claim = [&](std::size_t e, Vertex tail, Vertex head) {
      const auto arc = find_arc(*arcs, tail, head);
      if (arc && is_earlier(e, edge_of[*arc]) && weights[e] == static_cast<W>(arc_weights[*arc])) {
        edge_of[*arc] = static_cast<EdgeNumber>(e);
      }
    };
    for_each_index(weights.size(), control, [&](std::size_t e) {
      claim(e, edges.tails[e], edges.heads[e]);
      if (!graph.directed()) claim(e, edges.heads[e], edges.tails[e]);
    });
  };
  std::visit(claim_arcs, edges.weights, std::get<ArcWeights>(data_of(graph).form));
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
  return data_of(graph).prepared.get(control, [&] { return find_arc_edges(graph, control); });
}

}  // namespace apsp
