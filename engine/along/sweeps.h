// A hierarchy whose shortcuts know what they stand for, and the part of it that one question needs.
#pragma once

#include "engine/along/router.h"
#include "engine/sparse/customisation.h"

namespace apsp {

/// The arrays of a KeyedHierarchy.
struct PathHierarchy {
  std::vector<Vertex> position;  ///< Of each node of the metric.
  std::vector<TreeNode> nodes;
  Lists<KeyedShortcut, std::uint32_t> shortcuts;
  std::vector<Halves> halves;  ///< Of each shortcut: two later ones, or an arc.
  std::uint32_t height = 1;
  double triangles = 0;  ///< Of the filled graph.

  KeyedHierarchy view() const {
    return {nodes.data(), shortcuts.first.data(), shortcuts.all.data(), height};
  }
  double bytes() const {
    return shortcuts.bytes() +
           static_cast<double>(halves.size() * sizeof(Halves) +
                               nodes.size() * (sizeof(TreeNode) + sizeof(Vertex)));
  }
};

/// It stays with the graph. Null if the graph has none yet, and embed() is null.
std::shared_ptr<const PathHierarchy> path_hierarchy(const KeyedGraph& graph, double most_triangles);

struct Sweeps {
  /// It refers to the graph and the values.
  Sweeps(const KeyedGraph& keyed, std::shared_ptr<const PathHierarchy> whole,
         const ArcValues& along);

  const KeyedGraph& graph;
  std::shared_ptr<const PathHierarchy> hierarchy;
  std::vector<SweptNode> swept;  ///< The columns and all that their shortcuts come from, rising.
  std::size_t width;
  std::span<const double> divisors;
  std::vector<double> values;  ///< For each shortcut.

  Vertex source(std::size_t row) const { return hierarchy->position[graph.source(row)]; }

  /// The indices of `count` rows from `first` on, with their sources rising.
  std::vector<Vertex> by_source(std::size_t first, std::size_t count) const;

  /// From the shortcuts' flows to the arcs'.
  std::vector<Load> unpack(std::vector<Load> flows) const;
};

std::unique_ptr<Router> sweep_router(std::shared_ptr<const Sweeps> sweeps);

namespace gpu {

/// Starts CUDA. Throws ResourceError if no panel fits.
std::unique_ptr<Router> sweep_router(std::shared_ptr<const Sweeps> sweeps);

}  // namespace gpu
}  // namespace apsp
