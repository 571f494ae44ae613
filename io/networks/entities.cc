#include "io/networks/entities.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include "io/text.h"

namespace apsp::io {
namespace {

constexpr std::pair<std::string_view, char> kXmlEntities[] = {
    {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};

constexpr std::uint32_t kFirstLatin1Entity = 160;
constexpr std::string_view kLatin1Entities[] = {
    "nbsp",   "iexcl",  "cent",   "pound",  "curren", "yen",    "brvbar", "sect",   "uml",
    "copy",   "ordf",   "laquo",  "not",    "shy",    "reg",    "macr",   "deg",    "plusmn",
    "sup2",   "sup3",   "acute",  "micro",  "para",   "middot", "cedil",  "sup1",   "ordm",
    "raquo",  "frac14", "frac12", "frac34", "iquest", "Agrave", "Aacute", "Acirc",  "Atilde",
    "Auml",   "Aring",  "AElig",  "Ccedil", "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave",
    "Iacute", "Icirc",  "Iuml",   "ETH",    "Ntilde", "Ograve", "Oacute", "Ocirc",  "Otilde",
    "Ouml",   "times",  "Oslash", "Ugrave", "Uacute", "Ucirc",  "Uuml",   "Yacute", "THORN",
    "szlig",  "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig",  "ccedil",
    "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc",  "iuml",   "eth",
    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",   "divide", "oslash", "ugrave",
    "uacute", "ucirc",  "uuml",   "yacute", "thorn",  "yuml"};

/// 0 if the name is no character's.
std::uint32_t entity_code(std::string_view name) {
  if (name.starts_with('#')) {
    const bool hexadecimal = name.starts_with("#x") || name.starts_with("#X");
    name.remove_prefix(hexadecimal ? 2 : 1);
    std::uint32_t code = 0;
    const char* end = std::from_chars(name.begin(), name.end(), code, hexadecimal ? 16 : 10).ptr;
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return end != name.end() || surrogate || code > 0x10ffff ? 0 : code;
  }
  for (const auto& [spelling, character] : kXmlEntities) {
    if (name == spelling) return character;
  }
  const auto* found = std::ranges::find(kLatin1Entities, name);
  return found == std::end(kLatin1Entities) ? 0 : kFirstLatin1Entity + (found - kLatin1Entities);
}

}  // namespace

std::string without_entities(std::string_view text) {
  constexpr std::size_t kLongestName = 10;
  std::string plain;
  for (std::size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at + 1);
    const std::size_t size = text.substr(0, kLongestName + 1).find(';');
    const std::uint32_t code =
        size == std::string_view::npos ? 0 : entity_code(text.substr(0, size));
    append_utf8(plain, code == 0 ? '&' : code);
    if (code != 0) text.remove_prefix(size + 1);
  }
  return plain += text;
}

}  // namespace apsp::io
