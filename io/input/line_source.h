// The lines of a text file, and the words of a line.
#pragma once

#include <string>
#include <string_view>

#include "io/input/byte_source.h"
#include "io/text.h"

namespace apsp::io {

/// Holds a matrix row of a million entries, or a METIS vertex with millions of neighbours.
inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;

/// Lines end in LF, CRLF, CR or the end of the file. Byte-order marks are dropped.
class LineSource {
 public:
  explicit LineSource(ByteSource& bytes) : bytes_(bytes) {}

  /// Moves to the next line, or returns false. Throws InputError for a NUL or a line too long.
  bool next();

  /// Without its line end. Valid until the source moves or reads.
  std::string_view text() const { return text_; }

  /// What ends it: LF, CRLF, CR or nothing. Valid as long as text().
  std::string_view line_end() const {
    return {text_.data() + text_.size(), buffer_.data() + start_};
  }

  /// Counted from 1.
  std::size_t number() const { return number_; }

  /// False for a last line with no line end, which may have been cut.
  bool terminated() const { return terminated_; }

  /// For a caller that takes many lines at once: the buffered text after the current line,
  /// unchecked and ending anywhere. A NUL follows it, and kPaddingBytes on either side may be read.
  std::string_view ahead() const { return buffer_.substr(start_); }
  static constexpr std::size_t kPaddingBytes = 128;

  /// Reads `bytes` more if ahead() is shorter than the padding.
  void read_ahead(std::size_t bytes) {
    if (ahead().size() < kPaddingBytes && !drained_) refill(bytes);
  }

  /// Moves past the first `bytes` of ahead(), which are that many whole `lines`.
  void skip(std::size_t bytes, std::size_t lines) {
    start_ += bytes;
    number_ += lines;
  }

  /// "file:line: cause".
  std::string message(std::size_t line, std::string_view cause) const;

  /// Throw an InputError that names the file and a line: the given one, or the current one.
  [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const;
  [[noreturn]] void fail(std::string_view cause) const { fail_at(number_, cause); }

  /// For a line that lacks something: blames the end of the file if that is the likely cause.
  [[noreturn]] void fail_short(std::string_view cause) const;

  /// The lines read while this lives are read again afterwards. Look-aheads do not nest.
  class LookAhead {
   public:
    explicit LookAhead(LineSource& lines);
    LookAhead(const LookAhead&) = delete;
    LookAhead& operator=(const LookAhead&) = delete;
    ~LookAhead();

   private:
    LineSource& lines_;
    std::size_t number_;
  };

 private:
  std::size_t find(char wanted, std::size_t from) const;
  void refill(std::size_t least_bytes);
  void search_new_text();

  ByteSource& bytes_;
  std::string storage_;  ///< The buffer, between two paddings.
  std::string_view buffer_;
  std::size_t start_ = 0;  ///< Where the next line starts.
  /// The next LF and CR, or the buffer's end. Kept so that a file with none is searched once.
  std::size_t feed_ = 0;
  std::size_t return_ = 0;
  std::optional<std::size_t> held_;  ///< Where a look-ahead began.
  bool searched_ = true;             ///< For those, and for a NUL, since the last refill.
  bool drained_ = false;
  std::string_view text_;
  std::size_t number_ = 0;
  bool terminated_ = true;
};

/// The words of a line, between runs of spaces and tabs.
class Words {
 public:
  explicit Words(std::string_view line) : at_(line.data()), end_(at_ + line.size()) {}

  /// Empty once there are no more.
  std::string_view next() {
    const char* first = at_;
    while (first != end_ && is_blank(*first)) ++first;
    const char* last = first;
    while (last != end_ && !is_blank(*last)) ++last;
    at_ = last;
    return {first, last};
  }

 private:
  const char* at_;
  const char* end_;
};

}  // namespace apsp::io
