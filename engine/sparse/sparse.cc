// The sparse method on the CPU. Each worker sweeps one panel of sources at a time, and hands each
// cell to the consumer while it is still in cache, so the next cell can take its place.
#include "engine/method/consumer.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/partners.h"
#include "engine/runtime/tuning.h"
#include "engine/sparse/halving.h"
#include "engine/sparse/runners.h"
#include "engine/sparse/tiled_core.h"
#include "engine/table/rows.h"
#include "kernels/cpu/floyd_warshall.h"
#include "kernels/cpu/fold.h"
#include "kernels/cpu/sweep.h"

namespace apsp {
namespace {

template <class T>
struct ClosedCore {
  cpu::Buffer<T> entries;
  View<T> view;

  ClosedCore(const Digraph<T>& core, const Control& control)
      : entries(cpu::allocate<T>(core.size() * core.size())),
        view{entries.get(), core.size(), core.size(), core.size()} {
    fill_rows(core, 0, view);
    cpu::floyd_warshall(view, thread_count(control), heartbeat(control, "closing the core"));
  }

  double bytes() const { return real(view.rows * view.pitch * sizeof(T)); }
};

/// The down shortcuts, for sweeping every cell into the lines that follow the trunk's.
template <class T>
struct SweptShortcuts {
  std::vector<Shortcut<T>> all;

  explicit SweptShortcuts(const Hierarchy<T>& hierarchy) : all(hierarchy.down.all) {
    const std::vector<std::size_t>& first = hierarchy.down.first;
    for (std::size_t c = 0; c + 1 < hierarchy.cells.size(); ++c) {
      const std::size_t begin = hierarchy.cells[c];
      for (std::size_t s = first[begin]; s < first[hierarchy.cells[c + 1]]; ++s) {
        if (all[s].other >= begin) all[s].other -= begin - hierarchy.trunk_end();
      }
    }
  }

  double bytes() const { return real(all.size() * sizeof(Shortcut<T>)); }
};

/// The core, the swept shortcuts and the order of the lines.
template <class T>
double core_bytes(const Problem& problem, const Hierarchy<T>& hierarchy, const Crossing& crossing) {
  const double lists = hierarchy.down.bytes() + real(2 * problem.nodes() * sizeof(Vertex));
  const std::size_t core = hierarchy.core.size();
  if (crossing.tiling) return lists + crossing.tiling->kept_bytes;
  if (crossing.relaxed)
    return lists + RelaxationGraph<T>::bytes(core, hierarchy.core.weights.size());
  return lists +
         real(core * core * sizeof(T) +
              cpu::floyd_warshall_scratch_bytes(core, sizeof(T), thread_count(problem.control)));
}

/// Its lines, as many seeds at most, and its ascent's index.
template <class T>
double worker_bytes(const Hierarchy<T>& hierarchy, const Crossing& crossing) {
  const std::size_t lines = hierarchy.trunk_end() + hierarchy.largest_cell();
  return static_cast<double>(2 * lines * cpu::kLineBytes + hierarchy.size() * sizeof(Vertex)) +
         (crossing.tiling ? tiles::Core<T>::scratch_bytes(hierarchy.core.size()) : 0) +
         (crossing.relaxed ? Relaxation<T>::bytes(hierarchy.core.size()) : 0);
}

/// Takes a panel's lines in place of the consumer, if its pass takes_half().
template <class T>
struct HalfCount {
  std::span<const Vertex> members;
  std::span<const Vertex> positions;
  std::size_t trunk_end;
  std::span<Tally<Wide<T>>> rows;

