// Bellman-Ford with subtree disassembly (Tarjan 1981), which meets a negative cycle as soon as the
// tree of shortest paths would close on itself.
#include "engine/metric/potentials.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "engine/graph/turns.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "kernels/tally.h"

namespace apsp {
namespace {

Int128 add_upwards(Int128 distance, std::int64_t weight) { return distance + weight; }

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

/// The cycle that the arc from `tail` to its ancestor `head` closes.
NegativeCycleError cycle_error(const Network& network, const PathTree& tree, Vertex tail,
                               Vertex head) {
  std::vector<Vertex> cycle = {network.vertex(tail)};
  for (Vertex node = tail; node != head;) cycle.push_back(network.vertex(node = tree.parent(node)));
  std::ranges::reverse(cycle);
  cycle = without_turn_edges(network.graph(), std::move(cycle));
  if (cycle.size() > 1 && cycle.front() == cycle.back()) cycle.pop_back();
  return negative_cycle_error(std::move(cycle), network.graph().labels(),
                              network.graph().directed()
                                  ? "correct its weights, or count edges with \a--unweighted\a"
                                  : "in an undirected graph, any negative edge makes one");
}

template <class W, class Sum>
std::vector<DoubleDouble> bellman_ford(const Network& network, const Control& control) {
  const std::size_t n = network.size();
  std::vector<Sum> distance(n, 0);
  std::vector<bool> queued(n, true);
  std::deque<Vertex> queue(n);
  std::iota(queue.begin(), queue.end(), 0);
  PathTree tree(n);
  NodeReader<W> read(network);
  for (; !queue.empty(); queue.pop_front()) {
    check_stop(control);
    const Vertex tail = queue.front();
    queued[tail] = false;
    if (!tree.holds(tail)) continue;
    const Arcs<W> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const Vertex head = arcs.heads[a];
      // Rounding up means that a cycle is never called negative unless it is.
      const Sum offer = add_upwards(distance[tail], arcs.weights[a]);
      // Rounding can swallow an ancestor's gain, so a dropped node also returns on a tie.
      if (offer > distance[head] || (offer == distance[head] && tree.holds(head))) continue;
      if (!tree.hang(head, tail)) throw cycle_error(network, tree, tail, head);
      distance[head] = offer;
      if (!queued[head]) queue.push_back(head);
      queued[head] = true;
    }
  }
  return {distance.begin(), distance.end()};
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
  return weights.decimals ? bellman_ford<std::int64_t, Int128>(network, control)
                          : bellman_ford<double, DoubleDouble>(network, control);
}

}  // namespace apsp
