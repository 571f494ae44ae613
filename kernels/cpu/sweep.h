// The sparse method's kernels on the CPU (after Delling et al. 2011, PHAST).
//
// They work on lines: one node's distances from a panel of sources, side by side in vector lanes.
// Arrays of lines are aligned to 64 bytes and have no gaps.
#pragma once

#include <span>

#include "kernels/length.h"
#include "kernels/shortcut.h"

namespace apsp::cpu {

/// Eight AVX-512 registers: wide enough to pay for the mispredicted end of each node's shortcuts.
inline constexpr std::size_t kLineBytes = 512;

template <class T>
inline constexpr std::size_t kLineLanes = kLineBytes / sizeof(T);

/// Upwards: lowers line shortcut.other of `lines` to `from` + shortcut.weight, for each shortcut.
template <class T>
void push(const T* from, std::span<const Shortcut<T>> shortcuts, T* lines);

/// Lowers `line` to line shortcut.other of `lines` + shortcut.weight, for each shortcut. Returns
/// whether that changed it.
template <class T>
bool pull(T* line, std::span<const Shortcut<T>> shortcuts, const T* lines);

/// Across: sets line v of `lines`, for each column v of `core`, to the least over e of line e of
/// `seeds` + core[entries[e]][v].
template <class T>
void cross(View<const T> core, std::span<const std::uint32_t> entries, const T* seeds, T* lines);

/// A run of nodes to sweep, each of which depends on earlier lines alone.
template <class T>
struct Descent {
  std::size_t begin;  ///< The nodes [begin, end) go to the lines from `out` on.
  std::size_t end;
  T* out;
  const T* lines;  ///< What the shortcuts refer to.
  const std::size_t*
      first;  ///< Node v's shortcuts are shortcuts[first[v]] to shortcuts[first[v + 1]].
  const Shortcut<T>* shortcuts;
  /// The nodes that the upward sweep reached, rising, and their lines.
  std::span<const std::uint32_t> seeded;
  const T* seeds;
};

/// Downwards: each node's line becomes the least of its seed and its shortcuts' lines + weights.
template <class T>
void descend(const Descent<T>& run);

}  // namespace apsp::cpu
