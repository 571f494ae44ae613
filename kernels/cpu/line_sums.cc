#include "kernels/cpu/line_sums.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/line_sums.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void add_lines(View<const T> lines, const std::uint32_t* group_of,
               typename LineSums<T>::Group* groups, typename LineSums<T>::Sum* all_sums,
               typename LineSums<T>::Sum* all_gaps, std::size_t pitch) {
  using Sum = typename LineSums<T>::Sum;
  const hn::ScalableTag<Sum> tag;
  const std::size_t step = hn::Lanes(tag);
  const auto no_path = hn::Set(tag, kNoPath<T>);
  for (std::size_t i = 0; i < lines.rows; ++i) {
    const std::size_t g = group_of[i];
    const auto load = [line = lines.row(i), tag](std::size_t lane) HWY_ATTR {
      if constexpr (std::is_same_v<T, Sum>) {
        return hn::LoadU(tag, line + lane);
      } else {
        return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<T, decltype(tag)>(), line + lane));
      }
    };
    const auto add = [tag](auto terms, Sum* to)
                         HWY_ATTR { hn::Store(hn::Add(hn::Load(tag, to), terms), tag, to); };

    Sum* sums = all_sums + g * LineSums<T>::kHalves * pitch;
    auto any_gap = hn::FirstN(tag, 0);
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < lines.columns; lane += step) {
      const auto distances = load(lane);
      const auto is_gap = hn::Eq(distances, no_path);
      any_gap = hn::Or(any_gap, is_gap);
      const auto terms = hn::IfThenZeroElse(is_gap, distances);
      if constexpr (LineSums<T>::kHalves == 2) {
        add(hn::And(terms, hn::Set(tag, 0xffffffff)), sums + lane);
        add(hn::ShiftRight<32>(terms), sums + pitch + lane);
      } else {
        add(terms, sums + lane);
      }
    }
    ++groups[g].lines;
    if (hn::AllFalse(tag, any_gap)) continue;

    Sum* gaps = all_gaps + g * pitch;
    if (!groups[g].has_gaps) std::fill_n(gaps, pitch, 0);
    groups[g].has_gaps = true;
    for (std::size_t lane = 0; lane < lines.columns; lane += step) {
      const auto is_gap = hn::Eq(load(lane), no_path);
      if (!hn::AllFalse(tag, is_gap)) add(hn::IfThenElseZero(is_gap, hn::Set(tag, 1)), gaps + lane);
    }
  }
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {
namespace {

/// The groups that one loop over a few lanes serves, so that its mispredicted end is shared.
constexpr std::size_t kTotalledGroups = 8;

}  // namespace

template <class T>
LineSums<T>::LineSums(std::size_t groups, std::size_t lanes)
    : lanes_(lanes),
      // A cache line more than a power of two, so that one lane's sums spread over the cache's
      // sets.
      pitch_(round_up(lanes, 16) + 64 / sizeof(Sum)),
      groups_(round_up(groups, kTotalledGroups)),
      sums_(allocate<Sum>(groups_.size() * kHalves * pitch_)),
      gaps_(allocate<Sum>(groups * pitch_)) {
  clear();
}

template <class T>
void LineSums<T>::add(View<const T> lines, const std::uint32_t* groups) {
  APSP_DISPATCH(add_lines<T>)(lines, groups, groups_.data(), sums_.get(), gaps_.get(), pitch_);
  lines_ += lines.rows;
}

template <class T>
void LineSums<T>::total(std::span<const std::uint32_t> lanes, std::span<PixelPart<T>> parts) const {
  const auto over_lanes = [lanes](const Sum* values, std::size_t pitch) {
    std::array<Wide<T>, kTotalledGroups> sums = {};
    for (const std::uint32_t lane : lanes) {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kTotalledGroups; ++k) sums[k] += values[k * pitch + lane];
    }
    return sums;
  };
  const std::size_t pitch = kHalves * pitch_;
  for (std::size_t first = 0; first < parts.size(); first += kTotalledGroups) {
    const auto low = over_lanes(&sums_[first * pitch], pitch);
    std::array<Wide<T>, kTotalledGroups> high;
    if constexpr (kHalves == 2) high = over_lanes(&sums_[first * pitch + pitch_], pitch);
    for (std::size_t g = first; g < std::min(first + kTotalledGroups, parts.size()); ++g) {
      PixelPart<T> part{low[g - first], groups_[g].lines * lanes.size()};
      if constexpr (kHalves == 2) part.sum += Int128{high[g - first]} << 32;
      if (groups_[g].has_gaps) {
        for (const std::uint32_t lane : lanes)
          part.count -= static_cast<std::int64_t>(gaps_[g * pitch_ + lane]);
      }
      parts[g] = part;
    }
  }
}

template <class T>
void LineSums<T>::clear() {
  std::ranges::fill(groups_, Group());
  std::fill_n(sums_.get(), groups_.size() * kHalves * pitch_, 0);
  lines_ = 0;
}

#define APSP_INSTANTIATE(T) template class LineSums<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cpu
#endif
