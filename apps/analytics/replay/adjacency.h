// A graph's arcs in the order in which NetworkX walks them.
//
// That order decides which of equally short paths NetworkX gives, the order of its dicts, and the
// last bits of its sums. The engine keeps none of it, so this folder replays NetworkX's steps.
#pragma once

#include <apsp/labels.h>

#include <cstdint>
#include <span>
#include <vector>

namespace apsp::replay {

/// A place in an Adjacency's arrays.
using Arc = std::uint32_t;

struct Adjacency {
  std::vector<Arc> first = {0};  ///< The arcs out of v are those from first[v] to first[v + 1].
  std::vector<Vertex> tails = {};
  std::vector<Vertex> heads = {};
  std::vector<double> weights = {};  ///< Finite. Rule::kBreadthFirst needs none.
  /// Beside the weights: 1 for a Python float and 0 for an int. A sum with a float in it is one.
  std::vector<std::uint8_t> is_real = {};

  std::size_t vertices() const { return first.size() - 1; }
};

/// `tails` are in rising order.
Adjacency adjacency_of(std::size_t vertices, std::vector<Vertex> tails, std::vector<Vertex> heads);

/// The unweighted graph on `members`, which are numbered by their places there.
Adjacency induced(const Adjacency& graph, std::span<const Vertex> members);

}  // namespace apsp::replay
