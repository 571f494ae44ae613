#include "io/result/text_matrix.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "io/growth.h"
#include "io/input/cell_numbers.h"
#include "io/input/heading.h"
#include "io/input/missing_value.h"
#include "io/input/table.h"
#include "io/label_list.h"

namespace apsp::io {
namespace {

class TextMatrixReader {
 public:
  TextMatrixReader(ByteSource& bytes, std::span<const Description> tables,
                   const std::optional<Number>& no_path, const Control& control)
      : lines_(bytes),
        sample_(survey_table(lines_)),
        numbers_(sample_.separator),
        tables_(tables),
        no_path_(no_path),
        control_(control),
        table_{.graph = tables[0].graph} {
    if (sample_.rows.empty()) bytes.fail("the file has no rows");
  }

  Result read() {
    const bool labelled = has_labels();
    const std::span<const Table::Row> data = std::span(sample_.rows).subspan(labelled ? 1 : 0);
    for (const Table::Row& row : data) {
      for (std::size_t c = labelled ? 1 : 0; c < row.cells.size(); ++c)
        numbers_.sample(row.cells[c]);
    }
    RowReader rows(lines_, sample_.separator);
    while (rows.next() && rows.line() < sample_.rows[0].line) {
    }
    if (labelled) {
      // R and pandas leave the corner out where blanks separate.
      const bool has_corner = data.empty() || data[0].cells.size() <= rows.cells().size();
      for (const std::string_view cell : rows.cells().subspan(has_corner ? 1 : 0)) {
        add_vertex(cell, table_.columns);
      }
      for (width_ = table_.columns.size(); rows.next();) {
        add_vertex(rows.cells()[0], table_.rows);
        add_row(rows.cells().subspan(1));
      }
    } else {
      width_ = rows.cells().size();
      do add_row(rows.cells());
      while (rows.next(true));
      take_shape();
    }
    return finish();
  }

 private:
  bool has_labels() const {
    const std::vector<std::string>& first = sample_.rows[0].cells;
    if (!end_columns(first).empty()) {
      lines_.fail_at(sample_.rows[0].line, "this lists pairs; give the distances as a matrix");
    }
    if (sample_.rows.size() > 1 && sample_.rows[1].cells.size() > first.size()) return true;
    if (is_number(first[0]) || is_missing_value(first[0])) return false;
    // An empty corner may be the first pair of the chosen rows and columns.
    const Description& chosen = tables_[0];
    return !first[0].empty() || first.size() != chosen.columns.size() || chosen.rows.empty() ||
           chosen.rows[0] == chosen.columns[0];
  }

  void add_vertex(std::string_view cell, std::vector<Vertex>& list) {
    const Labels& labels = table_.graph.labels();
    const std::string_view label = without_formula_guard(cell);
    const std::optional<Vertex> known = labels.find(label);
    const Vertex vertex =
        known ? *known
              : find_vertex(labels, plain_id(label), lines_.message(lines_.number(), "a label"));
    if (list.empty()) is_listed_.assign(labels.size(), false);
    if (is_listed_[vertex]) lines_.fail(quote(label) + " is there twice; remove one");
    is_listed_[vertex] = true;
    list.push_back(vertex);
  }

  void add_row(std::span<const std::string_view> cells) {
    if (cells.size() < width_ || filled_width(cells) > width_) {
      lines_.fail(fmt::format("the row has {}, not {}", counted(cells.size(), "distance"), width_));
    }
    grow_for(entries_, width_, control_, "the distances in the text");
    for (const std::string_view cell : cells.first(width_)) {
      if (cell.empty() || is_missing_value(cell)) {
        entries_.emplace_back(kNoPath<double>);
        continue;
      }
      const auto [value, fault] = numbers_.read(cell, lines_.number());
      if (fault != ParsedNumber::Fault::kNone) lines_.fail(quote(cell) + " is not a distance");
      entries_.push_back(value);
    }
  }

  void take_shape() {
    const std::size_t height = entries_.size() / width_;
    const auto fitting = std::ranges::find_if(tables_, [&](const Description& table) {
      return table.rows.size() == height && table.columns.size() == width_;
    });
    if (fitting == tables_.end()) {
      lines_.fail_at(
          0, fmt::format("it holds {} x {} entries with no labels, but {} x {} are expected",
                         height, width_, tables_[0].rows.size(), tables_[0].columns.size()));
    }
    table_.rows = fitting->rows;
    table_.columns = fitting->columns;
  }

  void mark_no_paths() {
    const auto mark = number_as<DoubleDouble>(*no_path_);
    for (std::size_t k = 0; k < entries_.size(); ++k) {
      const auto entry = number_as<DoubleDouble>(entries_[k]);
      const bool is_own = table_.rows[k / width_] == table_.columns[k % width_];
      if ((entry == mark && (mark != 0 || !is_own)) || (isnan(mark) && isnan(entry))) {
        entries_[k] = kNoPath<double>;
      }
    }
  }

  Result finish() {
    if (no_path_) mark_no_paths();
    const auto is_absent = [](const Number& entry) { return entry == Number(kNoPath<double>); };
    const bool is_whole = std::ranges::all_of(entries_, [&](const Number& entry) {
      return is_absent(entry) || std::holds_alternative<std::int64_t>(entry);
    });
    // Reals may all be written as whole numbers, and still have been rounded.
    const bool integers = is_whole && data_of(table_.graph).weights.decimals == 0;
    table_.type = integers ? ValueType::kI64 : ValueType::kF64;
    if (integers) table_.decimals = 0;
    require_memory(control_, static_cast<double>(entries_.size() * sizeof(double)),
                   "the distances in the text");
    const DenseMatrix matrix(table_.type, table_.rows.size(), width_);
    with_type(table_.type, [&]<class T>(T) {
      std::ranges::transform(entries_, matrix.row<T>(0), [&](const Number& entry) {
        return is_absent(entry) ? kNoPath<T> : number_as<T>(entry);
      });
    });
    return {std::move(table_), matrix, control_};
  }

  LineSource lines_;
  Table sample_;
  CellNumbers numbers_;
  std::span<const Description> tables_;
  std::optional<Number> no_path_;
  const Control& control_;
  Description table_;
  std::size_t width_ = 0;
  std::vector<bool> is_listed_;
  std::vector<Number> entries_;
};

}  // namespace

bool is_text_file(const std::filesystem::path& path, const Control& control) {
  constexpr std::size_t kTriedBytes = 4096;
  return ByteSource(path, control).peek(kTriedBytes).find('\0') == std::string_view::npos;
}

Result read_text_matrix(const std::filesystem::path& path, std::span<const Description> tables,
                        const std::optional<Number>& no_path, const Control& control) {
  ByteSource bytes(path, control);
  Result table = TextMatrixReader(bytes, tables, no_path, control).read();
  bytes.check_unchanged();
  return table;
}

}  // namespace apsp::io
