// The layout in which both methods hand over their distances: a line for each target, with a panel
// of sources side by side in its lanes. All pointers are to device memory.
#pragma once

#include <cstdint>

#include "kernels/length.h"
#include "kernels/restore.h"

namespace apsp::cuda {

/// What a lane stands for.
template <class T>
struct Source {
  std::uint32_t own_column;  ///< Its own vertex, which may be no column.
  std::uint32_t tally;       ///< Where its figures go, or its row of a table.
  Wide<T> potential;
};

/// Reduced distances, and what turns them into true ones.
template <class T>
struct Panel {
  View<const T> lines;
  const Source<T>* sources = nullptr;
  std::size_t columns = 0;                 ///< Of the result.
  const std::uint32_t* line_of = nullptr;  ///< For each column; null if that is its own number.
  bool needs_restoring = false;
  Restore<T> restore = {};
  const Wide<T>* potentials = nullptr;  ///< For each column; null if all are 0.

  constexpr std::size_t lanes() const { return lines.columns; }

  constexpr Panel part(std::size_t first_lane, std::size_t count) const {
    Panel narrower = *this;
    narrower.lines = lines.block(0, first_lane, lines.rows, count);
    narrower.sources += first_lane;
    return narrower;
  }

  constexpr T reduced(std::size_t lane, std::size_t column) const {
    return lines.row(line_of != nullptr ? line_of[column] : column)[lane];
  }

  constexpr T restored(T distance, const Source<T>& source, std::size_t column) const {
    return restore(distance, potentials != nullptr ? potentials[column] - source.potential : 0);
  }
};

}  // namespace apsp::cuda
