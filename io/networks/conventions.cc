#include "io/networks/conventions.h"

#include <fmt/core.h>

namespace apsp::io {

void check_nesting(const Input& input, std::size_t depth, std::size_t line) {
  if (depth <= kMaxNesting) return;
  input.lines.fail_at(
      line,
      fmt::format("the nesting is past the limit of {} levels; is this a graph?", kMaxNesting));
}

void fail_long_value(const Input& input, std::size_t line, std::size_t limit) {
  input.lines.fail_at(
      line, fmt::format("a value or a comment is past the limit of {} MiB; is its end missing?",
                        limit >> 20));
}

bool truth_of(const Input& input, std::string_view attribute, std::string_view value,
              std::size_t line) {
  const std::string word = lower(trim(value));
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  input.lines.fail_at(
      line, fmt::format("'{}' is {}; write true or false, or 1 or 0", attribute, quote(value)));
}

void describe_without_direction(Input& input, std::string format) {
  input.describe(std::move(format), true);
  if (input.options.directed) return;
  input.note("the file gives no direction; if the graph is undirected, pass \a--undirected\a");
}

void warn_of_other_graphs(Input& input, std::size_t graphs) {
  if (graphs < 2) return;
  input.warn(
      fmt::format("the file has {} graphs, and only the first was read; to read another, "
                  "save it in a file of its own",
                  graphs));
}

}  // namespace apsp::io
