#include "io/networks/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/networks/conventions.h"

namespace apsp::io {

/// The parser's source of characters, and the receiver of its events.
class JsonReader::Events {
 public:
  explicit Events(JsonReader& reader) : reader_(reader) {}

  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    Events* events;

    char operator*() const { return events->unread_[0]; }
    Iterator& operator++() {
      events->reader_.line_ += **this == '\n';
      events->unread_.remove_prefix(1);
      return *this;
    }
    /// Only ever with the end.
    bool operator==(const Iterator&) const { return events->unread_.empty() && !events->refill(); }
  };

  bool null() { return scalar(Kind::kNull, "null"); }
  bool boolean(bool truth) { return scalar(Kind::kTruth, truth ? "true" : "false"); }
  bool number_integer(std::int64_t number) { return whole(fmt::format_int(number)); }
  bool number_unsigned(std::uint64_t number) { return whole(fmt::format_int(number)); }
  bool number_float(double, std::string text) {
    std::ranges::replace(text, ',', '.');  // the parser puts the locale's decimal mark there
    const std::optional<std::int64_t> integer = parse_whole(text);
    return integer ? number_integer(*integer) : scalar(Kind::kNumber, text);
  }
  bool string(const std::string& text) { return scalar(Kind::kString, text); }
  bool binary(const nlohmann::json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Kind::kObject, "{"); }
  bool start_array(std::size_t) { return open(Kind::kArray, "["); }
  bool end_object() { return close(Kind::kObject, "}"); }
  bool end_array() { return close(Kind::kArray, "]"); }

  bool key(const std::string& name) {
    quiet_bytes_ = 0;
    if (step_ == Step::kEnter) key_ = name;
    if (step_ == Step::kSpell) spell(fmt::format("\"{}\":", name));
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t, const std::string& token,
                                const nlohmann::json::exception& error) {
    if (ended_ && depth_ > 0) reader_.fail("the file ends inside a value; get the whole file");
    if (token.ends_with('N') || token.ends_with('I')) {
      reader_.fail("JSON has no NaN or Infinity; write null, or put the word in quotes");
    }
    // Such as "... - invalid string: ill-formed UTF-8 byte; last read: '...'".
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    if (const std::size_t at = cause.find(" - "); at != std::string_view::npos) {
      cause.remove_prefix(at + 3);
    }
    constexpr std::size_t kLongestCause = 200;
    reader_.fail(fmt::format(
        "the JSON is broken: {}; {}", printable(cause.substr(0, kLongestCause)),
        cause.ends_with("UTF-8 byte") ? "name its encoding with \a--encoding\a" : "correct it"));
  }

 private:
  bool refill() {
    if (quiet_bytes_ > kMaxLineBytes) fail_long_value(reader_.input_, reader_.line_);
    unread_ = {piece_.data(), reader_.input_.bytes.read(piece_)};
    quiet_bytes_ += unread_.size();
    ended_ = unread_.empty();
    return !ended_;
  }

  bool whole(const fmt::format_int& digits) {
    return scalar(Kind::kNumber, {digits.data(), digits.size()});
  }

  bool scalar(Kind kind, std::string_view text) {
    quiet_bytes_ = 0;
    if (step_ == Step::kEnter) {
      reader_.value(key_, kind, kind == Kind::kNull ? "" : text);
      key_.clear();
    } else if (step_ == Step::kSpell) {
      kind == Kind::kString ? spell(fmt::format("\"{}\"", text)) : spell(text);
    }
    return true;
  }

  bool open(Kind kind, std::string_view bracket) {
    quiet_bytes_ = 0;
    check_nesting(reader_.input_, ++depth_, reader_.line_);
    if (step_ == Step::kEnter) {
      step_ = reader_.enter(key_, kind);
      step_depth_ = depth_;
      spelling_.clear();
      if (step_ == Step::kEnter) key_.clear();
    }
    if (step_ == Step::kSpell) spell(bracket);
    return true;
  }

  bool close(Kind kind, std::string_view bracket) {
    quiet_bytes_ = 0;
    if (step_ == Step::kSpell) spelling_ += bracket;
    if (step_ == Step::kEnter) {
      reader_.leave();
    } else if (depth_ == step_depth_) {
      if (step_ == Step::kSpell) reader_.value(key_, kind, spelling_);
      step_ = Step::kEnter;
      key_.clear();
    }
    --depth_;
    return true;
  }

  void spell(std::string_view text) {
    if (spelling_.size() > kMaxLineBytes) fail_long_value(reader_.input_, reader_.line_);
    const char last = spelling_.empty() ? '[' : spelling_.back();
    if (last != '[' && last != '{' && last != ':') spelling_ += ',';
    spelling_ += text;
  }

  JsonReader& reader_;
  std::vector<char> piece_ = std::vector<char>(1 << 16);
  std::string_view unread_;
  bool ended_ = false;
  std::size_t quiet_bytes_ = 0;  ///< Read since the last event.
  std::size_t depth_ = 0;
  Step step_ = Step::kEnter;
  std::size_t step_depth_ = 0;  ///< Of what is being skipped or spelt.
  std::string key_;
  std::string spelling_;
};

void JsonReader::parse() {
  Events events(*this);
  const Events::Iterator characters = {&events};
  nlohmann::json::sax_parse(characters, characters, &events, nlohmann::json::input_format_t::json,
                            /*strict=*/true, /*ignore_comments=*/true);
}

}  // namespace apsp::io
