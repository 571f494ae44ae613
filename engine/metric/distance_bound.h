// Proofs that distances fit a type.
#pragma once

#include "engine/metric/problem.h"

namespace apsp {

/// A cheap upper bound on the finite reduced distances of a problem with integer weights, whose
/// least potential is -depth. It is tightened only where that could bring it under a narrower
/// length type's cap, or under `ceiling`.
Int128 reduced_distance_bound(const Problem& problem, std::int64_t depth, std::int64_t ceiling);

/// Whether the reduced distances of the problem's table fit the length type T, and its true ones
/// lie below `ceiling`; floats may pass it by a hundred-thousandth. It may search from every row
/// until one fails, so it is for the rare case that no bound settles.
template <class T>
bool distances_stay_below(const Problem& problem, T ceiling);

}  // namespace apsp
