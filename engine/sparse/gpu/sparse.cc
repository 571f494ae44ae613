// The sparse method on the GPU. A panel has a line for each position of the hierarchy, and after
// those one for each core vertex that its sources climb to.
#include <algorithm>

#include "engine/method/gpu/panel_runner.h"
#include "engine/runtime/monitor.h"
#include "engine/sparse/gpu/upward_levels.h"
#include "engine/sparse/runners.h"
#include "engine/sparse/tiled_core.h"
#include "engine/table/rows.h"
#include "kernels/cuda/arrange.h"
#include "kernels/cuda/min_plus.h"
#include "kernels/cuda/sweep.h"

namespace apsp::gpu {
namespace {

template <class T>
Footprint footprint(const Hierarchy<T>& hierarchy, bool tiled) {
  const std::size_t core = hierarchy.core.size();
  // The upward levels may hold every position and up shortcut, and its arrays grow with some slack.
  constexpr std::size_t kPerPosition = 2 * sizeof(cuda::UpwardNode) + sizeof(cuda::Run) +
                                       sizeof(std::size_t) + 3 * sizeof(Vertex) + 3;
  const std::size_t shortcuts = hierarchy.down.all.size() + 2 * hierarchy.up.all.size();
  const std::size_t onward = core * cuda::fast_pitch(cuda::kPackedDepth, sizeof(T)) * sizeof(T);
  const std::size_t scratch = cuda::min_plus_scratch_bytes(core, 1, core, sizeof(T));
  // Of a tiled core, the device holds only the rows that are being crossed.
  const std::size_t fetched =
      tiled ? cuda::kPackedDepth * cuda::fast_pitch(core, sizeof(T)) * sizeof(T) : 0;
  return {.matrix = tiled ? 0 : core,
          .lines = hierarchy.size() + core,
          .fixed_bytes =
              static_cast<double>(hierarchy.size() * kPerPosition +
                                  shortcuts * sizeof(Shortcut<T>) + onward + scratch + fetched),
          .lane_bytes = cuda::kPackedDepth * sizeof(T)};
}

/// See cuda::SweepCount. Only the cells' lines can go unwritten.
template <class T>
std::vector<std::uint8_t> line_roles(const Hierarchy<T>& hierarchy, const LineOrder& order,
                                     std::size_t columns) {
  std::vector<std::uint8_t> roles(hierarchy.size());
  for (Vertex line = 0; line < hierarchy.size(); ++line) {
    roles[line] = order.node_at[line] < columns ? cuda::kCounted : 0;
    for (const Shortcut<T>& shortcut : hierarchy.down[line]) roles[shortcut.other] |= cuda::kReread;
  }
  return roles;
}

template <class T>
class Sparse final : public PanelRunner<T> {
 public:
  Sparse(const Problem& problem, SharedHierarchy<T> hierarchy, std::size_t panel_lanes,
         const MaybeTiling& tiling)
      : PanelRunner<T>(problem, footprint(*hierarchy, tiling.has_value()), panel_lanes,
                       "closing the core"),
        owner_(std::move(hierarchy)),
        hierarchy_(*owner_),
        order_(problem, hierarchy_.node_at),
        tiling_(tiling) {}

  Reduction run_and_show(const Pass& pass, const typename PanelRunner<T>::Visit& visit) override {
    if (tiling_ && !tiled_core_) tiled_core_.emplace(this->problem(), *tiling_, hierarchy_.core);
    return PanelRunner<T>::run_and_show(pass, visit);
  }

  double reserved_bytes() const override {
    return PanelRunner<T>::reserved_bytes() + (tiling_ && !tiled_core_ ? tiling_->host_bytes : 0);
  }

  Timings timings() const override {
    const Timings own = PanelRunner<T>::timings();
    const Timings core = tiled_core_ ? tiled_core_->closure().timings() : Timings();
    return {.transfer = own.transfer + core.transfer, .kernels = own.kernels + core.kernels};
  }

 private:
  void fill(std::size_t first, View<T> rows) const override {
    fill_rows(hierarchy_.core, first, rows);
  }

  const std::uint32_t* upload(const cuda::Stream& stream) override {
    // Each position of the trunk is a run, and so is each cell.
    std::vector<cuda::Run> runs;
    for (Vertex v = hierarchy_.core.size(); v < hierarchy_.trunk_end(); ++v)
      runs.push_back({v, v + 1});
    for (std::size_t c = 1; c < hierarchy_.cells.size(); ++c) {
      runs.push_back(
          {static_cast<Vertex>(hierarchy_.cells[c - 1]), static_cast<Vertex>(hierarchy_.cells[c])});
    }
    runs_.assign(runs, stream);
    roles_.assign(line_roles(hierarchy_, order_, this->problem().columns()), stream);
    first_down_.assign(hierarchy_.down.first, stream);
    down_.assign(hierarchy_.down.all, stream);
    return position_of_.assign(order_.position_of, stream);
  }

  std::vector<Vertex> order(std::span<const Vertex> rows) const override {
    return hierarchy_.by_position(this->problem(), order_, rows);
  }

  void compute(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
               cuda::Stream& stream) override {
    reach_cells(sources, closed, lines, stream);
    descend_cells(lines, {}, stream);
  }

  void count(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
             const cuda::Panel<T>& panel, Tally<Wide<T>>* tallies, cuda::Stream& stream) override {
    reach_cells(sources, closed, lines, stream);
    const cuda::SweepCount<T> counting{roles_.data(), panel.sources, panel.columns, tallies};
    cuda::start_count(lines.block(0, 0, hierarchy_.trunk_end(), lines.columns), counting, stream);
    descend_cells(lines, counting, stream);
  }

