// Reductions over true distances on the GPU. All pointers are to device memory.
#pragma once

#include <cstdint>

#include "kernels/cuda/panel.h"
#include "kernels/cuda/stream.h"
#include "kernels/terms.h"

namespace apsp::cuda {

template <class T>
struct Fold {
  Tally<Wide<T>>* tallies = nullptr;  ///< Each lane sets the one that its Source names.
  Figures figures = {};
  Bins bins = {};
  std::uint64_t* histogram = nullptr;   ///< Added to, if there are bins.
  const std::uint8_t* marks = nullptr;  ///< If given, only columns whose mark is not 0 count.
  TermSums terms = {};                  ///< Its sums are set too, and its amounts are by column.
};

/// Reduces each lane over the columns other than its own. The order of the terms depends on the
/// number of columns alone, so the bits are the same on every run.
template <class T>
void fold(const Panel<T>& panel, const Fold<T>& into, Stream& stream);

/// The most scratch memory that fold asks of its stream.
std::size_t fold_scratch_bytes(std::size_t lanes, std::size_t columns);

}  // namespace apsp::cuda
