// Rows as lists of the columns that they reach.
#pragma once

#include <apsp/row_source.h>

#include <atomic>

namespace apsp {

struct ListedEntry {
  Vertex column;
  Number distance;  ///< Exactly the table's entry.
};

/// A row's entries that are not "no path", its own vertex's included, by rising column.
using RowList = std::vector<ListedEntry>;

/// Takes the rows of a pass until they hold enough entries. Workers may call it at once, for
/// different rows.
class RowLists {
 public:
  RowLists(std::size_t rows, std::size_t enough_entries) : rows_(rows), enough_(enough_entries) {}

  /// Whether a row is still wanted. The first always is.
  bool wants(std::size_t index) const { return index == 0 || entries_ < enough_; }

  void set(std::size_t index, RowList row) {
    entries_ += row.size();
    rows_[index] = std::move(row);
  }

  /// The rows before the first that was not set.
  std::vector<RowList> leading() && {
    std::vector<RowList> rows;
    for (std::optional<RowList>& row : rows_) {
      if (!row) break;
      rows.push_back(std::move(*row));
    }
    return rows;
  }

 private:
  std::vector<std::optional<RowList>> rows_;
  std::size_t enough_;
  std::atomic<std::size_t> entries_ = 0;
};

}  // namespace apsp
