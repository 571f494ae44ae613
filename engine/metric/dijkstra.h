// Dijkstra's algorithm on a radix heap of 64 buckets to a level (Ahuja et al. 1990).
//
// A node's distance is final once all that lie nearer by its lightest arc in are settled (Crauser
// et al. 1998). So it waits under its distance rounded down by up to that weight. Many nodes then
// have one key: they pass through the heap together, and their arcs can be fetched ahead.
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

  /// For a search that is kept after its graph and control have gone. `graph` is of the same size.
  void use(const Digraph<T>& graph, const Control& control) {
    graph_ = &graph;
    control_ = &control;
  }

  /// Finds each node's distance from the nearest source, or kNoPath if that is above `limit`. It
  /// breaks off after `max_nodes` nodes, and then the others' distances are only upper bounds.
  SearchWork run(std::span<const Vertex> sources, T limit = kNoPath<T>,
                 std::size_t max_nodes = kNoVertex);

  /// Goes on with a run that broke off, for up to so many more nodes. Returns the work of it all.
  SearchWork advance(std::size_t max_nodes);

  /// Every node that is nearer than this has been settled; kNoPath once the run has ended.
  T horizon() { return next_ < ready_.size() || refill() ? last_ : kNoPath<T>; }

  /// The nodes that the last run settled, each after one that leads to it, but only roughly in
  /// order of distance. A run takes time for these and their arcs alone.
  std::span<const Vertex> settled() const { return settled_; }

  /// Of the last run. The caller may overwrite those of settled nodes.
  std::span<T> distances() { return distances_; }

 private:
  struct Entry {
    T key;
    T distance;
    Vertex node;
  };

  static constexpr std::size_t kDigitBits = 6;
  static constexpr std::size_t kBase = 1 << kDigitBits;
  /// No distance is negative, so the top bit needs no digit.
  static constexpr std::size_t kLevels = ceil_div(8 * sizeof(T) - 1, kDigitBits);

  void forget();
  void push(Entry entry);
  bool refill();

  const Digraph<T>* graph_;
  const Control* control_;
  T limit_ = 0;
  SearchWork work_;
  std::vector<T> distances_;
  std::vector<Vertex> settled_;

  T last_ = 0;
  std::vector<Entry> ready_;  ///< Those whose key is `last_`. They are taken from `next_` on.
  std::size_t next_ = 0;
  /// An entry's level is the highest digit in which its key differs from `last_`, or 0.
  std::array<std::array<std::vector<Entry>, kBase>, kLevels> buckets_;
  std::array<std::uint64_t, kLevels> filled_ = {};
};

/// The greatest reduced distance that the problem's cutoff can let through.
template <class T>
T search_limit(const Problem& problem);

}  // namespace apsp