  void take(std::size_t first, View<T> lines) const {
    std::array<Tally<Wide<T>>, cpu::kLineLanes<T>> found = {};
    cpu::fold_columns<T>(lines, {}, found.data());
    for (std::size_t lane = 0; lane < members.size(); ++lane) {
      const std::uint32_t times =
          times_counted(positions[lane], first, first + lines.rows, trunk_end);
      found[lane].count = times * found[lane].count - (times == 1 ? 1 : 0);  // less the source
      rows[members[lane]] += found[lane];
    }
  }
};

template <class T>
class CpuSparse final : public Runner {
 public:
  CpuSparse(const Problem& problem, SharedHierarchy<T> hierarchy, const Crossing& crossing)
      : problem_(problem),
        owner_(std::move(hierarchy)),
        hierarchy_(*owner_),
        order_(problem, hierarchy_.node_at),
        crossing_(crossing) {
    const std::size_t wanted =
        std::min<std::size_t>(thread_count(problem.control), ceil_div(problem.rows(), kLanes));
    const double fixed = core_bytes(problem, hierarchy_, crossing);
    const double each = worker_bytes(hierarchy_, crossing);
    workers_.resize(affordable(problem.control, wanted, each, kWorkerMemoryFraction, fixed));
    // Writing rows takes a line for each column besides. Short of memory, fewer workers do it, and
    // at last with narrower panels.
    const auto lane_bytes = static_cast<double>(problem.columns() * sizeof(T));
    const std::size_t lanes =
        affordable(problem.control, workers_.size() * kLanes, lane_bytes, kWorkerMemoryFraction,
                   fixed + each * static_cast<double>(workers_.size()));
    writers_ = std::max<std::size_t>(1, lanes / kLanes);
    written_lanes_ = std::clamp(lanes / kStagingStep * kStagingStep, kStagingStep, kLanes);
    sweeping_bytes_ = fixed + each * static_cast<double>(workers_.size());
  }

  Reduction run(const Pass& pass) override {
    if (!is_prepared()) prepare();
    if (takes_half(problem_, pass)) return count_half(pass);
    const bool writes = pass.out != nullptr;
    const std::size_t lanes = writes ? written_lanes_ : kLanes;
    const auto workers = static_cast<int>(writes ? writers_ : workers_.size());
    Consumer<T> consumer(problem_, pass, workers);
    for_each_panel(pass, lanes, workers,
                   [&](std::span<const Vertex> members, Worker& worker, int index) {
                     if (writes && !worker.staging)
                       worker.staging = cpu::allocate<T>(problem_.columns() * lanes);
                     typename Consumer<T>::Panel panel(
                         consumer, members, order_,
                         {worker.staging.get(), lanes, problem_.columns(), lanes}, index);
                     descend(worker, {}, panel);
                     panel.finish();
                   });
    return std::move(consumer).reduction();
  }

  std::size_t batch_rows() const override { return writers_ * written_lanes_; }

  /// The panels of one process, in turn. Pairs are halved by the cells and the order of the lines.
  Hand deal(int rank, int ranks) const override {
    const std::vector<Vertex> tour =
        hierarchy_.by_position(problem_, order_, first_rows(problem_.rows()), can_halve(problem_));
    Hand hand{.key = key_of<Vertex>(tour, problem_.network.is_symmetric() ? 1 : 0)};
    hand.key = key_of<Vertex>(hierarchy_.node_at, key_of<std::size_t>(hierarchy_.cells, hand.key));
    for (std::size_t i = 0; i < tour.size(); ++i) {
      if (static_cast<int>(i / kLanes % ranks) == rank) hand.rows.push_back(tour[i]);
    }
    return hand;
  }

  double reserved_bytes() const override {
    const std::size_t staged = workers_[0].value.staging ? 0 : problem_.columns() * batch_rows();
    const auto staging = static_cast<double>(staged * sizeof(T));
    if (is_prepared()) return staging;
    return std::max(sweeping_bytes_ + staging, crossing_.tiling ? crossing_.tiling->host_bytes : 0);
  }

 private:
  static constexpr std::size_t kLanes = cpu::kLineLanes<T>;
  static constexpr std::size_t kStagingStep = 16;  // what convert_columns reads at a time

