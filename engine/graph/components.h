// Strong and weak components. Zones play no part.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

#include <span>

namespace apsp {

struct Components {
  std::size_t count = 0;
  std::vector<Vertex> of;  ///< Each vertex's component.

  /// The vertices of the largest component, in rising order. A tie goes to the earliest vertex.
  std::vector<Vertex> largest() const;
};

/// Numbered so that no arc leads to a higher component (Tarjan 1972).
Components strong_components(const Graph& graph, const Control& control = {});
Components strong_components(std::span<const std::size_t> first, std::span<const Vertex> heads,
                             const Control& control = {});

/// Each vertex's place in an order in which only arcs that close a cycle lead backwards.
std::vector<Vertex> topological_places(const Graph& graph, const Control& control);

Components weak_components(const Graph& graph, const Control& control = {});

}  // namespace apsp
