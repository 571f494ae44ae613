// Questions about a few pairs, which searches in the graph's metric answer without a whole row.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace apsp {

struct Route {
  std::optional<Number> distance = {};
  std::vector<Vertex> vertices = {};
};

/// A shortest path for each pair, by searches from both its ends. options.from lists the origins.
/// Nothing if the origins' rows would be quicker, or are what the options ask for. Throws what
/// prepare() does.
std::optional<std::vector<Route>> search_pairs(const Graph& graph,
                                               std::span<const std::pair<Vertex, Vertex>> pairs,
                                               const Options& options);

/// Distances from one vertex at a time, in a graph with no negative weight. It searches no farther
/// than it is asked to.
class NearSearch {
 public:
  /// Both arguments must outlive it.
  NearSearch(const Graph& graph, const Control& control);
  ~NearSearch();

  static double bytes(const Graph& graph);

  /// No later limit may be greater.
  void start(Vertex from, double limit);

  /// The distance, if it is at most `limit`, and otherwise some greater number.
  double distance(Vertex to, double limit);

  /// In all searches so far.
  std::size_t scanned_arcs() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace apsp
