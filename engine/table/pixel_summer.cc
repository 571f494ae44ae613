#include "engine/table/pixel_summer.h"

#include <utility>

#include "engine/runtime/memory.h"

namespace apsp {

template <class T>
PixelSummer<T>::PixelSummer(const PixelGrid& grid, int workers)
    : grid_(grid),
      columns_(members_of(grid.column_group, grid.width)),
      locks_(grid.height),
      workers_(grid.size() > 0 ? workers : 0) {
  reserve_large(pixels_, grid.size());
  pixels_.resize(grid.size());
  for (auto& [worker] : workers_) worker.parts.resize(grid.width);
}

template <class T>
void PixelSummer<T>::deposit(std::size_t row_group, std::span<const PixelPart<T>> parts) {
  PixelSum* const pixels = &pixels_[row_group * parts.size()];
  const std::lock_guard lock(locks_[row_group].value);
  for (std::size_t g = 0; g < parts.size(); ++g) pixels[g].add(parts[g]);
}

template <class T>
void PixelSummer<T>::add_row(std::size_t row, std::span<const T> distances, int worker) {
  if (pixels_.empty()) return;
  std::vector<PixelPart<T>>& parts = workers_[worker].value.parts;
  for (std::size_t g = 0; g < parts.size(); ++g) {
    PixelPart<T> part;
    for (const std::uint32_t column : columns_[g]) part.take(distances[column]);
    parts[g] = part;
  }
  deposit(grid_.row_group[row], parts);
}

template <class T>
void PixelSummer<T>::add_scant_row(std::size_t row, std::span<const T> distances,
                                   std::span<const Vertex> columns, int worker) {
  if (pixels_.empty()) return;
  std::vector<PixelPart<T>>& parts = workers_[worker].value.parts;
  const auto for_each_entry = [&](auto visit) {
    for (const Vertex column : columns) {
      if (column < distances.size()) visit(grid_.column_group[column], distances[column]);
    }
  };
  for_each_entry([&](std::size_t g, T) { parts[g] = {}; });
  for_each_entry([&](std::size_t g, T distance) { parts[g].take(distance); });
  const std::size_t group = grid_.row_group[row];
  const std::lock_guard lock(locks_[group].value);
  for_each_entry([&](std::size_t g, T) {
    if (parts[g].count > 0) pixels_[group * parts.size() + g].add(std::exchange(parts[g], {}));
  });
}

template <class T>
void PixelSummer<T>::open_panel(std::span<const Vertex> rows, std::span<const Vertex> members,
                                int worker) {
  if (pixels_.empty()) return;
  Worker& own = workers_[worker].value;
  if (!own.sums || own.sums->lanes() < members.size())
    own.sums.emplace(grid_.width, members.size());
  own.lane_groups.clear();
  for (const Vertex member : members) own.lane_groups.push_back(grid_.row_group[rows[member]]);
}

template <class T>
void PixelSummer<T>::add_lines(std::span<const Vertex> columns, View<const T> lines, int worker) {
  if (pixels_.empty()) return;
  Worker& own = workers_[worker].value;
  if (own.sums->lines() + lines.rows > cpu::LineSums<T>::kMostLines) close_panel(worker);
  own.line_groups.resize(lines.rows);
  for (std::size_t i = 0; i < lines.rows; ++i) own.line_groups[i] = grid_.column_group[columns[i]];
  own.sums->add(lines, own.line_groups.data());
}

template <class T>
void PixelSummer<T>::close_panel(int worker) {
  if (pixels_.empty()) return;
  Worker& own = workers_[worker].value;
  const Groups lanes = members_of(own.lane_groups, grid_.height);
  for (std::size_t g = 0; g < grid_.height; ++g) {
    if (lanes[g].empty()) continue;
    own.sums->total(lanes[g], own.parts);
    deposit(g, own.parts);
  }
  own.sums->clear();
}

#define APSP_INSTANTIATE(T) template class PixelSummer<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
