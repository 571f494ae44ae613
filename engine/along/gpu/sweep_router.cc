// Sweeps on the GPU. The tables or the trips of one panel cross the bus while the next is swept.
#include <fmt/core.h>

#include <array>
#include <atomic>

#include "engine/along/sweeps.h"
#include "engine/along/tuning.h"
#include "engine/method/rates.h"
#include "engine/runtime/gpu.h"
#include "engine/runtime/tuning.h"
#include "kernels/cuda/along.h"
#include "kernels/cuda/array.h"
#include "kernels/cuda/transfer.h"

namespace apsp::gpu {
namespace {

class SweepRouter final : public Router {
 public:
  SweepRouter(std::shared_ptr<const Sweeps> sweeps, std::size_t lanes)
      : sweeps_(std::move(sweeps)),
        graph_(sweeps_->graph),
        lanes_(lanes),
        transfer_(thread_count(graph_.control())) {
    const PathHierarchy& hierarchy = *sweeps_->hierarchy;
    panel_.hierarchy = {nodes_.assign(hierarchy.nodes, stream_),
                        first_.assign(hierarchy.shortcuts.first, stream_),
                        shortcuts_.assign(hierarchy.shortcuts.all, stream_), hierarchy.height};
    lay_out_levels();
    panel_.columns = graph_.targets.size();
    panel_.scratch = scratch_.reserve(
        lanes * cuda::along_lane_bytes(hierarchy.height, sweeps_->swept.size(), sweeps_->width));
    summing_ = {sweeps_->width, values_.assign(sweeps_->values, stream_),
                divisors_.assign(sweeps_->divisors, stream_),
                potentials_.assign(graph_.target_potentials, stream_), graph_.rule};
    for (Slot& slot : slots_) slot.words.as_matrix(lanes * (1 + sweeps_->width), panel_.columns);
  }

  std::size_t batch_rows() const override { return 2 * lanes_; }

  void sum(std::size_t first_row, std::span<const DenseMatrix> tables,
           const Heartbeat& heartbeat) override {
    const std::size_t count = tables[0].rows();
    if (panel_.columns == 0 || count == 0) return;
    upload_sources(first_row, count);
    const auto sweep = [&](std::size_t first) {
      cuda::sum_along(panel_at(first, count), summing_, words_at(first, count), stream_);
      slot_at(first).done.record(stream_);
    };
    sweep(0);
    for (std::size_t first = 0; first < count; first += lanes_) {
      heartbeat(fraction(first, count));
      if (first + lanes_ < count) sweep(first + lanes_);
      slot_at(first).done.wait();
      const auto take = [&](std::size_t at, View<const Word> rows) {
        for (std::size_t r = at; r < at + rows.rows; ++r) {
          write_words(rows.row(r - at), 1, rows.columns, tables[r % tables.size()],
                      first + r / tables.size());
        }
      };
      transfer_.download_with<Word>(words_at(first, count), idle_, take);
    }
  }

  ArcLoads load(const Trips& trips, const Heartbeat& heartbeat) override {
    const std::size_t count = panel_.columns == 0 ? 0 : graph_.problem.rows();
    // The last is for the loads that arrive.
    std::vector<Load> flows(sweeps_->hierarchy->halves.size() + 1);
    cuda::Array<Load> on_device;
    Load* const added = on_device.assign_zeros(flows.size(), stream_);
    upload_sources(0, count);
    std::atomic<Load> sent = 0;
    for (std::size_t first = 0; first < count; first += lanes_) {
      heartbeat(fraction(first, count));
      slot_at(first).done.wait();
      transfer_.upload_with(words_at(first, count), idle_, [&](std::size_t at, View<Load> rows) {
        for (std::size_t r = 0; r < rows.rows; ++r)
          sent += trips.read_row(first + at + r, rows.row(r), 1);
      });
      cuda::load_along(panel_at(first, count), words_at(first, count), added,
                       added + flows.size() - 1, stream_);
      slot_at(first).done.record(stream_);
    }
    on_device.read(flows, stream_);
    const Load arrived = flows.back();
    flows.pop_back();
    return {sweeps_->unpack(std::move(flows)), sent, arrived};
  }

 private:
  struct Slot {
    cuda::Array<Word> words;
    cuda::Event done;
  };

