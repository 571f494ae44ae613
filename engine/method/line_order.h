// Where a question's nodes lie in a layout that was prepared for any question.
#pragma once

#include "engine/metric/problem.h"

namespace apsp {

/// Both lists are empty if each node's position is its number.
struct LineOrder {
  std::vector<Vertex> node_at = {};
  std::vector<Vertex> position_of = {};

  LineOrder() = default;

  /// For a layout whose position p holds node laid_out[p] of the metric, or by default node p.
  explicit LineOrder(const Problem& problem, std::span<const Vertex> laid_out = {});

  Vertex node(std::size_t position) const {
    return node_at.empty() ? static_cast<Vertex>(position) : node_at[position];
  }
  Vertex position(Vertex node) const { return position_of.empty() ? node : position_of[node]; }

  /// The indices of `rows`, by the positions of their sources.
  std::vector<Vertex> by_position(const Problem& problem, std::span<const Vertex> rows) const;
};

/// The nodes that the rows rows[members[i]] start from.
std::vector<Vertex> sources_of(const Problem& problem, std::span<const Vertex> rows,
                               std::span<const Vertex> members);

}  // namespace apsp
