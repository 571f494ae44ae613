#include "engine/runtime/allowance.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "kernels/cpu/affinity.h"

namespace apsp {
namespace {

struct Cgroup {
  std::filesystem::path folder;
  bool is_unified = false;  ///< Version 2.
};

/// This process's cgroups that may have `controller`, and their ancestors. A container may see its
/// own cgroup as the root, and then the other folders do not exist.
std::vector<Cgroup> cgroups_of(const std::filesystem::path& root, const std::string& controller) {
  std::vector<Cgroup> found;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, name; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, name);) {
    const bool is_unified = controllers.empty();
    if (!is_unified && (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
      continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / (is_unified ? "" : controller);
    for (auto group = std::filesystem::path(name).relative_path();; group = group.parent_path()) {
      found.push_back({mount / group, is_unified});
      if (group.empty()) break;
    }
  }
  return found;
}

}  // namespace

std::optional<std::size_t> read_figure(const std::filesystem::path& file, std::string_view key) {
  std::ifstream in(file);
  for (std::string word; !key.empty() && word != key && in >> word;) {
  }
  std::size_t figure = 0;
  return in >> figure ? std::optional(figure) : std::nullopt;
}

std::size_t cgroup_cores(const std::filesystem::path& root) {
  std::size_t cores = kUnlimited;
  for (const auto& [folder, is_unified] : cgroups_of(root, "cpu")) {
    long long quota = 0;  // "max" or -1 if there is none
    long long period = 0;
    if (is_unified) {
      std::ifstream(folder / "cpu.max") >> quota >> period;
    } else {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) cores = std::min<std::size_t>(cores, (quota - 1) / period + 1);
  }
  return cores;
}

std::size_t cgroup_headroom(const std::filesystem::path& root) {
  std::size_t headroom = kUnlimited;
  for (const Cgroup& group : cgroups_of(root, "memory")) {
    const auto limit_in = [&](const char* file) {
      return read_figure(group.folder / file).value_or(kUnlimited);
    };
    const auto held_as = [&](std::string_view kind) {
      return read_figure(group.folder / "memory.stat", kind).value_or(0);
    };
    const std::size_t limit = group.is_unified
                                  ? std::min(limit_in("memory.max"), limit_in("memory.high"))
                                  : limit_in("memory.limit_in_bytes");
    // Version 1 spells "none" as nearly 2^63.
    if (limit > kUnlimited / 4) continue;
    const std::size_t used = group.is_unified ? held_as("anon") + held_as("shmem")
                                              : held_as("total_rss") + held_as("total_shmem");
    headroom = std::min(headroom, limit - std::min(limit, used));
  }
  return headroom;
}

std::size_t address_headroom() {
  std::size_t headroom = kUnlimited;
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const std::size_t used = read_figure("/proc/self/status", key).value_or(0) * 1024;
    headroom = std::min(headroom, limit.rlim_cur - std::min(limit.rlim_cur, used));
  }
  return headroom;
}

int usable_cores() {
  static const auto cores =
      static_cast<int>(std::clamp<std::size_t>(cpu::allowed_cpus().size(), 1, cgroup_cores()));
  return cores;
}

std::optional<int> threads_in_environment() {
  const char* text = std::getenv("OMP_NUM_THREADS");
  int threads = 0;  // the first of a list, whose others are for nested loops
  if (text != nullptr) std::istringstream(text) >> threads;
  return threads > 0 ? std::optional(threads) : std::nullopt;
}

}  // namespace apsp
