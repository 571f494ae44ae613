// The rows that questions about eccentricities need. Bounds are tightened for as long as that pays,
// so at worst these are all rows. Lists of rows are rising, and never empty.
#pragma once

#include "engine/bounds/pruning.h"

namespace apsp {

struct ExtremeRows {
  std::vector<Vertex> rows;
  std::vector<Vertex> largest_component;
};

/// They include one whose eccentricity is the diameter, and one of the centre, or with
/// `whole_center` all of it.
ExtremeRows extreme_rows(Pruning& pruning, bool whole_center);

/// They include the first `top` by least eccentricity and then by number, of those that reach any.
std::vector<Vertex> least_eccentric_rows(Pruning& pruning, std::size_t top);

/// Each vertex's greatest finite distance; nothing if it reaches no other. Lengths must be exact.
std::vector<std::optional<Number>> all_eccentricities(Pruning& pruning);

}  // namespace apsp
