// A square table of weights in text, whose rows and columns have the same labels or none.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "io/formats/label_doubts.h"
#include "io/formats/matrix_sink.h"
#include "io/formats/plain_weights.h"
#include "io/input/heading.h"
#include "io/input/label_table.h"
#include "io/input/missing_value.h"

namespace apsp::io {
namespace {

using Cells = std::span<const std::string>;
using Rows = std::span<const Table::Row>;

struct Layout {
  Cells names = {};  ///< The columns' labels, if they have any.
  bool labelled_rows = false;
  std::size_t first_column = 0;  ///< That of the first entry in a row.
  std::size_t size = 0;
  Rows data = {};
  std::size_t name_prefix = 0;  ///< The letters before each label in `names`.
};

bool is_entry(std::string_view cell) {
  return cell.empty() || cell == "-" || is_number(cell) || is_missing_value(cell);
}

bool are_entries(Cells cells) { return std::ranges::all_of(cells, is_entry); }

/// Whether an entry is what a diagonal has: no number, 0 or inf.
bool is_nothing(std::string_view entry) {
  std::string cell(entry);
  std::ranges::replace(cell, ',', '.');
  const Number value = parse_number(cell).value;
  return value == Number() || value == Number(kNoPath<double>);
}

/// Whether the rows have only entries from `first_column` on, and nothing on their diagonal.
bool has_bare_diagonal(Rows rows, std::size_t first_column = 0) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Cells cells = rows[i].cells;
    if (cells.size() < first_column || !is_nothing(rows[i].cell(first_column + i)) ||
        !are_entries(cells.subspan(first_column))) {
      return false;
    }
  }
  return true;
}

/// R calls the columns V1 or X1 and so on, beside the rows 1 and so on.
bool is_named_by_r(Cells names, Rows data) {
  if (data.size() < 2 || data.size() > names.size() || !has_bare_diagonal(data, 1)) return false;
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (!names[c].starts_with('V') && !names[c].starts_with('X')) return false;
    if (c < data.size() && names[c].substr(1) != data[c].cells[0]) return false;
  }
  return true;
}

/// If rows[0] holds column labels, and the rows below start with them.
std::optional<Layout> labelled_layout(Rows rows) {
  if (rows.size() < 2) return std::nullopt;
  // A spreadsheet's table need not start in its first column.
  const std::size_t margin =
      std::ranges::find_if_not(rows[1].cells, &std::string::empty) - rows[1].cells.begin();
  Cells names = Cells(rows[0].cells).first(filled_width(rows[0].cells));
  if (names.size() <= margin) return std::nullopt;
  names = names.subspan(margin);
  // R and pandas leave the corner out where blanks separate.
  const bool no_corner = !names[0].empty() && rows[1].cells.size() == rows[0].cells.size() + 1;
  const bool empty_corner = names[0].empty();
  // A number in the corner is an entry or an end: "1 2 3", "2 3 4", "3 1 5" is a triangle.
  if (!no_corner && is_number(names[0])) return std::nullopt;
  if (!no_corner) names = names.subspan(1);
  const Rows data = rows.subspan(1);
  if (margin == 0 && is_named_by_r(names, data))
    return Layout{names, true, 1, names.size(), data, 1};
  std::unordered_set<std::string> unseen;
  for (const std::string& name : names) unseen.insert(plain_id(name));
  std::size_t matches = 0;
  for (const Table::Row& row : data) matches += unseen.erase(plain_id(row.cell(margin)));
  // A few mismatches are slips, which get their own errors.
  // Text beside rows of numbers is a label even if no column has it, unless the columns are ends.
  const bool labelled =
      matches > 0 || (!is_number(data[0].cell(margin)) && end_columns(names).empty() &&
                      weight_columns(names).empty());
  const bool convincing =
      (matches >= 2 && 2 * matches > data.size()) ||
      (empty_corner && labelled && are_entries(Cells(data[0].cells).subspan(margin + 1)));
  if (!convincing) return std::nullopt;
  // Edges such as "a b 1" can match by chance, but their second cell is no entry.
  const auto has_entry = [&](auto& row) { return is_entry(row.cell(margin + 1)); };
  if (std::ranges::none_of(data, has_entry)) return std::nullopt;
  return Layout{names, true, margin + 1, names.size(), data};
}

std::optional<Layout> find_labelled_layout(const Table& table) {
  const Rows rows = table.rows;
  for (std::size_t r = 0; r < std::min(rows.size(), kMaxTitleRows + 1); ++r) {
    if (const auto layout = labelled_layout(rows.subspan(r))) return layout;
    const bool title = !is_number(rows[r].cell(0)) &&
                       (rows[r].filled() <= 2 || rows[r].cells.size() != rows.back().cells.size() ||
                        (r + 1 < rows.size() && rows[r + 1].line > rows[r].line + 1));
    if (!title) break;
  }
  return std::nullopt;
}

