// A square matrix of weights in an OMX file, whose zones are the vertices.
#include <fmt/core.h>

#include <algorithm>

#include "io/arrays/omx.h"
#include "io/formats/label_doubts.h"
#include "io/formats/matrix_sink.h"

namespace apsp::io {
namespace {

/// The vertex of each column, which has a row of the same label.
std::vector<Vertex> label_zones(Input& input, const OmxMatrix& omx) {
  if (omx.row_labels.empty()) {
    input.traits.labels = Labels::numbered(omx.rows, 1);
    input.note("the file names no zones, so they are numbered from 1");
    return {};
  }
  input.traits.labels = Labels::named(omx.row_labels);
  warn_of_doubtful_labels(input);
  std::vector<Vertex> vertices;
  for (const std::string& label : omx.column_labels) {
    const std::optional<Vertex> vertex = input.traits.labels.find(label);
    if (!vertex) input.bytes.fail(fmt::format("the zone {} has a column but no row", quote(label)));
    vertices.push_back(*vertex);
  }
  return vertices;
}

Graph read_omx_matrix(Input& input) {
  if (!input.options.encoding.empty()) {
    input.bytes.fail("an OMX file is not text; drop \a--encoding\a");
  }
  const Control& control = input.options.control;
  const OmxMatrix omx(input.bytes, {"\a--table\a", input.options.table, "distance"}, control);
  const std::size_t n = omx.rows;
  if (omx.columns != n) {
    input.bytes.fail(fmt::format("{} is {} x {}, but a matrix of weights is square",
                                 quote(omx.name), n, omx.columns));
  }
  input.describe("OMX matrix", true);
  input.note(fmt::format("the weights are the entries of {}", quote(omx.name)));
  const DenseMatrix matrix = allocate_matrix(input, omx.type, n);
  const std::vector<Vertex> heads = label_zones(input, omx);
  if (omx.missing) input.note(fmt::format("an entry of {} is no edge", to_string(*omx.missing)));
  with_type(omx.type, [&]<class T>(T) {
    const std::optional<T> missing = as_entry<T>(omx.missing);
    for (std::size_t i = 0; i < n; ++i) {
      report(control, "reading", fraction(i, n));
      omx.read_rows(i, matrix.slice(i, 1));
      const std::vector<T> row(matrix.row<T>(i), matrix.row<T>(i) + n);
      for (std::size_t j = 0; j < n; ++j) {
        const bool absent =
            missing && (std::isnan(*missing) ? std::isnan(row[j]) : row[j] == *missing);
        matrix.row<T>(i)[heads.empty() ? j : heads[j]] = absent ? kNoPath<T> : row[j];
      }
    }
  });
  return matrix_graph(input, matrix, Order::kByRows);
}

bool is_omx_matrix(Input& input) {
  return is_hdf5(input.bytes.peek(8)) || input.has_extension({".omx"});
}

}  // namespace

extern const FormatReader kOmxReader = {Format::kOmx,  "omx",           false,
                                        is_omx_matrix, read_omx_matrix, true};

}  // namespace apsp::io
