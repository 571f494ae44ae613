// A matrix cut into square tiles, each of which lies in one piece in a store.
#pragma once

#include <span>

#include "engine/tiles/store.h"

namespace apsp::tiles {

/// A handle on some rows that lie in a store with no gaps.
struct Tile {
  std::shared_ptr<TileStore> store;
  std::size_t offset = 0;
  std::size_t rows = 0;
  std::size_t row_bytes = 0;

  /// A tile of its own in `memory`.
  static Tile in(const Message& memory, std::size_t rows, std::size_t row_bytes) {
    return {memory_store(memory), 0, rows, row_bytes};
  }

  /// These move whole rows, from row `first` on.
  void read(std::size_t first, Bytes to) const { store->read(offset + first * row_bytes, to); }
  void write(std::size_t first, Bytes from) const {
    store->write(offset + first * row_bytes, from);
  }

  /// The tile as it lies. Its store must be in memory.
  Bytes in_place() const { return {store->memory() + offset, row_bytes, rows, row_bytes}; }
};

/// Tiles follow one another row by row. Only the last of a row or column may be smaller than
/// `side`. Threads may read and write different rows at once.
class TiledMatrix {
 public:
  /// The entries are uninitialised, and in a scratch file if `on_disk`. Throws ResourceError.
  TiledMatrix(std::size_t rows, std::size_t columns, std::size_t side, std::size_t entry_bytes,
              bool on_disk, const Control& control);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t side() const { return side_; }
  std::size_t entry_bytes() const { return entry_bytes_; }
  std::size_t bytes() const { return rows_ * columns_ * entry_bytes_; }
  TileStore& store() const { return *store_; }

  Tile tile(std::size_t i, std::size_t j) const;

  /// Writes consecutive rows, from `first` on, of the tiles in column j.
  void write(std::size_t first, std::size_t j, Bytes from) const;

  /// Copies row rows[i] to row i of `to`, which is as wide as the matrix.
  void gather(std::span<const Vertex> rows, Bytes to) const;

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::size_t side_;
  std::size_t entry_bytes_;
  std::shared_ptr<TileStore> store_;
};

}  // namespace apsp::tiles
