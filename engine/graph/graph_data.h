// What a Graph holds, and the graphs derived from one.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

#include <array>
#include <optional>
#include <span>

#include "engine/runtime/cache.h"
#include "engine/runtime/lists.h"

namespace apsp {

inline constexpr Vertex kNoVertex = ~Vertex{0};

/// The input's rows as they were written, all of them, to be saved again beside results.
struct InputRows {
  std::vector<std::string> names = {};
  std::vector<Lists<char>> columns = {};
  /// The columns of the tails and the heads, if there are such.
  std::array<std::optional<std::size_t>, 2> ends = {};
  /// For each column, the cells that were marked as text, by quotes or by type. It may end early.
  std::vector<std::vector<bool>> texts = {};

  bool is_text(std::size_t column, std::size_t row) const {
    return column < texts.size() && row < texts[column].size() && texts[column][row];
  }
};

/// The input's edges, but for their weights. In a directed graph, the rows that lead both ways are
/// followed by their ways back, under the same numbers.
struct EdgeTable {
  std::vector<Vertex> tails = {};
  std::vector<Vertex> heads = {};
  std::vector<Column> columns = {};
  std::vector<EdgeNumber> numbers = {};  ///< Empty if they are 0, 1, 2 and so on.
  std::size_t input_edges = 0;  ///< How many rows the input had, if the numbers may not tell.
  std::shared_ptr<const InputRows> rows = {};
};

/// What graphs that differ only in their weights share. Closing an edge may take an arc away; they
/// then share the edges alone.
struct Topology {
  std::size_t vertices = 0;
  /// Null if the edges are the arcs, less those that lead downwards in an undirected graph.
  std::shared_ptr<const EdgeTable> edges = {};
  /// Each tail's heads, rising; no lists if the graph is a matrix. An undirected edge is two arcs.
  Lists<Vertex> arcs = {};
  mutable Cache prepared = {};  ///< What has been built from the arcs alone.
};

/// Beside Topology::arcs.all. Integers take 32 bits if they fit, which pays for keeping the edges.
using ArcWeights =
    std::variant<std::vector<std::int64_t>, std::vector<double>, std::vector<std::int32_t>>;

/// The edges' weights that the arcs may not give back. Any other edge weighs what its arc does, or
/// 1 if it has none.
struct OwnWeights {
  std::vector<std::uint64_t> marks = {};  ///< A bit for each edge, or empty if none has its own.
  Weights values = {};                    ///< Of the marked edges. The type is that of the input.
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

/// The edges that no arc stands for.
struct DroppedEdges {
  std::size_t parallel = 0;
  std::size_t loops = 0;
  std::size_t infinite = 0;
};

struct Junctions;

/// Arcs never repeat, and the only self-loops are negative ones. ArcReader reads either form.
struct GraphData {
  std::shared_ptr<const Topology> topology = std::make_shared<Topology>();
  std::size_t arcs = 0;  ///< Without self-loops.
  std::variant<ArcWeights, DenseMatrix> form;
  OwnWeights own_weights;
  WeightProfile weights;
  DroppedEdges dropped;
  GraphTraits traits;
  /// If it has turns, the graph that routes are found in. The two share `junctions` (turns.h).
  std::optional<Graph> expanded = {};
  std::shared_ptr<const Junctions> junctions = {};
  mutable Cache prepared = {};  ///< What has been built from the arcs, their weights and the zones.
  /// What has been built from the edges and the zones. Graph::with_weights hands it on.
  std::shared_ptr<Cache> family = std::make_shared<Cache>();
  bool has_new_weights = false;  ///< Whether that made it.
};

inline const GraphData& data_of(const Graph& graph) { return *graph.data_; }
inline Graph graph_of(std::shared_ptr<const GraphData> data) { return Graph(std::move(data)); }

inline bool has_turns(const Graph& graph) { return data_of(graph).expanded.has_value(); }

/// A graph with no turns, whose first vertices have the distances of `graph`'s. With no turns, that
/// is `graph` itself.
inline const Graph& expanded(const Graph& graph) {
  const std::optional<Graph>& other = data_of(graph).expanded;
  return other ? *other : graph;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

/// For what is built from the arcs alone.
inline Cache& topology_cache(const Graph& graph) { return data_of(graph).topology->prepared; }

/// Null if the graph is a matrix.
inline const Lists<Vertex>* arc_lists(const Graph& graph) {
  const GraphData& data = data_of(graph);
  return std::holds_alternative<DenseMatrix>(data.form) ? nullptr : &data.topology->arcs;
}

/// Throws InputError if the graph is a mapped matrix whose file has changed.
void check_unchanged(const Graph& graph);

/// What the largest int64_t means among the weights of edges.
enum class IntegerMaximum { kWeighs, kCloses };

/// Graph::from_edges, for edges that may have columns or be shared.
Graph graph_of_edges(std::size_t vertices, std::shared_ptr<const EdgeTable> edges, Weights weights,
                     IntegerMaximum maximum, GraphTraits traits, const Control& control);

/// The graph that these parts were saved from; `edges` may be null. Throws InputError for parts
/// that no graph has, but does not look for each edge's arc. Linear time, with no sorting.
Graph graph_of_arcs(Lists<Vertex> arcs, ArcWeights weights, std::shared_ptr<const EdgeTable> edges,
                    OwnWeights own_weights, GraphTraits traits);

/// For each arc, in the order of ArcReader, the place in Graph::edge_list() of the edge that it
/// stands for: the first of the lightest. It is found when first asked for, in time O(m log n).
struct ArcEdges {
  std::vector<EdgeNumber> of;

  double bytes() const { return static_cast<double>(of.size() * sizeof(EdgeNumber)); }
};
std::shared_ptr<const ArcEdges> arc_edges(const Graph& graph, const Control& control);

/// The place in Graph::edge_list() of the edge that the arc from `tail` to `head` stands for. The
/// first call takes the time of arc_edges(), or of reading a matrix. Throws InputError if there is
/// no such arc.
class EdgeFinder {
 public:
  EdgeFinder(const Graph& graph, const Control& control);

  std::size_t place(Vertex tail, Vertex head);
  EdgeNumber number(Vertex tail, Vertex head);

 private:
  struct FirstEdges;

  const Graph& graph_;
  std::shared_ptr<const ArcEdges> of_arcs_;    ///< If the graph stores its edges.
  std::shared_ptr<const FirstEdges> of_rows_;  ///< If they are its arcs.
  Vertex last_tail_ = kNoVertex;
  std::vector<Vertex> last_heads_;
};

/// How many rows the graph's input had.
std::size_t input_edges(const Graph& graph);

/// The place in Graph::edge_list() where the ways back begin, or its length.
std::size_t first_way_back(const Graph& graph);

/// The same arcs with other traits, which must not change the direction. The weights move, with no
/// copy, if `graph` is their only holder. Here and below, turns are kept.
Graph with_traits(Graph&& graph, GraphTraits traits);

/// The graph on `kept`, which is in rising order, with their labels and zones, and the edges
/// between them with their numbers and columns. A graph that is moved in is freed before the new
/// one is built.
Graph induced_subgraph(Graph graph, std::span<const Vertex> kept, const Control& control);

/// The graph with every edge turned round.
Graph reversed(const Graph& graph, const Control& control);

/// The graph with every lighter edge raised to `least`, and with `traits` of the same direction.
Graph raised(const Graph& graph, Number least, GraphTraits traits, const Control& control = {});

/// Whether the graph holds the arc v -> u for each arc u -> v, and for any.
struct Reciprocity {
  bool all = true;
  bool any = false;
};
Reciprocity reciprocity(const Graph& graph, const Control& control = {});

}  // namespace apsp
