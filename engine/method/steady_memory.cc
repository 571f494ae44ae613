#include "engine/method/steady_memory.h"

#include <algorithm>

#include "engine/method/rates.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/paging.h"

namespace apsp {

SteadyMemory steady_memory(const Problem& problem, double reserved) {
  const Control& control = problem.control;
  if (problem.description.decimals || control.memory_bytes == 0) {
    return {.threads = thread_count(control)};
  }
  constexpr double kProgramBytes = 16 << 20;
  // The input's edges, the arcs and the lists that planning makes.
  constexpr double kBytesPerArc = 48;
  constexpr double kBytesPerNode = 256;
  constexpr int kUsualMostThreads = 256;
  const auto* matrix = std::get_if<DenseMatrix>(&data_of(problem.network.graph()).form);
  double graph = kBytesPerArc * real(problem.arcs());
  if (matrix != nullptr) {
    graph =
        real(is_paged(matrix->data()) ? paging_window(control)
                                      : matrix->rows() * matrix->rows() * size_of(matrix->type()));
  }
  // The threads' stacks take up to an eighth.
  const double eighth = real(control.memory_bytes) / 8;
  const double left =
      7 * eighth - kProgramBytes - graph - kBytesPerNode * real(problem.nodes()) - reserved;
  return {
      std::max(left, eighth),
      std::max(thread_count(control), std::min(threads_within_limit(control), kUsualMostThreads))};
}

}  // namespace apsp
