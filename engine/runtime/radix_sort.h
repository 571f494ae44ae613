// A least-significant-digit radix sort.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "engine/runtime/monitor.h"

namespace apsp {

/// Sorts by key(item), which has at most `key_bits` bits, in linear time. `spare` has room for as
/// many items, and the result is in one of the two. Throws Interrupted.
template <class T, class Key>
std::span<T> radix_sort(std::span<T> items, T* spare, int key_bits, Key key,
                        const Control& control) {
  // Chosen with bench/read.py: the open cache line of every digit fits the L2 cache.
  constexpr int kMostDigitBits = 11;
  constexpr std::size_t kLeastItems = 256;
  if (std::ranges::is_sorted(items, {}, key)) return items;
  if (items.size() < kLeastItems) {
    std::ranges::sort(items, {}, key);
    return items;
  }
  const int digit_bits = static_cast<int>(ceil_div(key_bits, ceil_div(key_bits, kMostDigitBits)));
  const std::size_t mask = (std::size_t{1} << digit_bits) - 1;
  std::vector<std::size_t> places(mask + 1);
  std::vector<std::size_t> counts(mask + 1);
  T* from = items.data();
  for_each_index(items.size(), control,
                 [=, count = counts.data()](std::size_t i) { ++count[key(from[i]) & mask]; });
  for (int shift = 0; shift < key_bits; shift += digit_bits) {
    std::exclusive_scan(counts.begin(), counts.end(), places.begin(), std::size_t{0});
    std::ranges::fill(counts, 0);
    // Each pass also counts the digits for the next.
    for_each_index(items.size(), control,
                   [=, place = places.data(), count = counts.data()](std::size_t i) {
                     const T item = from[i];
                     const std::uint64_t digits = key(item) >> shift;
                     spare[place[digits & mask]++] = item;
                     if (shift + digit_bits < key_bits) ++count[digits >> digit_bits & mask];
                   });
    std::swap(from, spare);
  }
  return {from, items.size()};
}

}  // namespace apsp
