// The folds run over fixed groups of lanes, so their sums have the same order on every target.
#include "kernels/cpu/fold.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/fold.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Up to kMaxLines lines of kFoldWidth lanes. Lane l adds to tally l * step. With a step of 0
/// each entry has an amount, and otherwise each line.
template <class T>
struct Strip {
  const T* data;
  std::size_t pitch;
  std::size_t lines;
  Tally<Wide<T>>* tallies;
  std::size_t step;
  const double* amounts;
};

/// So that 16-bit counts and 32-bit sums of 16-bit lanes cannot overflow.
constexpr std::size_t kMaxLines = 16384;

template <class T>
void fold_count_and_greatest(const Strip<T>& strip) {
  const hn::CappedTag<T, kFoldWidth> tag;
  const hn::RebindToSigned<decltype(tag)> count_tag;
  const auto lowest = hn::Set(tag, std::numeric_limits<T>::lowest());
  hwy::MakeSigned<T> counts[kFoldWidth];
  T greatest[kFoldWidth];
  for (std::size_t l = 0; l < kFoldWidth; l += hn::Lanes(tag)) {
    auto count = hn::Set(count_tag, static_cast<hwy::MakeSigned<T>>(strip.lines));
    auto most = lowest;
    const T* line = strip.data + l;
    for (std::size_t i = 0; i < strip.lines; ++i) {
      const auto values = hn::LoadU(tag, line + i * strip.pitch);
      const auto absent = hn::Eq(values, hn::Set(tag, kNoPath<T>));
      count = hn::Add(count, hn::VecFromMask(count_tag, hn::RebindMask(count_tag, absent)));
      most = hn::Max(most, hn::IfThenElse(absent, lowest, values));
    }
    hn::StoreU(count, count_tag, counts + l);
    hn::StoreU(most, tag, greatest + l);
  }
  for (std::size_t l = 0; l < kFoldWidth; ++l) {
    if (counts[l] == 0) continue;
    auto& tally = strip.tallies[l * strip.step];
    tally.count += static_cast<std::uint64_t>(counts[l]);
    tally.greatest = std::max<Wide<T>>(tally.greatest, greatest[l]);
  }
}

template <class T>
void fold_least(const Strip<T>& strip) {
  T least[kFoldWidth] = {};
  for (std::size_t i = 0; i < strip.lines; ++i) {
    const T* line = strip.data + i * strip.pitch;
    for (std::size_t l = 0; l < kFoldWidth; ++l) least[l] = line[l] < least[l] ? line[l] : least[l];
  }
  for (std::size_t l = 0; l < kFoldWidth; ++l) {
    auto& tally = strip.tallies[l * strip.step];
    tally.least = std::min<Wide<T>>(tally.least, least[l]);
  }
}

/// 64-bit lanes are summed in two halves, so that neither can overflow.
template <class T>
void fold_integer_sum(const Strip<T>& strip) {
  using Sum = std::conditional_t<sizeof(T) == 2, std::int32_t, std::int64_t>;
  const hn::CappedTag<Sum, kFoldWidth> tag;
  const hn::Rebind<T, decltype(tag)> lane_tag;
  Sum lows[kFoldWidth];
  Sum highs[kFoldWidth];
  for (std::size_t l = 0; l < kFoldWidth; l += hn::Lanes(tag)) {
    auto low = hn::Zero(tag);
    auto high = hn::Zero(tag);
    const T* line = strip.data + l;
    for (std::size_t i = 0; i < strip.lines; ++i) {
      const auto entries = hn::LoadU(lane_tag, line + i * strip.pitch);
      const auto terms =
          hn::IfThenZeroElse(hn::Eq(entries, hn::Set(lane_tag, kNoPath<T>)), entries);
      if constexpr (sizeof(T) == 8) {
        low = hn::Add(low, hn::And(terms, hn::Set(tag, 0xffffffff)));
        high = hn::Add(high, hn::ShiftRight<32>(terms));
      } else {
        low = hn::Add(low, hn::PromoteTo(tag, terms));
      }
    }
    hn::StoreU(low, tag, lows + l);
    hn::StoreU(high, tag, highs + l);
  }
  for (std::size_t l = 0; l < kFoldWidth; ++l) {
    strip.tallies[l * strip.step].sum += (Int128{highs[l]} << 32) + lows[l];
  }
}

