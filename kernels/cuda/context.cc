#include "kernels/cuda/context.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "kernels/cuda/check.h"

namespace apsp::cuda {
namespace {

std::atomic<bool> is_driver_loaded = false;

std::string explain(cudaError_t status) {
  if (status == cudaErrorNoDevice) return "the NVIDIA driver shows no GPU";
  if (status != cudaErrorInsufficientDriver) {
    return fmt::format("CUDA cannot start: {}", cudaGetErrorString(status));
  }
  int version = 0;
  check(cudaDriverGetVersion(&version));
  if (version == 0) return "no NVIDIA driver is installed";
  return fmt::format("the NVIDIA driver supports CUDA {}.{}, and this build needs CUDA {}",
                     version / 1000, version % 1000 / 10, CUDART_VERSION / 1000);
}

std::unique_ptr<Machine> ask_driver() {
  auto found = std::make_unique<Machine>();
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    found->why_no_cards = explain(status);
    return found;
  }
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, index));
    Context& context = found->contexts.emplace_back();
    context.card = {properties.name, properties.major * 10 + properties.minor,
                    properties.multiProcessorCount, properties.totalGlobalMem};
    std::ranges::copy(properties.uuid.bytes, context.id.begin());
  }
  is_driver_loaded = true;
  return found;
}

}  // namespace

Machine& machine() {
  // Never destroyed, since buffers may outlive this file's statics.
  static Machine* const found = ask_driver().release();
  return *found;
}

Context& current_context() { return machine().contexts.at(current_index()); }

Context* known_context() {
  int index = 0;
  if (!is_driver_loaded || cudaGetDevice(&index) != cudaSuccess) return nullptr;
  return &machine().contexts.at(index);
}

}  // namespace apsp::cuda
