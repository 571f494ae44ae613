// Distances and predecessors for jobs so short that a Graph and a plan would cost more than they
// do. Arcs may come in any order and repeat. Each function returns nothing for a job that it cannot
// do.
#pragma once

#include <apsp/matrix.h>

#include <cstdint>
#include <optional>
#include <span>

#include "engine/api/metric.h"

namespace apsp::paths {

/// An f64 row for each source, as far as `limit`, on one thread. It declines weights that are
/// negative or could overflow, and gives up once sources reach well over `mean_reach` vertices
/// each.
std::optional<DenseMatrix> plain_distances(const Digraph<double>& graph,
                                           std::span<const Vertex> sources, double limit,
                                           std::size_t mean_reach, const Control& control);

/// apsp::predecessors() for such rows. It declines if a path needs an arc that adds nothing to the
/// distance, since predecessors could then form a loop.
std::optional<DenseMatrix> plain_predecessors(const Digraph<double>& graph,
                                              std::span<const Vertex> sources,
                                              const DenseMatrix& distances, std::int32_t none);

}  // namespace apsp::paths