  struct Worker {
    Ascent<T> ascent;
    std::vector<Vertex> positions;
    cpu::Buffer<T> seeds;
    std::size_t seed_capacity = 0;
    cpu::Buffer<T> lines;
    cpu::Buffer<T> staging;
    cpu::Buffer<T> fetched;
    std::optional<Relaxation<T>> relaxation;
  };

  bool is_prepared() const { return core_ || tiled_core_ || relaxed_core_; }

  void prepare() {
    const Control& control = problem_.control;
    down_ = hierarchy_.derived.get(control, [&] { return SweptShortcuts<T>(hierarchy_); });
    if (crossing_.tiling) {
      tiled_core_.emplace(problem_, *crossing_.tiling, hierarchy_.core);
    } else if (crossing_.relaxed) {
      relaxed_core_ = relaxation_graph(problem_, hierarchy_);
    } else {
      core_ =
          hierarchy_.of_core->get(control, [&] { return ClosedCore<T>(hierarchy_.core, control); });
    }
  }

  /// Calls finish(members, worker, its index) for each panel, once it has climbed.
  void for_each_panel(const Pass& pass, std::size_t lanes, int workers, const auto& finish) {
    const std::vector<Vertex> order =
        hierarchy_.by_position(problem_, order_, pass.rows, takes_half(problem_, pass));
    cpu::parallel_ranges(order.size(), lanes, workers,
                         [&](std::size_t first, std::size_t last, int index) {
                           if (index == 0) pass.heartbeat(fraction(first, order.size()));
                           const auto members = std::span(order).subspan(first, last - first);
                           ascend(pass, members, workers_[index].value);
                           finish(members, workers_[index].value, index);
                         });
  }

  Reduction count_half(const Pass& pass) {
    Tallies<Wide<T>> tallies(pass.folds, pass.rows.size());
    first_cells_ = first_cells(hierarchy_);
    for_each_panel(pass, kLanes, static_cast<int>(workers_.size()),
                   [&](std::span<const Vertex> members, Worker& worker, int) {
                     HalfCount<T> count{members, worker.positions, hierarchy_.trunk_end(),
                                        tallies.rows};
                     descend(worker, half_for(hierarchy_, worker.positions), count);
                   });
    return std::move(tallies).reduction(problem_.description, pass.folds);
  }

  void ascend(const Pass& pass, std::span<const Vertex> members, Worker& worker) const {
    worker.positions.clear();
    for (const Vertex member : members) {
      worker.positions.push_back(order_.position(problem_.source(pass.rows[member])));
    }
    Ascent<T>& ascent = worker.ascent;
    ascent.climb(hierarchy_, worker.positions);
    const std::size_t count = ascent.seeds().size();
    if (count > worker.seed_capacity) {
      worker.seeds = cpu::allocate<T>(2 * count * kLanes);
      worker.seed_capacity = 2 * count;
    }
    T* seeds = worker.seeds.get();
    std::fill_n(seeds, count * kLanes, kNoPath<T>);
    for (std::size_t lane = 0; lane < members.size(); ++lane)
      seeds[ascent.starts()[lane] * kLanes + lane] = 0;
    for (std::size_t seed = count; seed-- > ascent.entries().size();) {
      cpu::push(seeds + seed * kLanes, ascent.shortcuts()[seed], seeds);
    }
  }

  /// Sets the core's lines from those of its entries, which are the first seeds.
  void cross(Worker& worker) const {
    const std::span<const Vertex> entries = worker.ascent.entries();
    const T* seeds = worker.seeds.get();
    T* lines = worker.lines.get();
    if (core_) return cpu::cross<T>(core_->view, entries, seeds, lines);
    if (tiled_core_) return tiled_core_->cross(entries, seeds, lines, worker.fetched);
    std::fill_n(lines, hierarchy_.core.size() * kLanes, kNoPath<T>);
    for (std::size_t e = 0; e < entries.size(); ++e)
      std::copy_n(seeds + e * kLanes, kLanes, lines + entries[e] * kLanes);
    if (!worker.relaxation) worker.relaxation.emplace(*relaxed_core_, problem_.control);
    worker.relaxation->run(lines, entries);
  }

