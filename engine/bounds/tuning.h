// When bounds pay (bench/extremes.py).
#pragma once

#include <array>
#include <cstddef>

namespace apsp {

/// Past both this mean degree and one arc in so many pairs, a few searches cost as much as closing
/// the matrix.
inline constexpr std::size_t kBoundedDegree = 32;
inline constexpr std::size_t kBoundedSparsity = 256;

/// The rows that the CPU's panels solve, at best, in the time of a single search; and the searches
/// that preparing those panels is worth.
inline constexpr std::size_t kRowsPerSearch = 1000;
inline constexpr std::size_t kLeastSearches = 8;

/// The rows with the best bounds that are solved first, to learn what the others must beat.
inline constexpr std::size_t kLeadingRows = 128;

/// Each round of sampling solves one in so many of the rows that are still open.
inline constexpr std::array<std::size_t, 2> kSampleSpacings = {64, 8};

}  // namespace apsp
