// Which rank holds which tile: block-cyclic on a grid of ranks, as in ScaLAPACK.
#pragma once

#include <algorithm>

#include "kernels/length.h"

namespace apsp::tiles {

/// The rows, or the columns, of an n x n matrix, whose tiles are dealt out in turn to `parts`.
struct Axis {
  std::size_t n;
  std::size_t side;
  int parts;
  int own;  ///< This rank's part.

  std::size_t tiles() const { return ceil_div(n, side); }
  std::size_t extent(std::size_t tile) const { return std::min(side, n - tile * side); }
  int owner(std::size_t tile) const { return static_cast<int>(tile % parts); }
  bool owns(std::size_t tile) const { return owner(tile) == own; }

  /// A tile's place among its owner's.
  std::size_t local(std::size_t tile) const { return tile / parts; }

  /// The vertices in this rank's tiles.
  std::size_t length() const {
    const std::size_t turn = side * parts;
    const std::size_t rest = n % turn;
    return n / turn * side + std::min(side, rest - std::min(rest, own * side));
  }
};

struct Layout {
  Layout(std::size_t n, std::size_t side, int ranks, int rank)
      : Layout(n, side, ranks, rank, grid_columns(ranks)) {}

  /// The grid is as square as can be, and no wider than tall: with one column, whole rows never
  /// leave their rank.
  static int grid_columns(int ranks) {
    int best = 1;
    for (int count = 2; count * count <= ranks; ++count) best = ranks % count == 0 ? count : best;
    return best;
  }

  bool owns(std::size_t i, std::size_t j) const { return rows.owns(i) && columns.owns(j); }

  /// Once the matrix is closed, each rank of a grid row takes a slice of each of its tile rows,
  /// across the whole matrix. This is where the slice of grid column `part` starts in tile row i.
  std::size_t slice_start(std::size_t i, int part) const {
    return std::min(rows.extent(i), part * slice_rows());
  }
  std::size_t slice_length(std::size_t i, int part) const {
    return slice_start(i, part + 1) - slice_start(i, part);
  }
  std::size_t slice_rows() const { return ceil_div(rows.side, columns.parts); }

  /// The rank that ends up with a row, and the row's place among that rank's.
  int row_owner(std::size_t row) const {
    const auto part = static_cast<int>(row % rows.side / slice_rows());
    return rows.owner(row / rows.side) * columns.parts + part;
  }
  std::size_t row_place(std::size_t row) const {
    const int part = row_owner(row) % columns.parts;
    return rows.local(row / rows.side) * slice_length(0, part) + row % rows.side % slice_rows();
  }

  Axis rows;
  Axis columns;

 private:
  Layout(std::size_t n, std::size_t side, int ranks, int rank, int across)
      : rows{n, side, ranks / across, rank / across}, columns{n, side, across, rank % across} {}
};

}  // namespace apsp::tiles
