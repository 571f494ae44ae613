// All-pairs shortest paths that stay in the GPU's memory.
#pragma once

#include <apsp/solve.h>

#include <memory>

namespace apsp {

/// A whole table of distances on a GPU. Copies share the entries.
struct CudaResult {
  Description description = {};
  /// Device memory, row-major with no gaps, of description.type. Null if the table is empty.
  std::shared_ptr<void> entries = {};
  int card = 0;  ///< As cudaSetDevice() counts.
};

/// The entries that solve() gives, in the memory of the calling thread's current GPU. They are
/// computed there, and never reach the host, unless options.device is kCpu or the dense method must
/// work in tiles; then they are sent a block at a time. All are written when the call returns.
///
/// Throws what solve() does, and ResourceError if no GPU is usable or the table does not fit in its
/// free memory and control.device_memory_bytes.
CudaResult solve_cuda(const Graph& graph, const Options& options = {});

}  // namespace apsp
