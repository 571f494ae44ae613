// The sparse method's kernels on the GPU (after Delling et al. 2011, PHAST).
//
// They work on a matrix of lines, at fast_pitch(). A line holds one vertex's distances from a panel
// of sources, one source to a lane. All pointers are to device memory.
#pragma once

#include <cstdint>

#include "kernels/cuda/panel.h"
#include "kernels/cuda/stream.h"
#include "kernels/shortcut.h"

namespace apsp::cuda {

/// A vertex that the upward sweep reaches.
struct UpwardNode {
  std::uint32_t vertex;
  std::uint32_t line;
  std::size_t first_shortcut;  ///< Its shortcuts end where the next node's start.
};

/// UpwardLevel that do not depend on each other.
template <class T>
struct Climb {
  const UpwardNode* nodes;
  std::size_t count;
  const Shortcut<T>* shortcuts;  ///< To the lines that each node is reached from.
  const std::uint32_t* sources;  ///< Each lane's vertex.
  std::uint8_t* seeded;          ///< Receives a mark for each line written.
};

/// Upwards: each node's line becomes the least of its shortcuts' lines + weights, and 0 in the lane
/// whose source it is.
template <class T>
void climb(View<T> lines, const Climb<T>& level, const Stream& stream);

/// The lines from `begin` to `end`, each of which may depend on those before it.
struct Run {
  std::uint32_t begin;
  std::uint32_t end;
};

/// Runs that do not depend on each other.
template <class T>
struct Descent {
  const Run* runs;
  std::size_t count;
  const std::size_t*
      first;  ///< Line v's shortcuts are shortcuts[first[v]] to shortcuts[first[v + 1]].
  const Shortcut<T>* shortcuts;
  const std::uint8_t* seeded;
};

/// The bits of SweepCount::roles.
inline constexpr std::uint8_t kCounted = 1;  ///< The line is a column.
inline constexpr std::uint8_t kReread = 2;   ///< A shortcut leads to it.

/// Counts and maxima that a descent takes on its way, so that no line is read back for them.
/// Distances must need no restoring, and be 0 in each lane's own column.
template <class T>
struct SweepCount {
  const std::uint8_t* roles = nullptr;  ///< For each line; null for no counting.
  const Source<T>* sources = nullptr;
  std::size_t columns = 0;
  Tally<Wide<T>>* tallies = nullptr;  ///< Each lane has the one that its Source names.
};

/// Sets the tallies from all of `lines`, which are final.
template <class T>
void start_count(View<T> lines, const SweepCount<T>& counting, const Stream& stream);

/// Downwards: each line becomes the least of its shortcuts' lines + weights and, if seeded, itself.
/// With a counting the lines are added to it, and only those that are kReread are written.
template <class T>
void descend(View<T> lines, const Descent<T>& level, const SweepCount<T>& counting,
             const Stream& stream);

}  // namespace apsp::cuda
