#include "io/expression/expression_words.h"

#include <algorithm>
#include <charconv>

#include "io/text.h"

namespace apsp::io {
namespace {

using Word = ExpressionWord;

/// Each as it may be written, the longest first, and then as the parser knows it.
constexpr std::pair<std::string_view, std::string_view> kSigns[] = {
    {"and", "&"}, {"not", "!"}, {"or", "|"},  {"\u2212", "-"}, {"&&", "&"},
    {"||", "|"},  {"**", "^"},  {"==", "=="}, {"!=", "!="},    {"<>", "!="},
    {"<=", "<="}, {">=", ">="}, {"=", "=="}};
constexpr std::string_view kPlainSigns = "+-*/^<>&|!(),?:";
constexpr std::string_view kSpaces = " \t\r\n";

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

bool is_in_name(char c) {
  const auto letter = static_cast<unsigned char>(c | ' ');
  return (letter >= 'a' && letter <= 'z') || letter >= 0x80 || is_decimal_digit(c) || c == '_' ||
         c == '.';
}

Word first_word(std::string_view rest) {
  const char first = rest[0];
  if (first == '"' || first == '\'' || first == '`') {
    const std::size_t close = rest.find(first, 1);
    if (close == std::string_view::npos) return {Word::Kind::kUnknown, rest, rest};
    return {first == '`' ? Word::Kind::kName : Word::Kind::kText, rest.substr(1, close - 1),
            rest.substr(0, close + 1)};
  }
  const std::string_view name = {rest.begin(),
                                 std::find_if_not(rest.begin() + 1, rest.end(), is_in_name)};
  if (first == '$' && name.size() > 1) return {Word::Kind::kName, name.substr(1), name};
  if (is_decimal_digit(first) || first == '.') {
    double ignored = 0;
    const std::string_view number = {rest.begin(),
                                     std::from_chars(rest.begin(), rest.end(), ignored).ptr};
    if (number.size() >= name.size()) return {Word::Kind::kNumber, number, number};
  }
  for (const auto& [written, sign] : kSigns) {
    const bool is_letters = written[0] >= 'a' && written[0] <= 'z';
    if (is_letters ? lower(name) == written : rest.starts_with(written)) {
      return {Word::Kind::kSign, sign, rest.substr(0, written.size())};
    }
  }
  if (is_in_name(first)) {
    const bool called = trim(rest.substr(name.size())).starts_with('(');
    return {called ? Word::Kind::kFunction : Word::Kind::kName, name, name};
  }
  const bool known = kPlainSigns.find(first) != std::string_view::npos;
  return {known ? Word::Kind::kSign : Word::Kind::kUnknown, rest.substr(0, 1), rest.substr(0, 1)};
}

}  // namespace

std::vector<ExpressionWord> expression_words(std::string_view expression) {
  std::vector<Word> words;
  for (std::size_t at = 0; (at = expression.find_first_not_of(kSpaces, at)) != expression.npos;) {
    at += words.emplace_back(first_word(expression.substr(at))).written.size();
  }
  return words;
}

std::vector<std::string> names_in(std::string_view expression) {
  std::vector<std::string> names;
  for (const Word& word : expression_words(expression)) {
    if (word.kind == Word::Kind::kName && std::ranges::count(names, word.text) == 0) {
      names.emplace_back(word.text);
    }
  }
  return names;
}

}  // namespace apsp::io
