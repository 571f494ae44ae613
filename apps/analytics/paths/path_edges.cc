// A path's steps as the input's edges.
#include <apsp/paths.h>

#include "engine/api/turns.h"

namespace apsp {

std::vector<EdgeNumber> path_edges(const Graph& graph, std::span<const Vertex> vertices,
                                   const Control& control) {
  std::vector<EdgeNumber> numbers;
  if (vertices.size() < 2) return numbers;
  if (has_turns(graph)) return edges_through(graph, vertices, control);
  EdgeFinder edges(graph, control);
  numbers.reserve(vertices.size() - 1);
  for (std::size_t i = 1; i < vertices.size(); ++i) {
    numbers.push_back(edges.number(vertices[i - 1], vertices[i]));
  }
  return numbers;
}

}  // namespace apsp
