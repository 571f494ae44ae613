// With look-ahead (Sao et al. 2021): a round first relaxes the next pivot's row and column, runs
// that pivot's first two phases and starts to broadcast them. They travel while the other tiles
// are relaxed. Each tile takes each round's update once, so float bits depend on the tile size, but
// not on the ranks, the store or the order of the steps.
#include "engine/tiles/schedule.h"

#include <utility>

namespace apsp::tiles {
namespace {

/// This rank's tiles along an axis, but for those from `first` to `last`.
std::vector<std::size_t> own_but(const Axis& axis, std::size_t first, std::size_t last) {
  std::vector<std::size_t> tiles;
  for (std::size_t tile = axis.own; tile < axis.tiles(); tile += axis.parts) {
    if (tile < first || tile > last) tiles.push_back(tile);
  }
  return tiles;
}

/// The tile where it lies, or a copy if it is in a file or `may_change`.
Message message_of(const Tile& tile, bool may_change) {
  const bool copies = may_change || tile.store->memory() == nullptr;
  Message message(copies ? tile.rows * tile.row_bytes : 0);
  if (copies) {
    tile.read(0, Tile::in(message, tile.rows, tile.row_bytes).in_place());
  } else {
    message.data = {tile.store, tile.in_place().data};
    message.size = tile.rows * tile.row_bytes;
  }
  return message;
}

}  // namespace

const Placed& Schedule::Operand::arrived() {
  if (arrive) std::exchange(arrive, {})();
  return placed;
}

Schedule::Schedule(const Layout& layout, const TiledMatrix& own_tiles, Pipeline& pipeline,
                   Team& across, Team& down, std::size_t rounds_done)
    : layout_(layout),
      own_(own_tiles),
      pipeline_(pipeline),
      across_(across),
      down_(down),
      round_(rounds_done) {
  if (is_done()) return;
  if (round_ == 0) {
    if (layout_.owns(0, 0)) pipeline_.submit({.result = own(0, 0), .closes = true});
    update_cross(0);
  }
  share_cross(round_);
}

void Schedule::run_round() {
  now_ = std::exchange(next_, {});
  if (const std::size_t pivot = round_ + 1; pivot < layout_.rows.tiles()) {
    relax_cross(pivot);
    update_cross(pivot);
    share_cross(pivot);
  }
  relax_rest();
  for (const Team::Wait& wait : now_.messages) wait();
  now_ = {};
  ++round_;
}

Placed Schedule::own(std::size_t i, std::size_t j) const {
  return {own_.tile(layout_.rows.local(i), layout_.columns.local(j)), {i, j}};
}

/// Starts to broadcast a tile of the next cross.
Schedule::Operand Schedule::broadcast(std::size_t i, std::size_t j, Team& team, int root) {
  if (team.size() == 1) return {own(i, j), {}};
  const std::size_t rows = layout_.rows.extent(i);
  const std::size_t row_bytes = layout_.columns.extent(j) * own_.entry_bytes();
  const bool sends = team.rank() == root;
  if (sends) pipeline_.finish();
  // Until its round ends and the message has left, only the next pivot changes a tile of a cross.
  const bool may_change = i + 1 == j || j + 1 == i;
  const Message message =
      sends ? message_of(own(i, j).tile, may_change) : Message(rows * row_bytes);
  const Team::Wait& wait = next_.messages.emplace_back(team.broadcast(root, message));
  return {{Tile::in(message, rows, row_bytes), {i, j}}, sends ? Team::Wait() : wait};
}

void Schedule::relax(std::size_t i, std::size_t j, bool closes) {
  pipeline_.submit({own(i, j), now_.column[i].arrived(), now_.row[j].arrived(), closes});
}

/// Phase 3 for the next pivot's row and column, and that pivot's phase 1.
void Schedule::relax_cross(std::size_t pivot) {
  const auto& [rows, columns] = layout_;
  if (layout_.owns(pivot, pivot)) relax(pivot, pivot, true);
  if (rows.owns(pivot)) {
    for (const std::size_t j : own_but(columns, round_, pivot)) relax(pivot, j);
  }
  if (columns.owns(pivot)) {
    for (const std::size_t i : own_but(rows, round_, pivot)) relax(i, pivot);
  }
}

/// Phase 2.
void Schedule::update_cross(std::size_t pivot) {
  const auto& [rows, columns] = layout_;
  std::optional<Operand> left;
  std::optional<Operand> right;
  if (rows.owns(pivot)) left = broadcast(pivot, pivot, across_, columns.owner(pivot));
  if (columns.owns(pivot)) right = broadcast(pivot, pivot, down_, rows.owner(pivot));
  if (left) {
    for (const std::size_t j : own_but(columns, pivot, pivot)) {
      pipeline_.submit({own(pivot, j), left->arrived(), own(pivot, j)});
    }
  }
  if (right) {
    for (const std::size_t i : own_but(rows, pivot, pivot)) {
      pipeline_.submit({own(i, pivot), own(i, pivot), right->arrived()});
    }
  }
}

void Schedule::share_cross(std::size_t pivot) {
  const auto& [rows, columns] = layout_;
  next_.column.resize(rows.tiles());
  next_.row.resize(rows.tiles());
  for (const std::size_t i : own_but(rows, pivot, pivot)) {
    next_.column[i] = broadcast(i, pivot, across_, columns.owner(pivot));
  }
  for (const std::size_t j : own_but(columns, pivot, pivot)) {
    next_.row[j] = broadcast(pivot, j, down_, rows.owner(pivot));
  }
}

/// Phase 3, in strips of as many columns as the device can keep the pivot row's tiles of.
void Schedule::relax_rest() {
  const std::vector<std::size_t> rows = own_but(layout_.rows, round_, round_ + 1);
  const std::vector<std::size_t> columns = own_but(layout_.columns, round_, round_ + 1);
  for (std::size_t first = 0; first < columns.size(); first += pipeline_.kept()) {
    const std::size_t last = std::min(columns.size(), first + pipeline_.kept());
    for (const std::size_t i : rows) {
      for (std::size_t j = first; j < last; ++j) relax(i, columns[j]);
    }
  }
}

}  // namespace apsp::tiles
