// A hierarchy's down shortcuts, packed in groups of lines as cuda::descend reads them.
#pragma once

#include "engine/sparse/halving.h"
#include "kernels/cuda/array.h"
#include "kernels/cuda/sweep.h"

namespace apsp::gpu {

template <class T>
class PackedDescent {
 public:
  /// The most that it takes on the GPU, and on the host while it is uploaded.
  static double bytes(const Hierarchy<T>& hierarchy);

  /// `counted` marks the lines that are columns.
  void upload(const Hierarchy<T>& hierarchy, std::span<const std::uint8_t> counted,
              const Control& control, const cuda::Stream& stream);

  /// The runs from `first` to `last`, where the cells are numbered on from the trunk's runs.
  cuda::Descent<T> runs(std::size_t first, std::size_t last, const std::uint8_t* seeded,
                        SweptPart part) const {
    return {runs_.data() + first, last - first, groups_.data(), tails_.data(),
            weights_.data(),      seeded,       part.cells};
  }

 private:
  cuda::Array<cuda::Run> runs_;
  cuda::Array<cuda::Group> groups_;
  cuda::Array<cuda::Tails> tails_;
  cuda::Array<cuda::BatchWeights<T>> weights_;
};

}  // namespace apsp::gpu
