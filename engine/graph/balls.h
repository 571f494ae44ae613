// Groups of nodes that lie near each other. Sources from one have much of their work in common.
#pragma once

#include <apsp/options.h>

#include <vector>

#include "engine/runtime/lists.h"

namespace apsp {

/// Where the next ball starts.
enum class NextBall {
  kInOrder,  ///< At the first node that is left, so the balls roughly keep the nodes' own order.
  kOnRim,    ///< Beside the last, which leaves fewer scraps between them.
};

/// The nodes that are `wanted`, ball by ball. Each ball grows breadth first, among the nodes that
/// no earlier one took, until the list has the next multiple of `size`.
std::vector<Vertex> in_balls(const Lists<Vertex>& heads, const std::vector<bool>& wanted,
                             std::size_t size, NextBall next, const Control& control);

}  // namespace apsp
