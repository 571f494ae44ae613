// Sweeps on the CPU. Each worker takes a panel of nearby sources at a time.
#include "engine/along/sweeps.h"
#include "engine/method/rates.h"
#include "engine/runtime/tuning.h"
#include "kernels/cpu/along.h"

namespace apsp {
namespace {

class SweepRouter final : public Router {
 public:
  explicit SweepRouter(std::shared_ptr<const Sweeps> sweeps)
      : sweeps_(std::move(sweeps)),
        graph_(sweeps_->graph),
        entries_(graph_.targets.size() * (1 + sweeps_->width)) {
    const PathHierarchy& hierarchy = *sweeps_->hierarchy;
    const double each =
        cpu::AlongPanel::bytes(hierarchy.height, sweeps_->swept.size(), sweeps_->width) +
        real((kLanes * entries_ + hierarchy.halves.size()) * sizeof(Word));
    require_memory(graph_.control(), each, "a panel of paths");
    workers_.resize(
        affordable(graph_.control(), thread_count(graph_.control()), each, kWorkerMemoryFraction));
  }

  std::size_t batch_rows() const override { return workers_.size() * kLanes; }

  void sum(std::size_t first_row, std::span<const DenseMatrix> tables,
           const Heartbeat& heartbeat) override {
    const Summing summing{sweeps_->width, sweeps_->values.data(), sweeps_->divisors.data(),
                          graph_.target_potentials.data(), graph_.rule};
    const auto sum_panel = [&](std::span<const Vertex> members, Worker& worker) {
      cpu::Lanes<Word> potentials = {};
      for (std::size_t l = 0; l < members.size(); ++l)
        potentials[l] = graph_.source_potential(first_row + members[l]);
      cpu::sum_along(worker.panel, summing, potentials, worker.lines.get());
      const std::size_t columns = graph_.targets.size();
      for (std::size_t j = 0; j < columns; j += kTurnedColumns) {
        for (std::size_t t = 0; t < tables.size(); ++t) {
          for (std::size_t l = 0; l < members.size(); ++l) {
            write_words(worker.words() + (j * tables.size() + t) * kLanes + l,
                        tables.size() * kLanes, std::min(kTurnedColumns, columns - j), tables[t],
                        members[l], j);
          }
        }
      }
    };
    for_each_panel(first_row, tables[0].rows(), heartbeat, sum_panel);
  }

  ArcLoads load(const Trips& trips, const Heartbeat& heartbeat) override {
    const std::size_t shortcuts = sweeps_->hierarchy->halves.size();
    const auto load_panel = [&](std::span<const Vertex> members, Worker& worker) {
      if (members.size() < kLanes) std::fill_n(worker.words(), kLanes * entries_, 0);
      for (std::size_t l = 0; l < members.size(); ++l)
        worker.total.sent += trips.read_row(members[l], worker.words() + l, kLanes);
      worker.total.flows.resize(shortcuts);
      worker.total.arrived +=
          cpu::load_along(worker.panel, worker.lines.get(), worker.total.flows.data());
    };
    for_each_panel(0, graph_.problem.rows(), heartbeat, load_panel);
    ArcLoads all{std::vector<Load>(shortcuts)};
    for (const auto& [worker] : workers_) all += worker.total;
    all.flows = sweeps_->unpack(std::move(all.flows));
    return all;
  }

 private:
  static constexpr std::size_t kLanes = cpu::kAlongLanes;
  /// The lines of so many columns stay in cache while each lane takes its entries.
  static constexpr std::size_t kTurnedColumns = 128;

  struct Worker {
    cpu::AlongPanel panel;
    cpu::Buffer<cpu::Lanes<Word>> lines;  ///< Each column's entries, or its trips.
    ArcLoads total;

    Word* words() const { return reinterpret_cast<Word*>(lines.get()); }
  };

  void for_each_panel(std::size_t first_row, std::size_t count, const Heartbeat& heartbeat,
                      const auto& body) {
    const std::vector<Vertex> order = sweeps_->by_source(first_row, count);
    cpu::parallel_ranges(count, kLanes, static_cast<int>(workers_.size()),
                         [&](std::size_t first, std::size_t last, int index) {
                           index == 0 ? heartbeat(fraction(first, count))
                                      : check_stop(graph_.control());
                           Worker& worker = workers_[index].value;
                           if (!worker.lines) {
                             worker.lines = cpu::allocate<cpu::Lanes<Word>>(entries_);
                             worker.panel = {sweeps_->hierarchy->view(), sweeps_->swept};
                           }
                           for (std::size_t l = 0; l < kLanes; ++l)
                             worker.panel.sources[l] =
                                 sweeps_->source(first_row + order[std::min(first + l, last - 1)]);
                           body(std::span(order).subspan(first, last - first), worker);
                         });
  }

  std::shared_ptr<const Sweeps> sweeps_;
  const KeyedGraph& graph_;
  std::size_t entries_;  ///< Of one row of all tables.
  std::vector<cpu::Private<Worker>> workers_;
};

}  // namespace

std::unique_ptr<Router> sweep_router(std::shared_ptr<const Sweeps> sweeps) {
  return std::make_unique<SweepRouter>(std::move(sweeps));
}

}  // namespace apsp
