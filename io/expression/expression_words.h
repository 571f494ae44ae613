// The words of an expression, as users of Python, R, SQL and spreadsheets write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace apsp::io {

struct ExpressionWord {
  enum class Kind { kName, kNumber, kText, kFunction, kSign, kUnknown };

  Kind kind = Kind::kUnknown;
  /// A name or text without its quotes, "$3" as "3", and each sign in one spelling.
  std::string_view text = {};
  std::string_view written = {};
};

/// They view `expression`. What is no word, such as a quote that stays open, is kUnknown.
std::vector<ExpressionWord> expression_words(std::string_view expression);

/// Those that may be columns, each once.
std::vector<std::string> names_in(std::string_view expression);

}  // namespace apsp::io
