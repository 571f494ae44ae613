#include "io/formats/first_row_doubts.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/input/heading.h"

namespace apsp::io {
namespace {

bool first_touches_no_other(const Edges& edges) {
  const auto in_first = [&](Vertex v) { return v == edges.tails[0] || v == edges.heads[0]; };
  return std::ranges::none_of(std::span(edges.tails).subspan(1), in_first) &&
         std::ranges::none_of(std::span(edges.heads).subspan(1), in_first);
}

/// Such as "N M" or "N N M", with M rows below it whose ends are at most N.
bool counts_the_rest(std::span<const Table::Row> rows, const EdgeColumns& columns,
                     std::size_t others) {
  const std::span<const std::string> first = rows[0].cells;
  std::uint64_t vertices = 0;
  if (!parse_digits(first[0], vertices) ||
      std::ranges::count(first.subspan(1), std::to_string(others)) == 0) {
    return false;
  }
  return std::ranges::all_of(rows.subspan(1), [&](const Table::Row& row) {
    std::uint64_t tail = 0;
    std::uint64_t head = 0;
    return parse_digits(row.cell(columns.source), tail) &&
           parse_digits(row.cell(columns.target), head) && std::max(tail, head) <= vertices;
  });
}

}  // namespace

void warn_of_doubtful_first_row(Input& input, std::span<const Table::Row> rows,
                                const EdgeColumns& columns, const Edges& edges) {
  if (edges.tails.size() < 3) return;
  const Table::Row& first = rows[0];
  const auto warn = [&](std::string_view advice) {
    input.warn(fmt::format("line {} was read as an edge; if it {}", first.line, advice));
  };
  const Table& table = input.table();
  if (counts_the_rest(rows, columns, edges.tails.size() - 1)) {
    warn("counts the vertices and edges, remove it");
  } else if (numbers_its_columns(first.cells) && table.separator != kBlanks) {
    // Many small graphs do start with an edge from 0 to 1.
    if ((first.cells.size() > 2 && !table.whole) || first_touches_no_other(edges)) {
      warn("numbers the columns, remove it, or have pandas save with header=False");
    }
  } else if (!columns.weight && !is_number(first.cell(columns.source)) &&
             first_touches_no_other(edges)) {
    warn(fmt::format("is the header, pass \a--source\a {} \a--target\a {}",
                     quote(first.cell(columns.source)), quote(first.cell(columns.target))));
  }
}

}  // namespace apsp::io
