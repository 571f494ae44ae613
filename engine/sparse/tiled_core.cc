#include "engine/sparse/tiled_core.h"

#include "engine/runtime/monitor.h"
#include "engine/table/rows.h"
#include "engine/tiles/tuning.h"
#include "kernels/cpu/sweep.h"

namespace apsp::tiles {

template <class T>
Core<T>::Core(const Problem& problem, const Tiling& tiling, const Digraph<T>& arcs)
    : control_(problem.control),
      size_(arcs.size()),
      closed_(
          problem, tiling,
          [&](std::size_t first, Bytes rows) { fill_rows(arcs, first, typed<T>(rows)); },
          "closing the core") {}

template <class T>
double Core<T>::scratch_bytes(std::size_t size) {
  return static_cast<double>(size * (cpu::kLineBytes + kCrossedRows * sizeof(T)));
}

template <class T>
void Core<T>::cross(std::span<const Vertex> entries, const T* seeds, T* lines,
                    cpu::Buffer<T>& scratch) const {
  constexpr std::size_t kLanes = cpu::kLineLanes<T>;
  if (!scratch) scratch = cpu::allocate<T>(size_ * (kLanes + kCrossedRows));
  T* const crossed = scratch.get();
  const std::vector<Vertex> in_order = first_rows(kCrossedRows);
  std::fill_n(lines, size_ * kLanes, kNoPath<T>);
  for (std::size_t first = 0; first < entries.size(); first += kCrossedRows) {
    check_stop(control_);
    const std::size_t count = std::min(kCrossedRows, entries.size() - first);
    const View<T> onward{crossed + size_ * kLanes, size_, count, size_};
    closed_.read(entries.subspan(first, count), untyped(onward));
    cpu::cross<T>(onward, std::span(in_order).first(count), seeds + first * kLanes, crossed);
    for (Vertex v = 0; v < size_; ++v) {
      const Shortcut<T> same{v, 0};
      cpu::push<T>(crossed + v * kLanes, {&same, 1}, lines);
    }
  }
}

#define APSP_INSTANTIATE(T) template class Core<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::tiles
