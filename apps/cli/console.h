// All that the program prints. Answers go to standard output, and the rest to standard error.
#pragma once

#include <mutex>

#include "cli/json.h"
#include "cli/progress_bar.h"
#include "engine/api/runtime.h"

namespace apsp::cli {

/// Any thread may call it. Messages may hold any bytes: they are made printable.
class Console {
 public:
  /// Make it before any file is opened.
  explicit Console(bool json);

  bool json() const { return json_; }

  /// A file is going to standard output, so the answer must go to standard error.
  void yield_standard_output() { yielded_ = true; }

  /// Prints `text` as it is. Throws ResourceError if standard output cannot take it.
  void print(std::string_view text);
  void answer(const Json& json, std::string_view text) { print(json_ ? json.text() + '\n' : text); }

  void note(std::string_view message);
  void fail(std::string_view message, const Json& json);

  /// Draws a bar if standard error is a terminal.
  void progress(std::string_view stage, double done);

 private:
  void erase_bar();

  bool json_;
  bool yielded_ = false;
  std::recursive_mutex mutex_;  ///< The heap may run out, and say so, within any call.
  Stopwatch clock_;
  ProgressBar bar_;
  bool bar_drawn_ = false;
};

}  // namespace apsp::cli
