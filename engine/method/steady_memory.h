// Float bits depend on the plan, and the plan on the memory that is left. That varies with the
// threads, and a little from run to run. So under a limit, floats are planned with a reckoning that
// depends on the problem and the limit alone, and that errs on the low side.
#pragma once

#include "engine/metric/problem.h"

namespace apsp {

struct SteadyMemory {
  double bytes = kNoPath<double>;  ///< Infinity if the plan may take all that is left.
  int threads = 0;                 ///< The threads to count memory for.
};

/// For a plan that must leave `reserved` bytes to others.
SteadyMemory steady_memory(const Problem& problem, double reserved);

}  // namespace apsp