/// With no row labels, and perhaps column labels.
Layout plain_layout(const Table& table) {
  Rows rows = table.rows;
  const auto is_title = [](const Table::Row& row) {
    return row.filled() == 1 && !are_entries(row.cells);
  };
  while (rows.size() > 1 && is_title(rows[0])) rows = rows.subspan(1);
  Layout layout = {.size = rows[0].cells.size(), .data = rows};
  // A weight in the first column may lie below rows that are all empty.
  const bool starts_on_diagonal =
      !rows[0].cells[0].empty() && (rows[0].line == 1 || is_nothing(rows[0].cells[0]));
  // pandas numbers the columns that have no names, in what could be a first row of entries.
  const bool numbered = numbers_its_columns(rows[0].cells) && has_bare_diagonal(rows.subspan(1)) &&
                        (table.whole ? rows.size() == layout.size + 1 : !has_bare_diagonal(rows));
  if (rows.size() > 1 &&
      (numbered || (!is_number(rows[0].cells[0]) && !are_entries(rows[0].cells)))) {
    layout.names = Cells(rows[0].cells).first(filled_width(rows[0].cells));
    layout.size = layout.names.size();
    layout.data = rows.subspan(1);
  } else if (starts_on_diagonal && (!table.whole || rows.size() < layout.size)) {
    // Separators at the ends of the rows are not columns.
    layout.size = table.whole ? rows.size() : 0;
    for (const Table::Row& row : rows) layout.size = std::max(layout.size, filled_width(row.cells));
    if (!table.whole &&
        std::ranges::any_of(rows, [&](auto& row) { return row.filled() < layout.size; })) {
      layout.size = rows[0].cells.size();
    }
  }
  return layout;
}

/// Whether the first two columns have a number such as 0.5, which is no id.
bool has_fractional_ends(Rows rows) {
  const auto is_fraction = [](std::string_view cell) {
    return cell.find_first_of(".,") != std::string_view::npos && !real_id(cell);
  };
  return std::ranges::any_of(rows, [&](const Table::Row& row) {
    return is_fraction(row.cell(0)) || is_fraction(row.cell(1));
  });
}

/// Whether the rows could be those of a square matrix.
bool looks_like_plain_matrix(const Table& table) {
  if (table.rows.empty()) return false;
  const Layout layout = plain_layout(table);
  if (layout.size < 3 || layout.data.size() < 3 ||
      (table.whole ? layout.data.size() != layout.size : layout.data.size() > layout.size)) {
    return false;
  }
  if (has_bare_diagonal(layout.data)) return true;
  // Below a header or KONECT's comments, numbers are edges.
  if (!layout.names.empty() || table.rows[0].comment.starts_with('%') ||
      !std::ranges::all_of(layout.data, are_entries, &Table::Row::cells)) {
    return false;
  }
  if (layout.size > 3 || has_fractional_ends(layout.data)) return true;
  const auto diagonal = [&](std::size_t i) { return layout.data[i].cell(i); };
  return diagonal(0) == diagonal(1) && diagonal(0) == diagonal(2);
}

bool is_matrix_table(Input& input) {
  const Table& table = input.table();
  if (const auto layout = find_labelled_layout(table)) {
    // pandas numbers the rows and columns of an edge list with no header just as a matrix's.
    if (layout->size > 3 || !numbers_its_columns(layout->names) ||
        has_bare_diagonal(layout->data, layout->first_column)) {
      return true;
    }
    if (layout->data.size() != layout->size) return false;
    input.warn("the table was read as a matrix; if each row is an edge, pass \a--format edges\a");
    return true;
  }
  if (needs_columns(input.options) || !looks_like_plain_matrix(table)) return false;
  const Layout layout = plain_layout(table);
  if (!end_columns(layout.names).empty()) return false;
  if (layout.size > 3 || has_fractional_ends(layout.data)) {
    input.lines.fail_at(layout.data[0].line,
                        "this looks like a matrix, but its rows have no labels; pass "
                        "\a--format matrix\a, or \a--format edges\a if each row is an edge");
  }
  input.warn("each row was read as an edge; if this is a 3 x 3 matrix, pass \a--format matrix\a");
  return false;
}

class MatrixTableReader {
 public:
  MatrixTableReader(Input& input, const Layout& layout)
      : input_(input),
        lines_(input.lines),
        layout_(layout),
        sink_(input, layout.size),
        has_row_(layout.size) {}

