// Keeps the nearest columns of a row, or of a panel's lanes, from true distances in host memory.
#pragma once

#include <span>
#include <vector>

#include "kernels/nearest.h"

namespace apsp {

/// No entry above this can enter the heap, and it is below kNoPath.
template <class T>
T entry_bound(const NearHeap<Wide<T>>& heap) {
  constexpr T kLongest = std::is_integral_v<T> ? kNoPath<T> - 1 : std::numeric_limits<T>::max();
  return heap.farthest().is_vacant() ? kLongest : static_cast<T>(heap.farthest().distance);
}

/// Entry i is of column column_of(i). Pairs that do not count must be kNoPath.
template <class T, class ColumnOf>
void keep_nearest(NearHeap<Wide<T>> heap, std::span<const T> entries, ColumnOf column_of) {
  T bound = entry_bound<T>(heap);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i] > bound) continue;
    heap.offer({entries[i], static_cast<std::uint32_t>(column_of(i))});
    bound = entry_bound<T>(heap);
  }
}

template <class T>
class NearLanes {
 public:
  /// Lane l has row rows[l] of `heaps`. With no places in a row, it does nothing.
  NearLanes(View<Near<Wide<T>>> heaps, std::span<const std::uint32_t> rows) {
    if (heaps.columns == 0) return;
    for (const std::uint32_t row : rows) {
      heaps_.push_back({heaps.row(row), heaps.columns});
      bounds_.push_back(entry_bound<T>(heaps_.back()));
    }
  }

  /// Line i is of column column_of(i). Pairs that do not count must be kNoPath.
  template <class ColumnOf>
  void add(View<const T> lines, ColumnOf column_of) {
    const std::size_t lanes = bounds_.size();
    T* const bounds = bounds_.data();
    for (std::size_t i = 0; i < lines.rows && lanes > 0; ++i) {
      const T* const line = lines.row(i);
      // Most lines have nothing for any lane, which this loop shows in vectors.
      T takers = 0;
#pragma omp simd reduction(+ : takers)
      for (std::size_t l = 0; l < lanes; ++l) takers += line[l] <= bounds[l] ? 1 : 0;
      for (std::size_t l = 0; takers > 0; ++l) {
        if (line[l] > bounds[l]) continue;
        --takers;
        heaps_[l].offer({line[l], column_of(i)});
        bounds[l] = entry_bound<T>(heaps_[l]);
      }
    }
  }

 private:
  std::vector<NearHeap<Wide<T>>> heaps_;
  std::vector<T> bounds_;
};

}  // namespace apsp
