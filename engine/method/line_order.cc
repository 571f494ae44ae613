#include "engine/method/line_order.h"

#include <algorithm>
#include <utility>

namespace apsp {

LineOrder::LineOrder(const Problem& problem, std::span<const Vertex> laid_out) {
  const Network inner = problem.metric.network();
  if (laid_out.empty() && inner.is_plain() && problem.network.is_plain()) return;
  node_at = inner.nodes_in(problem.network);
  if (!laid_out.empty()) {
    const std::vector<Vertex> own = std::exchange(node_at, std::vector<Vertex>(laid_out.size()));
    std::ranges::transform(laid_out, node_at.begin(), [&](Vertex node) { return own[node]; });
  }
  position_of.resize(inner.size(), kNoVertex);
  for (Vertex p = 0; p < node_at.size(); ++p) position_of[node_at[p]] = p;
}

std::vector<Vertex> LineOrder::by_position(const Problem& problem,
                                           std::span<const Vertex> rows) const {
  std::vector<Vertex> indices(problem.nodes(), kNoVertex);
  for (Vertex i = 0; i < rows.size(); ++i) indices[position(problem.source(rows[i]))] = i;
  std::erase(indices, kNoVertex);
  return indices;
}

std::vector<Vertex> sources_of(const Problem& problem, std::span<const Vertex> rows,
                               std::span<const Vertex> members) {
  std::vector<Vertex> sources(members.size());
  std::ranges::transform(members, sources.begin(),
                         [&](Vertex member) { return problem.source(rows[member]); });
  return sources;
}

}  // namespace apsp
