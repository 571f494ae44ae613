// The search method on the GPU: a bit-parallel search or a relaxation for each panel.
#include "engine/method/gpu/panel_runner.h"
#include "engine/method/rates.h"
#include "engine/method/tuning.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/search/gpu/bit_search.h"
#include "engine/search/gpu/relaxation.h"
#include "engine/search/runners.h"
#include "engine/search/tuning.h"
#include "engine/table/tallier.h"
#include "kernels/cuda/arrange.h"

namespace apsp::gpu {
namespace {

template <class T>
Footprint search_footprint(const Problem& problem, SearchKind kind) {
  const std::size_t nodes = problem.nodes();
  const double positions = real(nodes * sizeof(Vertex));
  if (kind == SearchKind::kRelaxation) {
    return {.lines = nodes,
            .fixed_bytes = positions + Relaxation<T>::fixed_bytes(nodes, problem.arcs()),
            .lane_bytes = Relaxation<T>::lane_bytes(nodes) + sizeof(Vertex)};
  }
  // The narrowest panel of distances has fewer lanes than that of bits.
  const double widening = real(BitSearch::kLaneStep) / real(cuda::fast_pitch(1, sizeof(T)));
  return {.lines = nodes,
          .fixed_bytes = positions + real(nodes) + InArcs::bytes(nodes, problem.arcs()),
          .lane_bytes = widening * BitSearch::lane_bytes(nodes)};
}

template <class T>
class Relaxed final : public PanelRunner<T> {
 public:
  Relaxed(const Problem& problem, std::shared_ptr<const Digraph<T>> arcs, std::size_t lanes)
      : PanelRunner<T>(problem, search_footprint<T>(problem, SearchKind::kRelaxation),
                       lanes > 0 ? lanes : kRelaxedStrips * cuda::kStripBytes / sizeof(T)),
        arcs_(std::move(arcs)) {}

  double reserved_bytes() const override {
    return PanelRunner<T>::reserved_bytes() +
           (relaxed_ ? 0 : RelaxationProblem<T>::bytes(this->problem()));
  }

 private:
  const std::uint32_t* upload(const cuda::Stream& stream) override {
    relaxed_.emplace(this->problem());
    relaxation_.emplace(*relaxed_->graph, this->problem().control, stream);
    return position_of_.assign(relaxed_->order.position_of, stream);
  }

  std::vector<Vertex> order(std::span<const Vertex> rows) const override {
    return relaxed_->in_balls(rows);
  }

  void compute(std::span<const Vertex> sources, View<const T> /*closed*/, View<T> lines,
               cuda::Stream& stream) override {
    std::vector<Vertex> positions;
    for (const Vertex source : sources) positions.push_back(relaxed_->order.position(source));
    relaxation_->run(lines, stream, sources_.assign(positions, stream), relaxed_->limit);
  }

  std::shared_ptr<const Digraph<T>> arcs_;
  std::optional<RelaxationProblem<T>> relaxed_;
  std::optional<Relaxation<T>> relaxation_;
  cuda::Array<Vertex> position_of_;
  cuda::Array<Vertex> sources_;
};

template <class T>
class BitParallel final : public PanelRunner<T> {
 public:
  BitParallel(const Problem& problem, std::shared_ptr<const Digraph<T>> arcs, std::size_t lanes)
      : PanelRunner<T>(problem, search_footprint<T>(problem, SearchKind::kBits),
                       lanes > 0 ? lanes : kStripLanes),
        arcs_(std::move(arcs)),
        most_counted_lanes_(lanes > 0 ? lanes : kBitStrips * kStripLanes) {}

  Reduction run_and_show(const Pass& pass, const typename PanelRunner<T>::Visit& visit) override {
    if (!search_) {
      hops_.emplace(this->problem());
      search_.emplace(*hops_->graph, this->stream());
    }
    if (!visit && counts_levels(pass)) return count_levels(pass);
    search_->count_by({});
    return PanelRunner<T>::run_and_show(pass, visit);
  }

  double reserved_bytes() const override {
    return PanelRunner<T>::reserved_bytes() + (hops_ ? 0 : HopGraph::bytes(this->problem()));
  }

