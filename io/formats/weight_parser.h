// Weights from the cells of one file.
#pragma once

#include "engine/api/runtime.h"
#include "io/formats/input.h"
#include "io/input/cell_numbers.h"

namespace apsp::io {

/// The weight that stands for no edge. It is an integer, so that "inf" leaves integers exact.
inline constexpr std::int64_t kNoEdge = kNoPath<std::int64_t>;

class WeightParser {
 public:
  /// A double holds any 15 digits, so digits alone up to this need no further thought.
  static constexpr std::uint64_t kLargestPlainWeight = 999'999'999'999'999;

  /// Numbers have decimal points, and the options' no_path is no edge.
  explicit WeightParser(Input& input);

  /// Accepts numbers as spreadsheets write them in a table with this separator, with decimal
  /// commas or thousands separators. The `sample` cells settle which mark is the decimal one.
  void allow_spreadsheet_numbers(char separator, std::span<const std::string_view> sample);

  /// Lets the largest 64-bit integer mean no edge, as it does in a matrix.
  void allow_integer_maximum() { allows_maximum_ = true; }

  /// The weight, or kNoEdge. Throws InputError for the current line.
  Number parse(std::string_view cell) {
    std::uint64_t digits = 0;
    if (!no_path_ && parse_digits(cell, digits) && digits <= kLargestPlainWeight) {
      return static_cast<std::int64_t>(digits);
    }
    return parse_any(cell);
  }

  /// The same, but nothing where parse() would throw.
  std::optional<Number> try_parse(std::string_view cell);

  /// The same for a number that is no cell's.
  std::optional<Number> accept(const Number& number) const { return weight_of({number}); }

  /// Adds what was assumed to the input's notes and warnings.
  void finish();

 private:
  ParsedNumber read(std::string_view cell) { return numbers_.read(cell, input_.row_number()); }
  Number parse_any(std::string_view cell);
  std::optional<Number> weight_of(const ParsedNumber& number) const;
  bool means_no_edge(const ParsedNumber& number) const;
  [[noreturn]] void fail(std::string_view cell, ParsedNumber::Fault fault) const;

  Input& input_;
  std::optional<Number> no_path_;
  bool allows_maximum_ = false;
  CellNumbers numbers_;
  bool any_real_ = false;
  std::optional<std::size_t>
      long_integer_row_;  ///< The first with an integer that a double would round.
};

}  // namespace apsp::io
