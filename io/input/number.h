// Numbers from text.
#pragma once

#include <apsp/matrix.h>

#include <optional>
#include <string>
#include <string_view>

namespace apsp::io {

/// Whether `text` is 1 to `most` digits and nothing else. Up to 19 digits fit `value`.
inline bool parse_digits(std::string_view text, std::uint64_t& value, std::size_t most = 19) {
  if (text.size() - 1 >= most) return false;
  std::uint64_t sum = 0;
  for (const char c : text) {
    const unsigned digit = static_cast<unsigned char>(c) - unsigned{'0'};
    if (digit > 9) return false;
    sum = sum * 10 + digit;
  }
  value = sum;
  return true;
}

/// The value of up to 15 digits with a point between some, as parse_number() gives it but sooner.
inline std::optional<Number> parse_short_decimal(std::string_view text) {
  constexpr std::size_t kMostBytes = 16;
  if (text.size() > kMostBytes) return std::nullopt;
  std::int64_t digits = 0;
  std::int64_t whole = 0;
  std::int64_t unit = 0;  // until the point
  for (const char& c : text) {
    if (c >= '0' && c <= '9') {
      digits = digits * 10 + (c - '0');
      unit *= 10;
    } else if (c == '.' && unit == 0 && &c != text.data()) {
      whole = digits;
      unit = 1;
    } else {
      return std::nullopt;
    }
  }
  if (unit < 10) return std::nullopt;
  if (whole * unit == digits) return whole;
  // Both are exact as doubles, so the quotient is rounded once.
  return static_cast<double>(digits) / static_cast<double>(unit);
}

struct ParsedNumber {
  enum class Fault {
    kNone,
    kNotANumber,
    kPast64Bits,  ///< Digits alone, too many for an integer. `value` is the nearest real.
    kOutOfRange,  ///< Too large or too small for a double.
  };
  Number value;
  Fault fault = Fault::kNone;
};

/// A number with a decimal point, an exponent, or neither; or inf or nan. A whole number that
/// fits is an exact integer, however it is written.
ParsedNumber parse_number(std::string_view text);

/// The same, if it is such an integer.
std::optional<std::int64_t> parse_whole(std::string_view text);

/// Whether `text` is a code such as 007, which would lose its zeros as a number.
bool is_padded_with_zeros(std::string_view text);

/// A quick test that real_id() may find one.
inline bool may_be_real_id(std::string_view label) {
  return !label.empty() && ((label[0] >= '0' && label[0] <= '9') || label[0] == '-');
}

/// The whole number that a program wrote as a real, such as 2.0, 1e+05 or 1.0E7. Codes such as 2E3
/// and 007.0 are none.
std::optional<std::int64_t> real_id(std::string_view label);

/// The label with such a number as an integer.
std::string plain_id(std::string_view label);

/// `number` as an integer if it is whole and fits.
Number narrowed(const Number& number);

/// `text` with its decimal `mark` as a point and no thousands separators. Nothing if it has a
/// separator that does not stand between groups of three digits.
std::optional<std::string> with_decimal_point(std::string_view text, char mark);

/// Whether `text` is a number with this decimal mark.
bool is_number(std::string_view text, char mark);

/// With either mark.
inline bool is_number(std::string_view text) {
  return is_number(text, '.') || is_number(text, ',');
}

}  // namespace apsp::io
