#include "engine/sparse/customised_hierarchy.h"

#include "engine/method/rates.h"
#include "engine/sparse/customisation.h"

namespace apsp {
namespace {

/// A hierarchy with all links of a filled graph, and so with room for any of them. Its nodes are
/// the filled graph's positions, and its shortcuts are left out.
struct FilledLayout {
  Hierarchy<std::int16_t> lines;
  std::vector<Vertex> line_of;

  double bytes() const { return lines.bytes() + real(line_of.size() * sizeof(Vertex)); }
};

FilledLayout lay_out_lines(const FilledGraph& filled, std::size_t cell_lines, int threads) {
  // The first positions are the last to be contracted. The runners want a core, however small.
  constexpr std::size_t kCoreNodes = 8;
  const auto n = static_cast<Vertex>(filled.size());
  const std::size_t core = std::min<std::size_t>(n, kCoreNodes);
  Contraction<std::int16_t> all;
  for (Vertex v = n; v-- > 0;) {
    (v < core ? all.core : all.order).push_back(v);
    for (const Vertex end : filled.above[v]) all.neighbours.all.push_back({n - 1 - end, 0, 0});
    all.neighbours.close();
  }
  FilledLayout layout{{all, cell_lines, threads}, std::vector<Vertex>(n)};
  layout.lines.up = {};
  layout.lines.down = {};
  for (Vertex line = 0; line < n; ++line) layout.line_of[layout.lines.node_at[line]] = line;
  return layout;
}

template <class T>
Digraph<T> core_of(const FilledGraph& filled, const FilledLayout& layout, const T* lengths) {
  const std::size_t size = layout.lines.core.size();
  Digraph<T> core;
  for (Vertex line = 0; line < size; ++line) {
    const Vertex v = layout.lines.node_at[line];
    for (std::uint32_t l = filled.above.first[v]; l < filled.above.first[v + 1]; ++l)
      core.add(layout.line_of[filled.above.all[l]], lengths[2 * l]);
    for (const std::size_t list : {2 * v, 2 * v + 1}) {
      for (const auto [owner, link] : filled.below[list]) {
        if (owner < size) core.add(layout.line_of[owner], lengths[2 * link + 1]);
      }
    }
    core.end_node();
  }
  return core;
}

}  // namespace

template <class T>
std::optional<Hierarchy<T>> customised_hierarchy(const Metric& metric, std::size_t cell_lines,
                                                 double most_triangles) {
  const Control& control = metric.control();
  const Digraph<T> arcs = metric.list_arcs<T>();
  const auto embedding = embed(metric, arcs.heads, most_triangles);
  if (!embedding) return std::nullopt;
  const FilledGraph& filled = *embedding->filled;
  const auto layout = filled.derived.get(
      control, [&] { return lay_out_lines(filled, cell_lines, thread_count(control)); },
      static_cast<int>(cell_lines));
  const Customisation<T> ways = customise<T>(*embedding, arcs.weights, control);

  Hierarchy<T> hierarchy;
  const std::vector<Vertex>& line_of = layout->line_of;
  const Hierarchy<std::int16_t>& lines = layout->lines;
  hierarchy.node_at.resize(lines.size());
  constexpr std::size_t kLinesPerTask = 1 << 14;
  for_each_in_parallel(lines.size(), kLinesPerTask, control, [&](std::size_t node) {
    hierarchy.node_at[line_of[embedding->position[node]]] = static_cast<Vertex>(node);
  });
  hierarchy.core = core_of(filled, *layout, ways.lengths.get());
  hierarchy.runs = lines.runs;
  hierarchy.levels = lines.levels;
  hierarchy.preorder = lines.preorder;
  hierarchy.cells = lines.cells;
  hierarchy.tour = lines.tour;
  const auto shortcuts = [&](std::uint32_t direction) {
    return list_needed<Shortcut<T>, std::size_t>(
        filled, ways.needed.get(), lines.size(), control,
        [&](std::size_t line) {
          return std::pair(line < lines.core.size() ? kNoVertex : lines.node_at[line], direction);
        },
        [&](std::uint32_t way, Vertex end) {
          return Shortcut<T>{line_of[end], ways.lengths[way]};
        });
  };
  hierarchy.up = shortcuts(0);
  hierarchy.down = shortcuts(1);
  return hierarchy;
}

#define APSP_INSTANTIATE(T) \
  template std::optional<Hierarchy<T>> customised_hierarchy(const Metric&, std::size_t, double);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
