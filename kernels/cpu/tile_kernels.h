// The one-thread vector routines that the dense CPU solvers are composed of.
#pragma once

#include <cstddef>

#include "kernels/cpu/dense_policy.h"
#include "kernels/length.h"

namespace apsp::cpu {

/// Packed panels may be addressed from any column that is a multiple of this.
template <class T>
inline constexpr std::size_t kStripLanes = policy::kStripBytes / sizeof(T);

template <class T>
struct TileKernels {
  /// Floyd-Warshall on a matrix of at most policy::kDirectVertices.
  void (*close)(View<T> d);

  /// Lays `b` out in the order in which `relax` reads it. The part from column j on starts at
  /// panel[j * b.rows], and the whole takes b.rows * round_up(b.columns, kStripLanes) elements.
  void (*pack)(View<const T> b, T* panel);

  /// c = min(c, a x b), where `panel` is b packed, with a.columns > 0 rows and c.columns columns.
  /// Parts of either operand that hold no path are skipped.
  void (*relax)(View<T> c, View<const T> a, const T* panel);
};

/// The routines for the instruction set in use.
template <class T>
TileKernels<T> tile_kernels();

}  // namespace apsp::cpu
