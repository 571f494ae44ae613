// What a Graph holds, and the graphs derived from one.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

#include <optional>
#include <span>

#include "engine/runtime/cache.h"

namespace apsp {

inline constexpr Vertex kNoVertex = ~Vertex{0};

/// Arcs sorted by tail, then head. An undirected edge is two arcs.
struct Adjacency {
  std::vector<std::size_t> first = {0};  ///< Vertex v's arcs are [first[v], first[v + 1]).
  std::vector<Vertex> heads;
  Weights weights;
};

/// What kind of numbers the weights are.
struct WeightProfile {
  /// The least k for which every weight times 10^k is an exact integer: 0 for integers, nothing
  /// if no k fits.
  std::optional<int> decimals = 0;
  Number lightest = std::int64_t{0};  ///< Both are 0 in a graph with no arcs.
  Number heaviest = std::int64_t{0};
  double least_magnitude = 1;  ///< No weight but 0 lies closer to 0.
};

/// The input edges that are not in the graph.
struct DroppedEdges {
  std::size_t parallel = 0;
  std::size_t loops = 0;
  std::size_t infinite = 0;
};

/// Arcs never repeat, and the only self-loops are negative ones. ArcReader reads either form.
struct GraphData {
  std::size_t vertices = 0;
  std::size_t arcs = 0;  ///< Without self-loops.
  std::variant<Adjacency, DenseMatrix> form;
  WeightProfile weights;
  DroppedEdges dropped;
  GraphTraits traits;
  mutable Cache prepared = {};  ///< What has been built from the arcs, their weights and the zones.
};

inline const GraphData& data_of(const Graph& graph) { return *graph.data_; }
inline Graph graph_of(std::shared_ptr<const GraphData> data) { return Graph(std::move(data)); }

/// For what is built from the arcs alone.
inline Cache& topology_cache(const Graph& graph) { return data_of(graph).prepared; }

/// The same arcs with other traits, which must not change the direction. The arcs move, with no
/// copy, if `graph` is their only holder.
Graph with_traits(Graph&& graph, GraphTraits traits);

/// The graph on `kept`, which is in rising order, with their labels and zones.
Graph induced_subgraph(const Graph& graph, std::span<const Vertex> kept, const Control& control);

/// The graph with every arc turned round.
Graph reversed(const Graph& graph, const Control& control);

/// Whether the graph holds the arc v -> u for each arc u -> v, and for any.
struct Reciprocity {
  bool all = true;
  bool any = false;
};
Reciprocity reciprocity(const Graph& graph, const Control& control = {});

}  // namespace apsp
