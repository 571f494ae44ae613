// What the dense method costs.
#pragma once

#include "engine/method/planner.h"

namespace apsp {

double dense_seconds(const Problem& problem, const Rates& rates);

void weigh_dense(Planner& planner, const Target& target);

}  // namespace apsp
