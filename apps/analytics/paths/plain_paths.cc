#include "analytics/paths/plain_paths.h"

#include <algorithm>
#include <limits>

#include "engine/api/metric.h"

namespace apsp::paths {

std::optional<DenseMatrix> plain_distances(const Digraph<double>& graph,
                                           std::span<const Vertex> sources, double limit,
                                           std::size_t mean_reach, const Control& control) {
  const std::size_t n = graph.size();
  const double heaviest = std::numeric_limits<double>::max() / static_cast<double>(n + 1);
  const auto is_safe = [heaviest](double weight) { return weight >= 0 && weight <= heaviest; };
  if (!std::ranges::all_of(graph.weights, is_safe)) return std::nullopt;

  DenseMatrix distances(ValueType::kF64, sources.size(), n);
  Dijkstra<double> dijkstra(graph, control);
  std::size_t reached = 0;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (reached > n + i * mean_reach) return std::nullopt;
    reached += dijkstra.run(sources.subspan(i, 1), limit).nodes;
    std::ranges::copy(dijkstra.distances(), distances.row<double>(i));
  }
  return distances;
}

std::optional<DenseMatrix> plain_predecessors(const Digraph<double>& graph,
                                              std::span<const Vertex> sources,
                                              const DenseMatrix& distances, std::int32_t none) {
  // Floyd-Warshall adds a path's weights in another order.
  constexpr double kRounding = 1 + 128 * std::numeric_limits<double>::epsilon();
  const std::size_t n = graph.size();
  DenseMatrix found(ValueType::kI32, sources.size(), n);
  std::vector<Vertex> reached(n);
  std::vector<double> least(n, -kNoPath<double>);  // which no arc can offer
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Vertex origin = sources[i];
    const double* row = distances.row<double>(i);
    std::int32_t* before = found.row<std::int32_t>(i);
    std::fill_n(before, n, none);
    std::size_t count = 0;
    for (Vertex v = 0; v < n; ++v) {
      if (row[v] < kNoPath<double> && v != origin) reached[count++] = v;
    }
    const std::span<const Vertex> others(reached.data(), count);
    for (const Vertex v : others) least[v] = row[v] * kRounding;

    const auto offer_arcs_of = [&](Vertex tail) {
      const Arcs<double> arcs = graph(tail);
      const double start = row[tail];
      for (std::size_t a = 0; a < arcs.size(); ++a) {
        const Vertex head = arcs.heads[a];
        const double length = start + arcs.weights[a];
        if (length <= least[head] && (start < row[head] || tail == origin)) {
          least[head] = length;
          before[head] = static_cast<std::int32_t>(tail);
        }
      }
    };
    // The last offer wins a tie: the direct arc's, or else the earliest tail's.
    std::for_each(others.rbegin(), others.rend(), offer_arcs_of);
    offer_arcs_of(origin);
    for (const Vertex v : others) {
      if (before[v] == none) return std::nullopt;
      least[v] = -kNoPath<double>;
    }
  }
  return found;
}

}  // namespace apsp::paths
