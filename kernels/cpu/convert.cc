#include "kernels/cpu/convert.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/convert.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

template <class T>
void restore_line(Restore<T> restore, Wide<T> target, std::span<const Wide<T>> sources,
                  T* HWY_RESTRICT line) {
  for (std::size_t l = 0; l < sources.size(); ++l) line[l] = restore(line[l], target - sources[l]);
}

template <class T>
void cut_off(T limit, std::span<T> distances) {
  for (T& distance : distances) distance = distance > limit ? kNoPath<T> : distance;
}

template <class Pair, class T = Pair::first_type, class Out = Pair::second_type>
void convert(const T* HWY_RESTRICT in, std::size_t count, double scale, Out* HWY_RESTRICT out) {
  for (std::size_t i = 0; i < count; ++i) out[i] = to_entry<Out>(in[i], scale);
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

template <class T>
void restore_line(Restore<T> restore, Wide<T> target, std::span<const Wide<T>> sources, T* line) {
  APSP_DISPATCH(restore_line<T>)(restore, target, sources, line);
}

template <class T>
void cut_off(Wide<T> limit, std::span<T> distances) {
  APSP_DISPATCH(cut_off<T>)(static_cast<T>(std::clamp<Wide<T>>(limit, -1, kNoPath<T>)), distances);
}

template <class T, class Out>
void convert_row(std::span<const T> row, double scale, Out* out) {
  using Pair = std::pair<T, Out>;
  APSP_DISPATCH(convert<Pair>)(row.data(), row.size(), scale, out);
}

template <class T, class Out>
void convert_columns(View<const T> block, double scale, std::span<Out* const> out) {
  // The turned tile fits the first-level cache, and its rows are long enough to stream out.
  constexpr std::size_t kLanes = 16;
  constexpr std::size_t kLines = 1024 / sizeof(T);
  using Pair = std::pair<T, Out>;
  const auto write = APSP_DISPATCH(convert<Pair>);
  alignas(64) T tile[kLanes][kLines];
  for (std::size_t line = 0; line < block.rows; line += kLines) {
    const std::size_t lines = std::min(kLines, block.rows - line);
    for (std::size_t lane = 0; lane < out.size(); lane += kLanes) {
      for (std::size_t i = 0; i < lines; ++i) {
        const T* in = block.row(line + i) + lane;
        for (std::size_t l = 0; l < kLanes; ++l) tile[l][i] = in[l];
      }
      for (std::size_t l = 0; l < std::min(kLanes, out.size() - lane); ++l) {
        write(tile[l], lines, scale, out[lane + l] + line);
      }
    }
  }
}

#define APSP_INSTANTIATE(T, Out)                                                  \
  template void convert_row(std::span<const T>, double, std::add_pointer_t<Out>); \
  template void convert_columns(View<const T>, double, std::span<std::add_pointer_t<Out> const>);
APSP_FOR_EACH_CONVERSION(APSP_INSTANTIATE)
#define APSP_INSTANTIATE_LENGTH(T)              \
  template void cut_off(Wide<T>, std::span<T>); \
  template void restore_line(Restore<T>, Wide<T>, std::span<const Wide<T>>, std::add_pointer_t<T>);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE_LENGTH)

}  // namespace apsp::cpu
#endif
