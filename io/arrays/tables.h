// Named tables of one shape, which are made together, a block of rows at a time.
#pragma once

#include <apsp/row_source.h>

#include "engine/api/runtime.h"

namespace apsp::io {

struct NamedTable {
  std::string name;
  ValueType type;
};

/// A block of each table, with the same rows from `first_row` on, and no gaps between them.
using BlockVisitor =
    std::function<void(std::size_t first_row, std::span<const DenseMatrix> blocks)>;

struct Tables {
  const Description& shape;  ///< Its graph, rows and columns count.
  /// The first holds the distances, and so says which pairs have a path.
  std::vector<NamedTable> list;
  std::size_t block_rows;
  BlockVisitor fill;  ///< Called once for each block, in order, on the writer's thread.
  const Control& control;

  /// Fills each block, shows it to `visitor`, and reports progress.
  void visit(const BlockVisitor& visitor) const;
};

/// The one table "distance". `source` must outlive it.
Tables tables_of(RowSource& source);

/// The labels of `vertices` as numbers, if they all are plainly written integers.
std::optional<std::vector<std::int64_t>> integer_labels(const Labels& labels,
                                                        std::span<const Vertex> vertices);

/// Which of a file's matrices is meant.
struct MatrixChoice {
  std::string_view flag;  ///< Marked. The option that names it.
  std::string_view name;  ///< If empty: the only one, or else the one named `usual`.
  std::string_view usual = {};
};

/// Its place among `names`. Otherwise throws an InputError that starts with `file` and lists them.
std::size_t choose_matrix(std::span<const std::string> names, const MatrixChoice& choice,
                          std::string_view file);

}  // namespace apsp::io
