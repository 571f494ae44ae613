#include "io/label_list.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/api/runtime.h"
#include "io/growth.h"
#include "io/input/cell_numbers.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

/// Levenshtein's distance, with a swap of neighbours as one step.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// Up to three labels that are a few slips from `label`, or contain it.
std::vector<std::string> nearest_labels(const Labels& labels, std::string_view label) {
  // A suggestion is not worth more than a moment: this many steps of edit_distance.
  std::ptrdiff_t budget = 100'000'000;
  const std::string wanted = lower(label);
  const std::size_t tolerance = 1 + wanted.size() / 4;
  std::vector<std::pair<std::size_t, Vertex>> near;
  for (Vertex v = 0; v < labels.size() && budget > 0; ++v) {
    const std::string other = lower(labels[v]);
    budget -= 50;
    std::size_t slips = tolerance + 1;
    if (other.size() <= wanted.size() + tolerance && wanted.size() <= other.size() + tolerance) {
      budget -= static_cast<std::ptrdiff_t>(other.size() * wanted.size());
      if (budget > 0) slips = edit_distance(wanted, other);
    }
    if (slips <= tolerance || (wanted.size() > 2 && other.find(wanted) != std::string::npos)) {
      near.emplace_back(std::min(slips, tolerance + 1), v);
    }
  }
  std::ranges::sort(near);
  std::vector<std::string> nearest;
  for (const auto& [slips, vertex] : near) {
    if (nearest.size() < 3 && slips <= 2 * near[0].first) nearest.push_back(labels[vertex]);
  }
  return nearest;
}

std::vector<std::string> read_label_file(const std::filesystem::path& path,
                                         const Control& control) {
  ByteSource bytes(path, control);
  LineSource lines(bytes);
  const Table table = survey_table(lines);
  if (table.rows.empty()) bytes.fail("the file lists no labels; put one on each line");
  // In a column of labels, a space or a comma is part of the label.
  const auto one_cell = [](const Table::Row& row) { return row.filled() == 1; };
  const bool split = table.separator != kBlanks &&
                     (table.rows.size() == 1 || std::ranges::all_of(table.rows, one_cell));
  RowReader rows(lines, split ? table.separator : '\0');
  std::vector<std::string> labels;
  while (rows.next()) {
    if (rows.line() < table.rows[0].line) continue;
    for (const std::string_view cell : rows.cells()) {
      grow_for(labels, 1, control, "the list of labels");
      if (!cell.empty()) labels.emplace_back(without_formula_guard(cell));
    }
  }
  return labels;
}

/// Where a table of amounts has its data.
struct AmountLayout {
  std::size_t first_data = 0;  ///< An index in Table::rows, or their count.
  std::size_t label = 0;
  std::size_t amount = 1;
  std::size_t width = 2;  ///< Cells past these must be empty.
};

/// Titles and a header are the leading rows that have neither a label nor a number.
AmountLayout amount_layout(const Table& table, const Labels& labels) {
  const auto is_data = [&](const Table::Row& row) {
    // pandas calls a column that has no name 0.
    if (row.cells == std::vector<std::string>{"", "0"}) return false;
    const bool is_prose = table.separator == kBlanks && row.filled() > 2;
    return labelled(labels, without_formula_guard(row.cell(0))) ||
           (row.filled() > 1 && !is_prose &&
            std::ranges::any_of(row.cells, [](const auto& cell) { return is_number(cell); }));
  };
  AmountLayout layout;
  const std::size_t most = std::min(table.rows.size(), kMaxTitleRows + 1);
  while (layout.first_data < most && !is_data(table.rows[layout.first_data])) ++layout.first_data;
  if (layout.first_data == 0 || layout.first_data == table.rows.size()) return layout;

  std::vector<std::string> header = table.rows[layout.first_data - 1].cells;
  const Table::Row& first = table.rows[layout.first_data];
  // R gives its row numbers no name.
  if (first.quoted && first.cells.size() == header.size() + 1) header.emplace(header.begin());
  header.resize(filled_width(header));
  if (header.size() == 3 && header[0].empty()) layout = {layout.first_data, 1, 2, 3};
  const auto label =
      first_column_named(header, {"vertex", "label", "node", "node_id", "zone", "id"});
  const auto amount = first_column_named(header, {"amount"});
  if (label && amount) return {layout.first_data, *label, *amount, header.size()};
  if (label == layout.amount || amount == layout.label) std::swap(layout.label, layout.amount);
  return layout;
}

}  // namespace

std::optional<Vertex> labelled(const Labels& labels, std::string_view label) {
  const auto vertex = labels.find(label);
  return vertex ? vertex : labels.find(plain_id(label));
}

std::string no_such_label(const Labels& labels, std::string_view label) {
  std::string cause = fmt::format("no vertex is labelled {}", quote(label));
  if (!is_utf8(label))
    return cause + "; lists of labels are UTF-8, whatever the graph's \a--encoding\a";
  if (labels.size() == 0) return cause;
  if (labels.first_number()) {
    return fmt::format("{}; the labels are {} to {}", cause, labels[0], labels[labels.size() - 1]);
  }
  std::vector<std::string> shown = nearest_labels(labels, label);
  if (!shown.empty()) return fmt::format("{}; did you mean {}?", cause, quote_list(shown, "or"));
  for (Vertex v = 0; v < std::min<std::size_t>(labels.size(), 3); ++v) shown.push_back(labels[v]);
  return fmt::format("{}; the first labels are {}", cause, quote_list(shown));
}

Vertex find_vertex(const Labels& labels, std::string_view label, std::string_view context) {
  if (const auto vertex = labelled(labels, label)) return *vertex;
  throw InputError(fmt::format("{}: {}", context, no_such_label(labels, label)));
}

