// The list of blocks' shares for the passes over callers' matrices.
#pragma once

#include <algorithm>
#include <vector>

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

  const std::vector<cuda::Band>& list() const { return list_; }

 private:
  std::vector<cuda::Band> list_;
};

}  // namespace apsp::gpu
