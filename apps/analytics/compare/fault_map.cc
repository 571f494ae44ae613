#include "analytics/compare/fault_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "engine/api/runtime.h"
#include "io/text.h"

namespace apsp::compare {
namespace {

/// The sides that kernels' tiles have.
constexpr std::size_t kLeastTile = 8;
constexpr std::size_t kGreatestTile = 1024;

/// Past so many faulty tiles, larger ones are counted instead.
constexpr std::size_t kMostTiles = 1 << 18;

constexpr std::size_t kWorstListed = 5;

std::uint64_t key(std::uint64_t row, std::uint64_t column) { return row << 32 | column; }

void sort_worst_first(std::vector<Cluster>& clusters) {
  std::ranges::sort(clusters, [](const Cluster& a, const Cluster& b) {
    return std::tie(b.mismatches, a.row, a.column) < std::tie(a.mismatches, b.row, b.column);
  });
}

std::uint64_t mismatches_in(std::span<const Cluster> clusters) {
  std::uint64_t sum = 0;
  for (const Cluster& cluster : clusters) sum += cluster.mismatches;
  return sum;
}

/// The worst clusters: those with nine tenths of the mismatches, and any others nearly as bad.
std::span<const Cluster> bulk_of(std::span<const Cluster> clusters) {
  const std::uint64_t all = mismatches_in(clusters);
  std::size_t count = 0;
  for (std::uint64_t sum = 0; 10 * sum < 9 * all; ++count) sum += clusters[count].mismatches;
  const std::uint64_t last = clusters[count - 1].mismatches;
  while (count < clusters.size() && 4 * clusters[count].mismatches >= last) ++count;
  return clusters.first(count);
}

std::size_t count_within(const std::vector<Vertex>& indices, std::size_t first, std::size_t count) {
  return std::ranges::lower_bound(indices, first + count) -
         std::ranges::lower_bound(indices, first);
}

Comparison::Spread spread_of(std::span<const Cluster> clusters) {
  const auto worst = clusters.first(std::min(clusters.size(), kWorstListed));
  return {clusters.size(), {worst.begin(), worst.end()}};
}

}  // namespace

FaultMap::Tiles FaultMap::Tiles::doubled() const {
  Tiles larger{2 * side};
  for (const auto& [place, count] : counts) {
    larger.counts[key((place >> 32) / 2, static_cast<Vertex>(place) / 2)] += count;
  }
  return larger;
}

FaultMap::FaultMap(const Scope& scope, std::size_t tile, const Control& control)
    : scope_(scope),
      control_(control),
      tile_is_given_(tile > 0),
      by_row_(scope.table.rows.size()),
      by_column_(scope.table.columns.size()),
      tiles_{tile > 0 ? tile : kLeastTile} {}

void FaultMap::add(Vertex row, std::span<const Vertex> columns) {
  by_row_[row] = columns.size();
  for (const Vertex column : columns) ++by_column_[column];
  const std::size_t before = tiles_.counts.size();
  for (auto first = columns.begin(); first != columns.end();) {
    const std::size_t tile = *first / tiles_.side;
    const auto last = std::lower_bound(first, columns.end(), (tile + 1) * tiles_.side);
    tiles_.counts[key(row / tiles_.side, tile)] += last - first;
    first = last;
  }
  while (!tile_is_given_ && tiles_.counts.size() > kMostTiles) tiles_ = tiles_.doubled();
  if (tiles_.counts.size() / kMostTiles > before / kMostTiles) {
    require_memory(control_, 2.0 * static_cast<double>(tiles_.counts.size() * sizeof(Cluster)),
                   "counting the faulty tiles");
  }
}

std::vector<Cluster> FaultMap::rows_or_columns(bool rows) const {
  const std::vector<std::uint64_t>& counts = rows ? by_row_ : by_column_;
  std::vector<Cluster> found;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    found.push_back(rows ? Cluster{i, 0, 1, by_column_.size(), counts[i]}
                         : Cluster{0, i, by_row_.size(), 1, counts[i]});
  }
  sort_worst_first(found);
  return found;
}

std::vector<Cluster> FaultMap::clusters(const Tiles& tiles) const {
  std::vector<Cluster> found;
  for (const auto& [place, count] : tiles.counts) {
    const std::size_t row = (place >> 32) * tiles.side;
    const std::size_t column = static_cast<Vertex>(place) * tiles.side;
    found.push_back({row, column, std::min(tiles.side, by_row_.size() - row),
                     std::min(tiles.side, by_column_.size() - column), count});
  }
  sort_worst_first(found);
  return found;
}

