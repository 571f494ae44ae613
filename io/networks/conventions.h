// The limits, spellings and messages that the formats of this folder have in common.
#pragma once

#include "io/formats/input.h"

namespace apsp::io {

/// Of elements, lists, objects or subgraphs. Drawings with groups in groups reach about 20.
inline constexpr std::size_t kMaxNesting = 100;

/// Throws InputError for `line` if `depth` is past that.
void check_nesting(const Input& input, std::size_t depth, std::size_t line);

/// Throws InputError: one value, which starts on `line`, is longer than `limit` bytes.
[[noreturn]] void fail_long_value(const Input& input, std::size_t line,
                                  std::size_t limit = kMaxLineBytes);

/// `value` as true, false, 1 or 0, in any case. Throws InputError, which names the attribute.
bool truth_of(const Input& input, std::string_view attribute, std::string_view value,
              std::size_t line);

/// Describes a file that does not say whether it is directed. As in an edge list, it then is.
void describe_without_direction(Input& input, std::string format);

/// Warns if a file has several `graphs`, of which the first was read.
void warn_of_other_graphs(Input& input, std::size_t graphs);

}  // namespace apsp::io
