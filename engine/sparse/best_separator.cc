// Inertial Flow (Schild and Sommer 2015) without coordinates: the difference of the hops from two
// far corners stands in for a direction.
#include "engine/sparse/best_separator.h"

#include <algorithm>

#include "engine/graph/graph_data.h"

namespace apsp {
namespace {

// These leave New York's roads 7 million triangles, where a quick dissection leaves 25.
constexpr std::size_t kCorners = 4;
constexpr std::size_t kThoroughLeafNodes = 4;
constexpr double kThoroughEnds = 0.25;  ///< The fraction of the nodes that each side has at least.

/// From `start`, in the graph without the nodes whose `hops` are not kNoVertex. Returns the nodes
/// reached.
std::size_t count_hops(const Lists<Vertex>& graph, Vertex start, std::vector<Vertex>& hops) {
  std::vector<Vertex> queue = {start};
  hops[start] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const Vertex other : graph[queue[next]]) {
      if (hops[other] != kNoVertex) continue;
      hops[other] = hops[queue[next]] + 1;
      queue.push_back(other);
    }
  }
  return queue.size();
}

/// The hops from each corner, which lies as far as it can from those before it.
std::vector<std::vector<Vertex>> hops_from_corners(const Lists<Vertex>& graph) {
  std::vector<std::vector<Vertex>> all;
  std::vector<Vertex> nearest(graph.size(), kNoVertex);
  while (all.size() < kCorners) {
    const auto corner = static_cast<Vertex>(std::ranges::max_element(nearest) - nearest.begin());
    std::vector<Vertex>& hops = all.emplace_back(graph.size(), kNoVertex);
    count_hops(graph, corner, hops);
    std::ranges::transform(nearest, hops, nearest.begin(), std::ranges::min);
  }
  return all;
}

/// Less is better: the separator's size for each node that it takes off the largest part.
double cost_of(const Lists<Vertex>& graph, std::span<const Vertex> separator) {
  std::vector<Vertex> hops(graph.size(), kNoVertex);
  for (const Vertex node : separator) hops[node] = 0;
  std::size_t largest = 0;
  for (Vertex node = 0; node < graph.size(); ++node) {
    if (hops[node] == kNoVertex) largest = std::max(largest, count_hops(graph, node, hops));
  }
  const auto size = static_cast<double>(separator.size());
  return size / (static_cast<double>(graph.size() - largest) - size / 2);
}

}  // namespace

std::optional<std::vector<Vertex>> best_separator(const Lists<Vertex>& graph, std::size_t most,
                                                  const Control& control) {
  const std::size_t n = graph.size();
  if (n <= kThoroughLeafNodes) return std::nullopt;
  const std::vector<std::vector<Vertex>> hops = hops_from_corners(graph);
  std::optional<std::vector<Vertex>> best;
  double least_cost = 0;
  std::vector<Vertex> place(n);
  Lists<Vertex> turned;
  for (std::size_t b = 1; b < hops.size(); ++b) {
    const Vertex span = std::ranges::max(hops[b]);
    for (std::size_t a = 0; a < b; ++a) {
      const std::vector<Vertex> order = counting_sort<Vertex>(2 * span + 1, [&](auto emit) {
                                          for (Vertex node = 0; node < n; ++node)
                                            emit(span + hops[a][node] - hops[b][node], node);
                                        }).all;
      for (Vertex i = 0; i < n; ++i) place[order[i]] = i;
      turned.first.resize(1);
      turned.all.clear();
      for (const Vertex node : order) {
        for (const Vertex other : graph[node]) turned.all.push_back(place[other]);
        turned.close();
      }
      std::size_t steps = 0;
      const auto ends =
          static_cast<std::size_t>(std::max(1.0, kThoroughEnds * static_cast<double>(n)));
      auto found = find_separator(turned, ends, most, steps, control);
      if (!found) continue;
      for (Vertex& node : *found) node = order[node];
      most = std::min(most, 2 * found->size());
      if (const double cost = cost_of(graph, *found); !best || cost < least_cost) {
        least_cost = cost;
        best = std::move(found);
      }
    }
  }
  return best;
}

}  // namespace apsp
