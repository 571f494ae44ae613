// The arcs that lead to each vertex, the lightest apart from the rest. In a dense graph a shortest
// path nearly always ends in a light arc, so the rest is seldom looked at.
#pragma once

#include <apsp/options.h>

#include <algorithm>
#include <span>

#include "analytics/paths/entries.h"
#include "engine/api/graph.h"

namespace apsp::paths {

/// Leaves out self-loops and the arcs from vertices that routes may not cross. W is as in
/// ArcReader. Threads may share it.
template <class W>
class IncomingArcs {
 public:
  struct Arc {
    W weight;
    Vertex tail;
    Vertex head;
  };

  /// About `walks` paths will be traced. If they are few, a matrix is not read here at all.
  IncomingArcs(const Graph& graph, std::size_t walks, const Control& control);

  /// No arc of the graph is lighter.
  W least_weight() const { return least_weight_; }

  /// In the order to try them. If they are all the arcs, the heaviest comes first, so that a tie
  /// goes to the tail nearest the origin, as in Dijkstra's algorithm. Otherwise the likeliest does.
  std::span<const Arc> lightest(Vertex head) const {
    return {arcs_.data() + first_[head], std::min(first_[head + 1] - first_[head], kLightest)};
  }

  /// Every head's lightest arcs and perhaps its others, or none if there are many to a head.
  std::span<const Arc> all_if_few() const {
    const std::size_t count = first_[closed_.size()];
    return {arcs_.data(), count <= 2 * kLightest * closed_.size() ? count : 0};
  }

  bool has_more(Vertex head) const {
    return !listed_ || first_[head + 1] - first_[head] >= kLightest;
  }

  /// Calls visit(arc), until it returns true, for at least the other arcs with wanted(tail).
  template <class Wanted, class Visit>
  void visit_rest(Vertex head, Wanted wanted, Visit visit) const {
    if (matrix_ == nullptr) {
      for (std::size_t a = first_[head] + kLightest; a < first_[head + 1]; ++a) {
        if (visit(arcs_[a])) return;
      }
      return;
    }
    // Each entry of a column lies on another page, so those that cannot matter are not touched.
    for (Vertex tail = 0; tail < closed_.size(); ++tail) {
      if (!wanted(tail) || tail == head || closed_[tail]) continue;
      const W weight = matrix_weight(tail, head);
      if (weight != kNoPath<W> && visit(Arc{weight, tail, head})) return;
    }
  }

 private:
  /// With random weights, the k-th lightest arc ends a shortest path with a chance near n / e^k.
  static constexpr std::size_t kLightest = 32;

  void list_all(const Graph& graph, const Control& control);
  void list_lightest(const Control& control);
  void order_lightest(Vertex head);
  W matrix_weight(Vertex tail, Vertex head) const;

  const DenseMatrix* matrix_;
  bool listed_;
  double scale_;
  W least_weight_;
  std::vector<bool> closed_;
  std::vector<std::size_t> first_;
  std::vector<Arc> arcs_;
};

}  // namespace apsp::paths
