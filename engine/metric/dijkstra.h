// Dijkstra's algorithm on a radix heap (Ahuja et al. 1990).
#pragma once

#include <array>

#include "engine/metric/problem.h"

namespace apsp {

/// What a search got through.
struct SearchWork {
  std::size_t nodes = 0;
  std::size_t arcs = 0;
  std::size_t moves = 0;  ///< Of entries, into the heap and within it.
  double radius = 0;      ///< The last distance settled.
};

/// Each thread needs its own.
template <class T>
class Dijkstra {
 public:
  Dijkstra(const Digraph<T>& graph, const Control& control) : graph_(&graph), control_(&control) {}

  /// Finds each node's distance from the nearest source, or kNoPath if that is above `limit`. It
  /// breaks off after `max_nodes` nodes, and then the distances are only upper bounds.
  SearchWork run(std::span<const Vertex> sources, T limit = kNoPath<T>,
                 std::size_t max_nodes = kNoVertex);

  /// The nodes that the last run settled. A run takes time for these and their arcs alone.
  std::span<const Vertex> settled() const { return settled_; }

  /// Of the last run. The caller may overwrite those of settled nodes.
  std::span<T> distances() { return distances_; }

 private:
  struct Entry {
    T distance;
    Vertex node;
  };

  void forget();
  void push(Entry entry);
  bool refill();

  const Digraph<T>* graph_;
  const Control* control_;
  std::vector<T> distances_;
  std::vector<Vertex> settled_;
  /// Bucket b > 0 holds the entries that differ from `last_` first in bit b - 1. No distance is
  /// negative, so the top bit never does.
  std::array<std::vector<Entry>, 8 * sizeof(T)> buckets_;
  std::uint64_t filled_ = 0;
  T last_ = 0;
  std::size_t moves_ = 0;
};

/// The greatest reduced distance that the problem's cutoff can let through.
template <class T>
T search_limit(const Problem& problem);

}  // namespace apsp
