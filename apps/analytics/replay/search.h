// NetworkX's three searches from a source, with its order of visits and its roundings.
#pragma once

#include <apsp/options.h>

#include <functional>
#include <limits>
#include <optional>

#include "analytics/replay/adjacency.h"
#include "analytics/replay/fringe.h"
#include "engine/api/runtime.h"

namespace apsp::replay {

inline constexpr double kFar = std::numeric_limits<double>::infinity();

/// Dijkstra's takes no negative weight.
enum class Rule { kBreadthFirst, kDijkstra, kBellmanFord };

/// How much a search finds out about the paths to each vertex.
enum class Detail { kLength, kOnePath, kAllPaths };

/// One thread's workspace. After the first, a search costs only what it reaches.
class Search {
 public:
  /// `graph` must outlive it. Bellman-Ford takes no cutoff.
  Search(const Adjacency& graph, Rule rule, Detail detail, double cutoff = kFar);

  /// False if it meets a negative cycle. Only Bellman-Ford takes several sources.
  bool run(std::span<const Vertex> sources);

  /// The vertices that were reached, in the order of NetworkX's dict of lengths.
  std::span<const Vertex> order() const { return {order_.data(), reached_}; }
  /// The same in the order of their discovery, which is that of its dict of predecessors.
  std::span<const Vertex> found() const { return rule_ == Rule::kDijkstra ? found_ : order(); }

  double length(Vertex v) const { return rule_ == Rule::kBreadthFirst ? levels_[v] : lengths_[v]; }
  bool is_real(Vertex v) const { return is_real_[v] != 0; }

  /// Unless Detail::kLength: a vertex's place in order(), and the last arcs of the shortest paths
  /// to the vertex at a place, of which the first is that of the path that NetworkX gives.
  Vertex place(Vertex v) const { return places_[v]; }
  std::span<const Arc> arcs_into(std::size_t place) const {
    return {last_arcs_.data() + first_[place], last_arcs_.data() + first_[place + 1]};
  }

  /// With Detail::kAllPaths, but not from Bellman-Ford: their number, as betweenness counts it.
  double paths(Vertex v) const { return paths_[v]; }

 private:
  static constexpr std::uint32_t kUnseen = ~std::uint32_t{0};

  void forget();
  void breadth_first(Vertex source);
  void dijkstra(Vertex source);
  bool bellman_ford(std::span<const Vertex> sources);
  void group_tight_arcs();

  const Adjacency& graph_;
  Rule rule_;
  Detail detail_;
  double cutoff_;
  std::vector<Vertex> order_;  ///< With a spare entry, as tight_ has, for writes with no branch.
  std::size_t reached_ = 0;
  std::vector<Vertex> found_;
  std::vector<std::uint32_t> levels_;
  std::vector<double> lengths_;
  std::vector<std::uint8_t> is_real_;
  std::vector<double> paths_;
  std::vector<Vertex> parents_;
  std::vector<Arc> tight_;
  std::size_t tight_count_ = 0;
  std::vector<Vertex> places_;
  std::vector<Arc> first_;
  std::vector<Arc> last_arcs_;
  std::optional<Fringe> fringe_;
};

/// A search for each thread that a job is worth.
class Searches {
 public:
  /// For a job of `count` searches. Throws ResourceError.
  Searches(const Adjacency& graph, Rule rule, Detail detail, double cutoff, std::size_t count,
           const Control& control);

  std::size_t workers() const { return searches_.size(); }

  /// How many searches to keep the findings of at a time.
  std::size_t block() const;

  /// Calls body(i, search, worker) after a search from each sources[i] that met no negative cycle.
  void run(std::span<const Vertex> sources, const Control& control,
           const std::function<void(std::size_t, const Search&, int)>& body);

 private:
  std::size_t vertices_;
  std::vector<cpu::Private<Search>> searches_;
};

/// What a search found, by the places of its order().
struct Tree {
  std::vector<Vertex> vertices = {};  ///< Empty if it met a negative cycle.
  std::vector<double> lengths = {};
  std::vector<std::uint8_t> is_real = {};
  Groups before = {};              ///< The predecessors. Unless Detail::kLength.
  std::vector<Vertex> found = {};  ///< With Detail::kAllPaths.
};

Tree tree_of(const Adjacency& graph, const Search& search, Detail detail);

/// Lists a tree's paths, in NetworkX's order.
class PathWalker {
 public:
  /// `tree` must outlive it.
  explicit PathWalker(const Tree& tree) : tree_(tree), on_path_(tree.vertices.size()) {}

  /// Shows `visit` the places along the first path to `place`, or along each, from the end back.
  /// For each, no cycle of weight 0 may pass through the source.
  void walk(Vertex place, bool each, const std::function<void(std::span<const Vertex>)>& visit);

 private:
  const Tree& tree_;
  std::vector<Vertex> path_;
  std::vector<std::uint8_t> on_path_;
};

}  // namespace apsp::replay
