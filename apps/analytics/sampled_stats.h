// The figures of a whole table, estimated from rows drawn at random.
#pragma once

#include <apsp/stats.h>

#include "engine/api/bounds.h"

namespace apsp {

/// sampled_stats() of a table whose extremes come from bounds.
Stats pruned_stats(Pruning& pruning, const Sampling& how);

}  // namespace apsp
