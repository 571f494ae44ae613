// One shortest path for each pair, through a customised hierarchy: what both back ends share.
//
// A source climbs through its ancestors in the contraction tree, and a panel of sources then
// descends to the columns. Each node takes the shortcut that gives it the least key. Sums follow
// those shortcuts forwards, and trips follow them backwards (Buchhold et al. 2018).
#pragma once

#include <bit>

#include "kernels/path_key.h"
#include "kernels/restore.h"

namespace apsp {

inline constexpr std::uint32_t kNoIndex = ~std::uint32_t{0};

struct KeyedShortcut {
  PathKey key;
  std::uint32_t other;  ///< An ancestor of its owner.
  std::uint32_t other_depth;
};

/// Nodes go by their place in preorder.
struct TreeNode {
  std::uint32_t parent;  ///< kNoIndex for a root.
  std::uint32_t depth;
  std::uint32_t subtree;  ///< How many nodes are below it, with itself.
};

struct KeyedHierarchy {
  const TreeNode* nodes;
  /// The shortcuts up from node v start at first[2v], and those down to it at first[2v + 1].
  const std::uint32_t* first;
  const KeyedShortcut* shortcuts;
  std::uint32_t height;  ///< More than any depth.
};

/// A node that panels descend to.
struct SweptNode {
  std::uint32_t node;
  std::uint32_t column;  ///< Or kNoIndex.
};

/// How a source climbs to its ancestor of one depth.
struct Rung {
  PathKey key;
  std::uint32_t shortcut;  ///< kNoIndex at the source, and where it cannot climb to.
  std::uint32_t from;      ///< The depth that this starts at.
};

/// Fills a rung for each depth down to the source's.
constexpr void climb(const KeyedHierarchy& hierarchy, std::uint32_t source, Rung* rungs) {
  const std::uint32_t start = hierarchy.nodes[source].depth;
  for (std::uint32_t d = 0; d < start; ++d) rungs[d] = {kNoPath<PathKey>, kNoIndex, 0};
  rungs[start] = {0, kNoIndex, 0};
  for (std::uint32_t v = source, d = start; d > 0; v = hierarchy.nodes[v].parent, --d) {
    const PathKey own = rungs[d].key;
    if (own == kNoPath<PathKey>) continue;
    for (std::uint32_t s = hierarchy.first[2 * v]; s < hierarchy.first[2 * v + 1]; ++s) {
      const KeyedShortcut shortcut = hierarchy.shortcuts[s];
      Rung& rung = rungs[shortcut.other_depth];
      if (own + shortcut.key < rung.key) rung = {own + shortcut.key, s, d};
    }
  }
}

/// `values` has `width` for each shortcut, and `sums` gets as many for each rung.
constexpr void sum_over_rungs(const Rung* rungs, std::uint32_t start, const double* values,
                              std::size_t width, double* sums) {
  for (std::uint32_t d = start + 1; d-- > 0;) {
    const Rung rung = rungs[d];
    for (std::size_t k = 0; k < width; ++k) {
      sums[d * width + k] = rung.shortcut == kNoIndex
                                ? 0
                                : sums[rung.from * width + k] + values[rung.shortcut * width + k];
    }
  }
}

/// Trips, as multiples of a unit so small that all of them add up exactly.
using Load = std::uint64_t;

/// Takes the loads of the rungs back to the source, and calls add(shortcut, load) on the way.
/// Returns what arrives, and leaves all `loads` 0.
template <class Add>
constexpr Load load_rungs(const Rung* rungs, std::uint32_t start, Load* loads, Add add) {
  for (std::uint32_t d = 0; d < start; ++d) {
    if (loads[d] != 0 && rungs[d].shortcut != kNoIndex) {
      add(rungs[d].shortcut, loads[d]);
      loads[rungs[d].from] += loads[d];
    }
    loads[d] = 0;
  }
  const Load arrived = loads[start];
  loads[start] = 0;
  return arrived;
}

/// The bits of an int64_t or a double.
using Word = std::uint64_t;

/// From a key to the entry of a table of distances.
struct DistanceRule {
  enum class Kind { kIntegers, kDecimals, kFloats };

  Kind kind = Kind::kIntegers;
  KeyScale scale = {};
  double divisor = 1;  ///< Of decimals.
  Restore<std::int64_t> exact = {};
  Restore<double> inexact = {};

  constexpr Word no_path() const {
    return kind == Kind::kIntegers ? kNoPath<std::int64_t> : std::bit_cast<Word>(kNoPath<double>);
  }

  /// `from` and `to` are the potentials of the path's ends.
  constexpr Word operator()(std::uint64_t high, std::uint64_t low, Word from, Word to) const {
    if (kind == Kind::kFloats) {
      return of_real(high >= high_word(kNoPath<PathKey>) ? kNoPath<double> : scale.real(high, low),
                     from, to);
    }
    if (high >> (scale.shift - 1) != 0) return no_path();
    const std::int64_t distance = exact(static_cast<std::int64_t>(scale.integer(high, low)),
                                        static_cast<std::int64_t>(to - from));
    return kind == Kind::kIntegers ? distance
                                   : std::bit_cast<Word>(to_entry<double>(distance, divisor));
  }

  constexpr Word of_real(double reduced, Word from, Word to) const {
    return std::bit_cast<Word>(
        inexact(reduced, std::bit_cast<double>(to) - std::bit_cast<double>(from)));
  }
};

/// What a panel sums, and how that becomes a table of distances and then `width` tables of doubles.
struct Summing {
  std::size_t width;
  const double* values;    ///< `width` for each shortcut.
  const double* divisors;  ///< Of each sum.
  const Word* potentials;  ///< Of each column.
  DistanceRule rule;

  constexpr Word entry(std::size_t k, double sum, Word distance) const {
    return std::bit_cast<Word>(distance == rule.no_path() ? kNoPath<double> : sum / divisors[k]);
  }
};

}  // namespace apsp
