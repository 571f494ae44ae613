#include "io/input/integer_row.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/input/integer_row.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace apsp::io::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Bit i says whether at[i] is a digit.
HWY_INLINE std::uint64_t digit_places(const char* at) {
  const hn::CappedTag<std::int8_t, 64> tag;
  std::uint64_t places = 0;
  for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
    // The comparison is signed, so '0' is moved to -128.
    const auto moved = hn::Add(hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(at + i)),
                               hn::Set(tag, 128 - '0'));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Lt(moved, hn::Set(tag, -128 + 10)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    places |= bits << i;
  }
  return places;
}

/// The value of the `count` digits before `end`, from 0 to 16, with no branch on how many. Reads
/// the 16 bytes before `end`.
HWY_INLINE std::uint64_t value_of_digits(const char* end, std::size_t count) {
#if HWY_TARGET == HWY_SCALAR
  std::uint64_t value = 0;
  for (const char* at = end - count; at < end; ++at) value = 10 * value + (*at - '0');
  return value;
#else
  static constexpr std::uint8_t kLowBits[32] = {0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,
                                                0,  0,  0,  0,  0,  15, 15, 15, 15, 15, 15,
                                                15, 15, 15, 15, 15, 15, 15, 15, 15, 15};
  const hn::Full128<std::uint8_t> ones;
  const hn::Full128<std::uint16_t> twos;
  const hn::Full128<std::uint32_t> fours;
  const hn::Full128<std::uint64_t> eights;
  // Neighbours are joined in pairs, then fours, then eights.
  const auto digits = hn::And(hn::LoadU(ones, reinterpret_cast<const std::uint8_t*>(end - 16)),
                              hn::LoadU(ones, kLowBits + count));
  const auto pairs =
      hn::ShiftRight<8>(hn::Mul(hn::BitCast(twos, digits), hn::Set(twos, 10 << 8 | 1)));
  const auto quads =
      hn::ShiftRight<16>(hn::Mul(hn::BitCast(fours, pairs), hn::Set(fours, 100 << 16 | 1)));
  std::uint64_t halves[2];
  hn::StoreU(hn::Add(hn::MulEven(quads, hn::Set(fours, 10'000)),
                     hn::ShiftRight<32>(hn::BitCast(eights, quads))),
             eights, halves);
  return halves[0] * 100'000'000 + halves[1];
#endif
}

/// Returns where the next line starts, or null.
HWY_INLINE const char* scan_line(const char* line, char separator, std::size_t width,
                                 IntegerRow& row) {
  std::uint64_t others = ~digit_places(line);
  const char* at = line;
#pragma GCC unroll 8
  for (std::uint64_t& value : row.values) {
    if (others == 0) break;
    const char* const end = line + static_cast<unsigned>(std::countr_zero(others));
    const std::size_t count = end - at;
    if (*at == '0' && count > 1) break;
    if (count - 1 < 16) [[likely]] {
      value = value_of_digits(end, count);
    } else if (count - 1 < 18) {
      value =
          value_of_digits(end - 16, count - 16) * 10'000'000'000'000'000 + value_of_digits(end, 16);
    } else {
      break;
    }
    if (--width == 0) {
      if (end[0] == '\n') return end + 1;
      return end[0] == '\r' && end[1] == '\n' ? end + 2 : nullptr;
    }
    if (*end != separator) break;
    at = end + 1;
    others &= others - 1;
  }
  return nullptr;
}

std::size_t scan_lines(const char* at, const char* limit, char letter, char separator,
                       std::size_t width, std::span<IntegerRow> rows) {
  std::size_t count = 0;
  for (; count < rows.size() && at < limit; ++count) {
    if (letter != 0 && (at[0] != letter || at[1] != ' ')) break;
    at = rows[count].next = scan_line(letter != 0 ? at + 2 : at, separator, width, rows[count]);
    if (at == nullptr) break;
  }
  return count;
}

}  // namespace apsp::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::io {

HWY_EXPORT(scan_lines);

std::size_t scan_integers(const char* at, const char* limit, char letter, char separator,
                          std::size_t width, std::span<IntegerRow> rows) {
  return HWY_DYNAMIC_DISPATCH(scan_lines)(at, limit, letter, separator, width, rows);
}

}  // namespace apsp::io
#endif
