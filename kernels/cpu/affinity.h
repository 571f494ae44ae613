// The CPUs that this process may run on, and what an OpenMP runtime in it has made of them.
#pragma once

#include <thread>
#include <vector>

namespace apsp::cpu {

/// Their numbers, in rising order.
std::vector<int> allowed_cpus();

/// Lets `thread` run on all of them, even if the thread that created it is pinned.
void run_anywhere(std::thread& thread);

/// Whether the calling thread is one of an OpenMP team.
bool is_in_openmp_region();

}  // namespace apsp::cpu
