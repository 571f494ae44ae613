#include "io/input/line_source.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "engine/api/runtime.h"

namespace apsp::io {

std::size_t LineSource::find(char wanted, std::size_t from) const {
  return std::min(buffer_.find(wanted, from), buffer_.size());
}

bool LineSource::next() {
  constexpr std::size_t kRefillBytes = 1 << 16;
  std::size_t end = 0;
  for (;; refill(kRefillBytes)) {
    if (!searched_) search_new_text();
    if (feed_ < start_) feed_ = find('\n', start_);
    if (return_ < start_) return_ = find('\r', start_);
    end = std::min(feed_, return_);
    if (end - start_ > kMaxLineBytes) {
      fail_at(number_ + 1, fmt::format("the line is past the limit of {} MiB; is this a graph?",
                                       kMaxLineBytes >> 20));
    }
    // The byte after a CR must be here too, since it may be the LF of the same line end.
    if (end + 1 < buffer_.size() || drained_) break;
  }
  if (start_ == buffer_.size()) return false;
  text_ = {buffer_.data() + start_, end - start_};
  terminated_ = end < buffer_.size();
  start_ = std::min(buffer_.size(), end + 1 + (feed_ == end + 1));
  ++number_;
  // Files joined by cat have marks beyond the first line.
  while (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  return true;
}

void LineSource::refill(std::size_t least_bytes) {
  const std::size_t done = held_.value_or(start_);
  const std::size_t kept = buffer_.size() - done;
  if (kept > 4 * kMaxLineBytes) fail("there is still no data after this line; is this a graph?");
  // Growing by half keeps the repeated searches of a long line linear in all.
  const std::size_t wanted = std::max(least_bytes, kept / 2);
  if (const std::size_t size = kept + wanted + 2 * kPaddingBytes; size > storage_.size()) {
    // Readers copy a line, or its cells, a few times.
    constexpr std::size_t kCopies = 3;
    if (kept > 1 << 20) require_memory(bytes_.control(), kCopies * size, "a long line");
    storage_.resize(size);
  }
  char* const text = storage_.data() + kPaddingBytes;
  std::memmove(text, text + done, kept);
  buffer_ = {text, kept};  // what a look-ahead returns to, should the read throw
  start_ -= done;
  if (held_) held_ = 0;
  searched_ = false;

  const std::size_t got = bytes_.read({text + kept, wanted});
  buffer_ = {text, kept + got};
  text[buffer_.size()] = '\0';
  drained_ = got < wanted;
}

void LineSource::search_new_text() {
  feed_ = find('\n', start_);
  return_ = find('\r', start_);
  if (const std::size_t nul = find('\0', start_); nul < buffer_.size()) {
    const std::string_view before(buffer_.data() + start_, nul - start_);
    const auto ends = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    fail_at(number_ + 1 + ends,
            "a NUL byte shows that this is not text; save it as UTF-8, or name its \a--encoding\a");
  }
  searched_ = true;
}

std::string LineSource::message(std::size_t line, std::string_view cause) const {
  if (line == 0) return fmt::format("{}: {}", printable(bytes_.name()), cause);
  return fmt::format("{}:{}: {}", printable(bytes_.name()), line, cause);
}

void LineSource::fail_at(std::size_t line, std::string_view cause) const {
  throw InputError(message(line, cause));
}

void LineSource::fail_short(std::string_view cause) const {
  if (terminated_) fail(cause);
  fail(fmt::format("the file ends within this line, so it may be cut short: {}", cause));
}

LineSource::LookAhead::LookAhead(LineSource& lines) : lines_(lines), number_(lines.number_) {
  lines_.held_ = lines_.start_;
}

LineSource::LookAhead::~LookAhead() {
  lines_.start_ = *lines_.held_;
  lines_.held_.reset();
  lines_.number_ = number_;
  lines_.feed_ = lines_.find('\n', lines_.start_);
  lines_.return_ = lines_.find('\r', lines_.start_);
}

}  // namespace apsp::io
