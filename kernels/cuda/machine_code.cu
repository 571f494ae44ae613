#include "kernels/cuda/machine_code.h"

namespace apsp::cuda {
namespace {

__global__ void do_nothing() {}

}  // namespace

std::vector<int> built_capabilities() {
  std::vector<int> capabilities{__CUDA_ARCH_LIST__};
  for (int& capability : capabilities) capability /= 10;
  return capabilities;
}

cudaError_t load_a_kernel() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, do_nothing);
}

}  // namespace apsp::cuda
