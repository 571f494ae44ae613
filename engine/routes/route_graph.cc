#include "engine/routes/route_graph.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/graph/components.h"
#include "engine/metric/potentials.h"
#include "engine/routes/slack.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

std::string edge_name(const Graph& graph, Vertex tail, Vertex head) {
  return fmt::format("{} {} {}", graph.labels()[tail], graph.directed() ? "->" : "--",
                     graph.labels()[head]);
}

/// A cycle weighs 0 if and only if all its reduced weights are 0.
template <class W>
void refuse_zero_cycles(const Network& network, const Control& control) {
  const std::vector<long double> potentials = find_potentials(network, control);
  std::vector<std::size_t> first = {0};
  std::vector<Vertex> heads;
  NodeReader<W> read(network);
  for (Vertex tail = 0; tail < network.size(); ++tail) {
    check_stop(control);
    const Arcs<W> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const Vertex head = arcs.heads[a];
      const long double rise = potentials.empty() ? 0 : potentials[head] - potentials[tail];
      if (arcs.weights[a] <= rise) heads.push_back(head);
    }
    first.push_back(heads.size());
  }
  const Components components = strong_components(first, heads);
  for (Vertex tail = 0; tail < network.size(); ++tail) {
    for (std::size_t a = first[tail]; a < first[tail + 1]; ++a) {
      if (components.of[tail] != components.of[heads[a]]) continue;
      throw InputError(fmt::format(
          "betweenness is undefined, as the edge {} lies on a cycle of weight 0; raise the "
          "lightest edges with --min-weight W, or count edges with --unweighted",
          edge_name(network.graph(), network.vertex(tail), network.vertex(heads[a]))));
    }
  }
}

/// Reading a row costs about as much as looking at this many arcs for each of its entries.
constexpr double kArcsPerEntry = 16;

bool pruning_pays(const Description& table, std::size_t sources) {
  const GraphData& graph = data_of(table.graph);
  const auto n = static_cast<double>(table.graph.vertices());
  return table.method != Method::kSearch && table.rows == first_rows(table.graph.vertices()) &&
         table.columns == table.rows &&
         number_as<double>(graph.weights.heaviest) >
             2 * number_as<double>(graph.weights.lightest) &&
         static_cast<double>(sources) * static_cast<double>(graph.arcs) > kArcsPerEntry * n * n;
}

/// For each arc, whether no other way from its tail to its head is shorter by more than the slack
/// of any distance.
std::vector<bool> useful_arcs(RowSource& whole, Slack slack) {
  const Description& table = whole.description();
  const GraphData& graph = data_of(table.graph);
  const double longest =
      static_cast<double>(table.graph.vertices()) * number_as<double>(graph.weights.heaviest);
  const double margin = 4 * slack.room(longest);
  std::vector<bool> useful;
  useful.reserve(graph.arcs);
  ArcReader<double> read(table.graph);
  whole.visit_rows([&](std::size_t first, const DenseMatrix& block) {
    with_type(block.type(), [&]<class T>(T) {
      for (std::size_t i = 0; i < block.rows(); ++i) {
        const T* row = block.row<T>(i);
        const Arcs<double> arcs = read(first + i);
        for (std::size_t a = 0; a < arcs.size(); ++a) {
          useful.push_back(static_cast<double>(row[arcs.heads[a]]) >= arcs.weights[a] - margin);
        }
      }
    });
  });
  return useful;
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

RouteGraph::RouteGraph(RowSource& whole, std::size_t sources)
    : graph_(whole.description().graph),
      scale_(power_of_ten(whole.description().decimals.value_or(0))),
      slack_(slack_of(whole.description(), depth_of(graph_, whole.control()))),
      closed_(graph_.vertices()) {
  const Description& table = whole.description();
  const Control& control = whole.control();
  const std::size_t all_arcs = data_of(graph_).arcs;
  if (all_arcs >= kNoVertex) {
    throw InputError(fmt::format("betweenness takes fewer than 2^32 arcs, not {}", all_arcs));
  }
  for (const Vertex zone : graph_.traits().no_through) closed_[zone] = 1;

  const std::vector<bool> useful =
      pruning_pays(table, sources) ? useful_arcs(whole, slack_) : std::vector<bool>();
  const std::size_t kept = useful.empty() ? all_arcs : std::ranges::count(useful, true);
  constexpr double kBytesPerArc = 3 * sizeof(Vertex) + sizeof(double);
  require_memory(control, kBytesPerArc * static_cast<double>(kept), "the arcs of betweenness");
  tails_.reserve(kept);
  heads_.reserve(kept);
  if (!useful.empty()) places_.reserve(kept);

  const auto take_arcs = [&]<class Read, class W>(ArcReader<Read> read, std::vector<W> weights) {
    weights.reserve(kept);
    std::uint32_t place = 0;
    for (Vertex tail = 0; tail < graph_.vertices(); ++tail) {
      check_stop(control);
      const Arcs<Read> arcs = read(tail);
      for (std::size_t a = 0; a < arcs.size(); ++a, ++place) {
        if (!useful.empty()) {
          if (!useful[place]) continue;
          places_.push_back(place);
        }
        tails_.push_back(tail);
        heads_.push_back(arcs.heads[a]);
        weights.push_back(static_cast<W>(arcs.weights[a]));
      }
      first_.push_back(heads_.size());
    }
    weights_ = std::move(weights);
  };
  if (table.type == ValueType::kI64) {
    take_arcs(ArcReader<std::int64_t>(graph_), std::vector<std::int64_t>());
  } else if (table.decimals) {
    take_arcs(ArcReader<std::int64_t>(graph_), std::vector<double>());
  } else {
    take_arcs(ArcReader<double>(graph_), std::vector<double>());
  }
}

RouteArcs RouteGraph::arcs() const {
  return {static_cast<std::uint32_t>(graph_.vertices()),
          static_cast<std::uint32_t>(heads_.size()),
          first_.data(),
          tails_.data(),
          heads_.data(),
          closed_.data()};
}

InputError RouteGraph::light_cycle_error(Vertex source,
                                         std::span<const std::uint32_t> stuck) const {
  const auto magnitude = [&](std::uint32_t arc) {
    return std::visit([&](const auto& all) { return std::abs(static_cast<double>(all[arc])); },
                      weights_);
  };
  const std::uint32_t arc = std::ranges::min(stuck, {}, magnitude);
  if (slack_.relative == 0) {
    return InputError(fmt::format("the distances from {} are not this graph's; solve it again",
                                  graph_.labels()[source]));
  }
  return InputError(fmt::format(
      "betweenness is undefined, as a cycle near the edge {} is too light to tell from 0 in the "
      "distances from {}; raise the lightest edges with a larger --min-weight W",
      edge_name(graph_, tails_[arc], heads_[arc]), graph_.labels()[source]));
}

}  // namespace apsp
