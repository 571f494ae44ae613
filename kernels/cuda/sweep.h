// The sparse method's kernels on the GPU (after Delling et al. 2011, PHAST).
//
// They work on a matrix of lines, at fast_pitch(). A line holds one node's distances from a panel
// of sources, one source to a lane. All pointers are to device memory.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/cuda/panel.h"
#include "kernels/cuda/stream.h"
#include "kernels/shortcut.h"

namespace apsp::cuda {

/// A node that the upward sweep reaches.
struct UpwardNode {
  std::uint32_t position;
  std::uint32_t line;
  std::size_t first_shortcut;  ///< Its shortcuts end where the next node's start.
};

/// Nodes that do not depend on each other.
template <class T>
struct Climb {
  const UpwardNode* nodes;
  std::size_t count;
  std::size_t most_shortcuts;    ///< Of one node.
  const Shortcut<T>* shortcuts;  ///< To the lines that each node is reached from.
  const std::uint32_t* sources;  ///< Each lane's position.
  std::uint8_t* seeded;          ///< Receives a mark for each line written.
};

/// Upwards: each node's line becomes the least of its shortcuts' lines + weights, and 0 in the lane
/// whose source it is.
template <class T>
void climb(View<T> lines, const Climb<T>& level, const Stream& stream);

/// Up to kGroupLines lines in a row. Their shortcuts have many tails in common, so each tail's line
/// is loaded once and relaxed into all of them, with kNoPath where there is no shortcut.
struct alignas(16) Group {
  std::uint32_t line = 0;
  /// Of tails before `line`. One more batch follows, with the weights within the group.
  std::uint32_t batches = 0;
  std::uint8_t size = 0;
  std::uint8_t counted = 0;  ///< A bit for each line that is a column.
  std::uint8_t reread = 0;   ///< And for each that is a tail of another group.
};

/// A batch has a weight for each thread of a warp.
inline constexpr std::size_t kBatchTails = 32 / kGroupLines;

struct alignas(16) Tails {
  std::array<std::uint32_t, kBatchTails> lines;
};

/// That from tail t to line i of the group is at t * kGroupLines + i.
template <class T>
using BatchWeights = std::array<T, kBatchTails * kGroupLines>;

/// In a group's last batch, the place of the weight from one of its lines to a later one.
constexpr std::size_t place_within(std::size_t from, std::size_t to) {
  return to * (to - 1) / 2 + from;
}

/// Groups of which each may depend on those before it. They end where the next run's start.
struct Run {
  std::size_t first_group = 0;
  std::size_t first_batch = 0;
  std::uint32_t first_cell = 0;  ///< That depends on it.
};

/// Runs that do not depend on each other. Each array can be read one item past its last.
template <class T>
struct Descent {
  const Run* runs;
  std::size_t count;
  const Group* groups;
  const Tails* tails;
  const BatchWeights<T>* weights;
  const std::uint8_t* seeded;
  std::uint32_t cells;  ///< A run is skipped unless its first cell is less.
};

/// Counts and maxima that a descent takes on its way, so that no line is read back for them.
/// Distances must need no restoring, and be 0 in each lane's own column.
template <class T>
struct SweepCount {
  const std::uint8_t* counted =
      nullptr;  ///< Marks the lines that are columns; null for no counting.
  /// If given, each lane's position, and the lines of each run are counted times_counted().
  const std::uint32_t* halved = nullptr;
  std::size_t trunk_end = 0;
  const Source<T>* sources = nullptr;
  std::size_t columns = 0;
  Tally<Wide<T>>* tallies = nullptr;  ///< Each lane has the one that its Source names.
};

/// Sets the tallies from all of `lines`, which are final and count as one run.
template <class T>
void start_count(View<T> lines, const SweepCount<T>& counting, const Stream& stream);

/// Downwards: each line becomes the least of its shortcuts' lines + weights and, if seeded, itself.
/// With a counting the lines are added to it, and only those that are reread are written.
template <class T>
void descend(View<T> lines, const Descent<T>& level, const SweepCount<T>& counting,
             const Stream& stream);

}  // namespace apsp::cuda
