// Potentials for matrices that lie on the GPU, of which only a few numbers a vertex reach the host.
#pragma once

#include <apsp/options.h>

#include <span>
#include <vector>

#include "engine/runtime/double_double.h"
#include "kernels/cuda/stream.h"

namespace apsp::gpu {

/// One of the two lists is empty.
struct PotentialsOrCycle {
  std::vector<DoubleDouble> least;  ///< For each vertex, the least distance to it from any.
  std::vector<Vertex> cycle;        ///< A negative cycle's vertices, in order.
};

/// An answer for each matrix. Throws Interrupted.
template <class T>
std::vector<PotentialsOrCycle> find_potentials(std::span<const View<T>> matrices,
                                               const cuda::Stream& stream, const Control& control);

}  // namespace apsp::gpu
