// The sparse method's runners, and the least memory that each needs. A runner refers to its
// problem.
#pragma once

#include "engine/method/planner.h"
#include "engine/search/relaxation.h"
#include "engine/sparse/hierarchy.h"

namespace apsp {

/// How panels cross the core. Unless it says otherwise, the core is closed whole.
struct Crossing {
  MaybeTiling tiling = {};  ///< It is closed in these tiles, and stays in them.
  bool relaxed = false;     ///< It is not closed: its lines are relaxed in place along its arcs.
};

template <class T>
double cpu_sparse_bytes(const Problem& problem, const Hierarchy<T>& hierarchy,
                        const Crossing& crossing);
template <class T>
std::unique_ptr<Runner> cpu_sparse_runner(const Problem& problem, SharedHierarchy<T> hierarchy,
                                          const Crossing& crossing);

/// The core, prepared to be relaxed.
template <class T>
std::shared_ptr<const RelaxationGraph<T>> relaxation_graph(const Problem& problem,
                                                           const Hierarchy<T>& hierarchy) {
  return hierarchy.of_core->get(problem.control, [&] {
    return RelaxationGraph<T>(hierarchy.core, problem.network.is_symmetric(), problem.control);
  });
}

/// Whether the CPU has closed the core for an earlier question, and kept it.
template <class T>
bool has_closed_core(const Hierarchy<T>& hierarchy);

namespace gpu {

/// The runner sweeps up to `panel_lanes` sources at a time; fewer if memory is short.
template <class T>
Needs sparse_needs(const Problem& problem, const Hierarchy<T>& hierarchy, const Crossing& crossing);
template <class T>
std::unique_ptr<Runner> sparse_runner(const Problem& problem, SharedHierarchy<T> hierarchy,
                                      std::size_t panel_lanes, const Crossing& crossing);

}  // namespace gpu
}  // namespace apsp
