#include "engine/search/hop_graph.h"

#include <algorithm>

#include "engine/method/rates.h"
#include "engine/metric/dijkstra.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "engine/search/tuning.h"

namespace apsp {
namespace {

std::vector<Vertex> by_falling_size(const Lists<Vertex>& lists) {
  std::size_t most = 0;
  for (Vertex node = 0; node < lists.size(); ++node) most = std::max(most, lists[node].size());
  const auto each = [&](auto emit) {
    for (Vertex node = 0; node < lists.size(); ++node) emit(most - lists[node].size(), node);
  };
  return counting_sort<Vertex>(most + 1, each).all;
}

Lists<Vertex> renumbered(const Lists<Vertex>& lists, std::span<const Vertex> node_at,
                         const Control& control) {
  std::vector<Vertex> position_of(node_at.size());
  Lists<Vertex> laid_out;
  for (Vertex position = 0; position < node_at.size(); ++position) {
    position_of[node_at[position]] = position;
    laid_out.first.push_back(laid_out.first.back() + lists[node_at[position]].size());
  }
  reserve_large(laid_out.all, lists.all.size());
  laid_out.all.resize(lists.all.size());
  constexpr std::size_t kPositionsPerTask = 1024;
  for_each_in_parallel(node_at.size(), kPositionsPerTask, control, [&](std::size_t position) {
    Vertex* const begin = laid_out.all.data() + laid_out.first[position];
    Vertex* end = begin;
    for (const Vertex node : lists[node_at[position]]) *end++ = position_of[node];
    std::partial_sort(begin, begin + std::min<std::size_t>(end - begin, kLeadingHubs), end);
  });
  return laid_out;
}

template <class T>
HopGraph lay_out_hops(const Problem& problem) {
  const auto in = problem.metric.arcs<T>(Way::kBackward);
  HopGraph graph{by_falling_size(in->heads), {}, {}};
  graph.tails = renumbered(in->heads, graph.node_at, problem.control);
  if (!problem.network.is_symmetric()) {
    graph.heads = renumbered(problem.metric.arcs<T>()->heads, graph.node_at, problem.control);
  }
  return graph;
}

}  // namespace

double HopGraph::bytes(const Problem& problem) {
  const std::size_t copies = problem.network.is_symmetric() ? 1 : 3;
  const std::size_t weights = copies == 1 ? 0 : problem.arcs() * problem.length_bytes();
  return real(copies * (problem.nodes() * sizeof(std::size_t) + problem.arcs() * sizeof(Vertex)) +
              weights + 4 * problem.nodes() * sizeof(Vertex));
}

double HopGraph::bytes() const {
  return real(node_at.size() * sizeof(Vertex)) + (heads ? 2 : 1) * tails.bytes();
}

bool has_equal_weights(const Description& table) {
  const WeightProfile& weights = data_of(expanded(table.graph)).weights;
  return table.decimals && weights.lightest == weights.heaviest &&
         number_as<double>(weights.lightest) > 0;
}

template <class T>
HopProblem<T>::HopProblem(const Problem& asked)
    : problem(asked),
      graph(asked.metric.cache().get(asked.control, [&] { return lay_out_hops<T>(asked); })),
      order(asked, graph->node_at),
      weight(asked.metric.arcs<T>()->weights.front()),
      last_level(std::min<T>(search_limit<T>(asked), kNoPath<T> - 1) / weight) {}

template <class T>
HopLanes HopProblem<T>::lanes(std::span<const Vertex> sources) const {
  HopLanes lanes;
  for (const Vertex source : sources) {
    const Vertex own = problem.network.destination(problem.network.vertex(source));
    lanes.sources.push_back(order.position(source));
    lanes.barred.push_back(order.position(own));
  }
  return lanes;
}

template <class T>
std::vector<std::uint8_t> HopProblem<T>::roles(const Folds& folds) const {
  std::vector<std::uint8_t> all(problem.nodes(), kNoColumn);
  for (Vertex column = 0; column < problem.columns(); ++column) {
    const bool is_marked = !folds.within.empty() && folds.within[column] != 0;
    all[order.position(column)] = is_marked ? kMarkedColumn : kColumn;
  }
  return all;
}

template struct HopProblem<std::int16_t>;
template struct HopProblem<std::int32_t>;
template struct HopProblem<std::int64_t>;

}  // namespace apsp
