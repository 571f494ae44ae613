// A table of trips as integers, so that no order of adding them changes a bit.
#pragma once

#include <apsp/demand.h>

#include "engine/along/keyed_graph.h"

namespace apsp {

/// `options` with the demand's origins and destinations. Throws InputError for a demand that does
/// not fit the graph, and for options that choose pairs too.
Options options_for(const Graph& graph, const Demand& demand, Options options);

class Trips {
 public:
  /// `table` has the graph's rows and columns; without one, each pair has one trip. It refers to
  /// both. Throws InputError for a count that is negative or not finite.
  Trips(const KeyedGraph& graph, const DenseMatrix* table);

  /// Writes a load for each column, `stride` apart. That of the row's own vertex is 0. Returns
  /// their sum.
  Load read_row(std::size_t row, Load* loads, std::size_t stride) const;

  /// The loads that stay at their origins.
  Load staying() const;

  /// A load stands for load * unit / divisor trips. One is a power of two, and the other of ten.
  double unit() const { return unit_; }
  double divisor() const { return divisor_; }
  double count(Load load) const { return static_cast<double>(load) * unit_ / divisor_; }

 private:
  const KeyedGraph& graph_;
  const DenseMatrix* table_;
  double unit_ = 1;
  double divisor_ = 1;
};

}  // namespace apsp
