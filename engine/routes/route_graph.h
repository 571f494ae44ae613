// A graph prepared for counting shortest paths from a table's rows.
#pragma once

#include <apsp/error.h>
#include <apsp/row_source.h>

#include "kernels/routes.h"

namespace apsp {

/// Throws InputError, which names an edge, if a cycle of two or more vertices weighs 0.
void refuse_zero_cycles(const Graph& graph, const Control& control);

/// The arcs that may lie on a shortest path.
class RouteGraph {
 public:
  /// `whole` has every vertex as a column, and `sources` of its rows will be used. If that pays, it
  /// is read once to drop the arcs that have a shorter way round.
  RouteGraph(RowSource& whole, std::size_t sources);

  RouteArcs arcs() const;
  Slack slack() const { return slack_; }

  /// Times scale(). Integers if the table is of i64, else doubles, which then hold them exactly.
  const Weights& weights() const { return weights_; }
  double scale() const { return scale_; }

  /// An arc's place among all of the graph's.
  std::size_t place(std::size_t arc) const { return places_.empty() ? arc : places_[arc]; }

  /// Says that from `source`, rounding hides the weight of a cycle among the arcs `stuck`.
  InputError light_cycle_error(Vertex source, std::span<const std::uint32_t> stuck) const;

 private:
  Graph graph_;
  double scale_;
  Slack slack_;
  std::vector<std::uint32_t> first_ = {0};
  std::vector<Vertex> tails_;
  std::vector<Vertex> heads_;
  Weights weights_;
  std::vector<std::uint32_t> places_;
  std::vector<std::uint8_t> closed_;
};

}  // namespace apsp
