#include "engine/routes/trees.h"

#include <algorithm>

#include "engine/graph/arc_reader.h"
#include "engine/graph/components.h"
#include "engine/runtime/monitor.h"

namespace apsp {

double Trees::load(Vertex tail, Vertex head) const {
  const double below = std::min(size(tail), size(head));
  return below * (parts[tail].component_size - below);
}

Trees fold_trees(const Graph& graph, const Control& control) {
  const std::size_t n = graph.vertices();
  ArcReader<double> read(graph);
  std::vector<Vertex> degrees(n);
  for_each_index(n, control, [&](std::size_t v) { degrees[v] = read.heads(v).size(); });
  if (std::ranges::count(degrees, 1) == 0 || !graph.traits().no_through.empty() ||
      (graph.directed() && !reciprocity(graph, control).all)) {
    return {};
  }

  const Components components = weak_components(graph, control);
  std::vector<Vertex> component_sizes(components.count);
  for (const Vertex component : components.of) ++component_sizes[component];
  Trees trees{std::vector<Trees::Part>(n)};
  for_each_index(n, control, [&](std::size_t start) {
    trees.parts[start].component_size = component_sizes[components.of[start]];
    for (Vertex leaf = start; degrees[leaf] == 1; leaf = trees.parts[leaf].parent) {
      Trees::Part& part = trees.parts[leaf];
      const std::span<const Vertex> neighbours = read.heads(leaf);
      part.parent = *std::ranges::find_if(neighbours, [&](Vertex v) { return !trees.hangs(v); });
      degrees[leaf] = 0;
      --degrees[part.parent];
      // Both ways, with every vertex that is not yet part of the parent.
      Trees::Part& parent = trees.parts[part.parent];
      parent.size += part.size;
      parent.load += 2.0 * part.size * (component_sizes[components.of[leaf]] - parent.size);
    }
  });
  return trees;
}

}  // namespace apsp