/// Lanes of any type as doubles.
template <class Tag, class Vector>
HWY_INLINE hn::Vec<Tag> as_doubles(Tag tag, Vector values) {
  using T = hn::TFromV<Vector>;
  if constexpr (std::is_same_v<T, double>) {
    return values;
  } else if constexpr (sizeof(T) == 8) {
    return hn::ConvertTo(tag, values);
  } else if constexpr (sizeof(T) == 4) {
    return hn::PromoteTo(tag, values);
  } else {
    return hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), values));
  }
}

/// Which of `entries`, given also as doubles, are "no path". Other 64-bit integers round to the
/// same double.
template <class Tag, class Vector>
HWY_INLINE hn::Mask<Tag> no_paths(Tag tag, Vector entries, hn::Vec<Tag> reals) {
  using T = hn::TFromV<Vector>;
  if constexpr (sizeof(T) == 8) {
    return hn::RebindMask(tag, hn::Eq(entries, hn::Set(hn::DFromV<Vector>(), kNoPath<T>)));
  } else {
    return hn::Eq(reals, hn::Set(tag, kNoPath<T>));
  }
}

/// Calls add(l, sum) with each lane's sum of a term.
template <class T, class AnyTerm, class Add>
void fold_term(const Strip<T>& strip, const AnyTerm term, Add add) {
  const hn::CappedTag<double, kFoldWidth> tag;
  const hn::Rebind<T, decltype(tag)> lane_tag;
  double high[kFoldWidth];
  double low[kFoldWidth];
  for (std::size_t l = 0; l < kFoldWidth; l += hn::Lanes(tag)) {
    auto total = hn::Zero(tag);
    auto lost = hn::Zero(tag);
    for (std::size_t i = 0; i < strip.lines; ++i) {
      const auto entries = hn::LoadU(lane_tag, strip.data + l + i * strip.pitch);
      const auto reals = as_doubles(tag, entries);
      // The compiler keeps both arrays in registers, and drops the amounts if the term ignores
      // them.
      double values[hn::MaxLanes(tag)];
      double amounts[hn::MaxLanes(tag)];
      hn::StoreU(reals, tag, values);
      hn::StoreU(strip.amounts != nullptr && strip.step == 0
                     ? hn::LoadU(tag, strip.amounts + l + i * kFoldWidth)
                     : hn::Set(tag, strip.amounts != nullptr ? strip.amounts[i] : 1),
                 tag, amounts);
#pragma omp simd
      for (std::size_t k = 0; k < hn::Lanes(tag); ++k) values[k] = term(values[k], amounts[k]);
      const auto value = hn::IfThenZeroElse(no_paths(tag, entries, reals), hn::LoadU(tag, values));
      // CompensatedSum::add
      const auto sum = hn::Add(total, value);
      const auto taken = hn::Sub(sum, total);
      lost = hn::Add(lost, hn::Add(hn::Sub(total, hn::Sub(sum, taken)), hn::Sub(value, taken)));
      total = sum;
    }
    hn::StoreU(total, tag, high + l);
    hn::StoreU(lost, tag, low + l);
  }
  for (std::size_t l = 0; l < kFoldWidth; ++l) add(l, CompensatedSum{high[l], low[l]});
}

