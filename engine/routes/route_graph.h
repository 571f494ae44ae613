// A graph prepared for counting shortest paths from a table's rows.
#pragma once

#include <apsp/error.h>
#include <apsp/row_source.h>

#include "engine/metric/problem.h"
#include "engine/routes/trees.h"
#include "kernels/routes.h"

namespace apsp {

/// Throws InputError, which names an edge, if a cycle of two or more vertices weighs 0.
void refuse_zero_cycles(const Graph& graph, const Control& control);

/// For each vertex, and one past the last, the place of its first arc in ArcReader's order.
std::vector<std::size_t> first_arcs(const Graph& graph, const Control& control);

/// What stands for a RouteGraph's `whole` if distances will be searched for in its own arcs.
Description as_searched(const Problem& problem);

/// The greatest length of a pair that counts, in those arcs' weights. It is below kNoPath.
template <class W>
W longest_counted(const Problem& problem);

/// The metric's nodes that do not hang in a tree, with the arcs that may lie on a shortest path.
class RouteGraph {
 public:
  /// With true weights, times 10^decimals if W is an integer.
  template <class W>
  struct BothWays {
    Digraph<W> out;
    std::optional<Digraph<W>> turned;  ///< Nothing if it would be the same.

    const Digraph<W>& in() const { return turned ? *turned : out; }
  };
  using AnyArcs = std::variant<BothWays<std::int32_t>, BothWays<std::int64_t>, BothWays<double>>;

  /// The pairs of `table` count, and its distances come in the rows of `whole`. `useful` is empty,
  /// or has a bit for each of the graph's arcs, which is set for those to keep.
  RouteGraph(const Description& table, const Description& whole, Trees trees,
             std::span<const std::uint64_t> useful, bool of_arcs, const Control& control);
  RouteGraph(const RouteGraph&) = delete;
  RouteGraph& operator=(const RouteGraph&) = delete;

  const AnyArcs& arcs() const { return arcs_; }
  Slack slack() const { return slack_; }

  /// On the host, with no words yet.
  const Routes& routes() const { return routes_; }
  std::size_t words() const { return 2 * (routes_.nodes + places_.size()); }

  /// For each node, in the order of the columns.
  std::span<const NodeColumn> columns() const { return columns_; }

  /// It is not used if the vertex hangs in a tree.
  RouteLane lane(Vertex source, std::size_t row) const;

  /// Turns the words of routes() into those of Loads, with or without the trees' own loads.
  std::vector<std::uint64_t> spread(std::span<const std::uint64_t> words, bool with_trees,
                                    const Control& control) const;

  /// Says that from `source`, rounding hides the weight of a cycle among the arcs `stuck`.
  InputError light_cycle_error(Vertex source, std::span<const std::size_t> stuck) const;

 private:
  template <class W>
  void list_arcs(std::span<const std::uint64_t> useful, const Control& control);

  Network network_;
  Trees trees_;
  Slack slack_;
  std::vector<Vertex> node_of_;    ///< For each node of the network, or kNoIndex.
  std::vector<Vertex> vertex_of_;  ///< For each node.
  std::vector<double> ends_;
  std::vector<NodeColumn> columns_;
  std::vector<std::size_t> places_;  ///< Of each arc among the graph's, if their loads are wanted.
  AnyArcs arcs_;
  Routes routes_;
};

}  // namespace apsp