std::vector<Vertex> find_vertices(const Labels& labels, std::span<const std::string> names,
                                  std::string_view context) {
  std::vector<Vertex> vertices;
  vertices.reserve(names.size());
  for (const std::string& name : names) vertices.push_back(find_vertex(labels, name, context));
  return vertices;
}

std::vector<std::string> read_label_list(std::string_view list, const Control& control) {
  if (list.starts_with('@')) return read_label_file(list.substr(1), control);
  CellSplitter splitter(',');
  if (splitter.split(list) != CellSplitter::Fault::kNone) {
    throw InputError(fmt::format(
        "the quotes in the list {} do not pair up; quote whole labels, and double quotes within",
        quote(list)));
  }
  std::vector<std::string> labels(splitter.cells().begin(), splitter.cells().end());
  std::erase(labels, "");
  if (labels.empty()) throw InputError("a list is empty; give labels with commas, or @file");
  return labels;
}

std::vector<std::pair<Vertex, Vertex>> read_pairs(const std::filesystem::path& path,
                                                  const Labels& labels, const Control& control) {
  ByteSource bytes(path, control);
  LineSource lines(bytes);
  const Table table = survey_table(lines);
  Heading heading = find_heading(table);
  if (!table.rows.empty() && labelled(labels, table.rows[0].cell(0))) heading = {};
  if (heading.first_data == table.rows.size()) {
    bytes.fail("the file lists no pairs; put two labels on each line");
  }
  const auto named = end_columns(heading.names);
  const ColumnPair ends = named.empty() ? ColumnPair(0, 1) : named[0];
  const Table::Row& first = table.rows[heading.first_data];

  RowReader rows(lines, table.separator);
  const auto vertex_in = [&](std::size_t column) {
    if (column >= rows.cells().size() || rows.cells()[column].empty()) {
      lines.fail_short("a pair needs two labels");
    }
    const std::string_view label = without_formula_guard(rows.cells()[column]);
    const auto vertex = labelled(labels, label);
    if (!vertex) {
      const bool may_be_header = heading.names.empty() && rows.line() == first.line;
      lines.fail(no_such_label(labels, label) +
                 (may_be_header ? " (a header must name the columns 'from' and 'to')" : ""));
    }
    return *vertex;
  };
  std::vector<std::pair<Vertex, Vertex>> pairs;
  while (rows.next()) {
    if (rows.line() < first.line) continue;
    grow_for(pairs, 1, control, "the list of labels");
    const Vertex from = vertex_in(ends.first);
    pairs.emplace_back(from, vertex_in(ends.second));
  }
  return pairs;
}

std::vector<double> read_amounts(const std::filesystem::path& path, const Labels& labels,
                                 bool is_part, std::vector<std::string>& warnings,
                                 const Control& control) {
  ByteSource bytes(path, control);
  LineSource lines(bytes);
  const Table table = survey_table(lines);
  const AmountLayout layout = amount_layout(table, labels);
  if (layout.first_data == table.rows.size()) {
    bytes.fail("the file lists no amounts; put a label and a number on each line");
  }
  CellNumbers numbers(table.separator);
  for (const Table::Row& row : std::span(table.rows).subspan(layout.first_data)) {
    numbers.sample(row.cell(layout.amount));
  }

  std::vector<double> amounts(labels.size());
  std::vector<std::size_t> line_of(labels.size());
  std::size_t outside = 0;
  RowReader rows(lines, table.separator);
  while (rows.next()) {
    if (rows.line() < table.rows[layout.first_data].line) continue;
    const std::span<const std::string_view> cells = rows.cells();
    if (filled_width(cells) > layout.width) {
      lines.fail(fmt::format(
          "the row has {} cells; keep only a label and an amount, or name those columns 'vertex' "
          "and 'amount'",
          filled_width(cells)));
    }
    if (std::max(layout.label, layout.amount) >= cells.size() || cells[layout.label].empty() ||
        cells[layout.amount].empty()) {
      lines.fail_short("a row needs a label and an amount; write 0 for none");
    }
    const std::string_view label = without_formula_guard(cells[layout.label]);
    const auto vertex = labelled(labels, label);
    if (!vertex && !is_part) lines.fail(no_such_label(labels, label));
    if (!vertex) {
      ++outside;
      continue;
    }
    if (const std::size_t earlier = std::exchange(line_of[*vertex], rows.line())) {
      lines.fail(
          fmt::format("{} already has an amount, on line {}; add them up", quote(label), earlier));
    }
    const std::string_view cell = cells[layout.amount];
    const ParsedNumber amount = numbers.read(cell, rows.line());
    amounts[*vertex] = number_as<double>(amount.value);
    if (amount.fault == ParsedNumber::Fault::kNotANumber && is_number(cell)) {
      lines.fail(fmt::format(
          "the amount {} has another decimal mark than the others; write all alike", quote(cell)));
    }
    if (amount.fault == ParsedNumber::Fault::kNotANumber ||
        amount.fault == ParsedNumber::Fault::kOutOfRange || !std::isfinite(amounts[*vertex])) {
      lines.fail(fmt::format(
          "the amount {} is not a finite number; correct it, or write 0 for none", quote(cell)));
    }
  }
  if (outside > 0) {
    warnings.push_back(
        fmt::format("amounts whose label is not in the component were left out: {}", outside));
  }
  if (const auto& doubt = numbers.doubt()) {
    warnings.push_back(lines.message(
        doubt->place,
        doubt->text + "; if that is wrong, save the amounts with no thousands separators"));
  }
  return amounts;
}

}  // namespace apsp::io
