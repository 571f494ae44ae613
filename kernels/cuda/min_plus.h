// The min-plus matrix product on the GPU.
#pragma once

#include "kernels/cuda/stream.h"
#include "kernels/cuda/tuning.h"
#include "kernels/length.h"

namespace apsp::cuda {

/// Queues c[i][j] = min(c[i][j], a[i][k] + b[k][j]) over all k, on device matrices of any sizes,
/// pitches and alignment. `c` overlaps neither operand.
template <class T>
void min_plus(View<T> c, View<const T> a, View<const T> b, Stream& stream,
              Tiles tiles = Tiles::kAuto);

/// The most scratch memory that min_plus asks of its stream for a result of this size.
std::size_t min_plus_scratch_bytes(std::size_t rows, std::size_t columns, std::size_t depth,
                                   std::size_t length_bytes);

}  // namespace apsp::cuda
