// What --weight, --reverse-weight or --where makes of a row: a column, or an expression on some.
#pragma once

#include <array>

#include "io/expression/expression.h"
#include "io/formats/edge_columns.h"
#include "io/input/cell_numbers.h"

namespace apsp::io {

using RowCells = std::span<const std::string_view>;

/// Spreadsheets drop the empty cells at the end of a row.
inline std::string_view cell_of(RowCells row, std::size_t column) {
  return column < row.size() ? row[column] : std::string_view();
}

class Formula {
 public:
  struct Context {
    std::optional<std::size_t> weight = {};  ///< What `weight` is where no column has that name.
    bool has_reverse_columns = false;        ///< Whether the way back takes reverse_x for x.
    char separator = 0;                      ///< As for CellNumbers.
    std::span<const Table::Row> sample = {};
  };

  /// An empty `text` is the context's weight. Throws InputError, which lists the columns.
  Formula(Input& input, const Columns& columns, std::string_view flag, const std::string& text,
          const Context& context);

  /// Nothing if it is an expression.
  std::optional<std::size_t> column(Way way) const {
    return expression_ ? std::nullopt : std::optional(operands_[0].columns[way]);
  }

  /// Whether the two ways read different columns.
  bool is_sided() const;
  bool reads(std::size_t column) const;

  /// For the summary.
  std::string describe() const;

  Value evaluate(RowCells row, Way way);

  /// Of the last evaluation, whether some cell was missing, or was this number.
  bool met_missing() const { return met_missing_; }
  bool met(const Number& number) const;

  /// Throws for the current row, that the last evaluation `fault`, and shows its cells.
  [[noreturn]] void fail(Way way, std::string_view fault, std::string_view remedy) const;

  /// Warns of numbers that may have been misread.
  void finish();

 private:
  struct Operand {
    Sides columns;
    std::size_t place = 0;  ///< Among the expression's.
    CellNumbers numbers;
    Value value = {};
  };

  void bind(Sides sides, std::size_t place, const Context& context);
  Value read(Operand& operand, std::string_view cell);

  Input& input_;
  const Columns& columns_;
  std::string_view flag_;
  std::string text_;
  std::optional<Expression> expression_;
  std::vector<Operand> operands_;
  bool met_missing_ = false;
};

}  // namespace apsp::io
