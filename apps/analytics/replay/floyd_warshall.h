// The textbook's Floyd-Warshall, whose order of pivots fixes NetworkX's predecessors and roundings.
#pragma once

#include <apsp/options.h>

#include <cstdint>

namespace apsp::replay {

/// What NetworkX knows of a pair besides its length.
struct Pair {
  std::int32_t before;  ///< The predecessor.
  std::int16_t pivot;   ///< The one that first gave the pair a path; left as it is for an edge.
  std::int16_t is_real;
};

/// A pivot must fit a Pair.
inline constexpr std::size_t kMostPivots = INT16_MAX;

/// Closes two n x n matrices. False, with their entries unspecified, if there is a negative cycle.
bool close_in_order(std::size_t n, double* lengths, Pair* pairs, const Control& control);

}  // namespace apsp::replay
