// The sparse method's runners, and the least memory that each needs. A runner refers to its
// problem. With a tiling, the core is closed in tiles, and stays in them.
#pragma once

#include "engine/method/planner.h"
#include "engine/sparse/hierarchy.h"

namespace apsp {

template <class T>
double cpu_sparse_bytes(const Problem& problem, const Hierarchy<T>& hierarchy,
                        const MaybeTiling& tiling);
template <class T>
std::unique_ptr<Runner> cpu_sparse_runner(const Problem& problem, SharedHierarchy<T> hierarchy,
                                          const MaybeTiling& tiling);

/// Whether the CPU has closed the core for an earlier question, and kept it.
template <class T>
bool has_closed_core(const Hierarchy<T>& hierarchy);

namespace gpu {

/// The runner sweeps up to `panel_lanes` sources at a time; fewer if memory is short.
template <class T>
Needs sparse_needs(const Problem& problem, const Hierarchy<T>& hierarchy,
                   const MaybeTiling& tiling);
template <class T>
std::unique_ptr<Runner> sparse_runner(const Problem& problem, SharedHierarchy<T> hierarchy,
                                      std::size_t panel_lanes, const MaybeTiling& tiling);

}  // namespace gpu
}  // namespace apsp
