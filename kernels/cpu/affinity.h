// The CPUs that this process may run on, and what an OpenMP runtime in it has made of them.
#pragma once

#include <pthread.h>

#include <vector>

namespace apsp::cpu {

/// Their numbers, in rising order.
std::vector<int> allowed_cpus();

/// Lets `thread` run on all of them, even if OpenMP has pinned it or the thread that created it.
void run_anywhere(pthread_t thread);

/// Whether the calling thread is one of an OpenMP team.
bool is_in_openmp_region();

}  // namespace apsp::cpu
