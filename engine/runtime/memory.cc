#include "engine/runtime/memory.h"

#include <apsp/error.h>
#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <memory>
#include <utility>

#include "engine/runtime/allowance.h"
#include "engine/runtime/cache.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/spare_thread.h"

namespace apsp {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// What no estimate counts: a thread's stack, and its buffers of a fixed size.
constexpr std::size_t kThreadBytes = 1 << 20;

/// The addresses that a thread takes, used or not: its stack, and its arena of glibc's heap.
/// Threads get one part in so many of those that a limit leaves.
constexpr std::size_t kThreadAddresses = (8 + 64) << 20;
constexpr std::size_t kAddressParts = 4;

std::atomic<std::size_t> reserved_in_all = 0;

std::size_t left(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

std::size_t system_headroom() {
  const auto free_kib = read_figure("/proc/meminfo", "MemAvailable:");
  return left(std::min(free_kib ? *free_kib * 1024 : kUnlimited, cgroup_headroom()),
              reserved_in_all);
}

std::size_t limit_headroom(const Control& control) {
  if (control.memory_bytes == 0) return kUnlimited;
  const std::size_t resident = read_figure("/proc/self/status", "VmRSS:").value_or(0) * 1024;
  const std::size_t margin = thread_count(control) * kThreadBytes + paging_window(control);
  return left(control.memory_bytes, resident + reserved_in_all + margin);
}

std::size_t ulimit_headroom(const Control& control) {
  const std::size_t addresses = address_headroom();
  const std::size_t margin =
      std::min(thread_count(control) * kThreadAddresses, addresses / kAddressParts);
  return left(addresses, reserved_in_all + margin);
}

std::size_t headroom(const Control& control) {
  return std::min({system_headroom(), limit_headroom(control), ulimit_headroom(control)});
}

}  // namespace

std::size_t available_memory(const Control& control) {
  return_freed_memory(control);
  return headroom(control);
}

void Reservation::set(double bytes) {
  const std::size_t before = std::exchange(bytes_, static_cast<std::size_t>(bytes));
  reserved_in_all += bytes_ - before;  // which wraps round for a smaller reservation
}

double memory_ceiling(const Control& control) {
  static const std::size_t system =
      std::min({read_figure("/proc/meminfo", "MemTotal:").value_or(0) * 1024, cgroup_headroom(),
                address_headroom()});
  return static_cast<double>(control.memory_bytes > 0 ? control.memory_bytes : system);
}

int threads_within_limit(const Control& control) {
  const std::size_t limit = control.memory_bytes > 0 ? control.memory_bytes : kUnlimited;
  // Read once, since callers size their workers' state by one answer and run loops by the next.
  static const std::size_t addressable = address_headroom() / (kAddressParts * kThreadAddresses);
  return static_cast<int>(std::clamp<std::size_t>(std::min(limit / (8 * kThreadBytes), addressable),
                                                  1, std::numeric_limits<int>::max()));
}

std::size_t paging_window(const Control& control) {
  return std::clamp<std::size_t>(control.memory_bytes / 64, 1 << 20, 64 << 20);
}

void return_freed_memory(const Control& control) {
  if (control.memory_bytes > 0) ::malloc_trim(0);
}

void keep_heap_within(std::size_t limit_bytes) {
  // Left to itself, glibc comes to keep freed blocks of up to 32 MiB, and 64 MiB for each thread.
  const auto bytes = static_cast<int>(std::min<std::size_t>(limit_bytes / 64, 32 << 20));
  ::mallopt(M_MMAP_THRESHOLD, bytes);
  ::mallopt(M_TRIM_THRESHOLD, bytes);
}

bool fits_in_memory(const Control& control, double bytes) {
  // Asking the system takes longer than solving a graph this small.
  constexpr double kTrifle = 16 << 20;
  if (control.memory_bytes == 0 && bytes <= kTrifle) return true;
  if (bytes <= static_cast<double>(headroom(control))) return true;
  // Under a limit, the headroom may be 0 only because of what is kept.
  const auto room = static_cast<double>(available_memory(control));
  if (bytes > room && (room == 0 || bytes <= room + Cache::idle_bytes())) Cache::release_all();
  return bytes <= static_cast<double>(available_memory(control));
}

void require_memory(const Control& control, double bytes, std::string_view purpose) {
  if (!fits_in_memory(control, bytes)) throw memory_shortage(control, bytes, purpose);
}

ResourceError memory_shortage(const Control& control, double bytes, std::string_view purpose) {
  const std::size_t under_limit = limit_headroom(control);
  const std::size_t under_ulimit = ulimit_headroom(control);
  const std::size_t free = system_headroom();
  std::string room = format_bytes(free) + " is free";
  if (under_limit < std::min(free, under_ulimit)) {
    room = fmt::format("{} of the {} limit is left; raise \a--memory\a", format_bytes(under_limit),
                       format_bytes(control.memory_bytes));
  } else if (under_ulimit < free) {
    room = format_bytes(under_ulimit) + " of address space is left; raise ulimit -v or -d";
  }
  return ResourceError(fmt::format("not enough memory: {} needs {}, but only {}", purpose,
                                   format_bytes(bytes), room));
}

std::size_t affordable(const Control& control, std::size_t wanted, double bytes_each,
                       double portion, double reserved) {
  const auto count = static_cast<double>(std::max<std::size_t>(wanted, 1));
  if (fits_in_memory(control, reserved + count * bytes_each / portion)) {
    return static_cast<std::size_t>(count);
  }
  const double spare = static_cast<double>(available_memory(control)) - reserved;
  return static_cast<std::size_t>(std::clamp(spare * portion / (bytes_each + 1), 1.0, count));
}

void advise_huge_pages(void* start, std::size_t bytes) {
  if (bytes < 4 * kHugePage) return;
  std::align(kHugePage, kHugePage, start, bytes);
  madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

void release_pages(void* start, std::size_t bytes) {
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return;
  madvise(start, bytes - bytes % kHugePage, MADV_DONTNEED);
}

std::jthread make_pages_ahead(void* start, std::size_t bytes) {
  constexpr std::size_t kPage = 64 << 10;  // the largest on aarch64, and a multiple of all others
  constexpr std::size_t kStep = std::size_t{2} << 20;
  if (bytes < 16 * kStep) return {};
  std::align(kPage, kPage, start, bytes);
  return spare_thread([first = static_cast<std::byte*>(start), bytes](const std::stop_token& stop) {
    for (std::size_t done = 0; done + kStep <= bytes && !stop.stop_requested(); done += kStep) {
      if (madvise(first + done, kStep, MADV_POPULATE_WRITE) != 0) return;  // it is only advice
    }
  });
}

std::string format_bytes(double bytes) {
  constexpr std::array<std::string_view, 6> kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits[unit]);
}

}  // namespace apsp