  /// Finishes the lines of the core and the trunk.
  void reach_cells(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
                   cuda::Stream& stream) {
    climb(sources, lines, stream);
    cross(closed, lines, stream);
    const std::vector<std::size_t>& levels = hierarchy_.levels;
    for (std::size_t level = 0; level + 1 < levels.size(); ++level) {
      cuda::descend(lines, descent(levels[level], levels[level + 1] - levels[level]), {}, stream);
    }
  }

  void climb(std::span<const Vertex> sources, View<T> lines, const cuda::Stream& stream) {
    std::vector<Vertex> positions;
    positions.reserve(sources.size());
    for (const Vertex source : sources) positions.push_back(order_.position_of[source]);
    ascent_.climb(hierarchy_, positions);
    const UpwardLevels<T> upward(ascent_, hierarchy_.size());
    upward_nodes_.assign(upward.nodes, stream);
    up_.assign(upward.shortcuts, stream);
    positions_.assign(positions, stream);
    entries_.assign(ascent_.entries(), stream);
    seeded_.assign_zeros(lines.rows, stream);
    for (std::size_t level = 0; level + 1 < upward.levels.size(); ++level) {
      const std::size_t first = upward.levels[level];
      cuda::climb<T>(lines,
                     {upward_nodes_.data() + first, upward.levels[level + 1] - first, up_.data(),
                      positions_.data(), seeded_.data()},
                     stream);
    }
  }

  /// The core's lines are the product of its columns of distances from the entries, and the
  /// entries' lines.
  void cross(View<const T> closed, View<T> lines, cuda::Stream& stream) {
    const std::size_t core = hierarchy_.core.size();
    const View<T> core_lines = lines.block(0, 0, core, lines.columns);
    const std::size_t entries = ascent_.entries().size();
    const View<T> all_onward = onward_.as_matrix(core, std::min(core, cuda::kPackedDepth));
    cuda::fill_no_path(core_lines, stream);
    // A large core takes seconds to cross.
    const Heartbeat stop_check = [this](double) { check_stop(this->problem().control); };
    cuda::Pacer pacer(stream, stop_check);
    for (std::size_t first = 0; first < entries; first += all_onward.columns) {
      const std::size_t depth = std::min(all_onward.columns, entries - first);
      const View<T> onward = all_onward.block(0, 0, core, depth);
      if (tiled_core_) {
        gather_from_tiles(onward, ascent_.entries().subspan(first, depth), stream);
      } else {
        cuda::gather_lines(onward, closed, entries_.data() + first, stream);
      }
      cuda::min_plus<T>(core_lines, onward,
                        lines.block(hierarchy_.size() + first, 0, depth, lines.columns), stream);
      pacer.step(fraction(first + depth, entries));
    }
  }

  void descend_cells(View<T> lines, const cuda::SweepCount<T>& counting,
                     const cuda::Stream& stream) const {
    cuda::descend(lines, descent(hierarchy_.trunk_end(), hierarchy_.cells.size() - 1), counting,
                  stream);
  }

  /// `count` runs, the first of which starts at `position`.
  cuda::Descent<T> descent(std::size_t position, std::size_t count) const {
    return {.runs = runs_.data() + (position - hierarchy_.core.size()),
            .count = count,
            .first = first_down_.data(),
            .shortcuts = down_.data(),
            .seeded = seeded_.data()};
  }

  void gather_from_tiles(View<T> onward, std::span<const Vertex> entries,
                         const cuda::Stream& stream) {
    const View<T> rows = fetched_.as_matrix(entries.size(), onward.rows);
    this->transfer().upload_with(rows, stream, [&](std::size_t first, View<T> some) {
      tiled_core_->closure().read(entries.subspan(first, some.rows), tiles::untyped(some));
    });
    cuda::gather_lines<T>(onward, rows, entries_.assign(first_rows(rows.rows), stream), stream);
  }

  SharedHierarchy<T> owner_;
  const Hierarchy<T>& hierarchy_;
  LineOrder order_;
  MaybeTiling tiling_;
  std::optional<tiles::Core<T>> tiled_core_;
  Ascent<T> ascent_;

  cuda::Array<Vertex> position_of_;
  cuda::Array<cuda::Run> runs_;
  cuda::Array<std::uint8_t> roles_;
  cuda::Array<std::size_t> first_down_;
  cuda::Array<Shortcut<T>> down_;

  // Of the current panel.
  cuda::Array<Vertex> positions_;
  cuda::Array<cuda::UpwardNode> upward_nodes_;
  cuda::Array<Shortcut<T>> up_;
  cuda::Array<Vertex> entries_;
  cuda::Array<std::uint8_t> seeded_;
  cuda::Array<T> onward_;
  cuda::Array<T> fetched_;
};

}  // namespace

template <class T>
Needs sparse_needs(const Problem& problem, const Hierarchy<T>& hierarchy,
                   const MaybeTiling& tiling) {
  Needs needs = PanelRunner<T>::needs(problem, footprint(hierarchy, tiling.has_value()));
  if (tiling) needs.host_bytes += tiling->kept_bytes;
  return needs;
}

template <class T>
std::unique_ptr<Runner> sparse_runner(const Problem& problem, SharedHierarchy<T> hierarchy,
                                      std::size_t panel_lanes, const MaybeTiling& tiling) {
  return std::make_unique<Sparse<T>>(problem, std::move(hierarchy), panel_lanes, tiling);
}

#define APSP_INSTANTIATE(T)                                                                       \
  template Needs sparse_needs(const Problem&, const Hierarchy<T>&, const MaybeTiling&);           \
  template std::unique_ptr<Runner> sparse_runner(const Problem&, SharedHierarchy<T>, std::size_t, \
                                                 const MaybeTiling&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
