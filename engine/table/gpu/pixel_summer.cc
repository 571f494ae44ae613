#include "engine/table/gpu/pixel_summer.h"

#include <algorithm>

#include "engine/runtime/lists.h"

namespace apsp::gpu {
namespace {

/// Enough strips to fill the card, however few the pixels.
constexpr std::size_t kStripColumns = 1024;

/// The scratch memory for parts, which kDeviceSlackBytes leaves room for.
constexpr std::size_t kPartBytes = std::size_t{32} << 20;

}  // namespace

PixelSummer::PixelSummer(const PixelGrid& grid, cuda::Stream& stream)
    : grid_(grid), stream_(stream) {
  if (grid.size() == 0) return;
  const Groups columns = members_of(grid.column_group, grid.width);
  std::vector<std::uint32_t> first_column;
  std::vector<std::uint32_t> first_strip = {0};
  for (std::size_t g = 0; g < grid.width; ++g) {
    for (std::size_t i = columns.first[g]; i < columns.first[g + 1]; i += kStripColumns) {
      first_column.push_back(i);
    }
    first_strip.push_back(first_column.size());
  }
  first_column.push_back(columns.all.size());
  fold_.strips = {first_strip.back(), first_column_.assign(first_column, stream),
                  columns_.assign(columns.all, stream)};
  fold_.width = grid.width;
  fold_.first_strip = first_strip_.assign(first_strip, stream);
  fold_.pixels = pixels_.assign_zeros(grid.size(), stream);
}

template <class T>
void PixelSummer::add(const cuda::Panel<T>& panel, std::span<const Vertex> rows,
                      std::span<const Vertex> members) {
  if (fold_.strips.count == 0) return;
  constexpr std::size_t kWholeReads = 64;  // lanes
  const std::size_t step =
      round_up(ceil_div(kPartBytes, fold_.strips.count * sizeof(PixelPart<T>)), kWholeReads);
  for (std::size_t first = 0; first < members.size(); first += step) {
    std::vector<std::uint32_t> group_of;
    for (const Vertex member : members.subspan(first, std::min(step, members.size() - first))) {
      group_of.push_back(grid_.row_group[rows[member]]);
    }
    const Groups lanes = members_of(group_of, grid_.height);
    fold_.lanes = {grid_.height, first_lane_.assign(lanes.first, stream_),
                   lanes_.assign(lanes.all, stream_)};
    cuda::add_pixels(panel.part(first, group_of.size()), fold_, stream_);
  }
}

std::vector<PixelSum> PixelSummer::pixels() const {
  std::vector<PixelSum> pixels(grid_.size());
  pixels_.read(pixels, stream_);
  return pixels;
}

#define APSP_INSTANTIATE(T)                                                      \
  template void PixelSummer::add(const cuda::Panel<T>&, std::span<const Vertex>, \
                                 std::span<const Vertex>);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
