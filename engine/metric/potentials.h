// Potentials that make negative weights non-negative (Johnson 1977).
#pragma once

#include <apsp/solve.h>

#include "engine/metric/network.h"
#include "engine/runtime/double_double.h"

namespace apsp {

/// For each node, the least distance to it from any node, so at most 0. An arc's weight plus its
/// tail's potential less its head's is then never negative. If the graph has decimals, they are
/// scaled like its weights and exact. Empty if no weight is negative. Throws
/// NegativeCycleError: among other reals, for a cycle that stays negative if each weight but the
/// integers is raised by half its last place.
std::vector<DoubleDouble> find_potentials(const Network& network, const Control& control);

/// The error that shows `cycle`, from its least vertex on.
NegativeCycleError negative_cycle_error(std::vector<Vertex> cycle, const Labels& labels,
                                        std::string_view remedy);

}  // namespace apsp
