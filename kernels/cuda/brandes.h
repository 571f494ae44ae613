// Brandes's accumulation (2001) from rows of distances in device memory.
#pragma once

#include <variant>

#include "kernels/cuda/stream.h"
#include "kernels/routes.h"

namespace apsp::cuda {

/// True distances, in any length type.
using AnyRows = std::variant<View<const std::int16_t>, View<const std::int32_t>,
                             View<const std::int64_t>, View<const float>, View<const double>>;

/// All pointers are to device memory. W is double or int64_t.
template <class W>
struct Routes {
  RouteArcs out;
  const W* weights;
  /// The same arcs turned round. Neither list needs its `tails`.
  RouteArcs in;
  const W* in_weights;
  Slack slack;
  const std::uint32_t* column_of;  ///< Each vertex's place in a row.
  const std::uint8_t* is_end;      ///< Not 0 for a vertex where pairs end.
};

/// Where loads are added up, in device memory.
struct LoadSums {
  FixedPoint fixed;
  std::uint64_t* words;  ///< Two for each vertex, then for each arc if `arcs`.
  bool arcs;
};

/// The sources that keep the current card busy, and the scratch memory for each of them.
std::size_t brandes_sources_at_once();
std::size_t brandes_scratch_bytes(std::size_t vertices);

/// Row i of `rows` is from sources[i], and `scratch` has room for all of them. Adds nothing for a
/// source whose tight arcs hold a cycle or more than kMostPlainPaths paths, and sets skipped[i] to
/// whether it is such a one.
template <class W>
void add_loads(const Routes<W>& routes, const AnyRows& rows, const std::uint32_t* sources,
               const LoadSums& sums, std::uint8_t* skipped, std::byte* scratch,
               const Stream& stream);

}  // namespace apsp::cuda
