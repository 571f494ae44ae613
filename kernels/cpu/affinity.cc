#include "kernels/cpu/affinity.h"

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <array>

namespace apsp::cpu {
namespace {

/// Linux has at most 8,192 CPUs, and refuses a mask that is shorter than its own.
constexpr int kMostCpus = 8192;
using CpuMask = std::array<cpu_set_t, kMostCpus / CPU_SETSIZE>;

/// Null unless the program, or a library such as muparser, has loaded an OpenMP runtime.
template <class Signature>
Signature* openmp_function(const char* name) {
  return reinterpret_cast<Signature*>(dlsym(RTLD_DEFAULT, name));
}

CpuMask allowed_mask() {
  static auto* const count_places = openmp_function<int()>("omp_get_num_places");
  static auto* const count_cpus = openmp_function<int(int)>("omp_get_place_num_procs");
  static auto* const list_cpus = openmp_function<void(int, int*)>("omp_get_place_proc_ids");
  CpuMask mask{};
  sched_getaffinity(getpid(), sizeof mask, mask.data());
  // Under OMP_PLACES or OMP_PROC_BIND, OpenMP has pinned the main thread to the first place.
  const int places = count_places != nullptr ? count_places() : 0;
  for (int place = 0; place < places; ++place) {
    std::array<int, kMostCpus> cpus;
    list_cpus(place, cpus.data());
    for (int i = 0; i < count_cpus(place); ++i) CPU_SET_S(cpus[i], sizeof mask, mask.data());
  }
  return mask;
}

}  // namespace

std::vector<int> allowed_cpus() {
  const CpuMask mask = allowed_mask();
  std::vector<int> cpus;
  for (int cpu = 0; cpu < kMostCpus; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

void run_anywhere(pthread_t thread) {
  const CpuMask mask = allowed_mask();
  pthread_setaffinity_np(thread, sizeof mask, mask.data());
}

bool is_in_openmp_region() {
  static auto* const in_parallel = openmp_function<int()>("omp_in_parallel");
  return in_parallel != nullptr && in_parallel() != 0;
}

}  // namespace apsp::cpu
