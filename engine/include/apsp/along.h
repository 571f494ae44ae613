// One shortest path for each pair: sums along it, trips loaded on it, and the cost of closing its
// edges.
//
// Of equally short paths, a fixed rule on the edges' numbers picks one. It is the same path in
// skims() and assign(), whatever the threads, the method, the device and the other pairs asked for.
// Options::method may not be kDense. Each function throws what Solver does.
#pragma once

#include <apsp/demand.h>
#include <apsp/row_source.h>

#include <string>
#include <vector>

namespace apsp {

struct Skims {
  Description description;
  /// "distance", and then the columns' names, with "distance_along" for one called "distance".
  std::vector<std::string> names;
  /// The distances, as solve() types them, and each column's sums. Those are f64, or i64 for
  /// integers whose sums may pass 2^53. A path along a missing value has the sum NaN.
  std::vector<DenseMatrix> tables;
};

/// Each column has a number for each edge of Graph::edge_list(), as those of Graph::columns() do.
/// Sums of integers and decimals are exact. Throws InputError for text or a wrong count.
Skims skims(const Graph& graph, const std::vector<Column>& along, const Options& options = {});

struct Assignment {
  Description description;
  std::vector<double> flows;    ///< For each edge of Graph::edge_list(); if undirected, both ways.
  double trips = 0;             ///< All, with those that stay at their origin.
  double unassigned_trips = 0;  ///< Those that have no path.
  double total_cost = 0;        ///< The sum of trips times distance.
};

/// All-or-nothing assignment. Flows of integers and decimals are exact; other trips are rounded to
/// 2^-60 of their total. Options::from, to and cutoff are refused.
Assignment assign(const Graph& graph, const Demand& demand, const Options& options = {});

/// For each edge of Graph::edge_list(), what changes if it alone is closed.
struct Criticality {
  Description description;
  std::vector<double> values;  ///< The rise in trips times distance, for pairs that keep a path.
  std::vector<double> lost;    ///< The trips that lose theirs.
};

/// Each pair of Options::from and Options::to has one trip. It searches from each origin, on the
/// CPU, and takes a few times as long as that. A cutoff is refused.
Criticality criticality(const Graph& graph, const Options& options = {});
Criticality criticality(const Graph& graph, const Demand& demand, const Options& options = {});

}  // namespace apsp
