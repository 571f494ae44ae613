// Which cards this build has code for. All kernels are compiled alike, so one stands for them.
#pragma once

#include <cuda_runtime_api.h>

#include <vector>

namespace apsp::cuda {

/// The compute capabilities that the kernels were compiled for, as machine code or as PTX.
std::vector<int> built_capabilities();

/// Loads a kernel on the current card.
cudaError_t load_a_kernel();

}  // namespace apsp::cuda