/// Faults are as dense in the quarters of a faulty tile as in the whole, and at most half as dense
/// in the tile twice its side, unless that is faulty too. So the best side is the last before a
/// drop.
std::vector<Cluster> FaultMap::best_tiles(std::size_t& side) const {
  constexpr double kDrop = 0.7;
  std::vector<Cluster> best = clusters(tiles_);
  side = tiles_.side;
  const std::size_t greatest =
      std::min(kGreatestTile, std::max(by_row_.size(), by_column_.size()) / 2);
  for (Tiles tiles = tiles_; !tile_is_given_ && 2 * side <= greatest; side = tiles.side) {
    tiles = tiles.doubled();
    std::vector<Cluster> larger = clusters(tiles);
    if (density(bulk_of(larger)) < kDrop * density(bulk_of(best))) break;
    best = std::move(larger);
  }
  return best;
}

double FaultMap::density(std::span<const Cluster> clusters) const {
  std::uint64_t pairs = 0;
  for (const Cluster& each : clusters) {
    pairs += count_within(scope_.rows, each.row, each.rows) *
             count_within(scope_.columns, each.column, each.columns);
  }
  return static_cast<double>(mismatches_in(clusters)) / static_cast<double>(pairs);
}

/// Kernels often go wrong where the table is not a whole number of tiles.
std::string FaultMap::ragged_edge() const {
  const std::size_t height = by_row_.size();
  const std::size_t width = by_column_.size();
  for (Tiles tiles = tiles_; tiles.side <= std::min({kGreatestTile, height / 4, width / 4});
       tiles = tiles.doubled()) {
    const auto is_ragged = [&](const auto& entry) {
      return entry.first >> 32 == height / tiles.side ||
             static_cast<Vertex>(entry.first) == width / tiles.side;
    };
    if (tiles.counts.size() < 3 || !std::ranges::all_of(tiles.counts, is_ragged)) continue;
    return fmt::format("All lie in the last {} or {}, which do not fill a tile of {}.",
                       io::counted(height % tiles.side, "row"),
                       io::counted(width % tiles.side, "column"), tiles.side);
  }
  return {};
}

std::string FaultMap::place(const Cluster& cluster, bool rows, bool columns) const {
  const Description& table = scope_.table;
  if (!columns)
    return fmt::format("row {} (from {})", cluster.row,
                       io::quote(table.graph.labels()[table.rows[cluster.row]]));
  if (!rows)
    return fmt::format("column {} (to {})", cluster.column,
                       io::quote(table.graph.labels()[table.columns[cluster.column]]));
  return fmt::format("rows {}-{}, columns {}-{}", cluster.row, cluster.row + cluster.rows - 1,
                     cluster.column, cluster.column + cluster.columns - 1);
}

std::vector<std::string> FaultMap::describe(Comparison& comparison) const {
  if (comparison.mismatches == 0) return {};
  struct Kind {
    std::vector<Cluster> clusters;
    std::string noun;
    bool rows;
    bool columns;
  };
  std::size_t side = 0;
  std::vector<Cluster> tiles = best_tiles(side);
  const std::array<Kind, 3> kinds = {{{rows_or_columns(true), "row", true, false},
                                      {rows_or_columns(false), "column", false, true},
                                      {std::move(tiles), "tile", true, true}}};
  comparison.rows = spread_of(kinds[0].clusters);
  comparison.columns = spread_of(kinds[1].clusters);
  comparison.tiles = spread_of(kinds[2].clusters);

  // Clusters must each hold several mismatches, and at least twice as many as an even spread.
  constexpr std::uint64_t kSeveral = 3;
  const double overall =
      static_cast<double>(comparison.mismatches) / static_cast<double>(comparison.checked_pairs);
  const Kind* densest = nullptr;
  double most = 0;
  for (const Kind& kind : kinds) {
    const std::span<const Cluster> bulk = bulk_of(kind.clusters);
    const double here = density(bulk);
    if (mismatches_in(bulk) < kSeveral * bulk.size() || here < 2 * overall || here <= most)
      continue;
    densest = &kind;
    most = here;
  }
  std::vector<std::string> sentences;
  if (densest != nullptr) {
    const std::span<const Cluster> bulk = bulk_of(densest->clusters);
    const bool all = bulk.size() == densest->clusters.size();
    sentences.push_back(
        fmt::format("{} lie in {}{} {}.", all ? "All" : std::to_string(mismatches_in(bulk)),
                    io::counted(bulk.size(), densest->noun) +
                        (densest == &kinds[2] ? fmt::format(" of {0} x {0}", side) : ""),
                    bulk.size() == 1 ? ":" : ", the worst being",
                    place(bulk[0], densest->rows, densest->columns)));
  }
  if (std::string edge = ragged_edge(); !edge.empty()) sentences.push_back(std::move(edge));
  return sentences;
}

}  // namespace apsp::compare
