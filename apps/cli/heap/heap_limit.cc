// A unit of its own, since a compiler that inlines these operators takes them for a mismatch.
#include "cli/heap/heap_limit.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <new>

#include "cli/failure.h"
#include "engine/api/runtime.h"

namespace apsp::cli {
namespace {

/// A look at the process takes as long as touching a few pages.
constexpr std::size_t kBytesBetweenLooks = 256 << 10;

std::atomic<std::size_t> heap_limit = 0;
int memory_status = -1;

/// Takes nothing from the heap.
std::size_t resident_bytes() {
  std::array<char, 128> text = {};
  if (::pread(memory_status, text.data(), text.size() - 1, 0) <= 0) return 0;
  std::size_t pages = 0;
  std::from_chars(std::ranges::find(text, ' ') + 1, text.end(), pages);
  return pages * ::sysconf(_SC_PAGESIZE);
}

[[maybe_unused]] void admit(std::size_t bytes) {
  thread_local std::size_t unseen = 0;
  const std::size_t limit = heap_limit.load(std::memory_order_relaxed);
  if (limit == 0) return;
  unseen += bytes;
  if (unseen < kBytesBetweenLooks) return;
  unseen = 0;
  const auto left = [&] { return limit - std::min(limit, resident_bytes() + kBytesBetweenLooks); };
  if (bytes <= left()) return;
  ::malloc_trim(0);
  const std::size_t room = left();
  if (bytes <= room) return;
  heap_limit = 0;  // so that the failure can be told
  const auto text = [](std::size_t size) { return format_bytes(static_cast<double>(size)); };
  // An exception would be lost in a stream, and fatal in a destructor.
  fail_at_once({kNoResource, fmt::format("not enough memory: the next step needs {}, but only {} "
                                         "of the {} limit is left; raise --memory",
                                         text(bytes), text(room), text(limit))});
}

}  // namespace

void limit_heap(std::size_t bytes) {
  if (memory_status < 0) memory_status = ::open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  // A limit that is passed already is left to the first estimate, which says what it needs.
  heap_limit = resident_bytes() + kBytesBetweenLooks < bytes ? bytes : 0;
}

}  // namespace apsp::cli

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

// The library's other forms call these. A sanitizer brings all its own, and more memory.
#if !defined(__SANITIZE_ADDRESS__) && !__has_feature(address_sanitizer) && \
    !defined(__SANITIZE_THREAD__) && !__has_feature(thread_sanitizer)
void* operator new(std::size_t bytes) {
  apsp::cli::admit(bytes);
  void* memory = std::malloc(std::max<std::size_t>(bytes, 1));
  return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
#endif
