// The numbers in a table's cells, as programs or spreadsheets write them.
#pragma once

#include <optional>

#include "io/input/number.h"

namespace apsp::io {

/// All cells that one object reads must have the same decimal mark.
class CellNumbers {
 public:
  /// A reading that may be wrong, such as "'1,234' was read as 1234", and where it was.
  struct Doubt {
    std::size_t place = 0;
    std::string text;
  };

  /// Given a table's separator, it accepts decimal commas and thousands separators.
  explicit CellNumbers(char separator = 0) : separator_(separator) {}

  /// The first cell that can have only one decimal mark settles it for those that are read.
  void sample(std::string_view cell);

  /// A missing value, such as NA, is nan.
  ParsedNumber read(std::string_view cell, std::size_t place);

  /// What read() gives for a cell such as 12.5, if that is beyond doubt.
  std::optional<Number> read_plain(std::string_view cell) const {
    const bool has_points = separator_ == 0 || (mark_ == '.' && !guessed_);
    return has_points ? parse_short_decimal(cell) : std::nullopt;
  }

  bool allows_separators() const { return separator_ != 0; }
  bool has_decimal_commas() const { return mark_ == ','; }
  const std::optional<Doubt>& doubt() const { return guessed_ ? guessed_ : grouped_; }

 private:
  char separator_;
  char mark_ = 0;                 ///< 0 until a cell has a point or a comma.
  std::optional<Doubt> guessed_;  ///< How the mark was guessed, until a cell confirms it.
  std::optional<Doubt> grouped_;  ///< The first cell with a point or comma between thousands.
};

}  // namespace apsp::io
