// Searching under a cutoff, in a graph with a few negative arcs.
#pragma once

#include "engine/method/planner.h"

namespace apsp {

/// Offers that search on the CPU, if the problem is of that kind.
void weigh_detours(Planner& planner);

}  // namespace apsp