template <class T>
void fold(const T* data, std::size_t pitch, std::size_t lines, Figures figures,
          Tally<Wide<T>>* tallies, const TermSums& more, std::size_t step) {
  for (std::size_t first = 0; first < lines; first += kMaxLines) {
    const double* amounts =
        more.amounts != nullptr ? more.amounts + first * (step == 0 ? kFoldWidth : 1) : nullptr;
    const Strip<T> strip{
        data + first * pitch, pitch, std::min(kMaxLines, lines - first), tallies, step, amounts};
    fold_count_and_greatest(strip);
    if (figures.least) fold_least(strip);
    for (std::size_t k = 0; k < more.terms.size(); ++k) {
      const auto add = [&](std::size_t l, CompensatedSum sum) {
        more.from(l * step).sums[k] += sum;
      };
      std::visit([&](auto term) { fold_term(strip, term, add); }, more.terms[k]);
    }
    if (!figures.sum) continue;
    if constexpr (std::is_integral_v<T>) {
      fold_integer_sum(strip);
    } else {
      fold_term(
          strip, [](double distance, double) { return distance; },
          [&](std::size_t l, CompensatedSum sum) { tallies[l * step].sum += sum; });
    }
  }
}

/// The entries whose bins are found at a time.
constexpr std::size_t kBinBatch = 512;

/// Counts a batch value by value, if it has few. Entry by entry, hop counts would each wait for the
/// same few counters.
template <class T>
bool count_few_values(const T* batch, const Bins& bins, std::uint64_t* counts) {
  const hn::ScalableTag<T> tag;
  auto least = hn::Set(tag, kNoPath<T>);
  auto most = hn::Set(tag, std::numeric_limits<T>::lowest());
  for (std::size_t i = 0; i < kBinBatch; i += hn::Lanes(tag)) {
    const auto values = hn::LoadU(tag, batch + i);
    least = hn::Min(least, values);
    most = hn::IfThenElse(hn::Eq(values, hn::Set(tag, kNoPath<T>)), most, hn::Max(most, values));
  }
  const std::int64_t first = hn::GetLane(hn::MinOfLanes(tag, least));
  const std::int64_t last = hn::GetLane(hn::MaxOfLanes(tag, most));
  if (last - first > static_cast<std::int64_t>(hn::Lanes(tag))) return false;
  for (std::int64_t value = first; value <= last; ++value) {
    const auto wanted = hn::Set(tag, static_cast<T>(value));
    std::size_t count = 0;
    for (std::size_t i = 0; i < kBinBatch; i += hn::Lanes(tag)) {
      count += hn::CountTrue(tag, hn::Eq(hn::LoadU(tag, batch + i), wanted));
    }
    counts[bins.of(static_cast<double>(value))] += count;
  }
  return true;
}

/// Bins::of for a vector of entries, and bins.count for "no path". Narrow integers find their keys
/// as floats, of which a vector holds twice as many.
template <class Tag, class T>
HWY_INLINE hn::Vec<Tag> places_of(Tag tag, const T* entries, const Bins& bins) {
  using Place = hn::TFromD<Tag>;
  const hn::RebindToFloat<Tag> real_tag;
  const hn::RebindToUnsigned<Tag> bits_tag;
  const hn::Rebind<T, Tag> lane_tag;
  const auto all = [&](auto value) HWY_ATTR { return hn::Set(tag, static_cast<Place>(value)); };
  const auto loaded = hn::LoadU(lane_tag, entries);
  hn::Vec<Tag> key;
  hn::Vec<Tag> sign;  // has the entry's
  hn::Mask<Tag> absent;
  if constexpr (sizeof(Place) == 4) {
    if constexpr (sizeof(T) == 2) {
      sign = hn::PromoteTo(tag, loaded);
    } else {
      sign = loaded;
    }
    absent = hn::Eq(sign, all(kNoPath<T>));
    // With a bit cleared just below those of the key, rounding to a float cannot carry into them.
    const auto size = hn::BitCast(bits_tag, hn::Abs(sign));
    const auto cut = hn::BitCast(tag, hn::AndNot(hn::ShiftRight<12>(size), size));
    const auto bits = hn::BitCast(tag, hn::Abs(hn::ConvertTo(real_tag, cut)));
    key = hn::Add(hn::ShiftRight<13>(bits), all(Bins::key(1) - (std::bit_cast<int>(1.0F) >> 13)));
  } else {
    const auto real = as_doubles(real_tag, loaded);
    absent = hn::RebindMask(tag, no_paths(real_tag, loaded, real));
    sign = hn::BitCast(tag, hn::Add(real, hn::Zero(real_tag)));  // -0 + 0 is 0
    key =
        hn::BitCast(tag, hn::ShiftRight<Bins::kDroppedBits>(hn::BitCast(bits_tag, hn::Abs(real))));
  }
  const auto steps = hn::IfThenZeroElse(hn::Eq(sign, all(0)),
                                        hn::Max(hn::Sub(key, all(bins.first_key - 1)), all(1)));
  const auto offset = hn::IfThenElse(hn::Lt(sign, all(0)), hn::Neg(steps), steps);
  return hn::IfThenElse(absent, all(bins.count), hn::Add(all(bins.zero), offset));
}

