// The trees that hang off a graph, folded into their roots (Sariyuce et al. 2013). A path that
// leaves or enters a tree has no choice there, so a root can stand for all the vertices of its
// tree.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

namespace apsp {

/// Holds no tree, unless it is made by fold_trees().
struct Trees {
  struct Part {
    Vertex size = 1;  ///< Of the vertex with all that hangs from it.
    Vertex component_size = 0;
    Vertex parent = ~Vertex{0};  ///< None for a vertex that stays.
    double load = 0;             ///< From the pairs with an end that hangs from it.
  };
  std::vector<Part> parts = {};  ///< One for each vertex, or none.

  bool hangs(Vertex v) const { return !parts.empty() && parts[v].parent < parts.size(); }
  Vertex size(Vertex v) const { return parts.empty() ? 1 : parts[v].size; }

  /// Of an arc with an end that hangs.
  double load(Vertex tail, Vertex head) const;
};

/// For a question about all pairs. It finds none unless each arc has one the other way, of whatever
/// weight, and routes may cross every vertex.
Trees fold_trees(const Graph& graph, const Control& control);

}  // namespace apsp
