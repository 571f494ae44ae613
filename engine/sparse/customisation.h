// Gives the links of a filled graph their lengths under one metric, and finds those that shortest
// paths need: the perfect customisation of Dibbelt et al. 2016.
#pragma once

#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/sparse/filled_graph.h"
#include "kernels/cpu/buffer.h"
#include "kernels/path_key.h"

namespace apsp {

/// What a way stands for: two ways through a lower node or, with no second, arc `first`.
struct Halves {
  std::uint32_t first;
  std::uint32_t second;
};

/// An entry for each way of each link.
template <class T>
struct Customisation {
  cpu::Buffer<T> lengths;      ///< The distance between its ends.
  cpu::Buffer<bool> needed;    ///< Whether a path through lower nodes has that length.
  cpu::Buffer<Halves> halves;  ///< For PathKey alone. Those of a needed way are needed.

  static double bytes(const FilledGraph& filled) {
    constexpr std::size_t kHalves = std::is_same_v<T, PathKey> ? sizeof(Halves) : 0;
    return static_cast<double>(2 * filled.links() * (sizeof(T) + 1 + kHalves));
  }
};

/// T is a length type or PathKey, and `weights` has one for each arc. The result does not depend on
/// the number of threads.
template <class T>
Customisation<T> customise(const Embedding& embedding, std::span<const T> weights,
                           const Control& control);

/// The needed ways as lists, on the control's threads. source(list) gives a position, and 0 for its
/// ways up or 1 for its ways down. item(way, upper end) gives what stands for one.
template <class Item, class Index>
Lists<Item, Index> list_needed(const FilledGraph& filled, const bool* needed, std::size_t count,
                               const Control& control, const auto& source, const auto& item) {
  constexpr std::size_t kListsPerTask = 2048;
  // Which ways are needed cannot be guessed, so neither pass has a branch on that.
  Lists<Item, Index> lists{std::vector<Index>(count + 1)};
  for_each_in_parallel(count, kListsPerTask, control, [&](std::size_t list) {
    const auto [v, way] = source(list);
    if (v == kNoVertex) return;
    Index size = 0;
    for (std::uint32_t l = filled.above.first[v]; l < filled.above.first[v + 1]; ++l)
      size += needed[2 * l + way];
    lists.first[list + 1] = size;
  });
  std::partial_sum(lists.first.begin(), lists.first.end(), lists.first.begin());
  reserve_large(lists.all, lists.first.back());
  lists.all.resize(lists.first.back());
  for_each_in_parallel(count, kListsPerTask, control, [&](std::size_t list) {
    Item* out = lists.all.data() + lists.first[list];
    const Item* const end = lists.all.data() + lists.first[list + 1];
    if (out == end) return;
    const auto [v, way] = source(list);
    for (std::uint32_t l = filled.above.first[v]; out != end; ++l) {
      *out = item(2 * l + way, filled.above.all[l]);
      out += needed[2 * l + way];
    }
  });
  return lists;
}

}  // namespace apsp