  Timings timings() const override {
    Timings all = PanelRunner<T>::timings();
    all.kernels += counting_seconds_;
    return all;
  }

 private:
  static constexpr std::size_t kStripLanes = 8 * cuda::kStripBytes;

  const std::uint32_t* upload(const cuda::Stream& stream) override {
    search_->release();
    return position_of_.assign(hops_->order.position_of, stream);
  }

  std::vector<Vertex> order(std::span<const Vertex> rows) const override {
    return hops_->order.by_position(this->problem(), rows);
  }

  void compute(std::span<const Vertex> sources, View<const T> /*closed*/, View<T> lines,
               cuda::Stream& stream) override {
    cuda::fill_no_path(lines, stream);
    search_->start(hops_->lanes(sources));
    for (std::size_t level = 0;; ++level) {
      check_stop(this->problem().control);
      cuda::write_level(lines, search_->panel(), static_cast<T>(level * hops_->weight), stream);
      if (level == hops_->last_level) break;
      search_->advance();
      if (!search_->has_news()) break;
    }
  }

  /// With no distances, a panel takes a sixth of the memory or less.
  Reduction count_levels(const Pass& pass) {
    const Problem& problem = this->problem();
    const std::vector<Vertex> members = order(pass.rows);
    search_->count_by(hops_->roles(pass.folds));
    search_->release();
    const double spare =
        std::clamp<double>(real(room(problem.control)) - kDeviceSlackBytes, 0, kMostPanelBytes);
    const double steps = spare / (BitSearch::kLaneStep * BitSearch::lane_bytes(problem.nodes()));
    const std::size_t lanes = std::min(
        most_counted_lanes_, static_cast<std::size_t>(std::max(1.0, steps)) * BitSearch::kLaneStep);

    const Stopwatch watch;
    Tallier<T> tallier(pass.folds, members.size(), 1);
    for (std::size_t first = 0; first < members.size(); first += lanes) {
      pass.heartbeat(fraction(first, members.size()));
      const auto own = std::span(members).subspan(first, std::min(lanes, members.size() - first));
      search_->start(hops_->lanes(sources_of(problem, pass.rows, own)));
      search_->advance();
      for (std::size_t level = 1; search_->has_news() && level <= hops_->last_level; ++level) {
        check_stop(problem.control);
        search_->advance();  // which the GPU does meanwhile
        const std::int64_t distance = static_cast<std::int64_t>(level) * hops_->weight;
        for (std::size_t lane = 0; lane < own.size(); ++lane) {
          tallier.add_level(own[lane], distance, search_->count(lane, kColumn),
                            search_->count(lane, kMarkedColumn), 0);
        }
      }
    }
    search_->release();
    counting_seconds_ += watch.seconds();
    return std::move(tallier).reduction(problem.description);
  }

  std::shared_ptr<const Digraph<T>> arcs_;
  std::size_t most_counted_lanes_;
  std::optional<HopProblem<T>> hops_;
  std::optional<BitSearch> search_;
  cuda::Array<Vertex> position_of_;
  double counting_seconds_ = 0;
};

}  // namespace

template <class T>
Needs search_needs(const Problem& problem, SearchKind kind) {
  return PanelRunner<T>::needs(problem, search_footprint<T>(problem, kind));
}

template <class T>
std::unique_ptr<Runner> search_runner(const Problem& problem,
                                      std::shared_ptr<const Digraph<T>> arcs, SearchKind kind,
                                      std::size_t panel_lanes) {
  if constexpr (std::is_integral_v<T>) {
    if (kind == SearchKind::kBits) {
      return std::make_unique<BitParallel<T>>(problem, std::move(arcs), panel_lanes);
    }
  }
  return std::make_unique<Relaxed<T>>(problem, std::move(arcs), panel_lanes);
}

#define APSP_INSTANTIATE(T)                                   \
  template Needs search_needs<T>(const Problem&, SearchKind); \
  template std::unique_ptr<Runner> search_runner(             \
      const Problem&, std::shared_ptr<const Digraph<T>>, SearchKind, std::size_t);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
