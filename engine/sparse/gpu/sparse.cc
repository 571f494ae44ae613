// The sparse method on the GPU. A panel has a line for each position of the hierarchy, and if
// the core is closed, after those one for each core node that its sources climb to.
#include <algorithm>

#include "engine/method/gpu/panel_runner.h"
#include "engine/runtime/monitor.h"
#include "engine/search/gpu/relaxation.h"
#include "engine/sparse/gpu/descent.h"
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
Footprint footprint(const Hierarchy<T>& hierarchy, const Crossing& crossing) {
  const std::size_t core = hierarchy.core.size();
  // The upward levels may hold every position and up shortcut, and its arrays grow with some slack.
  constexpr std::size_t kPerPosition = 2 * sizeof(cuda::UpwardNode) + 3 * sizeof(Vertex) + 3;
  const double sweeping =
      real(hierarchy.size() * kPerPosition + 2 * hierarchy.up.all.size() * sizeof(Shortcut<T>)) +
      PackedDescent<T>::bytes(hierarchy);
  if (crossing.relaxed) {
    return {
        .lines = hierarchy.size(),
        .fixed_bytes = sweeping + Relaxation<T>::fixed_bytes(core, hierarchy.core.weights.size()),
        .lane_bytes = Relaxation<T>::lane_bytes(core)};
  }
  const std::size_t onward = core * cuda::fast_pitch(cuda::kPackedDepth, sizeof(T)) * sizeof(T);
  const std::size_t scratch = cuda::min_plus_scratch_bytes(core, 1, core, sizeof(T));
  // Of a tiled core, the device holds only the rows that are being crossed.
  const std::size_t fetched =
      crossing.tiling ? cuda::kPackedDepth * cuda::fast_pitch(core, sizeof(T)) * sizeof(T) : 0;
  return {.matrix = crossing.tiling ? 0 : core,
          .lines = hierarchy.size() + core,
          .fixed_bytes = sweeping + real(onward + scratch + fetched),
          .lane_bytes = cuda::kPackedDepth * sizeof(T)};
}

template <class T>
class Sparse final : public PanelRunner<T> {
 public:
  Sparse(const Problem& problem, SharedHierarchy<T> hierarchy, std::size_t panel_lanes,
         const Crossing& crossing)
      : PanelRunner<T>(problem, footprint(*hierarchy, crossing), panel_lanes, "closing the core"),
        owner_(std::move(hierarchy)),
        hierarchy_(*owner_),
        order_(problem, hierarchy_.node_at),
        crossing_(crossing) {}

  Reduction run_and_show(const Pass& pass, const typename PanelRunner<T>::Visit& visit) override {
    if (crossing_.tiling && !tiled_core_)
      tiled_core_.emplace(this->problem(), *crossing_.tiling, hierarchy_.core);
    halved_ = takes_half(this->problem(), pass);
    return PanelRunner<T>::run_and_show(pass, visit);
  }

  double reserved_bytes() const override {
    return PanelRunner<T>::reserved_bytes() +
           (crossing_.tiling && !tiled_core_ ? crossing_.tiling->host_bytes : 0);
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
    std::vector<std::uint8_t> counted(hierarchy_.size());
    for (Vertex line = 0; line < counted.size(); ++line)
      counted[line] = order_.node_at[line] < this->problem().columns();
    counted_.assign(counted, stream);
    down_.upload(hierarchy_, counted, this->problem().control, stream);
    if (crossing_.relaxed) {
      relaxation_.emplace(*relaxation_graph(this->problem(), hierarchy_), this->problem().control,
                          stream);
    }
    return position_of_.assign(order_.position_of, stream);
  }

  std::vector<Vertex> order(std::span<const Vertex> rows) const override {
    return hierarchy_.by_position(this->problem(), order_, rows, halved_);
  }

  void compute(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
               cuda::Stream& stream) override {
    reach_cells(positions_of(sources), {}, closed, lines, stream);
    descend_cells({}, lines, {}, stream);
  }

