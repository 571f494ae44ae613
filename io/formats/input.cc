#include "io/formats/input.h"

#include <fmt/core.h>

#include <algorithm>

namespace apsp::io {

Input::Input(ByteSource& source, const ReadOptions& read_options)
    : bytes(source), options(read_options), lines(source) {
  traits.reading.file = bytes.name();
}

void Input::fail(std::string_view cause) const {
  if (row_noun() == kLine) lines.fail_at(row_number(), cause);
  bytes.fail(fmt::format("{} {}: {}", row_noun(), row_number(), cause));
}

void Input::fail_short(std::string_view cause) const {
  if (place) fail(cause);
  lines.fail_short(cause);
}

void Input::expect_utf8(std::string_view noun, std::string_view text) {
  if (doubted_encoding_ || is_utf8(text)) return;
  doubted_encoding_ = true;
  warn(fmt::format("the {} {} is not UTF-8; {}", noun, quote(text), kEncodingRemedy));
}

const Table& Input::table() {
  if (!table_) table_ = survey_table(lines);
  return *table_;
}

bool Input::has_extension(std::initializer_list<std::string_view> extensions) const {
  std::filesystem::path path = lower(bytes.name());
  const std::string outer = path.extension();
  if (outer == ".gz" || outer == ".bz2" || outer == ".zst") path.replace_extension();
  return std::ranges::count(extensions, path.extension().string()) > 0;
}

void Input::describe(std::string format, bool directed) {
  traits.reading.format = std::move(format);
  traits.directed = options.directed.value_or(directed);
}

std::size_t Input::count(std::string_view word, std::string_view what, std::size_t limit) const {
  if (word.empty()) lines.fail_short(fmt::format("the number of {} is missing", what));
  if (word.find_first_not_of("0123456789") != std::string_view::npos) {
    lines.fail(fmt::format("the number of {} must be a whole number, not {}", what, quote(word)));
  }
  std::uint64_t number = 0;
  if (!parse_digits(word, number) || number > limit) {
    lines.fail(fmt::format("{} {} are past the limit of {}; correct the count, or split the graph",
                           word.size() < 30 ? word : "so many", what, limit));
  }
  return number;
}

std::size_t Input::declare_vertices(std::string_view word) {
  traits.labels = Labels::numbered(count(word, "vertices", kMaxVertices), 1);
  return traits.labels.size();
}

void Input::check_total(std::size_t found, std::size_t declared, std::string_view noun) {
  if (found < declared) {
    lines.fail(fmt::format(
        "the file ends after {} of the {} it declares; get the whole file, or correct the count",
        found, counted(declared, noun)));
  }
  if (found > declared) {
    warn(fmt::format("the file declares {} but has {}; all were read", counted(declared, noun),
                     found));
  }
}

void Input::fail_vertex(std::string_view word) const {
  if (word.empty()) lines.fail_short("a vertex is missing; an edge needs two");
  std::uint64_t number = 0;
  if (!parse_digits(word, number)) {
    lines.fail(fmt::format("{} is not a vertex; this format numbers them 1 to {}", quote(word),
                           traits.labels.size()));
  }
  lines.fail(fmt::format("vertex {} is outside the declared range 1 to {}; {}", number,
                         traits.labels.size(),
                         number == 0 ? "this format counts from 1, so add 1 to each vertex"
                                     : "correct it, or the number of vertices"));
}

void Input::fail_extra(std::string_view word, std::string_view form) const {
  lines.fail(fmt::format("{} is one field too many; the line should be '{}'", quote(word), form));
}

}  // namespace apsp::io
