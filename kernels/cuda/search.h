// The search method's kernels on the GPU. All pointers are to device memory.
//
// A line is cut into strips of 512 bytes, which do not depend on each other. A warp takes one strip
// of a node, each thread a piece of 16 bytes, and pulls from the tails those pieces that changed.
#pragma once

#include <cstdint>

#include "kernels/cuda/stream.h"

namespace apsp::cuda {

inline constexpr std::size_t kPieceBytes = 16;
inline constexpr std::size_t kStripBytes = 32 * kPieceBytes;

/// Node v's tails are tails[first[v]] to tails[first[v + 1]].
struct InArcs {
  std::uint32_t nodes;
  const std::size_t* first;
  const std::uint32_t* tails;
  /// The order in which nodes are taken, or null for that of their numbers. It begins with the
  /// `hubs`, which have more than kMostWarpArcs tails, and get a block each.
  const std::uint32_t* order;
  std::uint32_t hubs;
};

/// A breadth-first search with one bit for each lane. A mask has a bit for each piece of a strip.
struct BitPanel {
  static constexpr std::size_t kPieceLanes = 8 * kPieceBytes;

  std::uint32_t pieces;   ///< In a line.
  std::uint32_t* unseen;  ///< Lines of the lanes that have yet to reach each node,
  std::uint32_t* open;    ///< and for each strip and node, the mask of the pieces that have any.
  /// The same for the lanes that reached it at this level, and room for the next. Pieces outside
  /// their mask are stale.
  std::uint32_t* news;
  std::uint32_t* changed;
  std::uint32_t* next_news;
  std::uint32_t* next_changed;
  std::uint32_t* live;  ///< One line: the lanes with any news.

  constexpr std::size_t strips() const { return ceil_div(pieces, kStripBytes / kPieceBytes); }
  constexpr std::size_t words() const { return pieces * kPieceLanes / 32; }  ///< In a line.
};

/// Level 0. Lane l starts at sources[l], and never reaches barred[l], which is the source itself
/// unless no arc leads to that. No source may repeat.
void start_bits(const InArcs& graph, const BitPanel& panel, const std::uint32_t* sources,
                const std::uint32_t* barred, std::size_t lanes, const Stream& stream);

/// Goes on to the next level, and swaps the panel's arrays to match.
void advance_bits(const InArcs& graph, BitPanel& panel, const Stream& stream);

/// Sets the panel's `live`, as each level must. Unless `counts` is null, sets counts[b * words() +
/// w] to the number of nodes with at least `least_role` that lane 32 w + b reaches at this level.
void count_bits(const InArcs& graph, const BitPanel& panel, const std::uint8_t* roles,
                std::uint8_t least_role, std::uint32_t* counts, const Stream& stream);

/// Writes `distance` in each lane of `lines` that reaches the line's node at this level.
template <class T>
void write_level(View<T> lines, const BitPanel& panel, T distance, const Stream& stream);

/// Lines at fast_pitch(), one for each node, that are relaxed in place.
template <class T>
struct RelaxedPanel {
  View<T> lines;
  std::uint64_t* changes;      ///< One for each strip and node.
  std::uint32_t* last_change;  ///< For each strip, the last pass that lowered a lane.

  constexpr std::size_t strips() const { return ceil_div(lines.columns * sizeof(T), kStripBytes); }
};

/// Pass 1. The lines hold their seeds; or else `sources` is given, and lane l becomes 0 in line
/// sources[l] and kNoPath in the others.
template <class T>
void start_relaxing(const RelaxedPanel<T>& panel, const std::uint32_t* sources,
                    const Stream& stream);

/// Passes count on from 2, until one is no strip's last change. None lowers a lane to more than
/// `limit`.
template <class T>
void relax_pass(const InArcs& graph, const T* weights, const RelaxedPanel<T>& panel,
                std::uint32_t pass, T limit, const Stream& stream);

}  // namespace apsp::cuda
