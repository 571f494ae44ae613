// A table in text whose rows name a graph's vertices, such as trips, changes or turns.
#pragma once

#include <apsp/labels.h>

#include "io/input/cell_numbers.h"
#include "io/input/heading.h"

namespace apsp::io {

/// The columns of the origins and the destinations, if the names tell.
std::optional<ColumnPair> named_ends(std::span<const std::string> names);

/// Separators, titles, comments and numbers are those of edge lists. Calls throw an InputError with
/// the file and line.
class Records {
 public:
  /// Looks at the first rows. Both arguments must outlive it.
  Records(LineSource& lines, const Labels& labels);

  const Table& table() const { return table_; }

  /// Finds the header, which is the row with one of the `known` names or else as in an edge list,
  /// and starts below it. The names are empty if there is none.
  const std::vector<std::string>& find_header(std::initializer_list<std::string_view> known);

  /// Starts at this index of table().rows instead.
  void start_at(std::size_t row) { first_data_ = row; }

  /// The column with the first of these names that the header has.
  std::optional<std::size_t> column(std::initializer_list<std::string_view> names) const;

  /// The columns that are not `taken`: those with a name, or with no header, those of the first
  /// row.
  std::vector<std::size_t> other_columns(std::vector<std::optional<std::size_t>> taken) const;

  /// The header's usual names for two ends, or else the first two columns but for `taken`.
  ColumnPair ends(std::optional<std::size_t> taken) const;

  /// Lets the first rows settle the decimal mark of the numbers in these columns.
  void expect_numbers(std::size_t first, std::size_t count = 1);

  /// Moves to the next row of data, which may have `width` cells or as many as the header.
  bool next(std::size_t width);

  std::size_t line() const { return rows_.line(); }
  std::size_t width() const { return rows_.cells().size(); }

  /// Empty beyond the row's end.
  std::string_view cell(std::size_t column) const;

  bool was_quoted(std::size_t column) const { return column < width() && rows_.was_quoted(column); }

  Vertex vertex(std::size_t column) const { return vertex(cell(column), line()); }
  Vertex vertex(std::string_view label, std::size_t line) const;

  /// False if one of these cells has a label that the graph lacks.
  bool names_vertices(std::initializer_list<std::size_t> columns) const;

  /// A number, which may be infinite but not NaN. `noun` is what it is, such as "weight".
  Number number(std::size_t column, std::string_view noun);

  /// About a number that may have been misread.
  std::optional<std::string> doubt() const;

  [[noreturn]] void fail(std::string_view cause) const { lines_.fail_at(line(), cause); }
  [[noreturn]] void fail_header(std::string_view cause) const;

 private:
  /// For a line that is no row of data, lest one be lost.
  void refuse_row_in_comment() const;

  LineSource& lines_;
  const Labels& labels_;
  Table table_;
  RowReader rows_;
  CellNumbers numbers_;
  std::vector<std::string> names_;
  std::size_t first_data_ = 0;
};

}  // namespace apsp::io
