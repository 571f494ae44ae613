// What counting paths adds to a plan.
#pragma once

#include "engine/method/planner.h"

namespace apsp {

/// One core's modelled time for counting the paths from one of the problem's rows.
double row_counting_seconds(const Problem& problem);

/// Charges the CPU's candidates with what a GPU would save.
void weigh_counting(Planner& planner);

}  // namespace apsp
