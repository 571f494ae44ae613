// Where a format with vertices, edges and attributes, such as GraphML, hands them over.
#pragma once

#include <memory>

#include "io/formats/input.h"

namespace apsp::io {

enum class Ways : std::uint8_t {
  kOne,
  kBoth,
  kAsGraph,  ///< As input.describe() has said by the time of finish().
};

/// Attributes are columns, which may first appear at any edge. The rules of edge_rules.h choose the
/// weights, filter the edges and keep columns, so a reader knows nothing of those options. Only the
/// cells that the rules may want are stored. Every function may throw InputError or ResourceError.
class AttributeEdges {
 public:
  struct Style {
    bool value_is_weight = false;       ///< Whether "value" is a usual name for the weight too.
    bool has_direction_columns = true;  ///< Whether to look for any, if all edges lead one way.
    bool edges_declare_ends = false;    ///< As in SIF, so that a misspelt end is a new vertex.
    bool has_usual_weights = true;      ///< Whether any name but "weight" is one.
  };

  AttributeEdges(Input& input, Style style);
  explicit AttributeEdges(Input& input) : AttributeEdges(input, {}) {}
  ~AttributeEdges();

  /// Declares a vertex, before or after its edges, and perhaps again. An end that is never declared
  /// is a vertex too, with a warning if others are. If every vertex gets a `name` of its own,
  /// those are the labels; else the ids.
  void add_vertex(std::string_view id, std::string_view name = {});

  /// The number of the column with exactly this name, which is made if it is new. It costs a
  /// search.
  std::size_t column(std::string_view name);

  /// The cell of the edges that set none, earlier ones included.
  void set_default(std::size_t column, std::string_view cell);

  /// Sets a cell of the edge that is added next. Numbers are text too, with a decimal point.
  void set(std::size_t column, std::string_view cell);

  /// Makes a later add_edge() with this end quicker.
  void prefetch(std::string_view id) const;

  /// Adds an edge with the cells set since the last one. Messages cite `line`, or the edge's number
  /// if that is 0. Pass the file's own `ways`: --directed and --undirected are applied here.
  void add_edge(std::string_view tail, std::string_view head, Ways ways, std::size_t line);

  /// The same for a reader that fills input.traits.labels itself, and never passes an id.
  void add_edge(Vertex tail, Vertex head, Ways ways, std::size_t line);

  std::size_t size() const;

  /// Call input.describe() first. Its direction holds if there are no edges; else the graph is
  /// undirected if every edge leads both ways alike. `more` columns have a value for each edge.
  Graph finish(std::vector<Column> more = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace apsp::io
