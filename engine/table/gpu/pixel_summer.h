// Adds a pass's panels to the pixels of a reduction, which stay on the device until the end.
#pragma once

#include "engine/table/reduction.h"
#include "kernels/cuda/array.h"
#include "kernels/cuda/pixels.h"

namespace apsp::gpu {

/// With an empty grid, it does nothing.
class PixelSummer {
 public:
  PixelSummer(const PixelGrid& grid, cuda::Stream& stream);

  /// Lane l belongs to rows[members[l]], an index into Description::rows.
  template <class T>
  void add(const cuda::Panel<T>& panel, std::span<const Vertex> rows,
           std::span<const Vertex> members);

  /// Waits for the stream.
  std::vector<PixelSum> pixels() const;

 private:
  const PixelGrid& grid_;
  cuda::Stream& stream_;
  cuda::PixelFold fold_ = {};
  cuda::Array<PixelSum> pixels_;
  cuda::Array<std::uint32_t> columns_;
  cuda::Array<std::uint32_t> first_column_;
  cuda::Array<std::uint32_t> first_strip_;
  cuda::Array<std::uint32_t> lanes_;
  cuda::Array<std::uint32_t> first_lane_;
};

}  // namespace apsp::gpu
