// Where in a table its mismatches lie.
#pragma once

#include <apsp/compare.h>

#include <span>
#include <unordered_map>

namespace apsp::compare {

/// The part of a table that is checked: the indices of some rows and columns, in rising order.
struct Scope {
  const Description& table;
  std::vector<Vertex> rows;
  std::vector<Vertex> columns;
};

/// Counts mismatches by row, column and tile. The order in which rows are added does not matter.
class FaultMap {
 public:
  /// `tile` is as in CompareOptions. `scope` and `control` must outlive it.
  FaultMap(const Scope& scope, std::size_t tile, const Control& control);

  /// A row's mismatches, in rising order.
  void add(Vertex row, std::span<const Vertex> columns);

  /// Sets the comparison's rows, columns and tiles. Returns sentences on how they cluster.
  std::vector<std::string> describe(Comparison& comparison) const;

 private:
  struct Tiles {
    std::size_t side;
    std::unordered_map<std::uint64_t, std::uint64_t> counts = {};  ///< By row << 32 | column.

    Tiles doubled() const;
  };

  /// In falling order of mismatches.
  std::vector<Cluster> rows_or_columns(bool rows) const;
  std::vector<Cluster> clusters(const Tiles& tiles) const;
  std::vector<Cluster> best_tiles(std::size_t& side) const;

  /// The mismatches in `clusters` as a fraction of the checked pairs there.
  double density(std::span<const Cluster> clusters) const;
  std::string ragged_edge() const;
  std::string place(const Cluster& cluster, bool rows, bool columns) const;

  const Scope& scope_;
  const Control& control_;
  bool tile_is_given_;
  std::vector<std::uint64_t> by_row_;
  std::vector<std::uint64_t> by_column_;
  Tiles tiles_;
};

}  // namespace apsp::compare
