// What reduce_rows() is asked for, and what it gives. All figures are over the pairs of
// different vertices that have a path.
#pragma once

#include <apsp/row_source.h>

#include "kernels/pixel.h"
#include "kernels/tally.h"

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
  bool inverse_sums = false;
  bool histogram = false;
  /// If not empty, a mark for each column; `farthest_within` is over those that are not 0. Not with
  /// `incoming`.
  std::vector<std::uint8_t> within = {};
  PixelGrid pixels = {};  ///< Not with `incoming`.
};

/// Of one row or column.
struct RowFigures {
  Int128 scaled_sum = 0;  ///< If Description::decimals is k, the exact sum times 10^k.
  double sum = 0;
  double inverse_sum = 0;  ///< Of 1 / d, for the distances above 0.
  std::uint64_t reached = 0;
  Number least = {};  ///< The least distance if that is negative, else 0.
  std::optional<Number> farthest = {};
  std::optional<Number> farthest_within = {};
};

struct Reduction {
  std::vector<RowFigures> rows;
  /// The bins hold distances times 10^decimals.
  Bins bins;
  std::vector<std::uint64_t> histogram;
  /// Row-major, of distances times 10^decimals. Those of several passes merge by +=, in any order.
  std::vector<PixelSum> pixels = {};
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

  Folds(const Description& description, const ReductionRequest& request);
};

/// The kernels' answer. W is int64_t if the description has decimals, else double.
template <class W>
struct Tallies {
  std::vector<Tally<W>> rows;
  std::vector<Tally<W>> within;  ///< Empty unless asked for. Only count and greatest matter.
  std::vector<std::uint64_t> histogram;
  std::vector<PixelSum> pixels;  ///< Empty until they are summed.

  Tallies(const Folds& folds, std::size_t count)
      : rows(count), within(folds.within.empty() ? 0 : count), histogram(folds.bins.count) {}

  Reduction reduction(const Description& description, const Folds& folds) &&;
};

/// Takes `figures` into a summary.
void include(Summary& summary, const RowFigures& figures);

}  // namespace apsp
