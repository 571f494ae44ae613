// What the reader of a format works with, and what it must provide.
#pragma once

#include <apsp/read_graph.h>

#include <cmath>
#include <functional>
#include <initializer_list>

#include "engine/api/runtime.h"
#include "io/input/number.h"
#include "io/input/table.h"

namespace apsp::io {

inline constexpr std::string_view kEncodingRemedy =
    "name the file's \a--encoding\a, such as windows-1252";

/// A file being read. Messages are lower-case phrases, safe for a terminal.
class Input {
 public:
  Input(ByteSource& source, const ReadOptions& read_options);

  ByteSource& bytes;
  const ReadOptions& options;
  LineSource lines;
  GraphTraits traits;
  bool has_applied_expressions = false;  ///< Those of --weight and --where.

  /// While rows are read: whether that cell of the current one is marked as text, by quotes or by
  /// its type. It may be empty.
  std::function<bool(std::size_t column)> is_text;

  /// What messages cite, such as line 7 or row 7.
  struct Place {
    std::string_view noun;
    std::size_t number = 0;
  };
  static constexpr std::string_view kLine = "line";
  std::optional<Place> place;  ///< By default, the current line.
  std::string_view row_noun() const { return place ? place->noun : kLine; }
  std::size_t row_number() const { return place ? place->number : lines.number(); }

  /// Throw an InputError for that place. The second is for a row that lacks something.
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_short(std::string_view cause) const;

  bool nan_is_no_edge() const {
    return options.no_path && std::isnan(number_as<double>(*options.no_path));
  }

  /// Warns of the first text, such as a "label", that is not UTF-8.
  void expect_utf8(std::string_view noun, std::string_view text);

  /// The file's first rows, taken as a table. The first call must come before any line is read.
  const Table& table();

  /// In any case, and looking past that of a compressor.
  bool has_extension(std::initializer_list<std::string_view> extensions) const;

  /// Records the format, and the direction unless the options give one.
  void describe(std::string format, bool directed);

  void note(std::string_view text) { traits.reading.notes.push_back(remark(text)); }
  void warn(std::string_view text) { traits.reading.warnings.push_back(remark(text)); }

  /// The text without its marks, which are kept apart.
  std::string remark(std::string_view text) {
    std::string plain = Error::unmarked(std::string(text));
    if (plain != text) traits.reading.marked.emplace_back(text);
    return plain;
  }

  /// A number in the current line that counts `what`, such as "vertices", up to `limit`.
  std::size_t count(std::string_view word, std::string_view what, std::size_t limit) const;

  /// The same for the number of vertices, which are then labelled from 1.
  std::size_t declare_vertices(std::string_view word);

  /// The vertex that `word` numbers from 1, among those declared.
  Vertex vertex(std::string_view word) const {
    std::uint64_t number = 0;
    if (!parse_digits(word, number) || number - 1 >= traits.labels.size()) fail_vertex(word);
    return static_cast<Vertex>(number - 1);
  }

  /// Throws unless `words` has no more.
  void expect_end(Words words, std::string_view form) const {
    if (const std::string_view extra = words.next(); !extra.empty()) fail_extra(extra, form);
  }

  /// Throws if fewer of `noun` were found than declared, and warns if more were.
  void check_total(std::size_t found, std::size_t declared, std::string_view noun);

 private:
  [[noreturn]] void fail_vertex(std::string_view word) const;
  [[noreturn]] void fail_extra(std::string_view word, std::string_view form) const;

  std::optional<Table> table_;
  bool doubted_encoding_ = false;
};

struct FormatReader {
  Format format;
  std::string_view name;  ///< As --format spells it.
  bool has_columns;       ///< Whether its edges have more than a weight.
  /// Whether the content or extension is this format's. It consumes nothing.
  bool (*recognises)(Input& input);
  /// Gives the graph input.traits. Zones and components are left to the caller.
  Graph (*read)(Input& input);
  bool has_tables = false;         ///< Whether --table applies.
  std::string_view xml_root = {};  ///< For a format in XML, its first element.
};

}  // namespace apsp::io
