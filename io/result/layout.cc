#include "io/result/layout.h"

#include "engine/api/graph.h"

namespace apsp::io {

ResultLayout::ResultLayout(const Description& table)
    : row_bytes(table.columns.size() * size_of(table.type)),
      checksums(row(table.rows.size())),
      weights(round_up(checksum(table.rows.size()), sizeof(double))),
      description(weights) {
  if (const DenseMatrix* matrix = weight_matrix(table.graph)) {
    description += matrix->rows() * matrix->columns() * size_of(matrix->type());
  }
}

const DenseMatrix* weight_matrix(const Graph& graph) {
  return std::get_if<DenseMatrix>(&data_of(graph).form);
}

}  // namespace apsp::io
