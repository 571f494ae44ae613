// Finds the arcs that lie on shortest paths, for several sources at once.
#pragma once

#include "kernels/routes.h"

namespace apsp::cpu {

/// A bit for each source of a panel. With twice as many, its counts would outgrow the caches.
using RouteLanes = std::uint16_t;
inline constexpr std::size_t kRouteLanes = 16;

/// Gives each arc of both lists the lanes in which it is tight. lines[v * kRouteLanes + l] is the
/// distance to node v in lane l, or kUnreached.
template <class W>
void mark_tight_arcs(const Routes& routes, const RouteWeights<W>& weights, const W* lines,
                     RouteLanes* out, RouteLanes* in);

}  // namespace apsp::cpu
