#include "engine/runtime/paging.h"

#include <apsp/error.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

#include "engine/runtime/durable_file.h"
#include "engine/runtime/memory.h"

namespace apsp {
namespace {

struct PagedMapping {
  std::shared_ptr<void> memory;
  std::size_t bytes;
  std::size_t window;
  std::size_t touched = 0;

  bool holds(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) -
               reinterpret_cast<std::uintptr_t>(memory.get()) <
           bytes;
  }
};

struct PagedMappings {
  std::mutex mutex;
  std::list<PagedMapping> all;
  std::atomic<std::size_t> count = 0;
};

/// Each mapping keeps the list alive, so a graph may outlive this file's statics.
const std::shared_ptr<PagedMappings>& paged_mappings() {
  static const auto mappings = std::make_shared<PagedMappings>();
  return mappings;
}

}  // namespace

std::shared_ptr<void> paged(std::shared_ptr<void> mapping, std::size_t bytes,
                            const Control& control) {
  if (control.memory_bytes == 0 || !mapping) return mapping;
  const std::size_t window = paging_window(control);
  const std::shared_ptr<PagedMappings>& mappings = paged_mappings();
  const std::lock_guard lock(mappings->mutex);
  const auto entry = mappings->all.insert(mappings->all.end(), {std::move(mapping), bytes, window});
  ++mappings->count;
  return {entry->memory.get(), [mappings, entry](void*) {
            const std::lock_guard erasing(mappings->mutex);
            mappings->all.erase(entry);
            --mappings->count;
          }};
}

std::shared_ptr<void> paged_scratch(std::size_t bytes, const Control& control) {
  DurableFile file = DurableFile::scratch(bytes, control);
  void* start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0);
  if (start == MAP_FAILED) {
    throw ResourceError("cannot map a scratch file of " + format_bytes(static_cast<double>(bytes)));
  }
  return paged({start, [bytes](void* memory) { ::munmap(memory, bytes); }}, bytes, control);
}

bool is_paged(const void* address) {
  PagedMappings& mappings = *paged_mappings();
  const std::lock_guard lock(mappings.mutex);
  return std::ranges::any_of(mappings.all,
                             [&](const PagedMapping& each) { return each.holds(address); });
}

void note_touched(const void* start, std::size_t bytes) {
  // A page fault maps the pages around it too.
  constexpr std::size_t kFaultBytes = 64 << 10;
  PagedMappings& mappings = *paged_mappings();
  if (mappings.count == 0) return;
  const std::lock_guard lock(mappings.mutex);
  for (PagedMapping& mapping : mappings.all) {
    if (!mapping.holds(start)) continue;
    mapping.touched += std::max(bytes, kFaultBytes);
    if (mapping.touched < mapping.window) return;
    ::madvise(mapping.memory.get(), mapping.bytes, MADV_DONTNEED);
    mapping.touched = 0;
  }
}

}  // namespace apsp
