#include "engine/metric/metric.h"

#include "engine/graph/locality.h"
#include "engine/metric/lengths.h"
#include "engine/metric/potentials.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "kernels/cpu/parallel.h"

namespace apsp {

Metric::Metric(const Graph& graph, const Control& control)
    : graph_(expanded(graph)), control_(control) {
  check_unchanged(graph);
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

std::size_t Metric::most_hops() const {
  const Network nodes = network();
  const std::size_t any = std::min(std::max<std::size_t>(nodes.size(), 1) - 1, graph_.vertices());
  return nodes.is_symmetric() ? std::min(any, 2 * local_order(graph_, control_)->depth) : any;
}

template <class W>
std::vector<W> Metric::potentials(const Network& network) const {
  std::vector<W> values;
  if (potentials_->least.empty()) return values;
  const int decimals = std::is_integral_v<W> ? 0 : data_of(graph_).weights.decimals.value_or(0);
  const double scale = power_of_ten(decimals);
  for (const Vertex node : network.nodes_in(Network(graph_))) {
    values.push_back((potentials_->least[node] / scale).as<W>());
  }
  return values;
}

template <class T>
Digraph<T> Metric::list_arcs() const {
  const Network nodes = network();
  const std::size_t count = data_of(graph_).arcs;
  require_memory(control_, Digraph<T>::bytes(nodes.size(), count), "the list of arcs");
  const std::vector<Wide<T>> shifts = potentials<Wide<T>>(nodes);
  // Calls body(node, reader) for each node.
  const auto for_each_node = [&](const auto& reader, const auto& body) {
    constexpr std::size_t kArcsPerNode = 16;  // that reading a node costs as much as
    const std::size_t grain = rows_per_task(count / (nodes.size() + 1) + kArcsPerNode);
    cpu::parallel_ranges(nodes.size(), grain, thread_count(control_),
                         [&](std::size_t first, std::size_t last, int) {
                           check_stop(control_);
                           auto own = reader;
                           for (Vertex node = first; node < last; ++node) body(node, own);
                         });
  };
  Digraph<T> graph;
  std::vector<std::size_t>& first = graph.heads.first;
  first.resize(nodes.size() + 1);
  for_each_node(ArcReader<double>(graph_), [&](Vertex node, ArcReader<double>& read) {
    const Vertex tail = nodes.vertex(node);
    first[node + 1] = nodes.origin(tail) == node ? read.heads(tail).size() : 0;
  });
  std::partial_sum(first.begin(), first.end(), first.begin());
  reserve_large(graph.heads.all, first.back());
  reserve_large(graph.weights, first.back());
  graph.heads.all.resize(first.back());
  graph.weights.resize(first.back());
  for_each_node(LengthReader<T>(nodes, shifts), [&](Vertex node, LengthReader<T>& read) {
    const Arcs<T> out = read(node);
    std::ranges::copy(out.heads, graph.heads.all.data() + first[node]);
    std::ranges::copy(out.weights, graph.weights.data() + first[node]);
  });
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
