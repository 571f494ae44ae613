// What the search method costs.
#pragma once

#include "engine/method/planner.h"

namespace apsp {

void weigh_search(Planner& planner, const Target& target);

/// Whether the searches that were tried for that found only paths of few arcs.
bool is_small_world(const Planner& planner);

}  // namespace apsp
