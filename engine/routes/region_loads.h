// Loads in time for the pairs that have a path, where those are few.
#pragma once

#include "engine/metric/problem.h"
#include "engine/runtime/team.h"
#include "engine/table/loads.h"

namespace apsp {

/// Whether count_in_regions() applies, and rows reach so little that it pays.
bool suits_regions(const Problem& problem);

/// Counts from the graph alone, on the CPU. All ranks call it together, and this one counts from
/// `own_rows`, which rise. No cycle may weigh 0, and only exact weights may be negative.
Loads count_in_regions(const Problem& problem, const LoadRequest& request, Team& team,
                       std::span<const Vertex> own_rows);

}  // namespace apsp
