// Many sources side by side, whose lines are relaxed in place until none changes (after Yanagisawa
// 2010). That fixed point does not depend on the order of the steps, so floats get Dijkstra's bits.
#pragma once

#include "engine/method/line_order.h"
#include "engine/metric/dijkstra.h"
#include "kernels/cpu/sweep.h"

namespace apsp {

/// A graph, less arcs that are on no shortest path. Its nodes keep their numbers.
template <class T>
class RelaxationGraph {
 public:
  /// `symmetric` promises that each arc has its like the other way.
  RelaxationGraph(const Digraph<T>& arcs, bool symmetric, const Control& control);

  /// The most that it takes, also while it is built.
  static double bytes(std::size_t nodes, std::size_t arcs);
  double bytes() const { return bytes(size(), out_.weights.size()); }

  std::size_t size() const { return out_.size(); }
  const Digraph<T>& out() const { return out_; }
  const Digraph<T>& in() const { return in_ ? *in_ : out_; }

  /// All nodes, in small balls. Sources from one ball have much of their work in common.
  std::span<const Vertex> order() const { return order_; }

 private:
  Digraph<T> out_;
  std::optional<Digraph<T>> in_;
  std::vector<Vertex> order_;
};

/// A problem whose rows are relaxed, on either device. Line v belongs to the metric's node v.
template <class T>
struct RelaxationProblem {
  explicit RelaxationProblem(const Problem& problem);

  static double bytes(const Problem& problem);

  /// The indices of `rows`, in the order in which they should share panels.
  std::vector<Vertex> in_balls(std::span<const Vertex> rows) const {
    return LineOrder(problem, graph->order()).by_position(problem, rows);
  }

  const Problem& problem;
  std::shared_ptr<const RelaxationGraph<T>> graph;
  LineOrder order;
  T limit;
};

/// On the CPU. Each thread needs its own. It refers to both arguments.
template <class T>
class Relaxation {
 public:
  Relaxation(const RelaxationGraph<T>& graph, const Control& control)
      : graph_(&graph), control_(&control), search_(graph.out(), control) {}

  /// Besides the graph and the lines.
  static double bytes(std::size_t nodes);

  /// `lines` has a line of cpu::kLineLanes for each node, all kNoPath except those of `seeded`,
  /// which has no repeats. Lowers each lane to its least seed + distance. Where that is above
  /// `limit`, it may leave any greater value.
  void run(T* lines, std::span<const Vertex> seeded, T limit = kNoPath<T>);

 private:
  bool lower(Vertex node, T* lines);
  void alert_heads(Vertex node);

  const RelaxationGraph<T>* graph_;
  const Control* control_;
  Dijkstra<T> search_;
  std::vector<std::uint8_t> due_;      ///< Whether a tail has changed since the node's last turn.
  std::vector<std::uint8_t> changed_;  ///< Whether the node did in its last turn.
  std::vector<std::uint8_t> offers_;  ///< Whether this pass's later nodes have yet to see its line.
  std::vector<Shortcut<T>> news_;
};

}  // namespace apsp
