#include "placement.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "engine/api/runtime.h"
#include "engine/api/solver.h"

namespace apsp::mpi {
namespace {

/// A core's hardware threads count once.
std::size_t count_cores(const std::vector<int>& cpus) {
  std::set<std::string> cores;
  for (const int cpu : cpus) {
    std::string siblings = std::to_string(cpu);
    std::ifstream(
        fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu)) >>
        siblings;
    cores.insert(siblings);
  }
  return cores.size();
}

/// What the ranks of a machine have between them. Under ulimit, each has a limit of its own.
std::size_t common_memory() {
  const auto free_kib = read_figure("/proc/meminfo", "MemAvailable:");
  return std::min(free_kib ? *free_kib * 1024 : kUnlimited, cgroup_headroom());
}

}  // namespace

Placement take_place(Team& neighbours) {
  const std::vector<int> own = cpu::allowed_cpus();
  std::size_t sharers = 0;
  neighbours.visit_each<int>(own, [&](int, std::span<const int> theirs) {
    sharers += std::ranges::find_first_of(own, theirs) != own.end() ? 1 : 0;
  });
  const std::size_t ranks = neighbours.size();
  Placement place;
  if (sharers > 0) {
    const std::size_t cores = std::min(own.size() / sharers, cgroup_cores() / ranks);
    place.usual.threads = std::max(1, static_cast<int>(cores));
    const auto online = static_cast<std::size_t>(::sysconf(_SC_NPROCESSORS_ONLN));
    place.pinned = count_cores(own) == 1 && online > own.size() * ranks / sharers;
  }
  if (threads_in_environment()) place.usual.threads = 0;  // which leaves the count to it
  if (neighbours.size() > 1) {
    const auto free = static_cast<std::int64_t>(common_memory());
    place.usual.memory_bytes = neighbours.least(free) / neighbours.size();
  }
  return place;
}

void take_card(Team& neighbours, bool may_use_one) {
  if (neighbours.size() == 1) return;
  const auto own = may_use_one ? gpu::card_ids() : std::vector<gpu::CardId>();
  std::vector<std::vector<gpu::CardId>> shown;
  neighbours.visit_each<gpu::CardId>(own, [&](int, std::span<const gpu::CardId> theirs) {
    shown.emplace_back(theirs.begin(), theirs.end());
  });
  gpu::take_turn(shown, neighbours.rank());
}

}  // namespace apsp::mpi
