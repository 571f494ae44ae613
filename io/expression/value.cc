#include "io/expression/value.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/api/runtime.h"
#include "io/input/number.h"
#include "io/text.h"

namespace apsp::io {
namespace {

using Kind = Value::Kind;

constexpr Value kInvalidValue = {Kind::kInvalid};

/// digits / 10^scale.
struct Decimal {
  __int128 digits = 0;
  int scale = 0;
};

double real_of(const Value& a) { return number_as<double>(a.number); }

std::optional<Decimal> decimal_of(const Value& a) {
  if (const auto* integer = std::get_if<std::int64_t>(&a.number)) return Decimal{*integer};
  const double real = real_of(a);
  double unit = 10;
  for (int scale = 1; scale <= kMaxDecimals && std::abs(real) * unit < kDecimalLimit; ++scale) {
    const std::int64_t digits = scaled(real, unit);
    if (static_cast<double>(digits) / unit == real) return Decimal{digits, scale};
    unit *= 10;
  }
  return std::nullopt;
}

bool fits_a_double(__int128 digits) { return std::max(digits, -digits) <= __int128{1} << 53; }

std::optional<Number> number_of(Decimal exact) {
  for (; exact.scale > 0 && !fits_a_double(exact.digits) && exact.digits % 10 == 0; --exact.scale) {
    exact.digits /= 10;
  }
  // The largest integer would mean no edge.
  if (exact.scale == 0 && std::max(exact.digits, -exact.digits) < kNoPath<std::int64_t>) {
    return static_cast<std::int64_t>(exact.digits);
  }
  if (exact.scale > kMaxDecimals || !fits_a_double(exact.digits)) return std::nullopt;
  // Both are exact, so the quotient is rounded once.
  return static_cast<double>(static_cast<std::int64_t>(exact.digits)) / power_of_ten(exact.scale);
}

/// Gives both one scale, unless that would take them past 64 bits by far.
bool align(Decimal& a, Decimal& b) {
  constexpr int kMostShift = 18;
  if (std::abs(a.scale - b.scale) > kMostShift) return false;
  for (; a.scale < b.scale; ++a.scale) a.digits *= 10;
  for (; b.scale < a.scale; ++b.scale) b.digits *= 10;
  return true;
}

/// The result of arithmetic on these, if they are not both numbers.
std::optional<Value> unless_numbers(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return std::nullopt;
  return a.is_usable() && b.is_usable() ? Value() : kInvalidValue;
}

template <class Exact, class Inexact>
Value calculate(const Value& a, const Value& b, Exact exact, Inexact inexact) {
  if (const auto other = unless_numbers(a, b)) return *other;
  const auto x = decimal_of(a);
  const auto y = x ? decimal_of(b) : std::nullopt;
  if (x && y) {
    if (const std::optional<Number> result = exact(*x, *y)) return Value::of(*result);
  }
  // Past 2^53 a real must not pass for an exact integer.
  const double real = inexact(real_of(a), real_of(b));
  return std::abs(real) > 0x1p53 ? Value{Kind::kNumber, real} : Value::of(real);
}

DoubleDouble wide(const Value& a) { return number_as<DoubleDouble>(a.number); }

}  // namespace

Value Value::of(const Number& number) {
  if (std::isnan(number_as<double>(number))) return {};
  return {Kind::kNumber, narrowed(number)};
}

std::optional<bool> truth_word(std::string_view text) {
  if (text.size() != 4 && text.size() != 5) return std::nullopt;
  const std::string word = lower(text);
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

namespace arithmetic {

Value sum(const Value& a, const Value& b) {
  const auto exact = [](Decimal x, Decimal y) {
    return align(x, y) ? number_of({x.digits + y.digits, x.scale}) : std::nullopt;
  };
  return calculate(a, b, exact, std::plus());
}

Value difference(const Value& a, const Value& b) { return sum(a, negative(b)); }

Value product(const Value& a, const Value& b) {
  const auto exact = [](Decimal x, Decimal y) {
    return number_of({x.digits * y.digits, x.scale + y.scale});
  };
  return calculate(a, b, exact, std::multiplies());
}

Value quotient(const Value& a, const Value& b) {
  const auto exact = [](Decimal x, Decimal y) -> std::optional<Number> {
    if (y.digits == 0 || !align(x, y)) return std::nullopt;
    if (fits_a_double(x.digits) && fits_a_double(y.digits)) {
      return static_cast<double>(x.digits) / static_cast<double>(y.digits);
    }
    return x.digits % y.digits == 0 ? number_of({x.digits / y.digits}) : std::nullopt;
  };
  return calculate(a, b, exact, std::divides());
}

Value power(const Value& base, const Value& exponent) {
  const auto exact = [](Decimal x, Decimal y) -> std::optional<Number> {
    constexpr int kMostFactors = 63;
    if (y.scale != 0 || y.digits < 0 || y.digits > kMostFactors) return std::nullopt;
    Decimal result = {1};
    for (int k = 0; k < y.digits; ++k) {
      if (std::max(result.digits, -result.digits) > kNoPath<std::int64_t>) return std::nullopt;
      result = {result.digits * x.digits, result.scale + x.scale};
    }
    return number_of(result);
  };
  return calculate(base, exponent, exact, [](double x, double y) { return std::pow(x, y); });
}

Value negative(const Value& a) {
  if (const auto other = unless_numbers(a, a)) return *other;
  // No value is the least integer, which has no negative.
  return {Kind::kNumber, std::visit([](auto number) { return Number(-number); }, a.number)};
}

Value magnitude(const Value& a) { return greatest(a, negative(a)); }

Value least(const Value& a, const Value& b) {
  return unless_numbers(a, b).value_or(Value{Kind::kNumber, (wide(b) < wide(a) ? b : a).number});
}

Value greatest(const Value& a, const Value& b) { return negative(least(negative(a), negative(b))); }

Value rounded(const Value& a, const Value& decimals) {
  const Value unit = power(Value::of(std::int64_t{10}), decimals);
  const Value units = product(a, unit);
  if (units.is_number() && std::holds_alternative<std::int64_t>(units.number)) {
    return quotient(units, unit);
  }
  return quotient(mapped(units, [](double x) { return std::nearbyint(x); }), unit);
}

Value mapped(const Value& a, double (*function)(double)) {
  const auto exact = [](Decimal, Decimal) { return std::optional<Number>(); };
  return calculate(a, a, exact, [&](double x, double) { return function(x); });
}

Value equal(const Value& a, const Value& b) {
  if (a.kind == Kind::kInvalid || b.kind == Kind::kInvalid) return kInvalidValue;
  if (a.kind != Kind::kText && b.kind != Kind::kText) {
    return Value::of_truth(a.is_number() && b.is_number() && wide(a) == wide(b));
  }
  const Value& text = a.kind == Kind::kText ? a : b;
  const Value& other = a.kind == Kind::kText ? b : a;
  if (other.is_number()) {
    if (const auto truth = truth_word(text.text)) return equal(other, Value::of_truth(*truth));
    if (other.text.empty()) return Value::of_truth(false);
  }
  return Value::of_truth(text.text == other.text ||
                         (text.text.empty() && other.kind == Kind::kMissing));
}

Value less(const Value& a, const Value& b) {
  if (a.kind == Kind::kMissing || b.kind == Kind::kMissing) return Value::of_truth(false);
  if (a.kind == Kind::kText && b.kind == Kind::kText) return Value::of_truth(a.text < b.text);
  return unless_numbers(a, b).value_or(Value::of_truth(wide(a) < wide(b)));
}

Value contains(const Value& text, const Value& part) {
  const auto has_text = [](const Value& a) {
    return a.kind != Kind::kInvalid && (!a.is_number() || !a.text.empty());
  };
  if (!has_text(text) || !has_text(part)) return kInvalidValue;
  return Value::of_truth(text.text.find(part.text) != std::string_view::npos);
}

Value both(const Value& a, const Value& b) { return opposite(either(opposite(a), opposite(b))); }

Value either(const Value& a, const Value& b) {
  if (a.is_true() || b.is_true()) return Value::of_truth(true);
  return a.is_usable() && b.is_usable() ? Value::of_truth(false) : kInvalidValue;
}

Value opposite(const Value& a) {
  return a.is_usable() ? Value::of_truth(!a.is_true()) : kInvalidValue;
}

}  // namespace arithmetic
}  // namespace apsp::io