  Graph read() {
    label_columns();
    const char separator = input_.table().separator;
    std::vector<std::string_view> sample;
    for (const Table::Row& row : layout_.data) {
      for (std::size_t c = layout_.first_column; c < row.cells.size(); ++c)
        sample.push_back(row.cells[c]);
    }
    sink_.parser().allow_spreadsheet_numbers(separator, sample);

    // Where even the diagonal is empty, so is the whole row of a vertex that no edge leaves.
    const Table::Row& first = layout_.data[0];
    const bool keep_empty = !layout_.labelled_rows && layout_.names.empty() &&
                            first.filled() < layout_.size && &first == input_.table().rows.data();
    RowReader rows(lines_, separator);
    std::size_t count = 0;
    while (rows.next(keep_empty && count < layout_.size)) {
      if (rows.line() >= first.line || (keep_empty && filled_width(rows.cells()) == 0)) {
        read_row(rows.cells(), count++);
      }
    }
    if (count < layout_.size) {
      const auto missing = std::ranges::find(has_row_, false) - has_row_.begin();
      lines_.fail(fmt::format("the file ends with no row for {}; a matrix of {} needs as many rows",
                              quote(input_.traits.labels[missing]),
                              counted(layout_.size, "column")));
    }
    return sink_.finish(Order::kByRows);
  }

 private:
  void label_columns() {
    const std::size_t line = layout_.names.empty() ? 0 : (layout_.data.data() - 1)->line;
    LabelTable labels(lines_, input_.options.control);
    std::unordered_set<std::string> seen;
    for (std::size_t c = 0; c < layout_.size; ++c) {
      if (layout_.names.empty()) {
        vertex_of_.push_back(labels.add(std::to_string(c)));
        continue;
      }
      const std::string name =
          plain_id(without_formula_guard(layout_.names[c]).substr(layout_.name_prefix));
      if (name.empty() || !seen.insert(name).second) {
        lines_.fail_at(line, fmt::format("column {} needs a label of its own, not {}",
                                         layout_.first_column + c + 1, quote(name)));
      }
      vertex_of_.push_back(labels.add(name));
    }
    input_.traits.labels = labels.finish(vertex_of_, {});
    warn_of_doubtful_labels(input_);
  }

  Vertex vertex_of_row(std::span<const std::string_view> cells, std::size_t index) const {
    if (!layout_.labelled_rows) {
      if (index < layout_.size) return vertex_of_[index];
      lines_.fail(fmt::format("a matrix of {} has as many rows; remove the others",
                              counted(layout_.size, "column")));
    }
    const std::size_t column = layout_.first_column - 1;
    const std::string_view label =
        column < cells.size() ? without_formula_guard(cells[column]) : "";
    const auto vertex = input_.traits.labels.find(plain_id(label));
    if (!vertex) {
      lines_.fail(
          fmt::format("no column is labelled {}, as this row is; make the labels match, or pass "
                      "\a--format edges\a "
                      "if each row is an edge",
                      quote(label)));
    }
    if (has_row_[*vertex])
      lines_.fail(fmt::format("{} has a row already; remove one", quote(label)));
    return *vertex;
  }

  void read_row(std::span<const std::string_view> cells, std::size_t index) {
    const Vertex tail = vertex_of_row(cells, index);
    has_row_[tail] = true;
    const std::size_t width = layout_.first_column + layout_.size;
    if (cells.size() < width || filled_width(cells) > width) {
      const std::string cause =
          fmt::format("the row has {}, not {}; give each column one, empty or inf for no edge",
                      counted(cells.size(), "cell"), width);
      cells.size() < width ? lines_.fail_short(cause) : lines_.fail(cause);
    }
    for (std::size_t c = 0; c < layout_.size; ++c) {
      const std::string_view cell = cells[layout_.first_column + c];
      // People put a dash where a place meets itself.
      const bool absent = cell.empty() || (cell == "-" && vertex_of_[c] == tail);
      sink_.set(tail, vertex_of_[c], absent ? Number(kNoEdge) : sink_.parser().parse(cell));
    }
  }

  Input& input_;
  LineSource& lines_;
  Layout layout_;
  MatrixSink sink_;
  std::vector<Vertex> vertex_of_;  ///< By column.
  std::vector<bool> has_row_;
};

Graph read_matrix_table(Input& input) {
  const Table& table = input.table();
  if (table.rows.empty()) input.bytes.fail("the file has no rows");
  const auto labelled = find_labelled_layout(table);
  const Layout layout = labelled ? *labelled : plain_layout(table);
  input.describe(layout.names.empty() ? "matrix" : "labelled matrix", true);
  return MatrixTableReader(input, layout).read();
}

}  // namespace

extern const FormatReader kMatrixTableReader = {Format::kMatrix, "matrix", false, is_matrix_table,
                                                read_matrix_table};

}  // namespace apsp::io
