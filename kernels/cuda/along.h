// Sums along shortest paths, and loads on them, for a panel of sources on the GPU. All pointers but
// those of `levels` are to device memory.
#pragma once

#include <span>

#include "kernels/along.h"
#include "kernels/cuda/stream.h"

namespace apsp::cuda {

/// A panel has a multiple of this many lanes.
inline constexpr std::size_t kAlongLaneStep = 128;

struct AlongSource {
  std::uint32_t node;
  std::uint32_t row;  ///< In the panel's tables; kNoIndex for a lane that only fills the panel.
  Word potential;
};

/// Each swept node has a line, with an entry for each lane.
struct AlongPanel {
  KeyedHierarchy hierarchy;
  const SweptNode* swept;
  const std::uint32_t* line_of_node;
  const std::uint32_t* line_of_column;
  /// Where each level's lines start, and the last's end. Shortcuts come from earlier levels.
  std::span<const std::uint32_t> levels;
  std::size_t columns;

  std::size_t lanes;
  const AlongSource* sources;
  std::byte* scratch;  ///< Of along_lane_bytes() for each lane.
};

/// For `width` sums, or for loads if that is 0.
constexpr std::size_t along_lane_bytes(std::size_t height, std::size_t lines, std::size_t width) {
  const std::size_t words = width > 0 ? width : 1;
  return height * (sizeof(Rung) + words * sizeof(Word)) +
         lines * (sizeof(PathKey) + words * sizeof(Word) + sizeof(std::uint32_t));
}

/// Row r of table t goes to row r * (1 + width) + t of `entries`. Table 0 is the distances.
void sum_along(const AlongPanel& panel, const Summing& summing, View<Word> entries,
               const Stream& stream);

/// Adds `trips` to `flows`, by shortcut, and those that have a path to `arrived`.
void load_along(const AlongPanel& panel, View<const Load> trips, Load* flows, Load* arrived,
                const Stream& stream);

}  // namespace apsp::cuda
