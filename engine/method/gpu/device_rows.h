// Rows of distances that are used where they are, in the GPU's memory.
#pragma once

#include "engine/method/runner.h"
#include "kernels/cuda/brandes.h"

namespace apsp::gpu {

/// A runner that can show its rows so.
class DeviceRows {
 public:
  /// Row i is the pass's row members[i]. Work on it is queued on `stream`, and may use the device
  /// memory that is free by the first call.
  using Visit = std::function<void(std::span<const Vertex> members, const cuda::AnyRows& rows,
                                   const cuda::Stream& stream)>;

  /// Runner::run, which also shows each panel's rows to `visit` unless that is empty.
  virtual Reduction run_and_show(const Pass& pass, const Visit& visit) = 0;

 protected:
  ~DeviceRows() = default;
};

}  // namespace apsp::gpu
