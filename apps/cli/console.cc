#include "cli/console.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "io/system_error.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

bool put(std::FILE* stream, std::string_view text) {
  return text.empty() || (std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                          std::fflush(stream) == 0);
}

/// The width of the terminal on standard error, or 0 if there is none that can redraw a line.
std::size_t terminal_columns() {
  constexpr std::size_t kUsualColumns = 80;
  const char* kind = std::getenv("TERM");
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  if (kind != nullptr && std::string_view(kind) == "dumb") return 0;
  return size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

}  // namespace

Console::Console(bool json) : json_(json) {
  // A closed stream's number would go to the next file, and so would its text. What stands in for
  // it is open the wrong way, and so fails as a closed one does.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void Console::print(std::string_view text) {
  {
    const std::lock_guard lock(mutex_);
    erase_bar();
  }
  if (!put(yielded_ ? stderr : stdout, text)) {
    throw ResourceError("cannot write to standard output: " + io::system_error_text());
  }
}

void Console::note(std::string_view message) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  put(stderr, "apsp: " + io::printable(message) + '\n');
}

void Console::fail(std::string_view message, const Json& json) {
  note(message);
  if (json_) put(stdout, json.text() + '\n');
}

void Console::progress(std::string_view stage, double done) {
  static const std::size_t columns = terminal_columns();
  if (columns == 0) return;
  const std::lock_guard lock(mutex_);
  if (const auto line = bar_.update(stage, done, clock_.seconds(), columns)) {
    put(stderr, '\r' + *line + "\x1b[K");
    bar_drawn_ = true;
  }
}

void Console::erase_bar() {
  if (std::exchange(bar_drawn_, false)) put(stderr, "\r\x1b[K");
}

}  // namespace apsp::cli
