#include "io/dtype.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/api/runtime.h"

namespace apsp::io {
namespace {

/// IEEE 754's 16-bit real.
enum class Half : std::uint16_t {};

float to_float(Half half) {
  const auto bits = static_cast<unsigned>(half);
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<float>(bits & 1023);
  const float magnitude = exponent == 0   ? std::ldexp(fraction, -24)
                          : exponent < 31 ? std::ldexp(fraction + 1024, exponent - 25)
                          : fraction == 0 ? kNoPath<float>
                                          : std::nanf("");
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

template <class From, class To>
bool convert(const char* from, void* to, std::size_t count) {
  bool fits = true;
  for (std::size_t i = 0; i < count; ++i) {
    From entry;
    std::memcpy(&entry, from + i * sizeof entry, sizeof entry);
    To& result = static_cast<To*>(to)[i];
    if constexpr (std::is_same_v<From, Half>) {
      result = to_float(entry);
    } else if constexpr (std::is_floating_point_v<From>) {
      result = entry;
    } else {
      fits &= entry == kNoPath<From> || std::in_range<To>(entry);
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): these are numbers, not characters.
      result = entry == kNoPath<From> ? kNoPath<To> : static_cast<To>(entry);
    }
  }
  return fits;
}

template <class From, class To>
constexpr Dtype dtype(std::string_view code, std::string_view name) {
  return {code, name, sizeof(From), value_type_of<To>(), convert<From, To>};
}

constexpr std::array kDtypes = {dtype<std::uint8_t, std::int32_t>("b1", "bool"),
                                dtype<std::int8_t, std::int32_t>("i1", "int8"),
                                dtype<std::uint8_t, std::int32_t>("u1", "uint8"),
                                dtype<std::int16_t, std::int32_t>("i2", "int16"),
                                dtype<std::uint16_t, std::int32_t>("u2", "uint16"),
                                dtype<std::int32_t, std::int32_t>("i4", "int32"),
                                dtype<std::uint32_t, std::int64_t>("u4", "uint32"),
                                dtype<std::int64_t, std::int64_t>("i8", "int64"),
                                dtype<std::uint64_t, std::int64_t>("u8", "uint64"),
                                dtype<Half, float>("f2", "float16"),
                                dtype<float, float>("f4", "float32"),
                                dtype<double, double>("f8", "float64")};

}  // namespace

const Dtype* find_dtype(std::string_view descr) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0);
  const auto* found = std::ranges::find(kDtypes, code, &Dtype::code);
  return found == kDtypes.end() ? nullptr : found;
}

}  // namespace apsp::io
