#include "engine/graph/ways.h"

#include <algorithm>
#include <cmath>

#include "engine/graph/edge_table.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/value_type.h"

namespace apsp {

EdgesByEnds::EdgesByEnds(const EdgeTable& edges, std::size_t vertices, const Control& control)
    : edges_(edges) {
  require_memory(control,
                 static_cast<double>(
                     2 * (vertices * sizeof(std::size_t) + edges.tails.size() * sizeof(Vertex))),
                 "the edges by their ends");
  const Groups by_head = members_of(edges.heads, vertices);
  by_tail_ = counting_sort<EdgeNumber>(vertices, [&](auto emit) {
    for (const EdgeNumber e : by_head.all) emit(edges.tails[e], e);
  });
}

std::span<const EdgeNumber> EdgesByEnds::between(Vertex tail, Vertex head) const {
  const auto found = std::ranges::equal_range(by_tail_[tail], head, {},
                                              [&](EdgeNumber e) { return edges_.heads[e]; });
  return {found.begin(), found.end()};
}

Graph with_listed_ways(const Graph& graph, const Control& control) {
  if (graph.directed() && data_of(graph).topology->edges) return graph;
  Weights weights = graph.edge_list(control).weights;
  auto edges = std::make_shared<EdgeTable>(*edge_table(graph, control));
  GraphTraits traits = graph.traits();
  if (!graph.directed()) {
    const auto repeat = [](auto& list) {
      const std::size_t count = list.size();
      list.resize(2 * count);
      std::copy_n(list.data(), count, list.data() + count);
    };
    const std::vector<Vertex> tails = edges->tails;
    edges->tails.insert(edges->tails.end(), edges->heads.begin(), edges->heads.end());
    edges->heads.insert(edges->heads.end(), tails.begin(), tails.end());
    edges->numbers = graph.edge_numbers();
    repeat(edges->numbers);
    for (Column& column : edges->columns) std::visit(repeat, column.values);
    std::visit(repeat, weights);
    traits.directed = true;
  }
  return graph_of_edges(graph.vertices(), std::move(edges), std::move(weights),
                        integer_maximum(graph), std::move(traits), control);
}

Graph without_last_column(const Graph& graph) {
  auto data = std::make_shared<GraphData>(data_of(graph));
  auto edges = std::make_shared<EdgeTable>(*data->topology->edges);
  edges->columns.pop_back();
  data->topology = std::make_shared<Topology>(
      Topology{graph.vertices(), std::move(edges), data->topology->arcs});
  return graph_of(std::move(data));
}

void set_weight(Weights& weights, std::size_t place, Number weight) {
  const auto real = number_as<double>(weight);
  const bool is_integer = std::holds_alternative<std::int64_t>(weight) || real == kNoPath<double> ||
                          (real == std::floor(real) && std::abs(real) < 0x1p63);
  const auto* integers = std::get_if<std::vector<std::int64_t>>(&weights);
  if (integers != nullptr && !is_integer) {
    std::vector<double> reals(integers->size());
    std::ranges::transform(*integers, reals.begin(), [](std::int64_t each) {
      return each == kNoPath<std::int64_t> ? kNoPath<double> : static_cast<double>(each);
    });
    weights = std::move(reals);
  }
  std::visit(
      [&]<class W>(std::vector<W>& list) {
        if (place == list.size()) list.emplace_back();
        list[place] = real == kNoPath<double> ? kNoPath<W> : number_as<W>(weight);
      },
      weights);
}

}  // namespace apsp
