// Users' text: compared, trimmed, and made safe to show.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace apsp::io {

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Without the spaces and tabs at either end.
inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// With ASCII letters in lower case.
std::string lower(std::string_view text);

bool is_utf8(std::string_view text);

void append_utf8(std::string& text, std::uint32_t code_point);

/// With each quote in it doubled, as CSV and SQL have it.
std::string in_double_quotes(std::string_view text);

/// Safe for a terminal: the bytes of control characters, of characters that reorder text, and of
/// invalid UTF-8 become \xNN.
std::string printable(std::string_view text);

/// Printable, shortened if long, and in quotes: for messages.
std::string quote(std::string_view text);

/// Such as "'a', 'b' and 'c'", with `last` before the last. A long list is shortened.
std::string quote_list(std::span<const std::string> items, std::string_view last = "and",
                       std::size_t shown = 16);

/// Such as "1 edge" and "2 edges".
std::string counted(std::size_t count, std::string_view noun);

/// Whether a label needs an apostrophe before it in a CSV cell, lest a spreadsheet run it as a
/// formula: after any apostrophes of its own, it starts with = + - @, a tab or a carriage return,
/// and it is not a plain negative integer.
bool needs_formula_guard(std::string_view label);

/// The label in a CSV cell that may have such an apostrophe.
inline std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && needs_formula_guard(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace apsp::io
