// A question about paths, on arcs whose keys make each pair's shortest path unique.
#pragma once

#include "engine/metric/problem.h"
#include "engine/routes/arc_edges.h"
#include "kernels/along.h"

namespace apsp {

struct KeyedGraph {
  /// Throws what prepare() does.
  KeyedGraph(const Graph& graph, const Options& options);

  Problem problem;
  Network network;  ///< The metric's. The nodes below are its nodes.
  Lists<Vertex> heads;
  /// For each arc. Floats that span too many digits for a PathKey keep their reduced weights, and
  /// then only searches can serve.
  std::variant<std::vector<PathKey>, std::vector<double>> keys;
  std::vector<EdgeNumber> edges;  ///< As edges_of_arcs() gives them.
  DistanceRule rule;
  std::vector<Vertex> targets;  ///< Each column's node.
  std::vector<Word> target_potentials;

  const Control& control() const { return problem.control; }
  std::size_t arcs() const { return heads.all.size(); }
  Vertex source(std::size_t row) const { return network.origin(problem.description.rows[row]); }
  Word source_potential(std::size_t row) const;

  /// The column of a row's own vertex, or kNoVertex. No path is sought to it.
  Vertex own_column(std::size_t row) const {
    const Vertex self = problem.self(static_cast<Vertex>(row));
    return self < problem.columns() ? self : kNoVertex;
  }

  /// More than any path's sum of the magnitudes of value(arc).
  double sum_bound(const auto& value) const {
    double bound = 0;
    for (Vertex node = 0; node < heads.size(); ++node) {
      double most = 0;
      for (std::size_t a = heads.first[node]; a < heads.first[node + 1]; ++a)
        most = std::max(most, std::abs(value(a)));
      bound += most;
    }
    return bound * (1 + 1e-6);  // for this sum's own rounding
  }
};

}  // namespace apsp
