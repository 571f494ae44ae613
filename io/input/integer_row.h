// The commonest line of a large file: plain integers and nothing else.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace apsp::io {

struct IntegerRow {
  std::array<std::uint64_t, 8> values;
  const char* next;  ///< Where the line after it starts.
};

/// Fills `rows` from the lines that start from `at` up to `limit` in a LineSource's buffer, and
/// returns how many. It stops at a line that is not: `letter` and a space, unless that is 0; then
/// `width` integers one `separator` apart, each of up to 18 digits with no sign or leading zero;
/// and then LF or CRLF, all within 64 bytes.
std::size_t scan_integers(const char* at, const char* limit, char letter, char separator,
                          std::size_t width, std::span<IntegerRow> rows);

}  // namespace apsp::io
