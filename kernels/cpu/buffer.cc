#include "kernels/cpu/buffer.h"

#include <apsp/error.h>
#include <sys/mman.h>

#include <string>

#include "kernels/length.h"

namespace apsp::cpu {

void* allocate_bytes(std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const bool large = bytes >= 2 * kHugePage;
  const std::size_t alignment = large ? kHugePage : 64;
  const std::size_t size = round_up(bytes + (bytes == 0), alignment);
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) {
    throw ResourceError("out of memory: the system refused " + std::to_string(bytes) + " bytes");
  }
  // Only advice, so a refusal is harmless. A last huge page would take more than was asked for.
  if (large) madvise(memory, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  return memory;
}

}  // namespace apsp::cpu
