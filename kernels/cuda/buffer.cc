#include "kernels/cuda/buffer.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include "kernels/cuda/check.h"
#include "kernels/cuda/context.h"

namespace apsp::cuda {

/// Any thread may call it, whatever its current card.
void Free::operator()(void* memory) const {
  for (Context& context : machine().contexts) {
    const std::lock_guard lock(context.mutex);
    context.buffer_bytes.erase(memory);
  }
  cudaFree(memory);
}

std::size_t held_bytes() {
  Context* context = known_context();
  if (context == nullptr) return 0;
  const std::lock_guard lock(context->mutex);
  std::size_t total = 0;
  for (const auto& [memory, bytes] : context->buffer_bytes) total += bytes;
  return total;
}

void* allocate_bytes(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // The card is still usable.
    throw ResourceError(fmt::format("out of GPU memory: {} MiB more are needed and {} MiB are free",
                                    ceil_div(bytes, 1 << 20), free_bytes() >> 20));
  }
  check(status);
  Context& context = current_context();
  const std::lock_guard lock(context.mutex);
  context.buffer_bytes[memory] = bytes;
  return memory;
}

}  // namespace apsp::cuda
