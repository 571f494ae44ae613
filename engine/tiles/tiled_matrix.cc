#include "engine/tiles/tiled_matrix.h"

#include <algorithm>

namespace apsp::tiles {

TiledMatrix::TiledMatrix(std::size_t rows, std::size_t columns, std::size_t side,
                         std::size_t entry_bytes, bool on_disk, const Control& control)
    : rows_(rows),
      columns_(columns),
      side_(side),
      entry_bytes_(entry_bytes),
      store_(on_disk ? file_store(DurableFile::scratch(bytes(), control))
                     : memory_store(Message(bytes()))) {}

Tile TiledMatrix::tile(std::size_t i, std::size_t j) const {
  const std::size_t height = std::min(side_, rows_ - i * side_);
  const std::size_t width = std::min(side_, columns_ - j * side_);
  return {store_, (i * columns_ + j * height) * side_ * entry_bytes_, height, width * entry_bytes_};
}

void TiledMatrix::write(std::size_t first, std::size_t j, Bytes from) const {
  for (std::size_t done = 0; done < from.rows;) {
    const std::size_t row = first + done;
    const std::size_t count = std::min(from.rows - done, side_ - row % side_);
    tile(row / side_, j).write(row % side_, from.block(done, 0, count, from.columns));
    done += count;
  }
}

void TiledMatrix::gather(std::span<const Vertex> rows, Bytes to) const {
  for (std::size_t i = 0; i < rows.size();) {
    // Neighbours within a tile take one read.
    const std::size_t first = rows[i];
    const std::size_t most = std::min(rows.size() - i, side_ - first % side_);
    std::size_t count = 1;
    while (count < most && rows[i + count] == first + count) ++count;
    for (std::size_t j = 0; j * side_ < columns_; ++j) {
      const Tile from = tile(first / side_, j);
      from.read(first % side_, to.block(i, j * side_ * entry_bytes_, count, from.row_bytes));
    }
    i += count;
  }
}

}  // namespace apsp::tiles
