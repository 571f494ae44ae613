// Chosen rows and columns of a table of distances.
#pragma once

#include <apsp/row_source.h>

#include "engine/api/runtime.h"

namespace apsp {

/// For each of a graph's `vertices`, its index in `list`, or kNoVertex.
std::vector<Vertex> places_of(std::span<const Vertex> list, std::size_t vertices);

/// RowSource::visit_rows for some rows, reporting `stage`. `first` is an index into `rows`.
void visit_rows(RowSource& source, std::span<const Vertex> rows, std::string_view stage,
                const std::function<void(std::size_t first, const DenseMatrix& block)>& visit);

/// What entries of `type` are compared with: a solve rounds the cutoff as it does real entries.
DoubleDouble cutoff_for(ValueType type, const Number& cutoff);

}  // namespace apsp
