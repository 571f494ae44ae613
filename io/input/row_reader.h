// The rows of a table in text, split into cells as RFC 4180 describes, with any separator.
#pragma once

#include <apsp/error.h>

#include <span>
#include <vector>

#include "io/input/line_source.h"

namespace apsp::io {

/// The separator that stands for any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// A matrix this wide would need terabytes.
inline constexpr std::size_t kMaxColumns = 1 << 20;

/// Cells lose the blanks around them, and then their quotes. Where blanks separate, a # after the
/// second cell starts a comment.
class CellSplitter {
 public:
  enum class Fault { kNone, kOpenQuote, kTextAfterQuote, kTooWide };

  explicit CellSplitter(char separator) : separator_(separator) {}

  Fault split(std::string_view row);

  /// Valid while the row's text is, and until the next split.
  std::span<const std::string_view> cells() const { return cells_; }

  bool was_quoted(std::size_t column) const {
    return reinterpret_cast<std::uintptr_t>(cells_[column].data()) -
               reinterpret_cast<std::uintptr_t>(unquoted_.data()) <
           unquoted_.size();
  }

 private:
  Fault take_quoted(std::string_view& rest, std::size_t row_bytes);

  char separator_;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
};

/// A row that cannot be split with the separator in use.
class BadRow : public InputError {
 public:
  using InputError::InputError;
};

class RowReader {
 public:
  RowReader(LineSource& lines, char separator)
      : lines_(lines), separator_(separator), splitter_(separator) {}

  /// Moves to the next row with something in it, past # and % comments, or returns false. With
  /// `keep_empty`, a row of bare separators counts. Throws BadRow.
  bool next(bool keep_empty = false);

  /// The same from the source's current line, for a caller that moves the source itself. False if
  /// the line is blank or a comment.
  bool take_line(bool keep_empty = false);

  std::span<const std::string_view> cells() const { return splitter_.cells(); }
  bool was_quoted(std::size_t column) const { return splitter_.was_quoted(column); }

  /// The row's first line. A quoted cell may span lines.
  std::size_t line() const { return line_; }

  /// How many comments there have been, and the last one that next() passed to reach this row.
  std::size_t comments() const { return comments_; }
  const std::string& last_comment() const { return last_comment_; }

 private:
  void split_hard_row(CellSplitter::Fault fault);

  LineSource& lines_;
  char separator_;
  CellSplitter splitter_;
  std::string joined_;
  std::size_t line_ = 0;
  std::size_t comments_ = 0;
  std::string last_comment_;
};

/// The number of cells up to the last that is not empty.
template <class Cells>
std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

}  // namespace apsp::io
