#include "io/input/number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace apsp::io {
namespace {

constexpr std::string_view kTypographicMinus = "\u2212";

/// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const std::size_t minus = text.starts_with('-')                 ? 1
                            : text.starts_with(kTypographicMinus) ? kTypographicMinus.size()
                                                                  : 0;
  text.remove_prefix(minus > 0 ? minus : text.starts_with('+'));
  return minus > 0;
}

/// The exact value of a valid unsigned decimal from 2^53 to 2^63, if it is whole. A double has
/// already lost the last digits of such a number.
std::optional<std::uint64_t> whole_value(std::string_view text, double nearest) {
  std::string digits(text.substr(0, text.find_first_of("eE")));
  std::erase(digits, '.');
  digits.erase(0, digits.find_first_not_of('0'));
  digits.erase(digits.find_last_not_of('0') + 1);
  std::uint64_t value = 0;
  if (!parse_digits(digits, value)) return std::nullopt;
  // The nearest double says where the point is.
  while (static_cast<double>(value) < nearest / 2) value *= 10;
  return static_cast<double>(value) < nearest * 2 ? std::optional(value) : std::nullopt;
}

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) - text.begin();
}

}  // namespace

Number narrowed(const Number& number) {
  const double* real = std::get_if<double>(&number);
  if (real == nullptr || !(std::abs(*real) < 0x1p63)) return number;
  const auto whole = static_cast<std::int64_t>(*real);
  return static_cast<double>(whole) == *real ? Number(whole) : number;
}

ParsedNumber parse_number(std::string_view text) {
  using Fault = ParsedNumber::Fault;
  const bool negative = take_sign(text);
  if (text == "\u221e") text = "inf";
  double magnitude = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, magnitude);
  if (text.empty() || text[0] == '-' || end != last) return {{}, Fault::kNotANumber};
  if (error != std::errc()) return {{}, Fault::kOutOfRange};
  const double real = negative ? -magnitude : magnitude;
  if (!(magnitude >= 0x1p53)) return {narrowed(real)};
  if (magnitude <= 0x1p63) {
    const auto whole = whole_value(text, magnitude);
    if (whole && *whole <= std::uint64_t{std::numeric_limits<std::int64_t>::max()}) {
      return {static_cast<std::int64_t>(negative ? -*whole : *whole)};
    }
  }
  return {real, leading_digits(text) == text.size() ? Fault::kPast64Bits : Fault::kNone};
}

std::optional<std::int64_t> parse_whole(std::string_view text) {
  const ParsedNumber number = parse_number(text);
  const auto* whole = std::get_if<std::int64_t>(&number.value);
  if (number.fault != ParsedNumber::Fault::kNone || whole == nullptr) return std::nullopt;
  return *whole;
}

bool is_padded_with_zeros(std::string_view text) {
  return text.size() > 1 && text[0] == '0' && leading_digits(text) == text.size();
}

std::optional<std::int64_t> real_id(std::string_view label) {
  const std::string_view digits = label.substr(label.starts_with('-'));
  const std::size_t whole = leading_digits(digits);
  if (whole == 0 || (whole > 1 && digits[0] == '0')) return std::nullopt;
  const std::string_view rest = digits.substr(whole);
  const bool has_fraction = rest.starts_with('.') && leading_digits(rest.substr(1)) > 0;
  if (!has_fraction && !rest.starts_with("e+") && !rest.starts_with("E+")) return std::nullopt;
  return parse_whole(label);
}

std::string plain_id(std::string_view label) {
  const auto id = real_id(label);
  return id ? std::to_string(*id) : std::string(label);
}

std::optional<std::string> with_decimal_point(std::string_view text, char mark) {
  const std::array<std::string_view, 6> separators = {
      mark == '.' ? "," : ".", " ", "'", "\u2019", "\u00a0", "\u202f"};
  std::string_view rest = text;
  take_sign(rest);
  const std::size_t first_group = leading_digits(rest);
  const bool may_group = first_group >= 1 && first_group <= 3 && rest[0] != '0';
  rest.remove_prefix(first_group);
  std::string plain(text.substr(0, text.size() - rest.size()));
  for (const std::string_view separator : separators) {
    if (!rest.starts_with(separator)) continue;
    while (may_group && rest.starts_with(separator) &&
           leading_digits(rest.substr(separator.size())) == 3) {
      plain += rest.substr(separator.size(), 3);
      rest.remove_prefix(separator.size() + 3);
    }
    break;
  }
  if (rest.starts_with(mark)) {
    plain += '.';
    rest.remove_prefix(1);
  }
  if (rest.find_first_of(".,") != std::string_view::npos) return std::nullopt;
  return plain.append(rest);
}

bool is_number(std::string_view text, char mark) {
  const auto plain = with_decimal_point(text, mark);
  return plain && parse_number(*plain).fault != ParsedNumber::Fault::kNotANumber;
}

}  // namespace apsp::io
