// Distances by Boost.Graph. It shares no solving code with the engine: the zones, the turns, the
// decimals and the potentials are all dealt with afresh.
#pragma once

#include <apsp/graph.h>
#include <apsp/options.h>

#include <limits>
#include <memory>

#include "engine/api/runtime.h"

namespace apsp::compare {

/// Holds every entry of every type, and every sum of integer weights, exactly. Sums of other
/// weights have twice a double's digits.
using Exact = DoubleDouble;

inline constexpr Exact kInfinity = std::numeric_limits<double>::infinity();

class Reference {
 public:
  /// What row() takes at most.
  static constexpr double kRowBytesPerVertex = 64;

  /// Copies the arcs. `control` must outlive it. Throws NegativeCycleError.
  Reference(const Graph& graph, const Control& control);
  ~Reference();

  /// How far below 0 the least distance lies.
  double depth() const;

  /// The distance to each vertex, and infinity for "no path". Decimals are rounded to the nearest
  /// double. Threads may call it at once.
  std::vector<Exact> row(Vertex source) const;

 private:
  class Boost;
  std::unique_ptr<Boost> boost_;
  std::size_t vertices_;
  std::vector<Vertex> owners_;  ///< As in EdgeStates, if the graph has turns.
};

}  // namespace apsp::compare
