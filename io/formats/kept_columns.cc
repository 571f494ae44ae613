// A column's type is known only after its last cell, so cells wait as text.
#include "io/formats/kept_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "io/growth.h"
#include "io/input/cell_numbers.h"

namespace apsp::io {
namespace {

constexpr std::string_view kColumnsPurpose = "the columns to keep";

std::string_view cell_at(const Lists<char>& cells, std::size_t row) {
  return {cells[row].data(), cells[row].size()};
}

/// Nothing unless every cell is a T, exactly if it is an integer.
template <class T>
std::optional<std::vector<T>> numbers_in(const Lists<char>& cells, CellNumbers& reader,
                                         const Control& control) {
  std::vector<T> values;
  values.reserve(cells.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (row % kStepsBetweenStopChecks == 0) check_stop(control);
    const std::string_view cell = cell_at(cells, row);
    const auto [value, fault] = cell.empty() ? ParsedNumber{std::nan("")} : reader.read(cell, row);
    const bool fits = std::holds_alternative<std::int64_t>(value)
                          ? narrowed(number_as<T>(value)) == value
                          : std::is_floating_point_v<T>;
    if (fault != ParsedNumber::Fault::kNone || !fits || is_padded_with_zeros(cell))
      return std::nullopt;
    values.push_back(number_as<T>(value));
  }
  return values;
}

Column typed(Input& input, const std::string& name, const Lists<char>& cells, char separator) {
  const Control& control = input.options.control;
  const std::size_t rows = cells.size();
  require_memory(control, static_cast<double>(rows * sizeof(double)), kColumnsPurpose);
  CellNumbers reader(separator);
  for_each_index(rows, control, [&](std::size_t row) { reader.sample(cell_at(cells, row)); });
  Column column{name};
  if (auto integers = numbers_in<std::int64_t>(cells, reader, control)) {
    column.values = std::move(*integers);
  } else if (auto reals = numbers_in<double>(cells, reader, control)) {
    column.values = std::move(*reals);
  } else {
    require_memory(control, static_cast<double>(rows * sizeof(std::string)) + cells.bytes(),
                   kColumnsPurpose);
    auto& texts = column.values.emplace<std::vector<std::string>>(rows);
    for_each_index(rows, control, [&](std::size_t row) { texts[row] = cell_at(cells, row); });
    return column;
  }
  if (const auto& doubt = reader.doubt()) {
    input.warn(fmt::format(
        "column {}, edge {}: {}; if that is wrong, save it with no thousands separators",
        quote(name), doubt->place, doubt->text));
  }
  return column;
}

/// From each row's two cells to one for each row, and then one for each way back.
Lists<char> cells_by_edge(const Lists<char>& pairs, std::span<const EdgeNumber> ways_back,
                          const Control& control) {
  require_memory(control, 2 * pairs.bytes(), kColumnsPurpose);
  Lists<char> cells;
  const auto take = [&](std::size_t i) {
    cells.all.insert(cells.all.end(), pairs[i].begin(), pairs[i].end());
    cells.close();
  };
  for (std::size_t i = 0; i < pairs.size(); i += 2) take(i);
  for (const std::size_t row : ways_back) take(2 * row + 1);
  return cells;
}

}  // namespace

KeptColumns::KeptColumns(Input& input, const Columns& columns, const EdgeColumns& chosen,
                         std::span<const std::size_t> usable, char separator)
    : input_(&input), separator_(separator), ends_{chosen.source, chosen.target} {
  std::vector<bool> taken(columns.count());
  std::unordered_set<std::string> names;
  const auto keep = [&](std::size_t place) {
    if (taken[place]) return;
    taken[place] = true;
    const std::string number = std::to_string(place + 1);
    const bool named = place < columns.names().size() && !columns.names()[place].empty();
    std::string name = named ? columns.names()[place] : number;
    while (!names.insert(name).second) name.append("_").append(number);
    kept_.push_back({place, std::move(name)});
  };
  for (const std::string& wanted : input.options.keep_columns) {
    if (wanted == kAllColumns) {
      std::ranges::for_each(usable, keep);
    } else if (const auto sides = columns.sides({}, wanted)) {
      const auto [forward, back] = *sides;
      if (forward == back) {
        keep(forward);
      } else if (input.options.directed == false) {
        columns.fail(fmt::format("{} differ by direction; name one, or drop \a--undirected\a",
                                 columns.describe(*sides)));
      } else if (names.insert(wanted).second) {
        kept_.push_back({forward, wanted, back});
      }
    } else if (!wanted.empty()) {
      columns.fail_unknown({}, wanted);
    } else {
      columns.fail("a column to keep has no name; give its name, or its number from 1");
    }
  }
  if (!input.options.keep_rows) return;
  std::vector<bool> is_usable(columns.count());
  for (const std::size_t place : usable) is_usable[place] = true;
  for (std::size_t place = 0; place < columns.count(); ++place) {
    if (place < columns.names().size()) {
      if (place == 0 || is_usable[place] || !columns.names()[place].empty()) {
        rows_.push_back({place, columns.names()[place]});
      }
    } else if (is_usable[place]) {
      rows_.push_back({place, place == chosen.source   ? "source"
                              : place == chosen.target ? "target"
                              : place == chosen.weight ? "weight"
                                                       : std::to_string(place + 1)});
    }
  }
}

void KeptColumns::use_reverse_columns(const Columns& columns) {
  if (std::ranges::count(input_->options.keep_columns, kAllColumns) > 0) return;
  for (Kept& column : kept_) {
    if (!column.back) column.back = columns.named({}, "reverse_" + column.name);
  }
}

bool KeptColumns::reads(std::size_t column) const {
  return !rows_.empty() || std::ranges::any_of(kept_, [=](const Kept& kept) {
    return kept.place == column || kept.back == column;
  });
}

std::shared_ptr<const InputRows> KeptColumns::take_rows() {
  if (rows_.empty()) return nullptr;
  auto rows = std::make_shared<InputRows>();
  for (Kept& column : rows_) {
    for (const Way end : {kForward, kBack}) {
      if (column.place == ends_[end]) rows->ends[end] = rows->names.size();
    }
    rows->names.push_back(std::move(column.name));
    rows->columns.push_back(std::move(column.cells));
    rows->texts.push_back(std::move(column.is_text));
  }
  return rows;
}

void KeptColumns::add(std::span<const std::string_view> cells) {
  const auto add_cell = [&](Kept& column, std::size_t place) {
    const std::string_view cell = place < cells.size() ? cells[place] : "";
    grow_for(column.cells.all, cell.size(), input_->options.control, kColumnsPurpose);
    grow_for(column.cells.first, 1, input_->options.control, kColumnsPurpose);
    column.cells.all.insert(column.cells.all.end(), cell.begin(), cell.end());
    column.cells.close();
    input_->expect_utf8("cell", cell);
  };
  const auto add_to = [&](Kept& column) {
    add_cell(column, column.place);
    if (column.back) add_cell(column, *column.back);
  };
  std::ranges::for_each(kept_, add_to);
  for (Kept& column : rows_) {
    add_to(column);
    column.is_text.push_back(input_->is_text && column.place < cells.size() &&
                             input_->is_text(column.place));
  }
}

std::vector<Column> KeptColumns::finish(std::span<const EdgeNumber> ways_back) {
  std::vector<Column> columns;
  for (Kept& column : kept_) {
    Lists<char> cells = std::exchange(column.cells, {});
    if (column.back) cells = cells_by_edge(cells, ways_back, input_->options.control);
    columns.push_back(typed(*input_, column.name, cells, separator_));
  }
  return columns;
}

}  // namespace apsp::io
