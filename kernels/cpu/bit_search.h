// Breadth-first search from many sources at once, one bit for each (Then et al. 2014). A level with
// a small frontier pushes along its arcs. Otherwise each node pulls, and stops once it has all the
// bits that it lacked (Beamer et al. 2012).
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/cpu/buffer.h"
#include "kernels/length.h"

namespace apsp::cpu {

/// A cache line.
inline constexpr std::size_t kBitLanes = 512;

/// One bit for each source.
struct alignas(kBitLanes / 8) Bits {
  std::array<std::uint64_t, kBitLanes / 64> words;
};

/// Node v's neighbours are nodes[first[v]] to nodes[first[v + 1]].
struct Neighbours {
  const std::size_t* first;
  const std::uint32_t* nodes;
};

class BitSearch {
 public:
  /// It is fastest if each node's tails begin with the greatest hubs.
  BitSearch(std::size_t nodes, Neighbours heads, Neighbours tails);

  /// The lines that it has for each node, before keep_level() adds one for each bit of a level.
  static constexpr std::size_t kLines = 3;

  /// Lane l starts at sources[l], and never reaches barred[l], which is the source itself unless no
  /// arc leads to that. No source may repeat.
  void start(std::span<const std::uint32_t> sources, std::span<const std::uint32_t> barred);

  /// Goes on to the next level, and returns the nodes that some lane reaches there.
  std::span<const std::uint32_t> advance();

  /// Sets each lane's count to how many of `nodes` it reaches at this level.
  void count(std::span<const std::uint32_t> nodes,
             std::span<std::uint32_t, kBitLanes> counts) const;

  /// Notes this level for expand().
  void keep_level();

  /// Writes a node's levels times `weight`, which must fit the integer type T, or else kNoPath.
  template <class T>
  void expand(std::uint32_t node, T weight, T* line) const;

  struct State {
    std::size_t nodes;
    Neighbours heads;
    Neighbours tails;
    Buffer<Bits> seen;
    Buffer<Bits> news;  ///< The lanes that reached each node at this level.
    Buffer<Bits> next;  ///< Zero between levels.
    Bits live = {};     ///< The lanes with any news.
    std::vector<std::uint32_t> frontier = {};
    std::vector<std::uint32_t> reached = {};  ///< The next frontier.
    std::vector<std::uint32_t> open = {};  ///< All nodes that lack a live lane, and maybe others.
    std::size_t open_arcs = 0;
    std::vector<std::uint8_t> offered = {};
    std::size_t level = 0;
    /// Bit b of each level. Kept like this, a level costs no more than the search that found it.
    std::vector<Buffer<Bits>> planes = {};
    std::size_t planes_used = 0;
  };

 private:
  State state_;
};

}  // namespace apsp::cpu
