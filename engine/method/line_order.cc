#include "engine/method/line_order.h"

namespace apsp {

LineOrder::LineOrder(const Problem& problem, std::span<const Vertex> laid_out) {
  const Network inner = problem.metric.network();
  if (laid_out.empty() && inner.is_plain() && problem.network.is_plain()) return;
  node_at = inner.nodes_in(problem.network);
  position_of.resize(node_at.size());
  if (!laid_out.empty()) {
    std::swap(node_at, position_of);
    std::ranges::transform(laid_out, node_at.begin(),
                           [&](Vertex node) { return position_of[node]; });
  }
  for (Vertex p = 0; p < node_at.size(); ++p) position_of[node_at[p]] = p;
}

}  // namespace apsp
