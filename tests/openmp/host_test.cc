// Parallel loops in a program that uses OpenMP, and runs under OMP_PROC_BIND.
#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "kernels/cpu/affinity.h"
#include "kernels/cpu/parallel.h"

namespace apsp::cpu {
namespace {

int cpus_of(pid_t thread) {
  cpu_set_t cpus;
  return sched_getaffinity(thread, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : -1;
}

TEST(OpenMpHost, LoopsInItsRegionsStayOnTheirThreads) {
  std::atomic<int> calls = 0;
  std::atomic<int> strays = 0;
#pragma omp parallel for num_threads(3)
  for (int turn = 0; turn < 3; ++turn) {
    parallel_for(20, 4, [&, caller = std::this_thread::get_id()](std::size_t, int worker) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      ++calls;
      if (worker != 0 || std::this_thread::get_id() != caller) ++strays;
    });
  }
  EXPECT_EQ(calls, 60);
  EXPECT_EQ(strays, 0);
}

TEST(OpenMpHost, PinsItsMainThreadButNotOurHelpers) {
  const int given = cpus_of(getppid());
  EXPECT_EQ(std::ssize(allowed_cpus()), given);
  std::atomic<bool> is_hired = false;
  std::atomic<int> of_helper = 0;
  parallel_for(2, 2, [&](std::size_t, int worker) {
    if (worker == 0) is_hired = true;
    while (!is_hired) std::this_thread::yield();
    if (worker == 1) of_helper = cpus_of(0);
    while (of_helper == 0) std::this_thread::yield();
  });
  EXPECT_EQ(of_helper, given);
}

}  // namespace
}  // namespace apsp::cpu
