// The arcs that lead to each vertex, the lightest apart from the rest. In a dense graph a shortest
// path nearly always ends in a light arc, so the rest is seldom looked at.
#pragma once

#include <algorithm>

#include "engine/graph/graph_data.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/lists.h"
#include "kernels/length.h"

namespace apsp {

/// With W = int64_t, `entry` times `scale`, which is 10^decimals; with W = double, `entry` itself.
template <class W, class T>
W to_length(T entry, double scale) {
  if (entry == kNoPath<T>) return kNoPath<W>;
  if constexpr (std::is_integral_v<W> && std::is_floating_point_v<T>) {
    if (scale != 1) return scaled(entry, scale);
  }
  return static_cast<W>(entry);
}

/// Leaves out the arcs from vertices that routes may not cross. W is as in ArcReader.
template <class W>
class IncomingArcs {
 public:
  struct Arc {
    W weight;
    Vertex tail;
    Vertex head;
  };

  /// Kept with the graph. About `walks` paths will be traced; for a few, a matrix is not read here.
  static std::shared_ptr<const IncomingArcs> of(const Graph& graph, std::size_t walks,
                                                const Control& control);

  double bytes() const { return arcs_.bytes(); }

  bool is_closed(Vertex tail) const { return closed_[tail]; }

  /// No arc of the graph is lighter.
  W least_weight() const { return least_weight_; }

  /// In the order to try them. If they are all the arcs, the heaviest comes first, so that a tie
  /// goes to the tail nearest the origin, as in Dijkstra's algorithm. Otherwise the likeliest does.
  std::span<const Arc> lightest(Vertex head) const {
    return arcs_[head].first(std::min(arcs_[head].size(), kLightest));
  }

  /// Every head's lightest arcs and perhaps its others, or none if there are many to a head.
  std::span<const Arc> all_if_few() const {
    return {arcs_.all.data(), arcs_.all.size() < kLightest * arcs_.size() ? arcs_.all.size() : 0};
  }

  /// Calls visit(arc), until it returns true, for at least the other arcs with wanted(tail).
  template <class Wanted, class Visit>
  void visit_rest(Vertex head, Wanted wanted, Visit visit) const {
    if (listed_ && arcs_[head].size() < kLightest) return;
    if (matrix_ == nullptr) {
      std::ranges::find_if(arcs_[head].subspan(kLightest), visit);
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

  IncomingArcs(const Graph& graph, bool listed, const Control& control);
  std::vector<Arc> lightest_in_matrix(const Control& control) const;
  W matrix_weight(Vertex tail, Vertex head) const;

  const DenseMatrix* matrix_;
  bool listed_;
  double scale_;
  W least_weight_;
  std::vector<bool> closed_;
  Lists<Arc> arcs_;
};

}  // namespace apsp
