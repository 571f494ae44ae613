// What sources do unless they know better, and the source that holds its matrix.
#include <apsp/solve.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "engine/runtime/block_progress.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/table/block_reducer.h"
#include "engine/table/rows.h"

namespace apsp {

std::vector<Vertex> first_rows(std::size_t count) {
  std::vector<Vertex> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

void check_rows(const Description& description, std::span<const Vertex> rows,
                const DenseMatrix& out) {
  if (out.type() != description.type || out.columns() != description.columns.size() ||
      out.rows() < rows.size()) {
    throw InputError(fmt::format("{} rows of {} {} entries do not fit a {} x {} matrix of {}",
                                 rows.size(), description.columns.size(), name(description.type),
                                 out.rows(), out.columns(), name(out.type())));
  }
  std::vector<bool> seen(description.rows.size());
  for (const Vertex row : rows) {
    if (row >= seen.size())
      throw InputError(fmt::format("there is no row {} of {}", row, seen.size()));
    if (seen[row]) throw InputError(fmt::format("row {} is asked for twice", row));
    seen[row] = true;
  }
}

Options same_question(const Description& table, const Control& control) {
  return {.type = table.decimals ? std::nullopt : std::optional(table.type),
          .from = table.rows,
          .to = table.columns,
          .cutoff = table.cutoff,
          .control = control};
}

std::size_t rows_per_block(const Description& description, const Control& control,
                           std::size_t batch) {
  const std::size_t row_bytes =
      std::max<std::size_t>(1, description.columns.size()) * size_of(description.type);
  const std::size_t wanted =
      std::min(round_up(ceil_div(kBlockBytes, row_bytes), batch), description.rows.size());
  const std::size_t rows =
      affordable(control, wanted, static_cast<double>(row_bytes), kBlockMemoryFraction);
  return rows < wanted && rows > batch ? rows / batch * batch : rows;
}

std::size_t RowSource::block_rows() const { return rows_per_block(description(), control(), 1); }

void RowSource::visit_rows(
    const std::function<void(std::size_t first, const DenseMatrix& block)>& visit) {
  const std::vector<Vertex> rows = first_rows(description().rows.size());
  const DenseMatrix buffer(description().type, block_rows(), description().columns.size());
  for (std::size_t first = 0; first < rows.size(); first += buffer.rows()) {
    const DenseMatrix block = buffer.slice(0, std::min(buffer.rows(), rows.size() - first));
    {
      const BlockProgress progress("rows", first, block.rows(), rows.size());
      read_rows(std::span(rows).subspan(first, block.rows()), block);
    }
    visit(first, block);
    report(control(), "rows", fraction(first + block.rows(), rows.size()));
  }
}

Summary RowSource::summary() {
  Summary summary;
  for (const RowFigures& figures : reduce({}).rows) include(summary, figures);
  return summary;
}

Reduction RowSource::reduce(const ReductionRequest& request) {
  const std::unique_ptr<BlockReducer> reducer = block_reducer(description(), request, control());
  visit_rows([&](std::size_t first, const DenseMatrix& block) { reducer->add(first, block); });
  return reducer->finish();
}

Result::Result(Description description, DenseMatrix matrix, Control control)
    : description_(std::move(description)),
      matrix_(std::move(matrix)),
      control_(std::move(control)) {
  check_rows(description_, first_rows(description_.rows.size()), matrix_);
}

void Result::read_rows(std::span<const Vertex> rows, const DenseMatrix& out) {
  check_rows(description_, rows, out);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::memcpy(out.slice(i, 1).data(), matrix_.slice(rows[i], 1).data(),
                out.columns() * size_of(out.type()));
  }
}

}  // namespace apsp