template <class T>
void count_bins(const T* entries, std::size_t size, Bins bins, std::uint64_t* counts) {
  constexpr bool kNarrow = std::is_integral_v<T> && sizeof(T) < 8;
  using Place = std::conditional_t<kNarrow, std::int32_t, std::int64_t>;
  const hn::ScalableTag<Place> tag;
  if (bins.first_key < Bins::key(Bins::kLeastNormal)) {  // which the vectors know nothing of
    for (const T entry : std::span(entries, size)) {
      if (entry != kNoPath<T>) ++counts[bins.of(static_cast<double>(entry))];
    }
    return;
  }
  T padded[kBinBatch];
  Place places[kBinBatch];
  for (std::size_t first = 0; first < size; first += kBinBatch) {
    const std::size_t count = std::min(kBinBatch, size - first);
    const T* batch = entries + first;
    if (count < kBinBatch) {
      std::fill(std::copy_n(batch, count, padded), padded + kBinBatch, kNoPath<T>);
      batch = padded;
    }
    if constexpr (kNarrow) {
      if (count_few_values(batch, bins, counts)) continue;
    }
    for (std::size_t i = 0; i < kBinBatch; i += hn::Lanes(tag)) {
      hn::StoreU(places_of(tag, batch + i, bins), tag, places + i);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) ++counts[places[i]];
  }
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

template <class T>
void fold_columns(View<const T> block, Figures figures, Tally<Wide<T>>* tallies,
                  const TermSums& terms) {
  const auto run = APSP_DISPATCH(fold<T>);
  for (std::size_t j = 0; j < block.columns; j += kFoldWidth) {
    run(block.data + j, block.pitch, block.rows, figures, tallies + j, terms.from(j), 1);
  }
}

template <class T>
void fold_row(std::span<const T> row, Figures figures, Tally<Wide<T>>& tally,
              const TermSums& terms) {
  const auto run = APSP_DISPATCH(fold<T>);
  run(row.data(), kFoldWidth, row.size() / kFoldWidth, figures, &tally, terms, 0);
  if (const auto rest = row.last(row.size() % kFoldWidth); !rest.empty()) {
    std::array<T, kFoldWidth> padded;
    std::fill(std::ranges::copy(rest, padded.begin()).out, padded.end(), kNoPath<T>);
    std::array<double, kFoldWidth> amounts = {};
    TermSums last = terms;
    if (terms.amounts != nullptr) {
      std::copy(terms.amounts + row.size() - rest.size(), terms.amounts + row.size(),
                amounts.begin());
      last.amounts = amounts.data();
    }
    run(padded.data(), kFoldWidth, 1, figures, &tally, last, 0);
  }
}

template <class T>
void count_bins(std::span<const T> entries, const Bins& bins, std::uint64_t* counts) {
  APSP_DISPATCH(count_bins<T>)(entries.data(), entries.size(), bins, counts);
}

#define APSP_INSTANTIATE(T)                                                              \
  template void fold_columns(View<const T>, Figures, Tally<Wide<T>>*, const TermSums&);  \
  template void fold_row(std::span<const T>, Figures, Tally<Wide<T>>&, const TermSums&); \
  template void count_bins(std::span<const T>, const Bins&, std::uint64_t*);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cpu
#endif
