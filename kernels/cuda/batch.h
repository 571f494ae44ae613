// Floyd-Warshall on many small matrices at once.
#pragma once

#include <span>

#include "kernels/cuda/stream.h"
#include "kernels/length.h"

namespace apsp::cuda {

/// A block notes which tiles of a row have a path in one word, and takes 20 ms for a matrix this
/// big.
inline constexpr std::size_t kMostBatchVertices = 1024;

/// Queues floyd_warshall for each matrix of a list in device memory, best with the largest first.
/// Their sizes lie between the two given, which lie between 1 and the limit above. It pays once
/// there are enough to fill the card.
template <class T>
void floyd_warshall_batch(std::span<const View<T>> matrices, std::size_t fewest_vertices,
                          std::size_t most_vertices, Stream& stream);

/// The most scratch memory that floyd_warshall_batch asks of its stream.
std::size_t batch_scratch_bytes(std::size_t count, std::size_t most_vertices,
                                std::size_t length_bytes);

}  // namespace apsp::cuda
