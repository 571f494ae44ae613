#include "placement.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "engine/api/runtime.h"
#include "engine/api/solver.h"

namespace apsp::mpi {
namespace {

/// A core's hardware threads count once.
std::size_t count_cores(const cpu_set_t& cpus) {
  std::set<std::string> cores;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &cpus)) continue;
    std::string siblings = std::to_string(cpu);
    std::ifstream(
        fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu)) >>
        siblings;
    cores.insert(siblings);
  }
  return cores.size();
}

}  // namespace

Placement take_place(Team& neighbours) {
  gpu::take_turn(neighbours.rank(), neighbours.size());
  cpu_set_t own;
  CPU_ZERO(&own);
  const bool known = ::sched_getaffinity(0, sizeof own, &own) == 0;
  int sharers = 0;
  neighbours.visit_each<cpu_set_t>({&own, 1}, [&](int, std::span<const cpu_set_t> theirs) {
    cpu_set_t both;
    CPU_AND(&both, &own, theirs.data());
    sharers += CPU_COUNT(&both) > 0 ? 1 : 0;
  });
  Placement place;
  if (known) {
    place.usual.threads = std::max(1, CPU_COUNT(&own) / sharers);
    place.pinned = count_cores(own) == 1 &&
                   ::sysconf(_SC_NPROCESSORS_ONLN) > CPU_COUNT(&own) * neighbours.size() / sharers;
  }
  if (neighbours.size() > 1) {
    const auto free = static_cast<std::int64_t>(available_memory({}));
    place.usual.memory_bytes = neighbours.least(free) / neighbours.size();
  }
  return place;
}

}  // namespace apsp::mpi
