// The start of a file, in which a format looks for its signs without consuming anything.
#pragma once

#include <initializer_list>

#include "io/input/byte_source.h"

namespace apsp::io {

class Opening {
 public:
  /// From its first mark to its second.
  using Comment = std::pair<std::string_view, std::string_view>;

  /// No line may have been read or looked ahead at. Valid until the source is used again.
  explicit Opening(ByteSource& bytes);

  /// Moves past white space, byte-order marks and these comments. The end "\n" is any line end.
  void skip(std::initializer_list<Comment> comments = {});

  /// Moves past `text` if it is next.
  bool take(std::string_view text);

  /// Moves past the text up to the next white space or any of `stops`, or past a quoted string.
  std::string_view word(std::string_view stops = {});

 private:
  std::string_view rest_;
};

}  // namespace apsp::io
