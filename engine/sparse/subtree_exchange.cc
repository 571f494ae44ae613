#include "engine/sparse/subtree_exchange.h"

#include <algorithm>

namespace apsp {
namespace {

/// Of all that decides the subtrees. A Neighbour may have padding, so its fields go one by one.
template <class T>
std::uint64_t subtrees_key(const Lists<Neighbour<T>>& graph, std::span<const Vertex> roots) {
  std::uint64_t key = key_of<std::size_t>(graph.first, key_of(roots, sizeof(T)));
  const auto add = [&]<class Field>(Field Neighbour<T>::* field) {
    std::vector<Field> fields(graph.all.size());
    std::ranges::transform(graph.all, fields.begin(), field);
    key = key_of<Field>(fields, key);
  };
  add(&Neighbour<T>::other);
  add(&Neighbour<T>::out);
  add(&Neighbour<T>::in);
  return key;
}

/// Calls move(address, bytes) for the parts of a rank's subtrees, in the order of its message. The
/// size of each list comes before its items, so `move` may read as well as write.
template <class T>
void for_each_part(std::span<ContractedSubtree<T>> subtrees, std::span<const int> owners, int rank,
                   const std::function<void(void*, std::size_t)>& move) {
  const auto move_list = [&]<class Item>(std::vector<Item>& list) {
    std::size_t size = list.size();
    move(&size, sizeof size);
    list.resize(size);
    if (size > 0) move(list.data(), size * sizeof(Item));
  };
  for (std::size_t i = 0; i < subtrees.size(); ++i) {
    if (owners[i] != rank) continue;
    move(&subtrees[i].boundary, sizeof subtrees[i].boundary);
    move_list(subtrees[i].nodes);
    move_list(subtrees[i].neighbours.first);
    move_list(subtrees[i].neighbours.all);
  }
}

}  // namespace

std::vector<int> deal_subtrees(std::span<const double> steps, int ranks) {
  std::vector<int> owners;
  std::vector<double> dealt(ranks);
  for (const double more : steps) {
    const auto idlest = std::ranges::min_element(dealt);
    *idlest += more;
    owners.push_back(static_cast<int>(idlest - dealt.begin()));
  }
  return owners;
}

template <class T>
void exchange_subtrees(Partners& partners, const Lists<Neighbour<T>>& graph,
                       std::span<const Vertex> roots, std::span<const int> owners, double room,
                       std::span<ContractedSubtree<T>> subtrees) {
  const std::uint64_t key = key_of(owners, subtrees_key(graph, roots));
  std::size_t size = 0;
  for_each_part(subtrees, owners, partners.rank(),
                [&](void*, std::size_t bytes) { size += bytes; });
  const Message own(size);
  std::byte* to = own.data.get();
  for_each_part(subtrees, owners, partners.rank(), [&](void* part, std::size_t bytes) {
    to = std::copy_n(static_cast<const std::byte*>(part), bytes, to);
  });
  partners.exchange(key, own, room, [&](int rank, const Message& message) {
    const std::byte* from = message.data.get();
    for_each_part(subtrees, owners, rank, [&](void* part, std::size_t bytes) {
      std::memcpy(part, from, bytes);
      from += bytes;
    });
  });
}

#define APSP_INSTANTIATE(T)                                                                       \
  template void exchange_subtrees(Partners&, const Lists<Neighbour<T>>&, std::span<const Vertex>, \
                                  std::span<const int>, double, std::span<ContractedSubtree<T>>);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
