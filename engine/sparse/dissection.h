// Nested dissection (George 1973): an order in which each separator comes before the parts that it
// separates. It does not depend on the weights.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

#include "engine/runtime/lists.h"

namespace apsp {

/// A separator, or a part that is not cut further. Nodes go by their place in Dissection::node_at.
struct Front {
  Vertex first = 0;  ///< Its own nodes are those from `first` to `last`.
  Vertex last = 0;
  Vertex first_child = 0;  ///< Likewise, the fronts of the parts.
  Vertex last_child = 0;
  /// The neighbours of its own nodes and its parts, outside these. They rise, and are below
  /// `first`.
  std::vector<Vertex> boundary = {};

  std::size_t own() const { return last - first; }
  std::size_t size() const { return boundary.size() + own(); }
};

struct Dissection {
  std::vector<Vertex> node_at;
  std::vector<Vertex> place_of;
  std::vector<Front> fronts;  ///< The first has no nodes, and a child for each component.
  double steps = 0;           ///< The arcs looked at.
};

/// The most memory that dissecting takes, with its graph.
inline double dissection_bytes(std::size_t nodes, std::size_t arcs) {
  return static_cast<double>(128 * nodes + 4 * arcs * sizeof(Vertex));
}

enum class Effort {
  kQuick,     ///< One cut near the middle of each piece.
  kThorough,  ///< The best of several directions, for an order that serves many times.
};

/// Every arc of `graph` has a twin. The result does not depend on the number of threads.
Dissection dissect(const Lists<Vertex>& graph, const Control& control,
                   Effort effort = Effort::kQuick);

}  // namespace apsp
