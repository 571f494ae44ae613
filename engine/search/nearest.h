// Searches that find each row's nearest columns and no more, in time that follows their number.
#pragma once

#include "engine/method/planner.h"

namespace apsp {

/// Searches from each row, or with Way::kBackward from all columns at once. It serves only passes
/// that ask for the nearest columns, leaves their other figures empty, and refers to the problem.
std::unique_ptr<Runner> nearest_runner(const Problem& problem, Way way);

/// Offers both to the planner, if its question is for the nearest columns.
void weigh_nearest(Planner& planner);

}  // namespace apsp
