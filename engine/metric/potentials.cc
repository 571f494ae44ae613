// Bellman-Ford with subtree disassembly (Tarjan 1981), which meets a negative cycle as soon as the
// tree of shortest paths would close on itself. Its sums are exact, so no weight elsewhere in the
// graph can hide a cycle.
#include "engine/metric/potentials.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>

#include "engine/graph/components.h"
#include "engine/graph/turns.h"
#include "engine/metric/exact_sum.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "kernels/tally.h"

namespace apsp {
namespace {

/// The tree of shortest paths as a circular list in preorder. The extra node `size` is the root.
class PathTree {
 public:
  explicit PathTree(std::size_t size)
      : parent_(size + 1, size), depth_(size + 1, 1), next_(size + 1), previous_(size + 1) {
    depth_[size] = 0;
    for (Vertex v = 0; v <= size; ++v) link(v, (v + 1) % (size + 1));
  }

  bool holds(Vertex v) const { return depth_[v] != kNoVertex; }
  Vertex parent(Vertex v) const { return parent_[v]; }

  /// Hangs `v` below `parent` and drops v's descendants, whose distances are out of date. False if
  /// `parent` is `v` or one of them.
  bool hang(Vertex v, Vertex parent) {
    if (v == parent) return false;
    if (holds(v)) {
      Vertex after = next_[v];
      for (; depth_[after] > depth_[v]; after = next_[after]) {
        if (after == parent) return false;
        depth_[after] = kNoVertex;
      }
      link(previous_[v], after);
    }
    link(v, next_[parent]);
    link(parent, v);
    parent_[v] = parent;
    depth_[v] = depth_[parent] + 1;
    return true;
  }

 private:
  void link(Vertex before, Vertex after) {
    next_[before] = after;
    previous_[after] = before;
  }

