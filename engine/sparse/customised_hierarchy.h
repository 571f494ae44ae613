// The hierarchy of a graph that with_weights() made. Its order and layout are those of all graphs
// with the same edges, and only the shortcuts' weights are found anew.
#pragma once

#include "engine/sparse/hierarchy.h"

namespace apsp {

/// Nothing if embed() is null.
template <class T>
std::optional<Hierarchy<T>> customised_hierarchy(const Metric& metric, std::size_t cell_lines,
                                                 double most_triangles);

}  // namespace apsp
