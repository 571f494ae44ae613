#include "engine/routes/route_graph.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/graph/components.h"
#include "engine/graph/turns.h"
#include "engine/metric/metric.h"
#include "engine/metric/potentials.h"
#include "engine/routes/slack.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

std::string edge_name(const Graph& graph, Vertex tail, Vertex head) {
  return fmt::format("{} {} {}", graph.labels()[tail], graph.directed() ? "->" : "--",
                     graph.labels()[head]);
}

/// A cycle weighs 0 if and only if all its reduced weights are 0.
template <class W>
void refuse_zero_cycles(const Network& network, const Control& control) {
  const std::vector<DoubleDouble> potentials = find_potentials(network, control);
  std::vector<std::size_t> first = {0};
  std::vector<Vertex> heads;
  NodeReader<W> read(network);
  for (Vertex tail = 0; tail < network.size(); ++tail) {
    check_stop(control);
    const Arcs<W> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const Vertex head = arcs.heads[a];
      const DoubleDouble rise = potentials.empty() ? 0 : potentials[head] - potentials[tail];
      if (arcs.weights[a] <= rise) heads.push_back(head);
    }
    first.push_back(heads.size());
  }
  const Components components = strong_components(first, heads, control);
  for (Vertex tail = 0; tail < network.size(); ++tail) {
    for (std::size_t a = first[tail]; a < first[tail + 1]; ++a) {
      if (components.of[tail] != components.of[heads[a]]) continue;
      const std::vector<Vertex> ends =
          without_turn_edges(network.graph(), {network.vertex(tail), network.vertex(heads[a])});
      if (ends.size() < 2) continue;
      throw InputError(fmt::format(
          "betweenness is undefined, as the edge {} lies on a cycle of weight 0; raise the "
          "lightest edges with \a--min-weight W\a, or count edges with \a--unweighted\a",
          edge_name(network.graph(), ends[0], ends[1])));
    }
  }
}

bool has_bit(std::span<const std::uint64_t> bits, std::size_t i) {
  return (bits[i / 64] >> i % 64 & 1) != 0;
}

}  // namespace

void refuse_zero_cycles(const Graph& graph, const Control& control) {
  const WeightProfile& weights = data_of(graph).weights;
  if (number_as<double>(weights.lightest) > 0) return;
  const Network network(graph);
  if (weights.decimals) {
    refuse_zero_cycles<std::int64_t>(network, control);
  } else {
    refuse_zero_cycles<double>(network, control);
  }
}

std::vector<std::size_t> first_arcs(const Graph& graph, const Control& control) {
  std::vector<std::size_t> first(graph.vertices() + 1);
  ArcReader<double> read(graph);
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    check_stop(control);
    first[v + 1] = first[v] + read.heads(v).size();
  }
  return first;
}

Description as_searched(const Problem& problem) {
  const Description& table = problem.description;
  const ValueType integers = problem.length_bytes() <= 4 ? ValueType::kI32 : ValueType::kI64;
  return {.graph = table.graph,
          .type = table.decimals ? integers : ValueType::kF64,
          .decimals = table.decimals};
}

template <class W>
W longest_counted(const Problem& problem) {
  using Limits = std::numeric_limits<W>;
  if constexpr (std::is_integral_v<W>) {
    const std::int64_t limit = std::get<std::int64_t>(problem.limit.value_or(kNoPath<Wide<W>>));
    return static_cast<W>(std::clamp<std::int64_t>(limit, Limits::min(), kNoPath<W> - 1));
  } else {
    return number_as<W>(problem.description.cutoff.value_or(Limits::max()));
  }
}

#define APSP_INSTANTIATE(W) template W longest_counted(const Problem&);
APSP_FOR_EACH_ROUTE_LENGTH(APSP_INSTANTIATE)

RouteGraph::RouteGraph(const Description& table, const Description& whole, Trees trees,
                       std::span<const std::uint64_t> useful, bool of_arcs, const Control& control)
    : network_(Metric(table.graph, control).network()),
      trees_(std::move(trees)),
      slack_(slack_of(whole, depth_of(table.graph, control))),
      node_of_(network_.size(), kNoIndex) {
  for (Vertex node = 0; node < network_.size(); ++node) {
    if (trees_.hangs(network_.vertex(node))) continue;
    node_of_[node] = vertex_of_.size();
    vertex_of_.push_back(network_.vertex(node));
  }
  ends_.resize(vertex_of_.size());
  for (const Vertex v : table.columns) {
    if (!trees_.hangs(v)) ends_[node_of_[network_.destination(v)]] = trees_.size(v);
  }
  for (Vertex j = 0; j < whole.columns.size(); ++j) {
    const RouteLane own = lane(whole.columns[j], 0);
    if (own.self != kNoIndex) columns_.push_back({own.self, j});
    if (own.source != own.self) columns_.push_back({own.source, kNoIndex});
  }

  routes_ = {.nodes = static_cast<std::uint32_t>(vertex_of_.size()),
             .ends = ends_.data(),
             .fixed = FixedPoint::for_table(table.rows.size(), table.columns.size()),
             .of_arcs = of_arcs};
  const WeightProfile& weights = data_of(table.graph).weights;
  // An arc may be far longer than any distance that counts.
  const double largest =
      std::max(-number_as<double>(weights.lightest), number_as<double>(weights.heaviest)) *
      power_of_ten(weights.decimals.value_or(0));
  if (!adds_exactly(whole)) {
    list_arcs<double>(useful, control);
  } else if (whole.type == ValueType::kI32 && largest < kNoPath<std::int32_t>) {
    list_arcs<std::int32_t>(useful, control);
  } else {
    list_arcs<std::int64_t>(useful, control);
  }
}

