// What counting paths adds to a plan.
#pragma once

#include "engine/method/planner.h"

namespace apsp {

/// Charges the CPU's candidates with what a GPU would save.
void weigh_counting(Planner& planner);

}  // namespace apsp
