// Entries of weight and distance matrices as numbers that add up without error where they can.
#pragma once

#include <apsp/row_source.h>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp::paths {

/// Whether the table's distances and its graph's weights can be integers on one scale.
inline bool adds_exactly(const Description& table) {
  return table.decimals && table.decimals == data_of(table.graph).weights.decimals;
}

/// With W = int64_t, `entry` times `scale`, which is 10^decimals; with W = double, `entry` itself.
template <class W, class T>
W to_length(T entry, double scale) {
  if (entry == kNoPath<T>) return kNoPath<W>;
  if constexpr (std::is_integral_v<W> && std::is_floating_point_v<T>) {
    if (scale != 1) return scaled(entry, scale);
  }
  return static_cast<W>(entry);
}

}  // namespace apsp::paths
