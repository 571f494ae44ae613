// Breadth-first search from many sources at once, one bit for each (Then et al. 2014).
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/length.h"

namespace apsp::cpu {

inline constexpr std::size_t kBitLanes = 256;

/// One bit for each source.
struct alignas(kBitLanes / 8) Bits {
  std::array<std::uint64_t, kBitLanes / 64> words;
};

/// The memory of a search, which later ones reuse.
struct BitSearch {
  std::vector<Bits> seen;
  /// Bit b of each hop count. Kept like this, a count costs no more than the search that found it.
  std::vector<std::vector<Bits>> planes;
  std::size_t planes_used = 0;
  std::vector<Bits> offered;
  std::vector<std::uint32_t> touched;
  std::vector<std::pair<std::uint32_t, Bits>> frontier;
};

/// Searches up to `max_hops` arcs from up to kBitLanes different sources. Vertex v's heads are
/// heads[first[v]] to heads[first[v + 1]].
void search_bits(std::span<const std::size_t> first, const std::uint32_t* heads,
                 std::span<const std::uint32_t> sources, std::size_t max_hops, BitSearch& search,
                 const Heartbeat& heartbeat);

/// Writes the hop counts times `weight`, which must fit the integer type T, of the vertices from
/// `begin` on. `lines` has kBitLanes columns.
template <class T>
void expand_bits(const BitSearch& search, std::size_t begin, T weight, View<T> lines);

}  // namespace apsp::cpu
