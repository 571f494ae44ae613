// A weighted graph with labelled vertices.
#pragma once

#include <apsp/labels.h>
#include <apsp/matrix.h>
#include <apsp/options.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace apsp {

inline constexpr std::size_t kMaxVertices = 100'000'000;
inline constexpr std::size_t kMaxEdges = 4'000'000'000;

using Weights = std::variant<std::vector<std::int64_t>, std::vector<double>>;

/// Edge i leads from tails[i] to heads[i]. With no weights, every edge weighs 1.
struct Edges {
  std::vector<Vertex> tails = {};
  std::vector<Vertex> heads = {};
  Weights weights = {};
};

/// An edge's row in the input, from 0.
using EdgeNumber = std::uint32_t;

/// A value for each edge, such as its toll or its name. A missing number is NaN.
struct Column {
  std::string name = {};
  std::variant<std::vector<std::int64_t>, std::vector<double>, std::vector<std::string>> values =
      {};
};

/// From the edge that leads from `from` to `via`, onto the one that leads on to `to`.
struct Turn {
  Vertex from = 0;
  Vertex via = 0;
  Vertex to = 0;
  double penalty = std::numeric_limits<double>::infinity();  ///< Infinity bans it.
};

/// How a graph was read from a file, in words for people.
struct Reading {
  std::string file = {};
  std::string format = {};
  std::string weights = {};                ///< Where the weights came from.
  std::vector<std::string> notes = {};     ///< What else was assumed, merged or dropped.
  std::vector<std::string> warnings = {};  ///< What may be a misreading, and the remedy.
  /// Those notes and warnings that name an option, again, with their marks (see Error).
  std::vector<std::string> marked = {};
};

/// All that there is to a graph besides its edges.
struct GraphTraits {
  bool directed = true;
  Labels labels = {};                   ///< If empty, vertices are numbered from 0.
  std::vector<Vertex> zones = {};       ///< A transport model's origins and destinations.
  std::vector<Vertex> no_through = {};  ///< Routes may start or end here, but not pass through.
  Reading reading = {};
};

struct GraphData;

/// Immutable, cheap to copy and safe to share between threads.
class Graph {
 public:
  /// A graph with no vertices.
  Graph();

  /// Routes take the first of the lightest parallel edges, and no self-loop of weight 0 or more or
  /// edge of infinite weight. Reals that are all whole become integers. Throws InputError for NaN,
  /// -infinity, an end out of range, or a size past the limits above. Time O(n + m).
  static Graph from_edges(std::size_t vertices, Edges edges, GraphTraits traits = {},
                          const Control& control = {});

  /// weights[i][j] is the edge from i to j; "no path" (see ValueType) is no edge, and 0 is an edge.
  /// Undirected, the lighter of [i][j] and [j][i] counts. The graph keeps the matrix, with no copy
  /// if it is directed or symmetric, so its entries must not change afterwards. Time O(n^2).
  static Graph from_matrix(const DenseMatrix& weights, GraphTraits traits = {},
                           const Control& control = {});

  std::size_t vertices() const;

  /// After merging, without self-loops, and an undirected edge once.
  std::size_t edges() const;

  /// The length of edge_list().
  std::size_t listed_edges() const;

  /// The input's edges in its order, with parallel ones, self-loops and closed ones, which weigh
  /// infinity or the largest int64_t. A matrix's are its entries by rows, but for "no path", the
  /// diagonal unless negative, and if undirected the lower triangle. In a directed graph, the ways
  /// back of the rows that lead both ways come last. Time O(m log n).
  Edges edge_list(const Control& control = {}) const;

  /// The number of each edge in that list: 0, 1, 2 and so on, with gaps if a part of the input was
  /// left out, as by ReadOptions::largest_component. A way back has its row's number.
  std::vector<EdgeNumber> edge_numbers() const;

  /// Those that ReadOptions::keep_columns asked for, in the order of edge_list().
  const std::vector<Column>& columns() const;

  /// The graph with a new weight for each edge of edge_list(). Infinity or the largest int64_t
  /// closes an edge. The two graphs share all that does not depend on weights. Throws InputError
  /// for NaN, -infinity or a wrong count. Ways back may be left out: each then weighs what its row
  /// does, and a row that is open one way only stays so. Time O(n + m).
  Graph with_weights(Weights weights, const Control& control = {}) const;

  /// The graph with these turns in the place of any that it had; all others are free. A route may
  /// then pass a vertex twice. An undirected graph becomes directed, with a way back for each edge.
  /// with_weights() keeps the turns. Throws InputError for a turn that no two edges make, or a
  /// penalty that is negative or NaN. Of a turn's repeats, the cheapest counts.
  Graph with_turns(const std::vector<Turn>& turns, const Control& control = {}) const;

  const GraphTraits& traits() const;
  bool directed() const { return traits().directed; }
  const Labels& labels() const { return traits().labels; }

 private:
  explicit Graph(std::shared_ptr<const GraphData> data) : data_(std::move(data)) {}

  friend const GraphData& data_of(const Graph& graph);
  friend Graph graph_of(std::shared_ptr<const GraphData> data);
  friend Graph with_traits(Graph&& graph, GraphTraits traits);

  std::shared_ptr<const GraphData> data_;
};

}  // namespace apsp