  void lay_out_levels() {
    const PathHierarchy& hierarchy = *sweeps_->hierarchy;
    std::vector<std::uint32_t> level_of_node(hierarchy.nodes.size());
    std::vector<std::uint32_t> level_of;
    std::uint32_t count = 0;
    for (const SweptNode& swept : sweeps_->swept) {
      std::uint32_t& level = level_of_node[swept.node];
      for (const KeyedShortcut& shortcut : hierarchy.shortcuts[2 * swept.node + 1])
        level = std::max(level, level_of_node[shortcut.other] + 1);
      level_of.push_back(level);
      count = std::max(count, level + 1);
    }
    Groups levels = members_of(level_of, count);
    std::vector<SweptNode> lines;
    std::vector<std::uint32_t> line_of_node(hierarchy.nodes.size());
    std::vector<std::uint32_t> line_of_column(graph_.targets.size());
    for (const std::uint32_t i : levels.all) {
      const SweptNode swept = sweeps_->swept[i];
      line_of_node[swept.node] = static_cast<std::uint32_t>(lines.size());
      if (swept.column != kNoIndex) line_of_column[swept.column] = line_of_node[swept.node];
      lines.push_back(swept);
    }
    levels_ = std::move(levels.first);
    panel_.levels = levels_;
    panel_.swept = swept_.assign(lines, stream_);
    panel_.line_of_node = line_of_node_.assign(line_of_node, stream_);
    panel_.line_of_column = line_of_column_.assign(line_of_column, stream_);
  }

  /// A panel has consecutive rows, and its lanes have them in the order of their sources.
  void upload_sources(std::size_t first_row, std::size_t count) {
    std::vector<cuda::AlongSource> sources;
    for (std::size_t first = first_row; first < first_row + count; first += lanes_) {
      for (const Vertex i : sweeps_->by_source(first, std::min(lanes_, first_row + count - first)))
        sources.push_back({sweeps_->source(first + i), i, graph_.source_potential(first + i)});
    }
    while (sources.size() % cuda::kAlongLaneStep != 0)
      sources.push_back({sources.back().node, kNoIndex, 0});
    sources_.assign(sources, stream_);
  }

  Slot& slot_at(std::size_t first) { return slots_[first / lanes_ % slots_.size()]; }

  View<Word> words_at(std::size_t first, std::size_t count) {
    return slot_at(first).words.as_matrix(std::min(lanes_, count - first) * (1 + sweeps_->width),
                                          panel_.columns);
  }

  cuda::AlongPanel panel_at(std::size_t first, std::size_t count) const {
    cuda::AlongPanel panel = panel_;
    panel.lanes = round_up(std::min(lanes_, count - first), cuda::kAlongLaneStep);
    panel.sources = sources_.data() + first;
    return panel;
  }

  std::shared_ptr<const Sweeps> sweeps_;
  const KeyedGraph& graph_;
  std::size_t lanes_;
  cuda::Stream stream_;
  cuda::Stream idle_;  ///< For transfers, which wait for their stream.
  cuda::Transfer transfer_;
  std::vector<std::uint32_t> levels_;
  cuda::AlongPanel panel_ = {};
  Summing summing_ = {};
  std::array<Slot, 2> slots_;

  cuda::Array<TreeNode> nodes_;
  cuda::Array<std::uint32_t> first_;
  cuda::Array<KeyedShortcut> shortcuts_;
  cuda::Array<SweptNode> swept_;
  cuda::Array<std::uint32_t> line_of_node_;
  cuda::Array<std::uint32_t> line_of_column_;
  cuda::Array<double> values_;
  cuda::Array<double> divisors_;
  cuda::Array<Word> potentials_;
  cuda::Array<cuda::AlongSource> sources_;
  cuda::Array<std::byte> scratch_;
};

}  // namespace

std::unique_ptr<Router> sweep_router(std::shared_ptr<const Sweeps> sweeps) {
  const Problem& problem = sweeps->graph.problem;
  const PathHierarchy& hierarchy = *sweeps->hierarchy;
  const std::size_t row_bytes = cuda::fast_pitch(problem.columns(), sizeof(Word)) * sizeof(Word);
  require_memory(problem.control,
                 real(cuda::Transfer::pinned_bytes(thread_count(problem.control), row_bytes)) +
                     (started() ? 0 : kContextHostBytes),
                 "the GPU's transfers");
  const double fixed = kDeviceSlackBytes + hierarchy.bytes() +
                       real((sweeps->values.size() + 4 * problem.rows()) * sizeof(double));
  const double step =
      real(cuda::kAlongLaneStep *
           (cuda::along_lane_bytes(hierarchy.height, sweeps->swept.size(), sweeps->width) +
            2 * (1 + sweeps->width) * row_bytes));
  const double free_bytes = real(start(problem.control));
  if (fixed + step > free_bytes) {
    throw ResourceError(
        fmt::format("not enough GPU memory: a panel of paths needs {}, but only {} is free; try "
                    "\a--device cpu\a",
                    format_bytes(fixed + step), format_bytes(free_bytes)));
  }
  const std::size_t wanted = std::clamp<std::size_t>(problem.rows(), 1, kGpuAlongLanes);
  const double steps =
      std::min((free_bytes - fixed) / step, real(ceil_div(wanted, cuda::kAlongLaneStep)));
  return std::make_unique<SweepRouter>(std::move(sweeps),
                                       static_cast<std::size_t>(steps) * cuda::kAlongLaneStep);
}

}  // namespace apsp::gpu