  /// Hands `panel` the lines of the part's cells, and if it is whole, those of the core and trunk.
  void descend(Worker& worker, SweptPart part, auto& panel) const {
    const std::size_t trunk_end = hierarchy_.trunk_end();
    if (!worker.lines)
      worker.lines = cpu::allocate<T>((trunk_end + hierarchy_.largest_cell()) * kLanes);
    T* lines = worker.lines.get();
    const auto sweep = [&](std::size_t begin, std::size_t end, std::size_t line) {
      check_stop(problem_.control);
      cpu::descend<T>({begin, end, lines + line * kLanes, lines, hierarchy_.down.first.data(),
                       down_->all.data(), worker.ascent.seeds(), worker.seeds.get()});
      return View<T>{lines + line * kLanes, kLanes, end - begin, kLanes};
    };
    cross(worker);
    const std::vector<std::size_t>& runs = hierarchy_.runs;
    for (const Vertex run : hierarchy_.preorder) {
      if (part.is_whole() || first_cells_[run] < part.cells)
        sweep(runs[run], runs[run + 1], runs[run]);
    }
    for (std::size_t c = 0; c < part.cells && c + 1 < hierarchy_.cells.size(); ++c) {
      panel.take(hierarchy_.cells[c],
                 sweep(hierarchy_.cells[c], hierarchy_.cells[c + 1], trunk_end));
    }
    // Last, as the consumer spoils them.
    if (part.is_whole()) panel.take(0, {lines, kLanes, trunk_end, kLanes});
  }

  const Problem& problem_;
  SharedHierarchy<T> owner_;
  const Hierarchy<T>& hierarchy_;
  LineOrder order_;
  std::shared_ptr<const SweptShortcuts<T>> down_;
  std::vector<Vertex> first_cells_;  ///< Once a pass has taken half.
  Crossing crossing_;
  std::shared_ptr<const ClosedCore<T>> core_;
  std::optional<tiles::Core<T>> tiled_core_;
  std::shared_ptr<const RelaxationGraph<T>> relaxed_core_;
  std::vector<cpu::Private<Worker>> workers_;
  std::size_t writers_;
  std::size_t written_lanes_;
  double sweeping_bytes_;
};

}  // namespace

template <class T>
double cpu_sparse_bytes(const Problem& problem, const Hierarchy<T>& hierarchy,
                        const Crossing& crossing) {
  // The narrowest staging, and two blocks of one row.
  constexpr double kBytesPerColumn = 16 * sizeof(T) + 2 * sizeof(double);
  return core_bytes(problem, hierarchy, crossing) + worker_bytes(hierarchy, crossing) +
         kBytesPerColumn * static_cast<double>(problem.columns());
}

template <class T>
std::unique_ptr<Runner> cpu_sparse_runner(const Problem& problem, SharedHierarchy<T> hierarchy,
                                          const Crossing& crossing) {
  return std::make_unique<CpuSparse<T>>(problem, std::move(hierarchy), crossing);
}

template <class T>
bool has_closed_core(const Hierarchy<T>& hierarchy) {
  return hierarchy.of_core->template find<ClosedCore<T>>() != nullptr;
}

#define APSP_INSTANTIATE(T)                                                               \
  template bool has_closed_core(const Hierarchy<T>&);                                     \
  template double cpu_sparse_bytes(const Problem&, const Hierarchy<T>&, const Crossing&); \
  template std::unique_ptr<Runner> cpu_sparse_runner(const Problem&, SharedHierarchy<T>,  \
                                                     const Crossing&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
