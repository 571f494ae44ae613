// Adds true distances in host memory to the pixels of a reduction, from whole rows or from panels.
#pragma once

#include <mutex>

#include "engine/runtime/lists.h"
#include "engine/table/reduction.h"
#include "kernels/cpu/line_sums.h"
#include "kernels/cpu/parallel.h"

namespace apsp {

/// Workers may call it at once. Pairs that do not count must be kNoPath. With an empty grid, it
/// does nothing. Rows are indices into Description::rows.
template <class T>
class PixelSummer {
 public:
  PixelSummer(const PixelGrid& grid, int workers);

  void add_row(std::size_t row, std::span<const T> distances, int worker);

  /// The same for a row that is kNoPath except at `columns`, which may list some past its end.
  void add_scant_row(std::size_t row, std::span<const T> distances, std::span<const Vertex> columns,
                     int worker);

  /// Starts a panel whose lane l belongs to rows[members[l]].
  void open_panel(std::span<const Vertex> rows, std::span<const Vertex> members, int worker);

  /// Line i is of column columns[i]. There are at most LineSums::kMostLines.
  void add_lines(std::span<const Vertex> columns, View<const T> lines, int worker);

  void close_panel(int worker);

  std::vector<PixelSum> pixels() && { return std::move(pixels_); }

 private:
  struct Worker {
    std::vector<PixelPart<T>> parts;  ///< One row of pixels.
    std::vector<std::uint32_t> lane_groups;
    std::vector<std::uint32_t> line_groups;
    std::optional<cpu::LineSums<T>> sums;
  };

  void deposit(std::size_t row_group, std::span<const PixelPart<T>> parts);

  const PixelGrid& grid_;
  Groups columns_;
  std::vector<PixelSum> pixels_;
  std::vector<cpu::Private<std::mutex>> locks_;  ///< One for each row of pixels.
  std::vector<cpu::Private<Worker>> workers_;
};

}  // namespace apsp
