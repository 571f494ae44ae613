// The rows that may be among the closest (Bergamini et al. 2016; Newling and Fleuret 2017).
#pragma once

#include <functional>

#include "engine/bounds/pruning.h"

namespace apsp {

enum class Nearness { kCloseness, kHarmonic };

/// Gives the measure's value for each of these rows, in their order.
using Judge = std::function<std::vector<double>(const std::vector<Vertex>& rows)>;

/// Rising rows that include every one whose value is among the `top` greatest, or ties with them.
std::vector<Vertex> nearest_rows(Pruning& pruning, Nearness measure, std::size_t top,
                                 const Judge& judge);

}  // namespace apsp
