// Figures of a whole table of distances. docs/measures.md gives the formulas.
#pragma once

#include <apsp/row_source.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace apsp {

/// The pairs at one distance, or at distances that differ by under 0.1 %.
struct DistanceCount {
  Number distance = {};  ///< Integers below 2,048 are exact.
  std::uint64_t pairs = 0;
};

/// Pairs are ordered: a row and a column of the table that are different vertices. Distances are
/// those of the pairs that have a path. A figure that is undefined is empty.
struct Stats {
  std::uint64_t reachable_pairs = 0;
  std::uint64_t unreachable_pairs = 0;
  double distance_sum = 0;
  /// Every decimal digit of that sum, also past 64 bits. Empty if it was solved in floats.
  std::string exact_distance_sum = {};
  std::optional<double> mean_distance = {};
  std::optional<Number> diameter = {};
  /// From and to: the first pair in the table's order that lies so far apart.
  std::optional<std::array<Vertex, 2>> diameter_ends = {};
  /// The least eccentricity within the largest strong component, and the vertices that have it.
  /// With zones or a cutoff, it is among the vertices that reach most of that component.
  std::optional<Number> radius = {};
  std::vector<Vertex> center = {};
  /// The least distance in `histogram` that covers 90 % of the reachable pairs.
  std::optional<Number> effective_diameter = {};
  /// As SNAP has it: linear between two distances, with each vertex at 0 from itself.
  std::optional<double> effective_diameter_interpolated = {};
  /// The mean of 1 / d over all pairs, where d = 0 and "no path" add nothing. Undefined if a
  /// distance is negative.
  std::optional<double> efficiency = {};
  /// These three are the graph's, whatever its zones and the table's rows, columns and cutoff.
  std::size_t components = 0;
  std::size_t weak_components = 0;
  std::size_t largest_component = 0;  ///< The vertices in the largest strong component.
  /// By rising distance, with no empty entries.
  std::vector<DistanceCount> histogram = {};
  /// The number of rows drawn, if the figures are estimates; else 0.
  std::size_t samples = 0;
  /// Then mean_distance is within this of the truth, with 95 % confidence.
  std::optional<double> mean_distance_error = {};
};

/// Takes one pass over the rows, where they are, and O(n) memory. Throws what the source does.
Stats stats(RowSource& rows);

struct Sampling {
  std::size_t samples = 0;  ///< The rows to draw, without repeats.
  std::uint64_t seed = 1;   ///< The same seed draws the same rows on every machine.
};

/// Estimates the figures from drawn rows. The diameter, the radius and the components stay exact,
/// at the cost of diameter(), and the centre is left empty. Throws what Solver does, and InputError
/// for 0 samples.
Stats sampled_stats(const Graph& graph, const Sampling& how, const Options& options = {});

/// The same of a table, whose extremes take every row.
Stats sampled_stats(RowSource& rows, const Sampling& how);

/// The extremes of Stats.
struct Diameter {
  std::optional<Number> diameter = {};
  std::optional<std::array<Vertex, 2>> diameter_ends = {};  ///< Any pair that lies so far apart.
  std::optional<Number> radius = {};
  std::vector<Vertex> center = {};  ///< Empty unless it was asked for.
  std::size_t searches = 0;         ///< The rows, and the columns, that it took.
};

/// Finds them by bounds, on most graphs from a few searches. Where bounds do not hold (zones,
/// negative weights, a cutoff, chosen rows or columns) or do not pay, or a method is named, it
/// solves all pairs. The centre can cost much more. Throws what Solver does.
Diameter diameter(const Graph& graph, const Options& options = {}, bool center = false);

/// The same from every row of a table.
Diameter diameter(RowSource& rows, bool center = false);

}  // namespace apsp
