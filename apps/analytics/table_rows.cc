#include "analytics/table_rows.h"

#include <apsp/solve.h>

#include <algorithm>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp {

std::vector<Vertex> places_of(std::span<const Vertex> list, std::size_t vertices) {
  std::vector<Vertex> place(vertices, kNoVertex);
  for (Vertex i = 0; i < list.size(); ++i) place[list[i]] = i;
  return place;
}

void visit_rows(RowSource& source, std::span<const Vertex> rows, std::string_view stage,
                const std::function<void(std::size_t, const DenseMatrix&)>& visit) {
  if (rows.empty()) return;
  const Description& table = source.description();
  const std::size_t most = std::min(source.block_rows(), rows.size());
  // A run of rows that lie in memory is shown where it lies.
  const auto* held = dynamic_cast<const Result*>(&source);
  const bool in_place =
      held != nullptr && std::ranges::is_sorted(rows) && rows.back() - rows.front() < rows.size();
  const DenseMatrix buffer(table.type, in_place ? 0 : most, table.columns.size());
  for (std::size_t first = 0; first < rows.size(); first += most) {
    const std::size_t count = std::min(most, rows.size() - first);
    const DenseMatrix block =
        in_place ? held->matrix().slice(rows[first], count) : buffer.slice(0, count);
    if (!in_place) source.read_rows(rows.subspan(first, count), block);
    visit(first, block);
    report(source.control(), stage, fraction(first + count, rows.size()));
  }
}

DoubleDouble cutoff_for(ValueType type, const Number& cutoff) {
  return with_type(type, [&]<class T>(T) -> DoubleDouble {
    return number_as<std::conditional_t<std::is_integral_v<T>, DoubleDouble, T>>(cutoff);
  });
}

}  // namespace apsp
