#include "io/networks/opening.h"

#include <algorithm>

namespace apsp::io {
namespace {

/// Holds a licence in a comment. After a longer one, the extension must tell the format.
constexpr std::size_t kOpeningBytes = 1 << 16;

}  // namespace

Opening::Opening(ByteSource& bytes) : rest_(bytes.peek(kOpeningBytes)) {}

void Opening::skip(std::initializer_list<Comment> comments) {
  for (;;) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (take("\xef\xbb\xbf")) continue;
    const auto* comment =
        std::ranges::find_if(comments, [&](const Comment& marks) { return take(marks.first); });
    if (comment == comments.end()) return;
    const std::string_view close = comment->second;
    const std::size_t at = close == "\n" ? rest_.find_first_of("\r\n") : rest_.find(close);
    rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + close.size());
  }
}

bool Opening::take(std::string_view text) {
  if (!rest_.starts_with(text)) return false;
  rest_.remove_prefix(text.size());
  return true;
}

std::string_view Opening::word(std::string_view stops) {
  std::string_view taken = rest_.substr(0, rest_.find_first_of(" \t\r\n"));
  taken = rest_.starts_with('"') ? rest_.substr(0, std::min(rest_.find('"', 1), rest_.size()) + 1)
                                 : taken.substr(0, taken.find_first_of(stops));
  rest_.remove_prefix(taken.size());
  return taken;
}

}  // namespace apsp::io
