#include "analytics/pictures/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/api/runtime.h"

namespace apsp::pictures {
namespace {

std::string with_commas(std::string number) {
  const std::size_t sign = number.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(number.find('.'), number.size()); end > sign + 3; end -= 3) {
    number.insert(end - 3, 1, ',');
  }
  return number;
}

/// Nothing if the number is better written with an exponent.
std::optional<int> decimals_for(double real, int digits) {
  const double size = std::abs(real);
  if (!(size >= 1e-6 && size < 1e15)) return std::nullopt;
  return std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(size))));
}

}  // namespace

std::string figure(const Number& value, int digits) {
  if (const auto* whole = std::get_if<std::int64_t>(&value))
    return with_commas(std::to_string(*whole));
  const double real = std::get<double>(value);
  if (real == 0) return "0";
  const std::optional<int> decimals = decimals_for(real, digits);
  if (!decimals) return fmt::format("{:.{}g}", real, digits);
  std::string text = fmt::format("{:.{}f}", real, *decimals);
  if (*decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return with_commas(text);
}

double three_digits(const Number& value) {
  auto real = number_as<double>(value);
  const std::string text = fmt::format("{:.2e}", real);
  std::from_chars(text.data(), text.data() + text.size(), real);
  return real;
}

std::string figure_under(double top, double value) {
  const std::optional<int> decimals = decimals_for(top, 4);
  return decimals ? with_commas(fmt::format("{:.{}f}", value, *decimals))
                  : fmt::format("{:.3e}", value);
}

std::string count(std::uint64_t value) { return with_commas(std::to_string(value)); }

std::string count(std::uint64_t value, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count(value), value == 1 ? one : many);
}

std::string percent(double part) {
  if (part <= 0 || part >= 1) return part <= 0 ? "0%" : "100%";
  if (part < 0.001 || part > 0.999) return part < 0.001 ? "<0.1%" : ">99.9%";
  return fmt::format("{:.1f}%", 100 * part);
}

}  // namespace apsp::pictures
