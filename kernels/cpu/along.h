// Sums along shortest paths, and loads on them, for a panel of sources on the CPU.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/along.h"

namespace apsp::cpu {

inline constexpr std::size_t kAlongLanes = 16;

template <class T>
struct alignas(64) Lanes : std::array<T, kAlongLanes> {};

/// One thread's memory. Shortcuts lead to ancestors alone, so in preorder a line for each depth
/// will do, and those stay in cache.
struct AlongPanel {
  KeyedHierarchy hierarchy;
  std::span<const SweptNode> swept;   ///< Rising.
  Lanes<std::uint32_t> sources = {};  ///< Rising. They may repeat.

  std::vector<Rung> rungs = {};  ///< By lane, and then by depth.
  std::vector<double> rung_sums = {};
  std::vector<Load> rung_loads = {};
  std::vector<Lanes<std::int64_t>> keys = {};  ///< By depth: the high words, and the low ones.
  std::vector<Lanes<double>> sums = {};
  std::vector<Lanes<Load>> loads = {};
  std::vector<Lanes<std::uint32_t>> taken = {};  ///< The shortcuts to each swept node.

  static double bytes(std::size_t height, std::size_t swept, std::size_t width) {
    return static_cast<double>(kAlongLanes *
                               (height * (sizeof(Rung) + 32 + 16 * width) + 4 * swept));
  }
};

/// Writes each column's distances to `entries`, followed by its sums.
void sum_along(AlongPanel& panel, const Summing& summing, const Lanes<Word>& potentials,
               Lanes<Word>* entries);

/// Adds the `trips` to each column to `flows`, by shortcut. Returns those that have a path.
Load load_along(AlongPanel& panel, const Lanes<Load>* trips, Load* flows);

}  // namespace apsp::cpu
