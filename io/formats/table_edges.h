// Where a table that is not text, such as a database's or a data frame, hands over its rows.
#pragma once

#include "io/formats/edge_rules.h"
#include "io/formats/end_labels.h"

namespace apsp::io {

/// The ends, weights, directions and kept columns are chosen as in a CSV file with this header.
/// Every function may throw InputError or ResourceError.
class TableEdges {
 public:
  struct Frame {
    /// The last names are the levels of an index, which serve only where they are named.
    std::size_t index_levels = 0;
    std::span<const Table::Row> sample = {};
  };

  /// Call input.describe() first.
  TableEdges(Input& input, const std::vector<std::string>& names, const Frame& frame);
  TableEdges(Input& input, const std::vector<std::string>& names) : TableEdges(input, names, {}) {}
  TableEdges(const TableEdges&) = delete;
  TableEdges& operator=(const TableEdges&) = delete;

  const EdgeColumns& chosen() const { return layout_.chosen; }

  /// Whether add() looks at this column. The other cells may be left empty.
  bool reads(std::size_t column) const {
    return column == chosen().source || column == chosen().target || rules_.reads(column);
  }

  /// A cell for each name. Numbers are text too, with a decimal point, and a null is empty.
  /// Messages count these rows from 1.
  void add(RowCells cells);

  /// In place of add(), for a source that fills input.traits.labels itself.
  EdgeRules& rules() { return rules_; }

  /// With `more` columns, which have a value for each row.
  Graph finish(std::vector<Column> more = {});

 private:
  Input& input_;
  Columns columns_;
  EdgeRules::Layout layout_;
  EdgeRules rules_;
  std::optional<EndLabels> ends_;
};

}  // namespace apsp::io
