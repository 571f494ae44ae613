// What the search method costs.
#pragma once

#include "engine/method/planner.h"

namespace apsp {

void weigh_search(Planner& planner, const Target& target);

}  // namespace apsp
