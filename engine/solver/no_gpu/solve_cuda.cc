// A build without CUDA has nowhere to leave the distances.
#include <apsp/devices.h>
#include <apsp/solve_cuda.h>

namespace apsp {

CudaResult solve_cuda(const Graph& /*graph*/, const Options& /*options*/) {
  throw ResourceError("no GPU is usable: " + devices().why_no_gpu);
}

}  // namespace apsp
