// What lies near each vertex. docs/measures.md gives the conventions.
#pragma once

#include <apsp/row_source.h>

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace apsp {

struct NearPair {
  Vertex from = 0;
  Vertex to = 0;
  Number distance = {};
};

/// For each row, the `count` nearest columns other than its own vertex, or all that it reaches if
/// they are fewer. Pairs come by row, then by distance, then in the columns' order, which also
/// decides a tie for the last place.
///
/// Searches stop once they have so many, so the time follows the answer. Throws what Solver does,
/// and InputError if `count` is 0.
std::vector<NearPair> nearest(const Graph& graph, std::size_t count, const Options& options = {});

/// The same from one pass over a table's rows, where they are.
std::vector<NearPair> nearest(RowSource& rows, std::size_t count);

/// Give one of the two.
struct AccessOptions {
  /// For each radius D, the sum of the amounts at d <= D. None is negative.
  std::vector<double> within = {};
  /// The sum of amount * exp(-decay * d). It is not negative.
  std::optional<double> decay = {};
};

struct Access {
  std::vector<Vertex> vertices = {};  ///< The table's rows.
  /// values[k][i] is for radius k, or for the decay, from vertices[i].
  std::vector<std::vector<double>> values = {};
};

/// Sums the amounts at the columns that each row reaches, its own vertex included. `amounts` has
/// one for each vertex of the graph.
///
/// All radii come from one pass, with the largest as its cutoff. Throws what Solver does, and
/// InputError for amounts or sums that are not finite.
Access access(const Graph& graph, std::span<const double> amounts, const AccessOptions& how,
              const Options& options = {});

/// The same from one pass over a table's rows, where they are. What lies beyond the table's cutoff
/// counts for nothing.
Access access(RowSource& rows, std::span<const double> amounts, const AccessOptions& how);

}  // namespace apsp
