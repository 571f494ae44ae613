// What the system, a container and the shell allow this process.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <optional>
#include <string_view>

namespace apsp {

inline constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

/// The number after the word `key` in a kernel's text file; with no key, its first word.
std::optional<std::size_t> read_figure(const std::filesystem::path& file,
                                       std::string_view key = {});

/// The cores, rounded up, that the tightest CPU quota of this process's cgroups pays for. Cgroups
/// are of version 1 or 2, and `root` holds proc and sys.
std::size_t cgroup_cores(const std::filesystem::path& root = "/");

/// What is left under their tightest limit on memory, be it one that kills or one that throttles.
/// The page cache does not count as used, since the kernel gives it up on demand. Shared memory and
/// files in a tmpfs do.
std::size_t cgroup_headroom(const std::filesystem::path& root = "/");

/// What is left under `ulimit -v` and `ulimit -d`, which count memory whether touched or not.
std::size_t address_headroom();

/// The CPUs that the process may run on, or fewer under a quota, as of the first call.
int usable_cores();

/// What OMP_NUM_THREADS asks for. Job scripts and process pools limit every library through it.
std::optional<int> threads_in_environment();

}  // namespace apsp
