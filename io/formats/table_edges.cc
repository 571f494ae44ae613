#include "io/formats/table_edges.h"

#include <fmt/core.h>

#include "io/formats/label_doubts.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

EdgeRules::Layout table_layout(Input& input, const Columns& columns,
                               const TableEdges::Frame& frame) {
  const auto own = columns.names().first(columns.count() - frame.index_levels);
  EdgeRules::Layout layout = {.sample = frame.sample};
  for (std::size_t c = 0; c < own.size(); ++c) {
    if (!names_an_index(own[c])) layout.usable.push_back(c);
  }
  // pandas numbers the columns that have no names.
  const bool is_triple = own.size() == 3 && numbers_its_columns(own) &&
                         input.options.source.empty() && input.options.target.empty();
  layout.chosen = choose_edge_columns(input, columns, layout.usable,
                                      is_triple ? std::optional<std::size_t>(2) : std::nullopt);
  if (lists_distances(own)) layout.empty_weight = EdgeRules::EmptyWeight::kClosed;
  const std::size_t ends[] = {layout.chosen.source, layout.chosen.target};
  input.note(fmt::format("the ends are {}", columns.describe(ends)));
  return layout;
}

}  // namespace

TableEdges::TableEdges(Input& input, const std::vector<std::string>& names, const Frame& frame)
    : input_(input),
      columns_(input, names),
      layout_(table_layout(input, columns_, frame)),
      rules_(input, columns_, layout_) {}

void TableEdges::add(RowCells cells) {
  input_.place = {"row", rules_.sink().size() + 1};
  if (!ends_) ends_.emplace(input_);
  const Vertex tail = ends_->add(cells[chosen().source], chosen().source);
  const Vertex head = ends_->add(cells[chosen().target], chosen().target);
  rules_.add(tail, head, cells);
}

Graph TableEdges::finish(std::vector<Column> more) {
  ends_ ? ends_->resolve(rules_.sink()) : warn_of_doubtful_labels(input_);
  Graph graph = rules_.finish(std::move(more));
  if (!rules_.has_directions()) hint_at_direction(input_, graph);
  return graph;
}

}  // namespace apsp::io
