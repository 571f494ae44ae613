#include "analytics/table_rows.h"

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
  const DenseMatrix buffer(table.type, std::min(source.block_rows(), rows.size()),
                           table.columns.size());
  for (std::size_t first = 0; first < rows.size(); first += buffer.rows()) {
    const DenseMatrix block = buffer.slice(0, std::min(buffer.rows(), rows.size() - first));
    source.read_rows(rows.subspan(first, block.rows()), block);
    visit(first, block);
    report(source.control(), stage, fraction(first + block.rows(), rows.size()));
  }
}

DoubleDouble cutoff_for(ValueType type, const Number& cutoff) {
  return with_type(type, [&]<class T>(T) -> DoubleDouble {
    return number_as<std::conditional_t<std::is_integral_v<T>, DoubleDouble, T>>(cutoff);
  });
}

}  // namespace apsp
