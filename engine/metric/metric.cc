#include "engine/metric/metric.h"

#include "engine/graph/locality.h"
#include "engine/metric/lengths.h"
#include "engine/metric/potentials.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"

namespace apsp {

Metric::Metric(Graph graph, const Control& control) : graph_(std::move(graph)), control_(control) {
  potentials_ = cache().get(control, [&] {
    Potentials found{find_potentials(Network(graph_), control)};
    if (!found.least.empty()) found.depth = -std::ranges::min(found.least);
    return found;
  });
}

Network Metric::network() const {
  const auto number = [&] { return Numbering(graph_, local_order(graph_, control_)->vertices); };
  return {graph_, cache().get(control_, number)};
}

template <class W>
std::vector<W> Metric::potentials(const Network& network) const {
  std::vector<W> values;
  if (potentials_->least.empty()) return values;
  const int decimals = std::is_integral_v<W> ? 0 : data_of(graph_).weights.decimals.value_or(0);
  const double scale = power_of_ten(decimals);
  for (const Vertex node : network.nodes_in(Network(graph_))) {
    values.push_back(static_cast<W>(potentials_->least[node] / scale));
  }
  return values;
}

template <class T>
Digraph<T> Metric::list_arcs() const {
  const Network nodes = network();
  const std::size_t count = data_of(graph_).arcs;
  require_memory(control_, Digraph<T>::bytes(nodes.size(), count), "the list of arcs");
  const std::vector<Wide<T>> shifts = potentials<Wide<T>>(nodes);
  Digraph<T> graph;
  reserve_large(graph.heads.first, nodes.size() + 1);
  reserve_large(graph.heads.all, count);
  reserve_large(graph.weights, count);
  LengthReader<T> read(nodes, shifts);
  for (Vertex node = 0; node < nodes.size(); ++node) {
    check_stop(control_);
    const Arcs<T> out = read(node);
    graph.heads.all.insert(graph.heads.all.end(), out.heads.begin(), out.heads.end());
    graph.weights.insert(graph.weights.end(), out.weights.begin(), out.weights.end());
    graph.end_node();
  }
  return graph;
}

template <class T>
std::shared_ptr<const Digraph<T>> Metric::arcs(Way way) const {
  const auto for_searches = [&](Digraph<T> graph) {
    const WeightProfile& weights = data_of(graph_).weights;
    if (weights.lightest == weights.heaviest) return graph;
    graph.lightest_in.assign(graph.size(), kNoPath<T>);
    for_each_index(graph.weights.size(), control_, [&](std::size_t a) {
      T& lightest = graph.lightest_in[graph.heads.all[a]];
      lightest = std::min(lightest, graph.weights[a]);
    });
    return graph;
  };
  if (way == Way::kForward || network().is_symmetric()) {
    return cache().get(control_, [&] { return for_searches(list_arcs<T>()); });
  }
  const auto turn = [&] {
    const auto forward = arcs<T>();
    require_memory(control_, forward->bytes(), "the reversed arcs");
    return for_searches(forward->reversed(control_));
  };
  return cache().get(control_, turn, static_cast<int>(way));
}

template std::vector<std::int64_t> Metric::potentials(const Network&) const;
template std::vector<double> Metric::potentials(const Network&) const;
#define APSP_INSTANTIATE(T)                      \
  template Digraph<T> Metric::list_arcs() const; \
  template std::shared_ptr<const Digraph<T>> Metric::arcs(Way) const;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
