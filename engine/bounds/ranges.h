// Bounds on every node's eccentricity, tightened by single searches (Takes and Kosters 2013;
// Borassi et al. 2015). Here a node that reaches no other has eccentricity 0.
#pragma once

#include "engine/graph/components.h"
#include "engine/metric/dijkstra.h"

namespace apsp {

template <class T>
class EccentricityRanges {
 public:
  using W = Wide<T>;

  /// Floats are widened by all that another method's rounding could add or take.
  struct Range {
    W low = 0;
    W high = kNoPath<W>;

    bool is_open() const { return low < high; }
  };

  explicit EccentricityRanges(const Problem& problem);

  const Network& network() const { return network_; }
  const Digraph<T>& arcs() const { return *forward_; }
  const Components& components() const { return components_; }

  /// Of the distances to all nodes, and of those to the node's own strong component.
  const Range& whole(Vertex node) const { return whole_[node]; }
  const Range& inner(Vertex node) const { return inner_.empty() ? whole_[node] : inner_[node]; }

  /// Whether its component has under a hundredth of the nodes.
  bool is_minor(Vertex node) const {
    return 100 * members_[components_.of[node]].size() < whole_.size();
  }

  bool is_searched(Vertex node) const { return searched_[node]; }

  /// Searches from and to one or two nodes, on two threads. Returns the number of searches.
  std::size_t search(std::span<const Vertex> pivots);

  /// The farthest node from the last search's first pivot; and the same within its component.
  Vertex farthest() const { return farthest_; }
  Vertex farthest_inner() const { return farthest_inner_; }

  /// If the graph is undirected: an upper bound, from the last searches, on each distance between
  /// two of `nodes`, for each of them in turn. Otherwise their eccentricities' bounds.
  std::vector<W> highs_among(std::span<const Vertex> nodes);

  /// Takes an eccentricity that is known, for exact lengths.
  void set(Vertex node, W eccentricity) { whole_[node] = {eccentricity, eccentricity}; }

  /// Whether an arc leads to a node of the same component whose lower bound is just that much less.
  /// If that one is attained, so is this node's (Dragan, Habib and Viennot 2018).
  bool leans_on_neighbour(Vertex node) const;

  /// Passes upper bounds on along such arcs. `nodes` must be in order of their lower bounds.
  void pass_on(std::span<const Vertex> nodes);

 private:
  W up(W length) const;
  W down(W length) const;
  void tighten(Vertex pivot, Dijkstra<T>& from, Dijkstra<T>& to);
  void bound_small_components();

  const Problem& problem_;
  Network network_;
  std::shared_ptr<const Digraph<T>> forward_;
  std::shared_ptr<const Digraph<T>> backward_;
  Components components_;
  Groups members_;
  W rounding_ = 0;
  std::vector<Range> whole_;
  std::vector<Range> inner_;  ///< Empty if no arc leaves a component.
  std::vector<bool> searched_;
  std::vector<Dijkstra<T>> searches_;  ///< For two pivots; or forwards and backwards for one.
  std::size_t live_searches_ = 0;
  Vertex farthest_ = 0;
  Vertex farthest_inner_ = 0;
};

}  // namespace apsp
