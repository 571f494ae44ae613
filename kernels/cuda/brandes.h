// Counts shortest paths and gathers their loads, from rows of distances in device memory.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "kernels/cuda/stream.h"
#include "kernels/routes.h"

namespace apsp::cuda {

/// True distances, in any length type.
using AnyRows = std::variant<View<const std::int16_t>, View<const std::int32_t>,
                             View<const std::int64_t>, View<const float>, View<const double>>;

/// The sources of a panel: one for each thread of a warp.
inline constexpr std::size_t kRouteLanes = 32;

/// Beyond this, a panel's visits could not be numbered in 32 bits.
inline constexpr std::size_t kMostRouteNodes = (std::size_t{1} << 32) / kRouteLanes - (1 << 20);

/// All pointers are to device memory.
template <class W>
struct DeviceRoutes {
  Routes routes;
  RouteWeights<W> weights;
  const std::uint32_t* tails;  ///< Of the arcs out.
  const std::uint32_t* heads;  ///< Of the arcs in.
  const NodeColumn* columns;   ///< One for each node.
};

/// The panels that the current card can walk at once, and the scratch memory for each of them.
std::size_t most_route_panels();
std::size_t route_panel_bytes(const Routes& routes);

/// Adds the loads of `lanes`, which are whole panels in device memory, and waits. It skips, and
/// returns the indices of, those whose tight arcs hold a cycle or more than kMostPlainPaths paths.
template <class W>
std::vector<std::size_t> add_loads(const DeviceRoutes<W>& graph, const AnyRows& rows,
                                   std::span<const RouteLane> lanes, std::byte* scratch,
                                   const Stream& stream, const Heartbeat& heartbeat);

}  // namespace apsp::cuda