template <class W>
void RouteGraph::list_arcs(std::span<const std::uint64_t> useful, const Control& control) {
  const bool symmetric = network_.is_symmetric() && useful.empty();
  std::size_t most = useful.empty() ? data_of(network_.graph()).arcs : 0;
  for (const std::uint64_t bits : useful) most += std::popcount(bits);
  const std::size_t places = routes_.of_arcs ? most : 0;
  require_memory(control,
                 (symmetric ? 1 : 2) * Digraph<W>::bytes(routes_.nodes, most) +
                     static_cast<double>(places * sizeof(std::size_t)),
                 "the arcs of betweenness");
  auto& arcs = arcs_.emplace<BothWays<W>>();
  arcs.out.heads.all.reserve(most);
  arcs.out.weights.reserve(most);
  places_.reserve(places);

  const std::vector<std::size_t> first = first_arcs(network_.graph(), control);
  NodeReader<Wide<W>> read(network_);
  for (Vertex tail = 0; tail < network_.size(); ++tail) {
    if (node_of_[tail] == kNoIndex) continue;
    check_stop(control);
    const Arcs<Wide<W>> own = read(tail);
    for (std::size_t a = 0; a < own.size(); ++a) {
      const std::size_t place = first[network_.vertex(tail)] + a;
      const Vertex head = node_of_[own.heads[a]];
      if (head == kNoIndex || (!useful.empty() && !has_bit(useful, place))) continue;
      arcs.out.add(head, static_cast<W>(own.weights[a]));
      if (routes_.of_arcs) places_.push_back(place);
    }
    arcs.out.end_node();
  }
  if (!symmetric) arcs.turned = arcs.out.reversed(control);
  routes_.arcs = arcs.out.weights.size();
  routes_.out = {arcs.out.heads.first.data(), arcs.out.heads.all.data()};
  routes_.in = {arcs.in().heads.first.data(), arcs.in().heads.all.data()};
}

RouteLane RouteGraph::lane(Vertex source, std::size_t row) const {
  return {node_of_[network_.origin(source)], node_of_[network_.destination(source)],
          static_cast<std::uint32_t>(row)};
}

std::vector<std::uint64_t> RouteGraph::spread(std::span<const std::uint64_t> words, bool with_trees,
                                              const Control& control) const {
  const Graph& graph = network_.graph();
  const std::size_t n = graph.vertices();
  const std::size_t size = 2 * (n + (routes_.of_arcs ? data_of(graph).arcs : 0));
  require_memory(control, static_cast<double>(size * sizeof words[0]), "the loads");
  std::vector<std::uint64_t> all(size);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t from = i / 2;
    const std::size_t to =
        from < routes_.nodes ? vertex_of_[from] : n + places_[from - routes_.nodes];
    all[2 * to + i % 2] += words[i];
  }
  if (!with_trees) return all;
  ArcReader<double> read(graph);
  std::size_t place = n;
  for (Vertex tail = 0; tail < trees_.parts.size(); ++tail) {
    routes_.fixed.add(trees_.parts[tail].load, &all[2 * std::size_t{tail}]);
    if (!routes_.of_arcs) continue;
    for (const Vertex head : read.heads(tail)) {
      if (trees_.hangs(tail) || trees_.hangs(head)) {
        routes_.fixed.add(trees_.load(tail, head), &all[2 * place]);
      }
      ++place;
    }
  }
  return all;
}

InputError RouteGraph::light_cycle_error(Vertex source, std::span<const std::size_t> stuck) const {
  const Graph& graph = network_.graph();
  if (slack_.relative == 0) {
    return InputError(fmt::format("the distances from {} are not this graph's; solve it again",
                                  graph.labels()[source]));
  }
  const Digraph<double>& out = std::get<BothWays<double>>(arcs_).out;
  const std::size_t arc =
      std::ranges::min(stuck, {}, [&](std::size_t a) { return std::abs(out.weights[a]); });
  const std::size_t tail =
      std::ranges::upper_bound(out.heads.first, arc) - out.heads.first.begin() - 1;
  return InputError(fmt::format(
      "betweenness is undefined, as a cycle near the edge {} is too light to tell from 0 in the "
      "distances from {}; raise the lightest edges with a larger \a--min-weight W\a",
      edge_name(graph, vertex_of_[tail], vertex_of_[routes_.out.others[arc]]),
      graph.labels()[source]));
}

}  // namespace apsp
