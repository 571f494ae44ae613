#include "io/arrays/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "io/input/heading.h"

namespace apsp::io {

void Tables::visit(const BlockVisitor& visitor) const {
  const std::size_t rows = shape.rows.size();
  const std::size_t step = std::min(std::max<std::size_t>(block_rows, 1), rows);
  std::vector<DenseMatrix> blocks;
  blocks.reserve(list.size());
  for (const NamedTable& table : list) blocks.emplace_back(table.type, step, shape.columns.size());
  for (std::size_t first = 0; first < rows; first += step) {
    const std::size_t count = std::min(step, rows - first);
    for (DenseMatrix& block : blocks) block = block.slice(0, count);
    {
      const BlockProgress progress("rows", first, count, rows);
      fill(first, blocks);
    }
    visitor(first, blocks);
    report(control, "rows", fraction(first + count, rows));
  }
}

Tables tables_of(RowSource& source) {
  const auto fill = [&source](std::size_t first, std::span<const DenseMatrix> blocks) {
    std::vector<Vertex> rows(blocks[0].rows());
    std::iota(rows.begin(), rows.end(), static_cast<Vertex>(first));
    source.read_rows(rows, blocks[0]);
  };
  const Description& table = source.description();
  return {table, {{"distance", table.type}}, source.block_rows(), fill, source.control()};
}

std::optional<std::vector<std::int64_t>> integer_labels(const Labels& labels,
                                                        std::span<const Vertex> vertices) {
  std::vector<std::int64_t> numbers(vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const std::string label = labels[vertices[i]];
    std::from_chars(label.data(), label.data() + label.size(), numbers[i]);
    if (std::to_string(numbers[i]) != label) return std::nullopt;
  }
  return numbers;
}

std::size_t choose_matrix(std::span<const std::string> names, const MatrixChoice& choice,
                          std::string_view file) {
  const auto& [flag, wanted, usual] = choice;
  if (names.empty()) throw InputError(fmt::format("{}: the file holds no matrix", file));
  if (wanted.empty() && names.size() == 1) return 0;
  const std::vector<std::size_t> found = columns_named(names, wanted.empty() ? usual : wanted);
  if (found.size() == 1) return found[0];
  throw InputError(fmt::format(
      "{}: {}; pass {} with {}", file,
      wanted.empty() ? "there are several matrices" : "there is no matrix " + quote(wanted), flag,
      quote_list(names, "or")));
}

}  // namespace apsp::io
