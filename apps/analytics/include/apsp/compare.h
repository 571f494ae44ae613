// Checks distances against Boost.Graph or against other distances, and says where they differ.
#pragma once

#include <apsp/row_source.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace apsp {

/// A distance is right if it is within absolute + relative * |expected| of the expected one.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// Vertices are those of the graph of the table that is checked. Nothing is "no path".
struct Mismatch {
  Vertex from = 0;
  Vertex to = 0;
  std::optional<Number> expected = {};
  std::optional<Number> found = {};
};

/// A rectangle of the checked table, by its row and column indices, and the mismatches in it.
struct Cluster {
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::uint64_t mismatches = 0;
};

struct Comparison {
  struct Worst {
    double error = 0;
    Mismatch pair = {};
  };
  /// How mismatches spread over the rows, the columns or the tiles.
  struct Spread {
    std::size_t affected = 0;
    std::vector<Cluster> worst = {};  ///< The few with the most, in falling order.
  };

  Tolerance tolerance = {};
  std::size_t checked_rows = 0;
  std::uint64_t checked_pairs = 0;  ///< With the diagonal.
  std::uint64_t mismatches = 0;
  /// The mismatches by kind. Any others are entries that hold NaN.
  std::uint64_t too_long = 0;
  std::uint64_t too_short = 0;
  std::uint64_t missing_paths = 0;
  std::uint64_t false_paths = 0;
  std::vector<Mismatch> first = {};  ///< In the order of the checked table.
  /// Over pairs where both distances are finite and differ, even within the tolerance.
  std::optional<Worst> largest_absolute = {};
  std::optional<Worst> largest_relative = {};
  Spread rows = {};
  Spread columns = {};
  Spread tiles = {};
  /// What the mismatches have in common, in sentences: such as one tile, or a transposed matrix.
  std::vector<std::string> patterns = {};
  /// The labels of the vertices that only one side's graph has.
  std::vector<std::string> only_expected = {};
  std::vector<std::string> only_found = {};
};

struct CompareOptions {
  /// Relative. By default, each table that was solved in floats adds n * 2^-24 (f32) or n * 2^-53
  /// (f64) for its n vertices, and an exact one adds nothing.
  std::optional<double> tolerance = {};
  /// By default, twice the relative one times the magnitude of the graph's most negative distance,
  /// which covers cancellation. So it is 0 unless a weight is negative.
  std::optional<double> absolute_tolerance = {};
  std::size_t listed = 10;  ///< The most mismatches in Comparison::first.
  std::size_t tile = 0;     ///< The side of a tile. 0 takes the power of two that fits them best.
  /// diff() shows it every mismatch, in the order of the checked table, on the caller's thread.
  std::function<void(const Mismatch&)> each = {};
};

/// Compares every pair that both tables hold, matched by label, up to the lower of their cutoffs.
/// Throws InputError if they share no pair. Reads each row once, and holds a block of each table.
Comparison diff(RowSource& expected, RowSource& found, const CompareOptions& options = {});

struct VerifyOptions {
  /// How many rows to check. By default all if that takes seconds, and otherwise as many as do.
  std::optional<std::size_t> rows = {};
  std::uint64_t seed = 1;  ///< Chooses the rows. The same seed gives the same rows everywhere.
  CompareOptions compare = {};
};

/// Checks `found`, matched to `graph` by label, against Boost.Graph's Dijkstra and Bellman-Ford,
/// which share no code with the solver. Honours the cutoff, no_through and turns.
/// Throws InputError for a label that the graph lacks, and NegativeCycleError. Takes 16 bytes an
/// arc, and a search's time a row.
Comparison verify(const Graph& graph, RowSource& found, const VerifyOptions& options = {});

/// The same for any program's n x n matrix in the graph's order. Floats count as solved in floats.
Comparison verify(const Graph& graph, const DenseMatrix& found, const VerifyOptions& options = {},
                  const Control& control = {});

struct Repetition {
  Comparison reference = {};                ///< The first run against Boost.Graph.
  std::vector<Comparison> later_runs = {};  ///< Each against the first, with no tolerance.
};

/// Calls `solve` for each of `runs` runs, holding one source at a time. Runs that differ from each
/// other point to a race, and runs that are wrong alike to a logic error. They are compared in
/// every row if a copy of the table fits in memory, and otherwise in the rows that verify() checks.
Repetition verify_repeated(const Graph& graph,
                           const std::function<std::unique_ptr<RowSource>()>& solve,
                           std::size_t runs, const VerifyOptions& options = {});

}  // namespace apsp
