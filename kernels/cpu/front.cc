#include "kernels/cpu/front.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/front.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/lane_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

/// The last run ends with the row, and so overlaps the one before: relaxing twice does no harm.
template <std::size_t kVectors, class T>
HWY_INLINE void relax_runs(T* row, std::span<const Shortcut<T>> vias, View<const T> rows) {
  LanePart<T, kVectors> part;
  for (std::size_t j = 0; j < rows.columns; j += part.kLanes) {
    const std::size_t first = std::min(j, rows.columns - part.kLanes);
    part.load(row + first);
    for (const Shortcut<T>& via : vias) part.relax(rows.row(via.other) + first, via.weight);
    part.store(row + first);
  }
}

template <class T>
void relax_row(T* row, std::span<const Shortcut<T>> vias, View<const T> rows) {
  constexpr std::size_t kLanes = LaneVectors<T>::kLanes;
  if (rows.columns >= 16 * kLanes) return relax_runs<8>(row, vias, rows);
  if (rows.columns >= kLanes) return relax_runs<1>(row, vias, rows);
  for (const Shortcut<T>& via : vias) {
    for (std::size_t j = 0; j < rows.columns; ++j)
      row[j] = std::min(row[j], join(via.weight, rows.row(via.other)[j]));
  }
}

/// Takes the arcs shortest first, and keeps each that those before it give no way round.
template <class T>
void prune_row(const T* weights, View<const T> closed, T* distances,
               std::vector<Shortcut<T>>& kept) {
  using V = LaneVectors<T>;
  static_assert(kFrontRowBytes % (V::kLanes * sizeof(T)) == 0);
  const typename V::Tag tag;
  const auto no_path = V::broadcast(kNoPath<T>);
  const auto open_at = [&](std::size_t j) HWY_ATTR {
    const auto arcs = V::load(weights + j);
    return hn::IfThenElse(hn::Lt(arcs, V::load(distances + j)), arcs, no_path);
  };
  kept.clear();
  auto least = no_path;
  for (std::size_t j = 0; j < closed.columns; j += V::kLanes) least = hn::Min(least, open_at(j));
  while (true) {
    const auto weight = hn::MinOfLanes(tag, least);
    if (hn::GetLane(weight) == kNoPath<T>) return;
    std::size_t nearest = 0;
    while (hn::AllFalse(tag, hn::Eq(open_at(nearest), weight))) nearest += V::kLanes;
    nearest += hn::FindFirstTrue(tag, hn::Eq(open_at(nearest), weight));
    kept.push_back({static_cast<std::uint32_t>(nearest), weights[nearest]});
    const T* onward = closed.row(nearest);
    least = no_path;
    for (std::size_t j = 0; j < closed.columns; j += V::kLanes) {
      const auto key =
          V::relax(V::key(V::load(distances + j)), V::key(weight), V::load(onward + j));
      V::store(V::key(key), distances + j);
      least = hn::Min(least, open_at(j));
    }
  }
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

template <class T>
void relax_row(T* row, std::span<const Shortcut<T>> vias, View<const T> rows) {
  APSP_DISPATCH(relax_row<T>)(row, vias, rows);
}

template <class T>
void prune_row(const T* weights, View<const T> closed, T* distances,
               std::vector<Shortcut<T>>& kept) {
  APSP_DISPATCH(prune_row<T>)(weights, closed, distances, kept);
}

#define APSP_INSTANTIATE(T)                                                                    \
  template void relax_row(std::add_pointer_t<T>, std::span<const Shortcut<T>>, View<const T>); \
  template void prune_row(const T*, View<const T>, std::add_pointer_t<T>,                      \
                          std::vector<Shortcut<T>>&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cpu
#endif
