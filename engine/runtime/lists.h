// Lists packed into one array (compressed sparse rows), and the counting sort that makes them.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace apsp {

template <class Item, class Index = std::size_t>
struct Lists {
  std::vector<Index> first = {0};  ///< List i is all[first[i]] up to all[first[i + 1]].
  std::vector<Item> all = {};

  std::size_t size() const { return first.size() - 1; }
  std::span<const Item> operator[](std::size_t i) const {
    return {all.data() + first[i], all.data() + first[i + 1]};
  }
  double bytes() const {
    return static_cast<double>(first.size() * sizeof(Index) + all.size() * sizeof(Item));
  }

  /// Ends a list with the items added to `all` since the last one.
  void close() { first.push_back(static_cast<Index>(all.size())); }
};

/// Sorts items into `keys` lists, stably. each(emit) is called twice, and must both times call
/// emit(key, item) for the same items.
/// A third argument, if given, is told the item's place, for arrays that go beside `all`. Threads
/// may emit at once under different keys.
template <class Item, class Index = std::size_t, class Each>
Lists<Item, Index> counting_sort(std::size_t keys, const Each& each) {
  // Counted two places on, first[key + 1] runs from the start of its list to the start of the next.
  Lists<Item, Index> lists{std::vector<Index>(keys + 2)};
  Index* const first = lists.first.data();
  each([first](std::size_t key, const Item&, auto&&...) { ++first[key + 2]; });
  std::partial_sum(first, first + keys + 2, first);
  lists.all.resize(lists.first.back());
  each([first, all = lists.all.data()](std::size_t key, const Item& item, auto&&... beside) {
    const Index place = first[key + 1]++;
    all[place] = item;
    (beside(place), ...);
  });
  lists.first.pop_back();
  return lists;
}

using Groups = Lists<std::uint32_t, std::uint32_t>;

/// For each of `count` groups, the indices at which `group_of` names it, rising.
inline Groups members_of(std::span<const std::uint32_t> group_of, std::size_t count) {
  return counting_sort<std::uint32_t, std::uint32_t>(count, [&](auto emit) {
    for (std::uint32_t i = 0; i < group_of.size(); ++i) emit(group_of[i], i);
  });
}

}  // namespace apsp
