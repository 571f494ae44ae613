// The search method's runners, and the least memory that each needs. A runner refers to its
// problem.
#pragma once

#include "engine/method/runner.h"
#include "engine/metric/problem.h"

namespace apsp {

/// Besides the arcs.
double search_bytes(const Problem& problem, bool bit_parallel);
template <class T>
std::unique_ptr<Runner> search_runner(const Problem& problem,
                                      std::shared_ptr<const Digraph<T>> arcs, bool bit_parallel);

/// The search method from each column, not from each row.
template <class T>
double backward_search_bytes(const Problem& problem);
template <class T>
std::unique_ptr<Runner> backward_search_runner(const Problem& problem);

}  // namespace apsp
