#include "io/result/layout.h"

#include <xxhash.h>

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

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace apsp::io
