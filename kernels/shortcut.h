// What the sweep kernels of both back ends read.
#pragma once

#include <cstddef>
#include <cstdint>

namespace apsp {

/// An arc between the row that owns it and row `other`.
template <class T>
struct alignas(sizeof(T) > 4 ? 16 : 8) Shortcut {
  std::uint32_t other;
  T weight;
};

/// The lines that the GPU sweeps at once, in its registers.
inline constexpr std::size_t kGroupLines = 8;

/// Where distances are the same both ways, a count of all pairs can do with half of them. This is
/// how often a source at line `source` then counts each of the lines from `begin` to `end`, which
/// are a cell, or all those before `trunk_end`. These go last in the order.
constexpr std::uint32_t times_counted(std::size_t source, std::size_t begin, std::size_t end,
                                      std::size_t trunk_end) {
  if (begin < trunk_end) return source < trunk_end ? 1 : 0;
  return source < trunk_end || source >= end ? 2 : source >= begin ? 1 : 0;
}

}  // namespace apsp
