// The dense method's runners, and the least memory that each needs. A runner refers to its problem.
#pragma once

#include "engine/method/runner.h"
#include "engine/runtime/gpu.h"
#include "engine/tiles/tiling.h"

namespace apsp {

/// Whether a pass over all rows into a matrix of `type` lets the dense method work inside that
/// matrix, and so take none of its own.
bool can_close_in_output(const Problem& problem, ValueType type);

double cpu_dense_bytes(const Problem& problem, bool in_output);
template <class T>
std::unique_ptr<Runner> cpu_dense_runner(const Problem& problem);

/// In tiles, on either device. With several ranks it closes the matrix at once, and serves only the
/// rows that Layout::row_owner gives to this one.
std::unique_ptr<Runner> tiled_dense_runner(const Problem& problem, const tiles::Tiling& tiling);

namespace gpu {

template <class T>
Needs dense_needs(const Problem& problem);
template <class T>
std::unique_ptr<Runner> dense_runner(const Problem& problem);

}  // namespace gpu
}  // namespace apsp
