#include "io/input/cell_numbers.h"

#include <fmt/core.h>

#include <cmath>

#include "io/input/missing_value.h"
#include "io/text.h"

namespace apsp::io {
namespace {

bool has_mark(std::string_view cell) { return cell.find_first_of(".,") != std::string_view::npos; }

/// The only decimal mark with which `cell` is a number, or 0.
char sure_mark(std::string_view cell) {
  if (!has_mark(cell)) return 0;
  const bool point = is_number(cell, '.');
  return point == is_number(cell, ',') ? '\0' : point ? '.' : ',';
}

}  // namespace

void CellNumbers::sample(std::string_view cell) {
  if (separator_ != 0 && mark_ == 0) mark_ = sure_mark(cell);
}

ParsedNumber CellNumbers::read(std::string_view cell, std::size_t place) {
  if (is_missing_value(cell)) return {std::nan("")};
  if (separator_ == 0) return parse_number(cell);
  const auto read_as = [&](std::string_view respelt) {
    return Doubt{place, fmt::format("{} was read as {}", quote(cell), printable(respelt))};
  };
  if (mark_ == 0 || guessed_) {
    const char sure = sure_mark(cell);
    if (sure != 0 && (mark_ == 0 || mark_ == sure)) {
      mark_ = sure;
      guessed_.reset();
    } else if (mark_ == 0 && has_mark(cell) && is_number(cell)) {
      // Such as 1,234 or 1.234, where the mark may part either decimals or thousands.
      const bool comma = cell.find(',') != std::string_view::npos;
      mark_ = comma && separator_ != ',' ? ',' : '.';
      if (comma || separator_ == ';') guessed_ = read_as(*with_decimal_point(cell, mark_));
    }
  }
  if (mark_ != ',') {
    const ParsedNumber plain = parse_number(cell);
    if (plain.fault != ParsedNumber::Fault::kNotANumber) return plain;
  }
  const auto respelt = with_decimal_point(cell, mark_ == ',' ? ',' : '.');
  if (!respelt) return {{}, ParsedNumber::Fault::kNotANumber};
  if (!grouped_ && cell.find(mark_ == ',' ? '.' : ',') != std::string_view::npos) {
    grouped_ = read_as(*respelt);
  }
  return parse_number(*respelt);
}

}  // namespace apsp::io
