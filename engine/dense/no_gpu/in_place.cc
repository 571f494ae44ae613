// A build without CUDA refuses device memory.
#include <apsp/devices.h>
#include <apsp/floyd_warshall.h>

namespace apsp {

void floyd_warshall_cuda(const SquareMatrix& matrix, CUstream_st* stream, const Control& control) {
  floyd_warshall_batch_cuda({&matrix, 1}, stream, control);
}

void floyd_warshall_batch_cuda(std::span<const SquareMatrix> /*matrices*/, CUstream_st* /*stream*/,
                               const Control& /*control*/) {
  throw ResourceError("no GPU is usable: " + devices().why_no_gpu);
}

}  // namespace apsp
