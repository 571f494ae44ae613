// Breadth-first order from the greatest hub (Cuthill and McKee 1969). On a mesh, each vertex's
// neighbours then lie in a narrow band; in a social graph, the hubs come first.
#include "engine/graph/locality.h"

#include <algorithm>

#include "engine/graph/arc_reader.h"
#include "engine/runtime/monitor.h"

namespace apsp {
namespace {

/// The distances of this many vertices stay in the cache, in whatever order.
constexpr std::size_t kCachedVertices = 1 << 14;

/// Whether a sample of the arcs mostly leads far, as that of a road map or a grid does not.
bool is_scattered(const Graph& graph, ArcReader<double>& read) {
  constexpr std::size_t kSampledTails = 1024;
  const std::size_t n = graph.vertices();
  if (n <= kCachedVertices || std::holds_alternative<DenseMatrix>(data_of(graph).form))
    return false;
  std::size_t arcs = 0;
  std::size_t far = 0;
  for (std::size_t tail = 0; tail < n; tail += n / kSampledTails) {
    for (const std::size_t head : read.heads(tail)) {
      ++arcs;
      far += std::max(tail, head) - std::min(tail, head) > kCachedVertices / 2;
    }
  }
  return 3 * far > arcs;
}

LocalOrder breadth_first_order(const Graph& graph, const Control& control) {
  ArcReader<double> read(graph);
  if (!is_scattered(graph, read)) return {};
  const std::size_t n = graph.vertices();
  Vertex hub = 0;
  std::size_t most = 0;
  for_each_index(n, control, [&](std::size_t v) {
    if (const std::size_t degree = read.heads(v).size(); degree > most) {
      std::tie(hub, most) = std::pair(v, degree);
    }
  });

  std::vector<Vertex> order = {hub};
  order.reserve(n);
  std::vector<bool> seen(n);
  seen[hub] = true;
  Vertex root = 0;
  const auto reach = [&](Vertex v) {
    if (!seen[v]) order.push_back(v);
    seen[v] = true;
  };
  constexpr std::size_t kAhead = 8;
  const Lists<Vertex>& lists = *arc_lists(graph);
  std::size_t level = 0;
  std::size_t level_end = 1;
  std::size_t depth = 0;
  for_each_index(n, control, [&](std::size_t next) {
    if (next == level_end) {
      level = next == order.size() ? 0 : level + 1;
      depth = std::max(depth, level);
      while (next == order.size()) reach(root++);
      level_end = order.size();
    }
    if (order.size() == n) return;
    // The queue tells which lists come next, wherever in memory they lie.
    if (next + 2 * kAhead < order.size()) {
      __builtin_prefetch(&lists.first[order[next + 2 * kAhead]]);
      __builtin_prefetch(lists[order[next + kAhead]].data());
    }
    for (const Vertex head : lists[order[next]]) reach(head);
  });
  return {std::move(order), depth};
}

}  // namespace

std::shared_ptr<const LocalOrder> local_order(const Graph& graph, const Control& control) {
  return topology_cache(graph).get(control, [&] { return breadth_first_order(graph, control); });
}

}  // namespace apsp
