// Three-phase blocked Floyd-Warshall on the GPU.
#pragma once

#include "kernels/cuda/stream.h"
#include "kernels/cuda/tuning.h"
#include "kernels/length.h"

namespace apsp::cuda {

/// Queues the replacement of the square device matrix `d`, whose diagonal is 0, by its shortest
/// distances. Any size, pitch and alignment, fastest at fast_pitch(); nothing outside `d` is
/// touched. A matrix declared `symmetric` takes half the work. With a heartbeat the call returns
/// shortly before the work ends. Float results are the same on every run on one model of card.
template <class T>
void floyd_warshall(View<T> d, Stream& stream, const Heartbeat& heartbeat = {},
                    bool symmetric = false, Tiles tiles = Tiles::kAuto);

/// The most scratch memory that floyd_warshall asks of its stream for n vertices.
std::size_t floyd_warshall_scratch_bytes(std::size_t n, std::size_t length_bytes);

}  // namespace apsp::cuda