  void count(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
             const cuda::Panel<T>& panel, Tally<Wide<T>>* tallies, cuda::Stream& stream) override {
    const std::vector<Vertex> positions = positions_of(sources);
    const SweptPart part = halved_ ? half_for(hierarchy_, positions) : SweptPart();
    reach_cells(positions, part, closed, lines, stream);
    const std::size_t trunk_end = hierarchy_.trunk_end();
    const cuda::SweepCount<T> counting{counted_.data(), halved_ ? positions_.data() : nullptr,
                                       trunk_end,       panel.sources,
                                       panel.columns,   tallies};
    cuda::start_count(lines.block(0, 0, part.is_whole() ? trunk_end : 0, lines.columns), counting,
                      stream);
    descend_cells(part, lines, counting, stream);
  }

  std::vector<Vertex> positions_of(std::span<const Vertex> sources) const {
    std::vector<Vertex> positions;
    positions.reserve(sources.size());
    for (const Vertex source : sources) positions.push_back(order_.position_of[source]);
    return positions;
  }

  /// Finishes the lines of the core, and the part's lines of the trunk.
  void reach_cells(std::span<const Vertex> positions, SweptPart part, View<const T> closed,
                   View<T> lines, cuda::Stream& stream) {
    const View<T> core_lines = lines.block(0, 0, hierarchy_.core.size(), lines.columns);
    cuda::fill_no_path(core_lines, stream);
    climb(positions, lines, stream);
    if (relaxation_) {
      relaxation_->run(core_lines, stream);
    } else {
      cross(closed, lines, stream);
    }
    const std::vector<std::size_t>& levels = hierarchy_.levels;
    for (std::size_t level = 0; level + 1 < levels.size(); ++level) {
      cuda::descend(lines, down_.runs(levels[level], levels[level + 1], seeded_.data(), part), {},
                    stream);
    }
  }

  void climb(std::span<const Vertex> positions, View<T> lines, const cuda::Stream& stream) {
    ascent_.climb(hierarchy_, positions);
    const UpwardLevels<T> upward(ascent_,
                                 relaxation_ ? std::nullopt : std::optional(hierarchy_.size()));
    upward_nodes_.assign(upward.nodes, stream);
    up_.assign(upward.shortcuts, stream);
    positions_.assign(positions, stream);
    entries_.assign(ascent_.entries(), stream);
    seeded_.assign_zeros(lines.rows, stream);
    for (std::size_t level = 0; level + 1 < upward.levels.size(); ++level) {
      const std::size_t first = upward.levels[level];
      cuda::climb<T>(lines,
                     {upward_nodes_.data() + first, upward.levels[level + 1] - first,
                      upward.most_shortcuts(level), up_.data(), positions_.data(), seeded_.data()},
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

  void descend_cells(SweptPart part, View<T> lines, const cuda::SweepCount<T>& counting,
                     const cuda::Stream& stream) const {
    const std::size_t first = hierarchy_.levels.back();
    const std::size_t count = std::min<std::size_t>(part.cells, hierarchy_.cells.size() - 1);
    cuda::descend(lines, down_.runs(first, first + count, seeded_.data(), part), counting, stream);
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
  Crossing crossing_;
  std::optional<tiles::Core<T>> tiled_core_;
  std::optional<Relaxation<T>> relaxation_;
  Ascent<T> ascent_;
  bool halved_ = false;  ///< Of the current pass.

  cuda::Array<Vertex> position_of_;
  cuda::Array<std::uint8_t> counted_;
  PackedDescent<T> down_;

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
                   const Crossing& crossing) {
  Needs needs = PanelRunner<T>::needs(problem, footprint(hierarchy, crossing));
  needs.host_bytes += PackedDescent<T>::bytes(hierarchy);
  if (crossing.tiling) needs.host_bytes += crossing.tiling->kept_bytes;
  if (crossing.relaxed) {
    needs.host_bytes +=
        RelaxationGraph<T>::bytes(hierarchy.core.size(), hierarchy.core.weights.size());
  }
  return needs;
}

template <class T>
std::unique_ptr<Runner> sparse_runner(const Problem& problem, SharedHierarchy<T> hierarchy,
                                      std::size_t panel_lanes, const Crossing& crossing) {
  return std::make_unique<Sparse<T>>(problem, std::move(hierarchy), panel_lanes, crossing);
}

#define APSP_INSTANTIATE(T)                                                                       \
  template Needs sparse_needs(const Problem&, const Hierarchy<T>&, const Crossing&);              \
  template std::unique_ptr<Runner> sparse_runner(const Problem&, SharedHierarchy<T>, std::size_t, \
                                                 const Crossing&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
