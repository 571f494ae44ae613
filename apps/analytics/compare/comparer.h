// Compares rows of a table with the rows that were expected, and sums up what differs.
#pragma once

#include <mutex>
#include <utility>

#include "analytics/compare/fault_map.h"
#include "analytics/compare/symptoms.h"

namespace apsp::compare {

/// The vertices of two graphs, matched by their labels.
struct Matching {
  Matching(const Labels& expected, const Labels& found);

  /// For each of `found`'s vertices, the one in `expected`, or kNoVertex.
  std::vector<Vertex> twin;
  std::vector<std::string> only_expected;
  std::vector<std::string> only_found;
};

bool holds_integers(ValueType type);

/// The relative error that solving in the table's type can make. 0 if it is exact.
double rounding_of(const Description& table);

/// The options' tolerance, where they give one. `depth` is how far below 0 the least distance lies.
/// Throws InputError for a tolerance that is negative or not finite.
Tolerance settle_tolerance(const CompareOptions& options, double rounding, double depth);

/// Infinity if the table has no cutoff.
Exact cutoff_of(const Description& table);

/// The given columns of row i, with infinity for "no path".
std::vector<Exact> widen(const DenseMatrix& block, std::size_t i, std::span<const Vertex> columns);

struct Rules {
  Tolerance tolerance;
  bool expects_integers = false;
  Exact cutoff = kInfinity;  ///< Expected distances above it count as "no path".
  bool cuts_found = false;   ///< So do those that are found.
};

/// The outcome does not depend on the order in which rows are added.
class Comparer {
 public:
  /// `scope` and `control` must outlive it.
  Comparer(const Scope& scope, const Rules& rules, const CompareOptions& options,
           const Control& control);

  /// Whether the row scope.rows[k] must be added even if it is known to be right.
  bool needs(std::size_t k) const;

  /// That row's entries in scope.columns. Threads may call it at once. Its mismatches are
  /// appended to `listing`, if that is given.
  void add(std::size_t k, std::span<const Exact> expected, std::span<const Exact> found,
           std::vector<Mismatch>* listing = nullptr);

  Comparison finish();

 private:
  /// An entry, by the table's indices.
  struct Entry {
    Vertex row;
    Vertex column;
    Exact expected;
    Exact found;

    bool operator<(const Entry& other) const {
      return std::pair(row, column) < std::pair(other.row, other.column);
    }
  };

  struct Largest {
    Exact error = 0;
    Entry entry = {};

    void offer(Exact other_error, const Entry& other) {
      if (other_error > error || (other_error == error && other < entry))
        *this = {other_error, other};
    }
  };

  struct Findings {
    std::uint64_t mismatches = 0;
    std::uint64_t too_long = 0;
    std::uint64_t too_short = 0;
    std::uint64_t missing_paths = 0;
    std::uint64_t false_paths = 0;
    std::vector<Entry> first;
    Largest absolute;
    Largest relative;
    Symptoms symptoms;
  };

  /// A vertex that is both a checked row and a checked column, with its entries for the others.
  struct Probe {
    std::size_t row;  ///< Indices into the scope.
    std::size_t column;
    std::vector<Entry> entries = {};
  };

  Exact allowance(Exact expected) const;
  bool agree(Exact expected, Exact found) const;
  bool on_diagonal(const Entry& entry) const;

  /// Whether the entry is wrong. An expected distance past the cutoff becomes "no path".
  bool is_wrong(Entry& entry) const;
  void count(const Entry& wrong, Findings& findings) const;
  void merge(const Findings& row);
  bool is_transposed() const;
  Mismatch to_mismatch(const Entry& entry) const;

  const Scope& scope_;
  Rules rules_;
  std::size_t listed_;
  bool finds_integers_;
  std::vector<Probe> probes_;
  std::mutex mutex_;
  Findings all_;
  FaultMap map_;
};

}  // namespace apsp::compare
