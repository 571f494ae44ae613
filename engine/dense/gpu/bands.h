// The list of blocks' shares for the passes over callers' matrices.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/cuda/array.h"
#include "kernels/cuda/in_place.h"

namespace apsp::gpu {

class Bands {
 public:
  /// Cuts `count` rows or columns of the matrix at `index` into bands of `each`.
  void add(std::size_t index, std::size_t count, std::size_t each) {
    for (std::size_t first = 0; first < count; first += each) {
      list_.push_back({static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(first),
                       static_cast<std::uint32_t>(std::min(each, count - first))});
    }
  }

  void add_rows(std::size_t index, std::size_t n) {
    if (n > 0) add(index, n, cuda::band_rows(n));
  }

  /// Moves the list to the device, where it is valid until the next upload, and starts a new one.
  std::span<const cuda::Band> upload(const cuda::Stream& stream) {
    const std::span<const cuda::Band> uploaded(device_.assign(list_, stream), list_.size());
    list_.clear();
    return uploaded;
  }

 private:
  std::vector<cuda::Band> list_;
  cuda::Array<cuda::Band> device_;
};

}  // namespace apsp::gpu
