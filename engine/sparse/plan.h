// What the sparse method costs, and how far to contract for it.
#pragma once

#include "engine/method/planner.h"

namespace apsp {

void weigh_sparse(Planner& planner, const Target& target);

}  // namespace apsp
