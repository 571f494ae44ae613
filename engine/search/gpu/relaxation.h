// Lines relaxed in place on the GPU.
#pragma once

#include "engine/search/gpu/in_arcs.h"
#include "engine/search/relaxation.h"

namespace apsp::gpu {

template <class T>
class Relaxation {
 public:
  /// Copies the graph to the device, and refers to `control`.
  Relaxation(const RelaxationGraph<T>& graph, const Control& control, const cuda::Stream& stream);

  /// Its device memory: this much, and this much for each lane at fast_pitch().
  static double fixed_bytes(std::size_t nodes, std::size_t arcs);
  static double lane_bytes(std::size_t nodes);

  /// `lines` has a line for each node, at fast_pitch(). Lowers each lane to its least seed +
  /// distance, unless that is above `limit`, and waits for that. The seeds are what the lines hold;
  /// or if `sources` is given, in device memory, a 0 for lane l in line sources[l].
  void run(View<T> lines, const cuda::Stream& stream, const Vertex* sources = nullptr,
           T limit = kNoPath<T>);

 private:
  const Control& control_;
  InArcs arcs_;
  cuda::Array<T> weights_;
  cuda::Array<std::uint64_t> changes_;
  cuda::Array<std::uint32_t> last_change_;
};

}  // namespace apsp::gpu