  std::vector<Vertex> parent_;
  std::vector<Vertex> depth_;
  std::vector<Vertex> next_;
  std::vector<Vertex> previous_;
};

NegativeCycleError cycle_error(const Graph& graph, std::vector<Vertex> cycle) {
  return negative_cycle_error(std::move(cycle), graph.labels(),
                              graph.directed()
                                  ? "correct its weights, or count edges with \a--unweighted\a"
                                  : "in an undirected graph, any negative edge makes one");
}

/// The cycle that the arc from `tail` to its ancestor `head` closes.
std::vector<Vertex> closed_cycle(const Network& network, const PathTree& tree, Vertex tail,
                                 Vertex head) {
  std::vector<Vertex> cycle = {network.vertex(tail)};
  for (Vertex node = tail; node != head;) cycle.push_back(network.vertex(node = tree.parent(node)));
  std::ranges::reverse(cycle);
  cycle = without_turn_edges(network.graph(), std::move(cycle));
  if (cycle.size() > 1 && cycle.front() == cycle.back()) cycle.pop_back();
  return cycle;
}

/// A zone's loop joins its two nodes, and so would pass for an arc like any other.
void refuse_loops_on_zones(const Graph& graph) {
  ArcReader<double> read(graph);
  for (const Vertex zone : graph.traits().no_through) {
    if (std::ranges::binary_search(read.heads(zone), zone)) throw cycle_error(graph, {zone});
  }
}

/// In this order, one pass settles an acyclic graph.
std::vector<Vertex> scanning_order(const Network& network, const Control& control) {
  std::vector<Vertex> places = topological_places(network.graph(), control);
  std::vector<Vertex> of_nodes(network.size());
  for (Vertex node = 0; node < network.size(); ++node)
    of_nodes[node] = places[network.vertex(node)];
  return members_of(of_nodes, places.size()).all;
}

/// term(weight) is the weight as a Sum. Those from `too_heavy` on can shorten nothing.
template <class Sum, class W, class Term>
std::vector<Sum> bellman_ford(const Network& network, W too_heavy, const Term& term,
                              const Control& control) {
  const std::size_t n = network.size();
  constexpr std::size_t kOtherBytes = 64;  // the tree, the order and the result
  require_memory(control, static_cast<double>(n * (sizeof(Sum) + kOtherBytes)), "the potentials");
  const std::vector<Vertex> order = scanning_order(network, control);
  std::deque<Vertex> queue(order.begin(), order.end());
  std::vector<Sum> distance(n);
  std::vector<bool> queued(n, true);
  PathTree tree(n);
  NodeReader<W> read(network);
  for (; !queue.empty(); queue.pop_front()) {
    check_stop(control);
    const Vertex tail = queue.front();
    queued[tail] = false;
    if (!tree.holds(tail)) continue;
    const Arcs<W> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      if (arcs.weights[a] >= too_heavy) continue;
      const Vertex head = arcs.heads[a];
      const Sum offer = distance[tail] + term(arcs.weights[a]);
      if (!(offer < distance[head])) continue;
      if (!tree.hang(head, tail)) {
        throw cycle_error(network.graph(), closed_cycle(network, tree, tail, head));
      }
      distance[head] = offer;
      if (!queued[head]) queue.push_back(head);
      queued[head] = true;
    }
  }
  return distance;
}

std::vector<DoubleDouble> integer_potentials(const Network& network, const Control& control) {
  const std::vector<Int128> least = bellman_ford<Int128>(
      network, kNoPath<std::int64_t>, [](std::int64_t weight) { return weight; }, control);
  return {least.begin(), least.end()};
}

/// In the first of these widths that holds every sum.
template <std::size_t kWords, std::size_t... kMoreWords>
std::vector<DoubleDouble> real_potentials(const Network& network, const Control& control) {
  using Sum = ExactSum<kWords>;
  const WeightProfile& weights = data_of(network.graph()).weights;
  const int unit = Sum::last_place(weights.least_magnitude) - 1;
  // No simple path reaches 2^top below 0.
  const int top = std::ilogb(number_as<double>(weights.lightest)) + 1 +
                  static_cast<int>(std::bit_width(network.size()));
  if constexpr (sizeof...(kMoreWords) > 0) {
    if (top - unit >= static_cast<int>(64 * kWords)) {
      return real_potentials<kMoreWords...>(network, control);
    }
  }
  const auto find = [&](bool with_doubt) {
    const auto term = [=](double weight) {
      const bool is_integer = std::abs(weight) <= 0x1p53 && weight == std::rint(weight);
      return Sum(weight, unit, with_doubt && !is_integer);
    };
    std::vector<DoubleDouble> least;
    least.reserve(network.size());
    for (const Sum& sum : bellman_ford<Sum>(network, std::ldexp(1.0, top), term, control)) {
      least.push_back(sum.value(unit));
    }
    return least;
  };
  try {
    return find(false);
  } catch (const NegativeCycleError&) {
    // A real may stand for any number that rounds to it: 0.1 + 0.7 - 0.8 is no negative cycle.
    return find(true);
  }
}

}  // namespace

NegativeCycleError negative_cycle_error(std::vector<Vertex> cycle, const Labels& labels,
                                        std::string_view remedy) {
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  constexpr std::size_t kShown = 50;
  std::string route;
  for (std::size_t i = 0; i < std::min(kShown, cycle.size()); ++i)
    route += labels[cycle[i]] + " -> ";
  if (cycle.size() > kShown) route += fmt::format("({} more) -> ", cycle.size() - kShown);
  return {fmt::format("a cycle of negative weight leaves distances undefined: {}{}; {}", route,
                      labels[cycle[0]], remedy),
          std::move(cycle)};
}

std::vector<DoubleDouble> find_potentials(const Network& network, const Control& control) {
  const WeightProfile& weights = data_of(network.graph()).weights;
  if (number_as<double>(weights.lightest) >= 0) return {};
  refuse_loops_on_zones(network.graph());
  constexpr std::size_t kWordsForAnyDoubles = 34;
  return weights.decimals ? integer_potentials(network, control)
                          : real_potentials<2, 4, kWordsForAnyDoubles>(network, control);
}

}  // namespace apsp
