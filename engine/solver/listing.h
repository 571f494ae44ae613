// A table's pairs that have a path.
#pragma once

#include "engine/table/row_lists.h"

namespace apsp {

/// RowSource::visit_rows, with each row as a list. If a Solver was planned for Output::kLists, this
/// takes time for those entries alone. All ranks call it together.
void visit_lists(RowSource& source,
                 const std::function<void(std::size_t first, std::span<const RowList>)>& visit);

/// Compressed sparse rows, each as a matrix of one row.
struct SparseTable {
  DenseMatrix first;      ///< i64. Row i has the entries from first[i] up to first[i + 1].
  DenseMatrix columns;    ///< i32.
  DenseMatrix distances;  ///< Of the table's type.
};

SparseTable sparse_table(RowSource& source);

}  // namespace apsp
