// What reduce_rows() is asked for, and what it gives. All figures are over the pairs of
// different vertices that have a path.
#pragma once

#include <apsp/row_source.h>

#include <map>
#include <set>

#include "kernels/nearest.h"
#include "kernels/pixel.h"
#include "kernels/terms.h"

namespace apsp {

/// Sorts a table's rows into `height` groups and its columns into `width`, for a heatmap.
struct PixelGrid {
  std::size_t height = 0;
  std::size_t width = 0;
  std::vector<std::uint32_t> row_group = {};
  std::vector<std::uint32_t> column_group = {};

  std::size_t size() const { return height * width; }
};

struct ReductionRequest {
  /// Figures for each column, of the distances to it, and not for each row.
  bool incoming = false;
  bool sums = false;
  bool histogram = false;
  std::set<Term> terms = {};  ///< Each is summed over each row.
  /// If not empty, the terms' amount for each column, or with `incoming` for each row.
  std::vector<double> amounts = {};
  /// If not empty, a mark for each column; the figures `within` are over those that are not 0. Not
  /// with `incoming`.
  std::vector<std::uint8_t> within = {};
  PixelGrid pixels = {};    ///< Not with `incoming`.
  std::size_t nearest = 0;  ///< So many columns are listed for each row. Not with `incoming`.
};

/// Of one row or column.
struct RowFigures {
  Int128 scaled_sum = 0;  ///< If Description::decimals is k, the exact sum times 10^k.
  double sum = 0;
  std::uint64_t reached = 0;
  Number least = {};  ///< The least distance if that is negative, else 0.
  std::optional<Number> farthest = {};
  std::uint64_t reached_within = 0;
  std::optional<Number> farthest_within = {};
};

/// An entry of a table, by its place.
struct NearEntry {
  Vertex row;
  Vertex column;
  Number distance;
};

/// At the peak, each is held twice.
inline constexpr double kBytesPerNearEntry = 2 * sizeof(NearEntry);

struct Reduction {
  std::vector<RowFigures> rows;
  /// The bins hold distances times 10^decimals.
  Bins bins;
  std::vector<std::uint64_t> histogram;
  /// Row-major, of distances times 10^decimals. Those of several passes merge by +=, in any order.
  std::vector<PixelSum> pixels = {};
  std::map<Term, std::vector<double>> term_sums = {};  ///< For each term, a sum for each of `rows`.
  std::vector<NearEntry> nearest = {};  ///< By row, then by distance, then by column.
};

/// Takes one pass over the rows, where they are.
inline Reduction reduce_rows(RowSource& rows, const ReductionRequest& request) {
  return rows.reduce(request);
}

/// A request in the kernels' terms. It refers to the request.
struct Folds {
  Figures figures;
  Bins bins;
  std::span<const std::uint8_t> within;
  const PixelGrid* pixels;
  const std::set<Term>* asked_terms;
  std::vector<Term> terms;  ///< The same, rescaled for the kernels.
  std::span<const double> amounts;
  std::size_t nearest;         ///< At most the number of columns.
  std::size_t histograms = 1;  ///< How many of them there is memory for, to count in at once.

  /// Throws ResourceError.
  Folds(const Description& description, const ReductionRequest& request,
        const Control& control = {});

  /// Whether each row's counts and maxima are all that is wanted.
  bool only_counts() const;

  /// Whether it is enough to know how many pairs of each row, and how many of those within the
  /// marks, lie at each distance.
  bool by_levels() const { return amounts.empty() && pixels->size() == 0 && nearest == 0; }

  /// For a fold of `count` entries into `sums`, where entry i is in column column_of(i), or in none
  /// if that is past the last. The amounts are put in `scratch`.
  template <class ColumnOf>
  TermSums term_sums(CompensatedSum* sums, std::size_t count, ColumnOf column_of,
                     std::vector<double>& scratch) const {
    if (amounts.empty()) return {terms, nullptr, sums};
    scratch.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      scratch[i] = column_of(i) < amounts.size() ? amounts[column_of(i)] : 0;
    }
    return {terms, scratch.data(), sums};
  }
};

/// The kernels' answer. W is int64_t if the description has decimals, else double.
template <class W>
struct Tallies {
  std::vector<Tally<W>> rows;
  std::vector<Tally<W>> within;  ///< Empty unless asked for. Only count and greatest matter.
  std::vector<CompensatedSum> term_sums;  ///< Each row's, side by side.
  std::vector<std::uint64_t> histogram;
  std::vector<PixelSum> pixels;  ///< Empty until they are summed.
  std::size_t heap_size;
  std::vector<Near<W>> nearest;  ///< Each row's heap, side by side.

  Tallies(const Folds& folds, std::size_t count)
      : rows(count),
        within(folds.within.empty() ? 0 : count),
        term_sums(count * folds.terms.size()),
        histogram(folds.bins.count),
        heap_size(folds.nearest),
        nearest(count * heap_size) {}

  View<Near<W>> heaps() { return {nearest.data(), heap_size, rows.size(), heap_size}; }
  NearHeap<W> heap(std::size_t row) { return {heaps().row(row), heap_size}; }

  Reduction reduction(const Description& description, const Folds& folds) &&;
};

/// Takes `figures` into a summary.
void include(Summary& summary, const RowFigures& figures);

}  // namespace apsp
