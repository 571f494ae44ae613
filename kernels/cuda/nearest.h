// Each lane's nearest columns, found on the GPU.
#pragma once

#include <span>

#include "kernels/cuda/panel.h"
#include "kernels/cuda/stream.h"
#include "kernels/nearest.h"

namespace apsp::cuda {

/// Fills row rows[l] of `heaps` with lane l's nearest columns other than its own. Both are in host
/// memory, so it waits for the stream. With no places in a row, it does nothing.
template <class T>
void find_nearest(const Panel<T>& panel, std::span<const std::uint32_t> rows,
                  View<Near<Wide<T>>> heaps, Stream& stream);

}  // namespace apsp::cuda
