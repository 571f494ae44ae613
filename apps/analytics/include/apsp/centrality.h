// How central each vertex or edge is. docs/measures.md gives the formulas.
#pragma once

#include <apsp/row_source.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace apsp {

/// Each counts the table's own pairs: a row and a column that differ, within the cutoff.
enum class Measure {
  /// Wasserman-Faust: (r / others) * (r / the sum of distances), with r of the others reached.
  /// 0 if the sum is 0, and undefined if a distance is negative.
  kCloseness,
  /// The sum of 1 / d for d > 0, over the number of others. Undefined if a distance is negative.
  kHarmonic,
  /// The greatest finite distance. Undefined if nothing is reached.
  kEccentricity,
  /// The sum over pairs of the fraction of their shortest paths that pass through; halved if the
  /// graph is undirected.
  kBetweenness,
  kEdgeBetweenness,
  /// The efficiency (see Stats) of the subgraph on a vertex's neighbours, along arcs either way,
  /// that are among the others. 0 for fewer than two. It takes the time of solving those subgraphs,
  /// and reads none of the table's distances.
  kLocalEfficiency,
};

/// The command line's spelling, such as "edge-betweenness".
std::string_view name(Measure measure);

/// Whether a vertex is judged by its distances to others, or by theirs to it.
enum class Direction { kOut, kIn };

struct CentralityOptions {
  /// Betweenness is the same either way.
  Direction direction = Direction::kOut;
  /// If not 0, betweenness is estimated from this many rows, drawn without repeats, and scaled up.
  /// The other measures stay exact.
  std::size_t samples = 0;
  /// The same seed draws the same rows and paths on every machine.
  std::uint64_t seed = 1;
  /// If not 0, only ranking(top) is wanted. Closeness, harmonic centrality and eccentricity may
  /// then leave the other values empty, and take a few rows in place of all.
  std::size_t top = 0;
  /// In place of `samples`: betweenness is estimated from as many random paths or rows as put every
  /// normalised value within this of the truth, with probability 0.9 or more. It is exact where
  /// that is quicker.
  std::optional<double> error = {};
  /// A path also counts for the two vertices that it joins. Only for Measure::kBetweenness.
  bool endpoints = false;
};

/// One measure's values.
struct Centrality {
  Measure measure = Measure::kCloseness;
  /// Whose they are. Betweenness has every vertex of the graph in order, and the other measures of
  /// vertices the table's rows, or with Direction::kIn its columns.
  std::vector<Vertex> vertices = {};
  /// For edge betweenness, edge i leads from vertices[i] to heads[i]. Edges are in order of tail,
  /// then head; an undirected one is listed once, from its lower end.
  std::vector<Vertex> heads = {};
  /// Empty where undefined. All are doubles, but for the eccentricities of an integer table.
  std::vector<std::optional<Number>> values = {};
  /// For betweenness, a value times this is on NetworkX's normalised scale.
  std::optional<double> normalizer = {};
  /// The number of rows or paths drawn, if the values are estimates; else 0.
  std::size_t samples = 0;
  /// For betweenness, CentralityOptions::error if that was given, or 0 if every path was counted.
  std::optional<double> error = {};

  /// Up to `top` indices into `values`, most central first: the greatest value, or the least
  /// eccentricity. Ties keep their order, and undefined values come last.
  std::vector<std::size_t> ranking(std::size_t top = SIZE_MAX) const;
};

/// The measures, in the order given, from one solve. The thread count never changes a bit of them.
///
/// Betweenness takes time for the edges that each row reaches and O(threads * edges) memory, and
/// the others one pass over the rows and O(n) memory. Betweenness needs whole and precise rows, so
/// it solves the graph again if the table lacks columns, holds f32, or has both a cutoff and
/// negative weights.
///
/// Throws what the source does, and InputError for an option that suits none of the measures. For
/// betweenness, throws InputError, which names an edge, if a cycle of two or more vertices weighs
/// 0.
std::vector<Centrality> centralities(RowSource& rows, const std::vector<Measure>& measures,
                                     const CentralityOptions& options = {});

/// The same for one measure.
Centrality centrality(RowSource& rows, Measure measure, const CentralityOptions& options = {});

/// Edge betweenness for each edge of graph.edge_list(), as save_edges() takes it. Of parallel edges
/// the first of the lightest has it all, and closed edges and self-loops have 0. Throws InputError
/// for a measure of vertices. Time O(m log n).
Column by_edge(const Graph& graph, const Centrality& centrality, const Control& control = {});

/// The graph with every lighter edge raised to `least`, which rids it of zero-weight cycles. Throws
/// InputError unless `least` is finite and above 0.
Graph with_min_weight(const Graph& graph, Number least, const Control& control = {});

}  // namespace apsp
