#include "engine/along/sweeps.h"

#include <fmt/core.h>

#include "engine/method/rates.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

PathHierarchy customise_paths(const Embedding& embedding, const KeyedGraph& graph) {
  constexpr std::size_t kShortcutsPerTask = 1 << 14;
  const Control& control = graph.control();
  const FilledGraph& filled = *embedding.filled;
  const Customisation<PathKey> ways =
      customise<PathKey>(embedding, std::get<std::vector<PathKey>>(graph.keys), control);
  PathHierarchy hierarchy;
  hierarchy.position = embedding.position;
  hierarchy.triangles = real(filled.triangles.all.size());
  std::vector<TreeNode>& nodes = hierarchy.nodes;
  nodes.reserve(filled.size());
  for (Vertex v = 0; v < filled.size(); ++v) {
    const Vertex parent = filled.parent(v);
    nodes.push_back({parent, parent == kNoVertex ? 0 : nodes[parent].depth + 1, filled.subtree[v]});
    hierarchy.height = std::max(hierarchy.height, nodes.back().depth + 1);
  }

  struct Needed {
    std::uint32_t way;
    Vertex end;
  };
  Lists<Needed, std::uint32_t> needed = list_needed<Needed, std::uint32_t>(
      filled, ways.needed.get(), 2 * filled.size(), control,
      [](std::size_t list) { return std::pair<Vertex, std::uint32_t>(list / 2, list % 2); },
      [](std::uint32_t way, Vertex end) { return Needed{way, end}; });
  const std::size_t count = needed.all.size();
  require_memory(control,
                 real(count * (sizeof(KeyedShortcut) + sizeof(Halves)) + filled.links() * 8),
                 "the shortcuts");
  const auto shortcut_of = cpu::allocate<std::uint32_t>(2 * filled.links());
  hierarchy.shortcuts.first = std::move(needed.first);
  reserve_large(hierarchy.shortcuts.all, count);
  hierarchy.shortcuts.all.resize(count);
  hierarchy.halves.resize(count);
  for_each_in_parallel(count, kShortcutsPerTask, control, [&](std::size_t s) {
    const auto [way, end] = needed.all[s];
    shortcut_of[way] = static_cast<std::uint32_t>(s);
    hierarchy.shortcuts.all[s] = {ways.lengths[way], end, nodes[end].depth};
  });
  for_each_in_parallel(count, kShortcutsPerTask, control, [&](std::size_t s) {
    const Halves own = ways.halves[needed.all[s].way];
    hierarchy.halves[s] =
        own.second == kNoVertex ? own : Halves{shortcut_of[own.first], shortcut_of[own.second]};
  });
  if (control.log) {
    control.log(fmt::format("{} links, {} triangles and a height of {} leave {} shortcuts",
                            filled.links(), filled.triangles.all.size(), hierarchy.height, count));
  }
  return hierarchy;
}

}  // namespace

std::shared_ptr<const PathHierarchy> path_hierarchy(const KeyedGraph& graph,
                                                    double most_triangles) {
  Cache& cache = graph.problem.metric.cache();
  // Decimals that are asked for as floats have other keys.
  const auto variant = static_cast<int>(graph.rule.kind);
  if (auto kept = cache.find<PathHierarchy>(variant)) return kept;
  const auto embedding = embed(graph.problem.metric, graph.heads, most_triangles);
  if (!embedding) return nullptr;
  return cache.keep(customise_paths(*embedding, graph), graph.control(), variant);
}

Sweeps::Sweeps(const KeyedGraph& keyed, std::shared_ptr<const PathHierarchy> whole,
               const ArcValues& along)
    : graph(keyed), hierarchy(std::move(whole)), width(along.width()), divisors(along.divisors) {
  const std::size_t n = hierarchy->nodes.size();
  const std::size_t count = hierarchy->halves.size();
  require_memory(graph.control(), real(count * width * sizeof(double) + n * 16),
                 "the shortcuts' sums");
  std::vector<std::uint32_t> column(n, kNoIndex);
  std::vector<std::uint8_t> is_swept(n);
  for (Vertex j = 0; j < graph.targets.size(); ++j)
    column[hierarchy->position[graph.targets[j]]] = j;
  for (auto v = static_cast<Vertex>(n); v-- > 0;) {
    if (column[v] == kNoIndex && is_swept[v] == 0) continue;
    swept.push_back({v, column[v]});
    for (const KeyedShortcut& shortcut : hierarchy->shortcuts[2 * v + 1])
      is_swept[shortcut.other] = 1;
  }
  std::ranges::reverse(swept);

  reserve_large(values, count * width);
  values.resize(count * width);
  for (std::size_t s = width > 0 ? count : 0; s-- > 0;) {
    const auto [first, second] = hierarchy->halves[s];
    for (std::size_t k = 0; k < width; ++k) {
      values[s * width + k] = second == kNoVertex
                                  ? along.values[first * width + k]
                                  : values[first * width + k] + values[second * width + k];
    }
  }
}

std::vector<Vertex> Sweeps::by_source(std::size_t first, std::size_t count) const {
  std::vector<Vertex> order = first_rows(count);
  std::ranges::sort(order, {}, [&](Vertex i) { return source(first + i); });
  return order;
}

std::vector<Load> Sweeps::unpack(std::vector<Load> flows) const {
  std::vector<Load> of_arcs(graph.arcs());
  for (std::size_t s = 0; s < flows.size(); ++s) {
    const auto [first, second] = hierarchy->halves[s];
    if (second == kNoVertex) {
      of_arcs[first] = flows[s];
    } else if (flows[s] != 0) {
      flows[first] += flows[s];
      flows[second] += flows[s];
    }
  }
  return of_arcs;
}

}  // namespace apsp
