// The number parser, against the C library's.
#include <cmath>
#include <cstdlib>

#include "engine/runtime/value_type.h"
#include "harness.h"
#include "io/input/number.h"

namespace apsp::fuzz {

void try_input(std::string_view bytes) {
  for (const char mark : {'.', ','}) {
    const auto plain = io::with_decimal_point(bytes, mark);
    require(!plain || plain->find(',') == std::string::npos, "no comma is left");
  }
  const auto [value, fault] = io::parse_number(bytes);
  // The C library does not know the typographic minus or the sign for infinity.
  if (fault != io::ParsedNumber::Fault::kNone || bytes.find('\xe2') != bytes.npos) return;
  const std::string text(bytes);
  char* end = nullptr;
  const double real = std::strtod(text.c_str(), &end);
  require(end == text.c_str() + text.size(), "strtod takes what parse_number takes");
  const auto found = number_as<double>(value);
  require(found == real || (std::isnan(found) && std::isnan(real)), "the values agree");
  if (text.find_first_not_of("+-0123456789") == std::string::npos) {
    require(value == Number(std::int64_t{std::strtoll(text.c_str(), nullptr, 10)}),
            "integers are exact");
  }
}

}  // namespace apsp::fuzz
