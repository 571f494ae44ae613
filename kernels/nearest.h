// How both back ends keep a row's nearest columns: in a heap of fixed size, the farthest on top.
#pragma once

#include "kernels/length.h"

namespace apsp {

/// A column and its true distance. Ties go to the earlier column. W is int64_t or double.
template <class W>
struct Near {
  W distance = kNoPath<W>;  ///< By default it is a vacant place, which comes after any other.
  std::uint32_t column = ~0U;

  constexpr bool is_vacant() const { return distance == kNoPath<W>; }
  constexpr bool operator<(const Near& other) const {
    return distance < other.distance || (distance == other.distance && column < other.column);
  }
};

/// Someone else's `size` places, `stride` apart, which start vacant. There is at least one.
template <class W>
struct NearHeap {
  Near<W>* places;
  std::size_t size;
  std::size_t stride = 1;

  constexpr Near<W>& operator[](std::size_t i) const { return places[i * stride]; }
  constexpr Near<W> farthest() const { return places[0]; }

  /// Puts `offer` in place of the farthest, if it comes before that.
  constexpr void offer(Near<W> offer) const {
    if (!(offer < farthest())) return;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && (*this)[child] < (*this)[child + 1]) ++child;
      if (!(offer < (*this)[child])) break;
      (*this)[hole] = (*this)[child];
      hole = child;
    }
    (*this)[hole] = offer;
  }
};

}  // namespace apsp
