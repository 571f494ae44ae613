// How a command declares its arguments. parser.cc alone hands them to CLI11, which is slow to
// compile.
#pragma once

#include <apsp/matrix.h>

#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace apsp::cli {

// These throw an InputError that says what was expected.
std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most);
Number parse_number(std::string_view text);
/// Bytes, or a number with K, M, G or T, which are powers of 1,024.
std::size_t parse_size(std::string_view text);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

struct Flag {
  std::string names;       ///< Such as "-o,--out". Without dashes, a positional argument.
  std::string value_name;  ///< Empty if it takes no value.
  std::string help;
  std::string group;  ///< Its heading in --help, which leaves it out if this is empty.
  std::function<void(const std::string& value)> set;
  bool required = false;
};

/// The variables that flags are stored in must outlive parsing. An InputError from a callback is
/// shown after the flag's name.
class Flags {
 public:
  /// The heading in --help for the flags that follow.
  void group(std::string heading) { group_ = std::move(heading); }

  Flag& value(std::string names, std::string value_name, std::string help,
              std::function<void(const std::string&)> set);

  /// A text that is never empty, so that empty can mean "not given".
  Flag& text(std::string names, std::string value_name, std::string help, std::string& target);

  Flag& positional(std::string name, std::string help, std::string& target, bool required = true);

  void toggle(std::string names, std::string help, std::function<void()> set);
  void toggle(std::string names, std::string help, bool& target);

  template <class T>
  Flag& integer(std::string names, std::string value_name, std::string help, T& target,
                std::int64_t least = 0,
                std::int64_t most = std::numeric_limits<std::int64_t>::max()) {
    return value(
        std::move(names), std::move(value_name), std::move(help),
        [=, &target](const std::string& text) { target = parse_integer(text, least, most); });
  }

  Flag& number(std::string names, std::string value_name, std::string help,
               std::optional<Number>& target);

  /// Shows `add` each of the items between commas.
  Flag& list(std::string names, std::string value_name, std::string help,
             std::function<void(std::string_view item)> add);

  /// Tells `set` which of `words` was given.
  Flag& one_of(std::string names, std::string help, std::vector<std::string> words,
               std::function<void(std::size_t index)> set);

  template <class T>
  Flag& choice(std::string names, std::string help, T& target,
               std::vector<std::pair<std::string, std::type_identity_t<T>>> choices) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& each : choices) words.push_back(each.first);
    return one_of(std::move(names), std::move(help), std::move(words),
                  [choices, &target](std::size_t index) { target = choices[index].second; });
  }

  /// `words` are in the order of Enum.
  template <class Enum>
  Flag& named(std::string names, std::string help, Enum& target,
              std::span<const std::string_view> words) {
    return one_of(std::move(names), std::move(help), {words.begin(), words.end()},
                  [&target](std::size_t index) { target = static_cast<Enum>(index); });
  }

  /// --type
  void value_type(std::string help, std::optional<ValueType>& target);

  /// A flag that has been declared with just this name.
  Flag& operator[](std::string_view name);

  const std::vector<Flag>& all() const { return flags_; }

 private:
  std::string group_ = "Options";
  std::vector<Flag> flags_;
};

}  // namespace apsp::cli
