// The values of expressions, and arithmetic on them that keeps decimals exact.
#pragma once

#include <apsp/matrix.h>

#include <optional>
#include <string_view>

namespace apsp::io {

struct Value {
  enum class Kind : std::uint8_t {
    kNumber,
    kMissing,  ///< An empty cell, NA, or a result such as 0 / 0.
    kText,
    kInvalid,  ///< What arithmetic makes of text.
  };

  Kind kind = Kind::kMissing;
  Number number = {};
  std::string_view text = {};  ///< As a cell or a literal has it.

  /// NaN is missing, and a whole real is an integer.
  static Value of(const Number& number);
  static Value of_truth(bool truth) { return {Kind::kNumber, std::int64_t{truth}}; }

  bool is_number() const { return kind == Kind::kNumber; }
  bool is_usable() const { return kind == Kind::kNumber || kind == Kind::kMissing; }
  bool is_true() const { return is_number() && number != Number(); }
};

/// What "true" or "false" means, in any case.
std::optional<bool> truth_word(std::string_view text);

namespace arithmetic {

// A real of up to 15 digits stands for its decimal, and a result is the double nearest the exact
// one: 0.1 + 0.2 is 0.3. Integers stay integers while they fit. A missing term makes the result so.
Value sum(const Value& a, const Value& b);
Value difference(const Value& a, const Value& b);
Value product(const Value& a, const Value& b);
Value quotient(const Value& a, const Value& b);
Value power(const Value& base, const Value& exponent);
Value negative(const Value& a);
Value magnitude(const Value& a);
Value least(const Value& a, const Value& b);
Value greatest(const Value& a, const Value& b);
/// To that many decimals, with halves to even.
Value rounded(const Value& a, const Value& decimals);
Value mapped(const Value& a, double (*function)(double));

// Beside text, a cell compares as its text. A missing number is not equal, less or greater.
Value equal(const Value& a, const Value& b);
Value less(const Value& a, const Value& b);
Value contains(const Value& text, const Value& part);

// Missing is false. One side may settle the result although the other is invalid.
Value both(const Value& a, const Value& b);
Value either(const Value& a, const Value& b);
Value opposite(const Value& a);

}  // namespace arithmetic
}  // namespace apsp::io
