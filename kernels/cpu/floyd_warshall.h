// Three-phase blocked Floyd-Warshall on the CPU.
#pragma once

#include "kernels/length.h"

namespace apsp::cpu {

/// Replaces the square matrix `d`, whose diagonal is 0, by its shortest distances, on up to
/// `threads` threads. Any size, pitch and alignment; nothing outside `d` is touched. Float results
/// depend on neither the thread count nor the instruction set, but for the sign of a zero if `d`
/// holds -0.0. If the heartbeat cancels, `d` is left as a graph with the same distances. A
/// large symmetric matrix takes little over half the work.
template <class T>
void floyd_warshall(View<T> d, int threads, const Heartbeat& heartbeat = {});

/// The most memory that floyd_warshall allocates for n vertices.
std::size_t floyd_warshall_scratch_bytes(std::size_t n, std::size_t length_bytes, int threads);

}  // namespace apsp::cpu
