// An ascent, turned round for the GPU: where the CPU pushes along up shortcuts one node at a
// time, the GPU pulls along them a level at a time, so that each line has one writer.
#pragma once

#include <optional>

#include "engine/sparse/hierarchy.h"
#include "kernels/cuda/sweep.h"

namespace apsp::gpu {

template <class T>
struct UpwardLevels {
  std::vector<cuda::UpwardNode>
      nodes;  ///< Level by level, and one more, which ends the last's shortcuts.
  std::vector<std::size_t> levels;  ///< Where each starts, and then where the last ends.
  std::vector<Shortcut<T>> shortcuts;

  /// A seed's line is its position, except that core entry e takes line first_entry_line + e, if
  /// that is given.
  UpwardLevels(const Ascent<T>& ascent, std::optional<std::size_t> first_entry_line);

  /// Of one node of a level.
  std::size_t most_shortcuts(std::size_t level) const;
};

}  // namespace apsp::gpu
