// Which of a table's rows the planner tries.
#pragma once

#include <algorithm>
#include <cmath>

namespace apsp {

/// The index, below `count`, of trial number `trial`. Multiples of the golden ratio fall in with no
/// period of the rows, and spread evenly however early they stop.
inline std::size_t tried_row(std::size_t trial, std::size_t count) {
  const double place = std::fmod(0.5 + 0.6180339887498949 * static_cast<double>(trial), 1);
  return static_cast<std::size_t>(place * static_cast<double>(count));
}

/// While trials come cheap they go on up to this many, since a few dear rows can hide among many
/// that reach nothing. A run of rows that they all miss is only about a hundred long.
inline std::size_t most_trials(std::size_t count, std::size_t least) {
  return std::max(std::min(count, least), count / 64);
}

}  // namespace apsp
