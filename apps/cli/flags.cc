#include "cli/flags.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "engine/api/runtime.h"
#include "io/input/number.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

std::optional<Number> number_in(std::string_view text) {
  const auto [value, fault] = io::parse_number(io::trim(text));
  using enum io::ParsedNumber::Fault;
  if (fault == kNotANumber || fault == kOutOfRange || std::isnan(number_as<double>(value)))
    return {};
  return value;
}

}  // namespace

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most) {
  const Number number = number_in(text).value_or(NAN);
  const auto* value = std::get_if<std::int64_t>(&number);
  if (value != nullptr && *value >= least && *value <= most) return *value;
  const bool huge = std::abs(number_as<double>(number)) >= 0x1p63;
  throw InputError(fmt::format("{} is not a whole number{}{}", io::quote(text),
                               least > INT64_MIN || huge ? fmt::format(" from {}", least) : "",
                               most < INT64_MAX || huge ? fmt::format(" to {}", most) : ""));
}

Number parse_number(std::string_view text) {
  if (const auto number = number_in(text)) return *number;
  throw InputError(io::quote(text) + " is not a number such as 15, 2.5 or 1e6");
}

std::size_t parse_size(std::string_view text) {
  const std::string lower = io::lower(text);
  std::string_view figure = lower;
  if (figure.ends_with('b')) figure.remove_suffix(figure.ends_with("ib") ? 2 : 1);
  const auto unit = figure.empty() ? figure.npos : std::string_view("kmgt").find(figure.back());
  if (unit != figure.npos) figure.remove_suffix(1);
  const double bytes = std::ldexp(number_as<double>(number_in(figure).value_or(0.0)),
                                  unit == figure.npos ? 0 : 10 * static_cast<int>(unit + 1));
  if (bytes >= 1 && bytes < 0x1p63) return static_cast<std::size_t>(bytes);
  throw InputError(io::quote(text) + " is not a size such as 512M or 1.5G");
}

std::string extension_of(const std::string& path) {
  return io::lower(std::filesystem::path(path).extension().string());
}

Flag& Flags::value(std::string names, std::string value_name, std::string help,
                   std::function<void(const std::string&)> set) {
  return flags_.emplace_back(
      Flag{std::move(names), std::move(value_name), std::move(help), group_, std::move(set)});
}

Flag& Flags::text(std::string names, std::string value_name, std::string help,
                  std::string& target) {
  return value(std::move(names), std::move(value_name), std::move(help),
               [&target](const std::string& given) {
                 if (given.empty()) throw InputError("the value is empty");
                 target = given;
               });
}

Flag& Flags::positional(std::string name, std::string help, std::string& target, bool required) {
  Flag& flag = text(std::move(name), {}, std::move(help), target);
  flag.required = required;
  return flag;
}

void Flags::toggle(std::string names, std::string help, std::function<void()> set) {
  value(std::move(names), {}, std::move(help),
        [set = std::move(set)](const std::string&) { set(); });
}

void Flags::toggle(std::string names, std::string help, bool& target) {
  toggle(std::move(names), std::move(help), [&target] { target = true; });
}

Flag& Flags::number(std::string names, std::string value_name, std::string help,
                    std::optional<Number>& target) {
  return value(std::move(names), std::move(value_name), std::move(help),
               [&target](const std::string& given) { target = parse_number(given); });
}

Flag& Flags::list(std::string names, std::string value_name, std::string help,
                  std::function<void(std::string_view)> add) {
  return value(std::move(names), std::move(value_name), std::move(help),
               [add = std::move(add)](std::string_view rest) {
                 for (std::size_t end = 0; end != rest.npos; rest.remove_prefix(end + 1)) {
                   end = rest.find(',');
                   add(io::trim(rest.substr(0, end)));
                 }
               });
}

Flag& Flags::one_of(std::string names, std::string help, std::vector<std::string> words,
                    std::function<void(std::size_t)> set) {
  std::string value_name;
  for (const auto& word : words) value_name += (value_name.empty() ? "" : "|") + word;
  return value(std::move(names), std::move(value_name), std::move(help),
               [words = std::move(words), set = std::move(set)](const std::string& given) {
                 const auto found = std::ranges::find(words, io::lower(given));
                 if (found == words.end()) {
                   throw InputError(io::quote(given) + " is not " + io::quote_list(words, "or"));
                 }
                 set(found - words.begin());
               });
}

void Flags::value_type(std::string help, std::optional<ValueType>& target) {
  std::vector<std::string> words = {"auto"};
  words.insert(words.end(), kValueTypeNames.begin(), kValueTypeNames.end());
  one_of("--type", std::move(help), std::move(words), [&target](std::size_t index) {
    if (index > 0) target = static_cast<ValueType>(index - 1);
  });
}

Flag& Flags::operator[](std::string_view name) {
  return flags_.at(std::ranges::find(flags_, name, &Flag::names) - flags_.begin());
}

}  // namespace apsp::cli
