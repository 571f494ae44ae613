// Chooses the method and the device.
#pragma once

#include "engine/method/plan.h"
#include "engine/metric/problem.h"

namespace apsp {

/// The fastest plan that fits in memory. Throws ResourceError, with the numbers, if none does or
/// the device is missing.
Plan make_plan(const Problem& problem, const PlanRequest& asked);

}  // namespace apsp
