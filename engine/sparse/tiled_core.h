// The sparse method's core, when it is too large to hold whole.
#pragma once

#include "engine/metric/digraph.h"
#include "engine/tiles/closure.h"
#include "kernels/cpu/buffer.h"

namespace apsp::tiles {

template <class T>
class Core {
 public:
  /// Closes it.
  Core(const Problem& problem, const Tiling& tiling, const Digraph<T>& arcs);

  const Closure& closure() const { return closed_; }

  /// As cpu::cross. Threads may call it at once, each with its own `scratch`.
  void cross(std::span<const Vertex> entries, const T* seeds, T* lines,
             cpu::Buffer<T>& scratch) const;

  static double scratch_bytes(std::size_t size);

 private:
  const Control& control_;
  std::size_t size_;
  Closure closed_;
};

}  // namespace apsp::tiles
