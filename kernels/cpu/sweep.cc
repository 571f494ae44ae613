#include "kernels/cpu/sweep.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/sweep.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/lane_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

template <class T>
using LinePart = LanePart<T, 8>;

template <class T>
void push(const T* from, std::span<const Shortcut<T>> shortcuts, T* lines) {
  LinePart<T> part;
  for (const Shortcut<T>& shortcut : shortcuts) {
    T* line = lines + shortcut.other * kLineLanes<T>;
    for (std::size_t lane = 0; lane < kLineLanes<T>; lane += part.kLanes) {
      part.load(line + lane);
      part.relax(from + lane, shortcut.weight);
      part.store(line + lane);
    }
  }
}

template <class T>
bool pull(T* line, std::span<const Shortcut<T>> shortcuts, const T* lines) {
  LinePart<T> part;
  bool changed = false;
  for (std::size_t lane = 0; lane < kLineLanes<T>; lane += part.kLanes) {
    part.load(line + lane);
    for (const Shortcut<T>& shortcut : shortcuts) {
      part.relax(lines + shortcut.other * kLineLanes<T> + lane, shortcut.weight);
    }
    if (!part.differs(line + lane)) continue;
    part.store(line + lane);
    changed = true;
  }
  return changed;
}

/// The lines of core nodes [v, v + kRows), which share each load of a seed.
template <std::size_t kRows, class T>
HWY_INLINE void cross_rows(View<const T> core, std::span<const std::uint32_t> entries,
                           const T* seeds, std::size_t v, T* lines) {
  using Piece = LanePart<T, HWY_MAX_BYTES == 64 && HWY_TARGET <= HWY_AVX3 ? 4 : 2>;
  for (std::size_t lane = 0; lane < kLineLanes<T>; lane += Piece::kLanes) {
    Piece pieces[kRows];
#pragma GCC unroll 8
    for (Piece& piece : pieces) piece.clear();
    for (std::size_t e = 0; e < entries.size(); ++e) {
      const T* onward = core.row(entries[e]) + v;
#pragma GCC unroll 8
      for (std::size_t r = 0; r < kRows; ++r) {
        pieces[r].relax(seeds + e * kLineLanes<T> + lane, onward[r]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t r = 0; r < kRows; ++r) pieces[r].store(lines + (v + r) * kLineLanes<T> + lane);
  }
}

template <class T>
void cross(View<const T> core, std::span<const std::uint32_t> entries, const T* seeds, T* lines) {
  constexpr std::size_t kRows = 5;
  std::size_t v = 0;
  for (; v + kRows <= core.columns; v += kRows) cross_rows<kRows>(core, entries, seeds, v, lines);
  for (; v < core.columns; ++v) cross_rows<1>(core, entries, seeds, v, lines);
}

template <class T>
void descend(const Descent<T>& given) {
  const Descent<T> run = given;  // a copy, which the stores below cannot alias
  std::size_t seed = std::ranges::lower_bound(run.seeded, run.begin) - run.seeded.begin();
  T* out = run.out;
  LinePart<T> part;
  for (std::size_t v = run.begin; v < run.end; ++v, out += kLineLanes<T>) {
    const bool seeded = seed < run.seeded.size() && run.seeded[seed] == v;
    const Shortcut<T>* begin = run.shortcuts + run.first[v];
    const Shortcut<T>* end = run.shortcuts + run.first[v + 1];
    for (std::size_t lane = 0; lane < kLineLanes<T>; lane += part.kLanes) {
      if (seeded) {
        part.load(run.seeds + seed * kLineLanes<T> + lane);
      } else {
        part.clear();
      }
      for (const Shortcut<T>* shortcut = begin; shortcut != end; ++shortcut) {
        part.relax(run.lines + shortcut->other * kLineLanes<T> + lane, shortcut->weight);
      }
      part.store(out + lane);
    }
    seed += seeded;
  }
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

template <class T>
void push(const T* from, std::span<const Shortcut<T>> shortcuts, T* lines) {
  APSP_DISPATCH(push<T>)(from, shortcuts, lines);
}

template <class T>
bool pull(T* line, std::span<const Shortcut<T>> shortcuts, const T* lines) {
  return APSP_DISPATCH(pull<T>)(line, shortcuts, lines);
}

template <class T>
void cross(View<const T> core, std::span<const std::uint32_t> entries, const T* seeds, T* lines) {
  APSP_DISPATCH(cross<T>)(core, entries, seeds, lines);
}

template <class T>
void descend(const Descent<T>& run) {
  APSP_DISPATCH(descend<T>)(run);
}

#define APSP_INSTANTIATE(T)                                                          \
  template void push(const T*, std::span<const Shortcut<T>>, std::add_pointer_t<T>); \
  template bool pull(std::add_pointer_t<T>, std::span<const Shortcut<T>>, const T*); \
  template void cross(View<const T>, std::span<const std::uint32_t>, const T*,       \
                      std::add_pointer_t<T>);                                        \
  template void descend(const Descent<T>&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cpu
#endif
