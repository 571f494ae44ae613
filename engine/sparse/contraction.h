// Builds a contraction hierarchy (Geisberger et al. 2008): removes nodes, joining their neighbours
// by shortcuts, until a core is left. Distances among the nodes that remain never change.
#pragma once

#include <functional>

#include "engine/metric/digraph.h"

namespace apsp {

class Partners;

/// The arcs between a node and `other`; kNoPath where there is none.
template <class T>
struct Neighbour {
  Vertex other;
  T out;  ///< To `other`.
  T in;   ///< From `other`.
};

/// A node's rank is its place in `order` followed by `core`. Neighbour::other is a rank.
template <class T>
struct Contraction {
  std::vector<Vertex> order;  ///< The contracted nodes, first to last.
  std::vector<Vertex> core;
  double steps = 0;  ///< The neighbours looked at.
  /// Whether it ended as no node was worth contracting, and not for want of time or memory.
  bool complete = false;
  /// The nodes left when it was found to have no small separators, or else 0.
  std::size_t unseparated = 0;
  /// By rank: a contracted node's neighbours when it left; a core node's neighbours in the core.
  Lists<Neighbour<T>> neighbours;

  std::size_t size() const { return order.size() + core.size(); }
  Vertex node(std::size_t rank) const {
    return rank < order.size() ? order[rank] : core[rank - order.size()];
  }
};

struct ContractionLimits {
  /// The greatest degree worth contracting while so many nodes are left.
  std::function<std::size_t(std::size_t left)> degree;
  double steps = 0;
  double bytes = 0;  ///< Of the lists of neighbours.
  /// A dense front is worth contracting if its size is within this fraction of the core's.
  double front_fraction = 0;
  double threads = 1;  ///< That the fronts are divided for.
  /// Without small separators, it ends where it starts to fill in if more nodes than this are left.
  double hopeless_nodes = kNoPath<double>;
};

/// The lists of neighbours are at most this fraction of the memory in use: they leave gaps as they
/// grow, and are then packed and laid out as a hierarchy.
inline constexpr double kListFraction = 0.4;

/// The memory that contracting takes besides.
template <class T>
double contraction_fixed_bytes(std::size_t nodes, std::size_t arcs, int threads) {
  return static_cast<double>(nodes * (96 + threads * sizeof(Vertex))) +
         Digraph<T>::bytes(nodes, arcs);
}

/// All that it takes before any fill, with the graph that it reads.
template <class T>
double contraction_bytes(std::size_t nodes, std::size_t arcs, int threads) {
  return contraction_fixed_bytes<T>(nodes, arcs, threads) + Digraph<T>::bytes(nodes, arcs) +
         static_cast<double>(arcs * sizeof(Neighbour<T>)) / kListFraction;
}

/// The result depends neither on the number of threads nor on `partners`, who divide the fronts.
/// Throws ResourceError if the limits allow more than the memory does.
template <class T>
Contraction<T> contract(const Digraph<T>& graph, const ContractionLimits& limits,
                        const Control& control, Partners* partners = nullptr);

}  // namespace apsp
