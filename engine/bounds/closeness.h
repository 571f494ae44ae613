// The rows that may be among the closest (Bergamini et al. 2016; Newling and Fleuret 2017).
#pragma once

#include "engine/bounds/pruning.h"

namespace apsp {

enum class Nearness { kCloseness, kHarmonic };

/// Rising rows that include every one whose value is among the `top` greatest, or ties with them.
std::vector<Vertex> nearest_rows(Pruning& pruning, Nearness measure, std::size_t top);

}  // namespace apsp
