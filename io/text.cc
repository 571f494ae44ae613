#include "io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace apsp::io {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  ///< 0 if the text does not start with valid UTF-8.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = std::countl_one(lead);
  if (bytes < 2 || bytes > 4 || bytes > text.size()) return {};
  char32_t code = lead & (0x7f >> bytes);
  for (const char c : text.substr(1, bytes - 1)) {
    if ((c & 0xc0) != 0x80) return {};
    code = code << 6 | (c & 0x3f);
  }
  constexpr std::array<char32_t, 3> kLeast = {0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code < kLeast[bytes - 2] || code > 0x10ffff || surrogate ? Character{}
                                                                  : Character{code, bytes};
}

bool steers_terminals(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t bytes = first_character(text).bytes;
    if (bytes == 0) return false;
    text.remove_prefix(bytes);
  }
  return true;
}

void append_utf8(std::string& text, std::uint32_t code_point) {
  const int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  text += static_cast<char>((more == 0 ? 0 : 0xff80 >> more) | code_point >> 6 * more);
  for (int i = more - 1; i >= 0; --i)
    text += static_cast<char>(0x80 | (code_point >> 6 * i & 0x3f));
}

std::string in_double_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted += '"';
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (next.bytes == 0 || steers_terminals(next.code)) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
      text.remove_prefix(1);
    } else {
      result += text.substr(0, next.bytes);
      text.remove_prefix(next.bytes);
    }
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kShownBytes = 60;
  if (text.size() <= kShownBytes) return fmt::format("'{}'", printable(text));
  std::size_t end = kShownBytes;
  while (end > kShownBytes - 3 && (text[end] & 0xc0) == 0x80) --end;
  return fmt::format("'{}...'", printable(text.substr(0, end)));
}

std::string quote_list(std::span<const std::string> items, std::string_view last,
                       std::size_t shown) {
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), shown); ++i) {
    if (i > 0) list += i + 1 == items.size() ? fmt::format(" {} ", last) : ", ";
    list += quote(items[i]);
  }
  if (items.size() > shown) {
    list += fmt::format(" {} {} more", last, items.size() - shown);
  }
  return list;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool needs_formula_guard(std::string_view label) {
  constexpr auto kNone = std::string_view::npos;
  const std::size_t first = label.find_first_not_of('\'');
  if (first == kNone || std::string_view("=+-@\t\r").find(label[first]) == kNone) return false;
  return label[0] != '-' || label.size() == 1 || label.find_first_not_of("0123456789", 1) != kNone;
}

}  // namespace apsp::io
