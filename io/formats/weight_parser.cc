#include "io/formats/weight_parser.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/api/runtime.h"
#include "io/input/missing_value.h"

namespace apsp::io {
namespace {

using Fault = ParsedNumber::Fault;

bool is_nan(const Number& number) { return std::isnan(number_as<double>(number)); }

}  // namespace

WeightParser::WeightParser(Input& input) : input_(input) {
  if (input.options.no_path) no_path_ = narrowed(*input.options.no_path);
}

void WeightParser::allow_spreadsheet_numbers(char separator,
                                             std::span<const std::string_view> sample) {
  numbers_ = CellNumbers(separator);
  for (const std::string_view cell : sample) numbers_.sample(cell);
}

bool WeightParser::means_no_edge(const ParsedNumber& number) const {
  if (number.fault == Fault::kNotANumber || number.fault == Fault::kOutOfRange) return false;
  if (number.value == Number(kNoPath<double>)) return true;
  if (allows_maximum_ && number.value == Number(kNoEdge)) return true;
  return no_path_ &&
         (narrowed(number.value) == *no_path_ || (is_nan(number.value) && is_nan(*no_path_)));
}

std::optional<Number> WeightParser::try_parse(std::string_view cell) {
  return weight_of(read(cell));
}

std::optional<Number> WeightParser::weight_of(const ParsedNumber& number) const {
  if (means_no_edge(number)) return kNoEdge;
  if (number.fault != Fault::kNone || number.value == Number(kNoEdge) ||
      !std::isfinite(number_as<double>(number.value))) {
    return std::nullopt;
  }
  return number.value;
}

Number WeightParser::parse_any(std::string_view cell) {
  if (const auto plain = no_path_ ? std::nullopt : numbers_.read_plain(cell)) {
    any_real_ |= std::holds_alternative<double>(*plain);
    return *plain;
  }
  const std::optional<Number> weight = try_parse(cell);
  if (!weight) fail(cell, read(cell).fault);
  if (const auto* integer = std::get_if<std::int64_t>(&*weight)) {
    const bool rounds = narrowed(static_cast<double>(*integer)) != *weight;
    if (rounds && *integer != kNoEdge && !long_integer_row_) {
      long_integer_row_ = input_.row_number();
    }
  } else {
    any_real_ = true;
  }
  return *weight;
}

void WeightParser::fail(std::string_view cell, Fault fault) const {
  if (cell.empty()) {
    input_.fail_short(
        "the weight is missing; add it, pass \a--no-path nan\a if it means no edge, or pass "
        "\a--unweighted\a");
  }
  std::string_view cause = "is not a number; correct it, or write inf for no edge";
  if (fault == Fault::kPast64Bits) {
    cause = "is past 64 bits; scale the weights down, or write it with an exponent to round it";
  } else if (fault == Fault::kOutOfRange) {
    cause = "is beyond the range of a double; scale the weights";
  } else if (is_missing_value(cell) || is_nan(parse_number(cell).value)) {
    cause = "is not a number; correct it, or pass \a--no-path nan\a if it means no edge";
  } else if (fault == Fault::kNone) {
    cause = "cannot be a length; correct it, or write inf for no edge";
  } else if (is_attribute_dictionary(cell)) {
    cause = "is a NetworkX dictionary; save with write_weighted_edgelist, or pass \a--unweighted\a";
  } else if (is_number(cell)) {
    cause = !numbers_.allows_separators()
                ? "has a comma or a separator; write it like 1234.5"
                : "has another decimal mark than the weights above; write all alike, "
                  "with no thousands separators";
  }
  if (!is_utf8(cell)) {
    input_.fail(fmt::format("the weight {} is not UTF-8; {}", quote(cell), kEncodingRemedy));
  }
  input_.fail(fmt::format("the weight {} {}", quote(cell), cause));
}

void WeightParser::finish() {
  if (input_.options.unweighted) return;
  if (numbers_.has_decimal_commas()) input_.note("commas in numbers are decimal marks");
  if (const auto& doubt = numbers_.doubt()) {
    input_.warn(
        fmt::format("{} {}: {}; if that is wrong, save the weights with no thousands separators",
                    input_.row_noun(), doubt->place, doubt->text));
  }
  if (any_real_ && long_integer_row_) {
    input_.warn(fmt::format(
        "{} {}: the integer weight was rounded to a double, since other weights are not integers",
        input_.row_noun(), *long_integer_row_));
  }
}

}  // namespace apsp::io
