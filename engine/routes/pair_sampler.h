// Loads from one random shortest path for each of some random pairs.
#pragma once

#include "engine/metric/problem.h"
#include "engine/routes/route_graph.h"
#include "engine/runtime/team.h"
#include "engine/table/loads.h"

namespace apsp {

/// What it gives depends on the table and the seed, and not on the threads or the ranks.
class PairSampler {
 public:
  /// It needs weights above 0 and a pair to draw. With a cutoff the weights must be exact, or a
  /// pair right at it could round to the other side.
  static bool applies(const Problem& problem);

  /// It refers to `problem` and `team`.
  PairSampler(const Problem& problem, bool of_arcs, std::uint64_t seed, Team& team);

  /// One core's modelled time for a pair, from a few that are tried. It gives up above `most`.
  double pair_seconds(double most) const;

  /// Of the first `count` pairs of the seed, each a row and a column drawn with repeats. `count`
  /// must not fall between calls, or exceed the table's entries. Nothing if some pair's paths
  /// outgrow a double, or rounding hides a weight on them. All ranks call it together.
  std::optional<Loads> draw(std::size_t count);

 private:
  const Problem& problem_;
  std::uint64_t seed_;
  Team& team_;
  RouteGraph graph_;
  std::vector<std::uint64_t> hits_;  ///< For each node, and then for each arc if asked for.
  std::size_t drawn_ = 0;
};

}  // namespace apsp
