#include "io/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/formats/input.h"
#include "io/label_list.h"

namespace apsp::io {

std::optional<ColumnPair> named_ends(std::span<const std::string> names) {
  if (const auto named = end_columns(names); !named.empty()) return named[0];
  const auto tail = first_column_named(names, {"o", "orig", "otaz", "o_zone", "o_zone_id"});
  const auto head = first_column_named(names, {"d", "dest", "dtaz", "d_zone", "d_zone_id"});
  if (tail && head) return ColumnPair(*tail, *head);
  return std::nullopt;
}

Records::Records(LineSource& lines, const Labels& labels)
    : lines_(lines),
      labels_(labels),
      table_(survey_table(lines)),
      rows_(lines, table_.separator),
      numbers_(table_.separator) {}

const std::vector<std::string>& Records::find_header(
    std::initializer_list<std::string_view> known) {
  const auto is_vertex = [&](std::string_view cell) {
    return labelled(labels_, without_formula_guard(cell)).has_value();
  };
  // With a label misspelt, a row must be refused, and not pass for a title or a header.
  const auto names_vertices = [&](const Table::Row& row) {
    const int ends = int{is_vertex(row.cell(0))} + int{is_vertex(row.cell(1))};
    return ends == 2 || (ends == 1 && (is_vertex(row.cell(2)) || is_number(row.cell(2))));
  };
  const std::vector<std::string> wanted(known.begin(), known.end());
  Heading heading = find_heading(table_, wanted);
  // What names two vertices is data, however it looks, unless it also names its columns.
  for (std::size_t r = 0; r < heading.first_data; ++r) {
    const Table::Row& row = table_.rows[r];
    if (names_vertices(row) && (column_key(row.cells[0]) != "from" || row.cells != heading.names)) {
      heading = {.names = {}, .first_data = r};
    }
  }
  // Where the labels are text, so may a whole row be. It is a header if it names no vertex.
  if (heading.names.empty() && heading.first_data + 1 < table_.rows.size()) {
    const std::vector<std::string>& cells = table_.rows[heading.first_data].cells;
    const auto is_data = [&](const std::string& cell) {
      return is_number(cell) || is_vertex(cell);
    };
    if (std::ranges::none_of(cells, is_data)) heading = {cells, 0, heading.first_data + 1};
  }
  first_data_ = heading.first_data;
  return names_ = std::move(heading.names);
}

std::optional<std::size_t> Records::column(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const std::vector<std::size_t> found = columns_named(names_, name);
    if (found.size() > 1)
      fail_header(fmt::format("two columns are named {}; keep one", quote(name)));
    if (!found.empty()) return found[0];
  }
  return std::nullopt;
}

std::vector<std::size_t> Records::other_columns(
    std::vector<std::optional<std::size_t>> taken) const {
  const bool bare = names_.empty() && first_data_ < table_.rows.size();
  const std::vector<std::string>& cells = bare ? table_.rows[first_data_].cells : names_;
  std::vector<std::size_t> others;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    if (!cells[c].empty() && !names_an_index(cells[c]) && std::ranges::count(taken, c) == 0) {
      others.push_back(c);
    }
  }
  return others;
}

ColumnPair Records::ends(std::optional<std::size_t> taken) const {
  if (const auto named = named_ends(names_)) return *named;
  const std::vector<std::size_t> others = other_columns({taken});
  if (!names_.empty() && others.size() != (taken ? 2 : 3)) {
    fail_header("it is not clear which columns are the ends; name them 'from' and 'to'");
  }
  // A spreadsheet's table need not start in its first column.
  const std::size_t first = others.empty() ? 0 : others[0];
  return {first, names_.empty() ? first + 1 : others[1]};
}

void Records::expect_numbers(std::size_t first, std::size_t count) {
  for (const Table::Row& row : std::span(table_.rows).subspan(first_data_)) {
    for (std::size_t c = first; c < first + count; ++c) numbers_.sample(row.cell(c));
  }
}

bool Records::next(std::size_t width) {
  const std::size_t above = first_data_ == 0 ? 0 : table_.rows[first_data_ - 1].line;
  while (lines_.next()) {
    if (lines_.number() == 1 && lines_.text().starts_with("sep=")) continue;
    if (!rows_.take_line()) {
      refuse_row_in_comment();
      continue;
    }
    if (line() <= above || std::ranges::equal(rows_.cells(), names_)) continue;
    const std::size_t most = std::max(width, names_.size());
    if (const std::size_t filled = filled_width(rows_.cells()); filled > most) {
      fail(fmt::format("the row has {} cells, not {}; remove the others, or name each in a header",
                       filled, most));
    }
    return true;
  }
  return false;
}

void Records::refuse_row_in_comment() const {
  constexpr std::array<std::string_view, 7> kErrors = {"#N/A",   "#DIV/0!", "#REF!", "#VALUE!",
                                                       "#NAME?", "#NUM!",   "#NULL!"};
  const std::string_view text = trim(lines_.text());
  const std::string_view first =
      text.substr(0, text.find_first_of(std::string{table_.separator, '\t'}));
  if (first.empty() || (first[0] != '#' && first[0] != '%')) return;
  if (std::ranges::count(kErrors, first) > 0)
    lines_.fail(fmt::format("{} is a spreadsheet's error; correct the cell", quote(first)));
  if (first.size() > 1 && labelled(labels_, first))
    lines_.fail(fmt::format("the label {} would start a comment; put it in quotes", quote(first)));
}

std::string_view Records::cell(std::size_t column) const {
  return column < width() ? rows_.cells()[column] : std::string_view();
}

Vertex Records::vertex(std::string_view label, std::size_t line) const {
  if (label.empty()) lines_.fail_at(line, "a vertex is missing; fill in every column");
  label = without_formula_guard(label);
  if (const std::optional<Vertex> found = labelled(labels_, label)) return *found;
  lines_.fail_at(line, is_utf8(label) ? no_such_label(labels_, label)
                                      : fmt::format("the label {} is not UTF-8; {}", quote(label),
                                                    kEncodingRemedy));
}

bool Records::names_vertices(std::initializer_list<std::size_t> columns) const {
  return std::ranges::all_of(columns, [&](std::size_t c) {
    return cell(c).empty() || labelled(labels_, without_formula_guard(cell(c)));
  });
}

Number Records::number(std::size_t column, std::string_view noun) {
  const std::string_view text = cell(column);
  if (text.empty()) lines_.fail_short(fmt::format("the {} is missing; fill in every column", noun));
  const auto [value, fault] = numbers_.read(text, line());
  using enum ParsedNumber::Fault;
  if (fault == kNotANumber && is_number(text)) {
    fail(fmt::format("the {} {} has another decimal mark than the others; write all alike", noun,
                     quote(text)));
  }
  if (fault == kNotANumber || fault == kOutOfRange || std::isnan(number_as<double>(value))) {
    fail(fmt::format("the {} {} is not a number; correct it", noun, quote(text)));
  }
  return value;
}

std::optional<std::string> Records::doubt() const {
  const auto& doubt = numbers_.doubt();
  if (!doubt) return std::nullopt;
  return lines_.message(
      doubt->place, doubt->text + "; if that is wrong, save the file with no thousands separators");
}

void Records::fail_header(std::string_view cause) const {
  lines_.fail_at(table_.rows.empty() ? 1 : table_.rows[first_data_ - (first_data_ > 0)].line,
                 cause);
}

}  // namespace apsp::io
