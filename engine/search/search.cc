// The search method: Dijkstra's algorithm from each source or, where all arcs weigh the same,
// breadth-first search from a batch of sources at once.
#include "engine/method/consumer.h"
#include "engine/metric/dijkstra.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/search/runners.h"
#include "kernels/cpu/bit_search.h"

#include <bit>
#include <numeric>

namespace apsp {
namespace {

/// Divides a pass among as many workers as memory allows, `lanes` rows to a task.
template <class T, class Worker>
class Search : public Runner {
 public:
  Search(const Problem& problem, std::shared_ptr<const Digraph<T>> graph, std::size_t lanes)
      : problem_(problem),
        graph_(std::move(graph)),
        order_(problem),
        limit_(search_limit<T>(problem)),
        lanes_(lanes),
        worker_bytes_(search_bytes(problem, lanes > 1)) {
    const std::size_t wanted =
        std::min<std::size_t>(thread_count(problem.control), ceil_div(problem.rows(), lanes));
    workers_.resize(affordable(problem.control, wanted, worker_bytes_, kWorkerMemoryFraction));
  }

  Reduction run(const Pass& pass) final {
    const auto workers = static_cast<int>(workers_.size());
    Consumer<T> consumer(problem_, pass, workers);
    cpu::parallel_ranges(pass.rows.size(), lanes_, workers,
                         [&](std::size_t first, std::size_t last, int index) {
                           if (index == 0) pass.heartbeat(fraction(first, pass.rows.size()));
                           std::optional<Worker>& worker = workers_[index].value;
                           if (!worker) worker.emplace(*graph_, order_, problem_, limit_);
                           worker->search(pass, first, last, consumer, index);
                         });
    return std::move(consumer).reduction();
  }

  std::size_t batch_rows() const final { return workers_.size() * lanes_; }

  double reserved_bytes() const final {
    return workers_[0].value ? 0 : worker_bytes_ * static_cast<double>(workers_.size());
  }

 private:
  const Problem& problem_;
  std::shared_ptr<const Digraph<T>> graph_;
  LineOrder order_;
  T limit_;
  std::size_t lanes_;
  double worker_bytes_;
  std::vector<cpu::Private<std::optional<Worker>>> workers_;
};

template <class T>
class DijkstraWorker {
 public:
  DijkstraWorker(const Digraph<T>& graph, const LineOrder& order, const Problem& problem, T limit)
      : problem_(&problem), order_(&order), dijkstra_(graph, problem.control), limit_(limit) {}

  void search(const Pass& pass, std::size_t first, std::size_t last, Consumer<T>& consumer,
              int index) {
    for (std::size_t i = first; i < last; ++i) {
      const Vertex source = order_->position(problem_->source(pass.rows[i]));
      dijkstra_.run({&source, 1}, limit_);
      if (order_->node_at.empty()) {
        consumer.take_row(i, dijkstra_.distances().data(), dijkstra_.settled(), index);
      } else {
        renumber();
        consumer.take_row(i, row_.data(), reached_, index);
      }
    }
  }

 private:
  /// Turns the last search into a row by the problem's nodes.
  void renumber() {
    const std::span<const T> distances = dijkstra_.distances();
    const std::span<const Vertex> settled = dijkstra_.settled();
    row_.resize(distances.size(), kNoPath<T>);
    for (const Vertex node : reached_) row_[node] = kNoPath<T>;
    reached_.resize(settled.size());
    for (std::size_t i = 0; i < settled.size(); ++i) {
      reached_[i] = order_->node_at[settled[i]];
      row_[reached_[i]] = distances[settled[i]];
    }
  }

  const Problem* problem_;
  const LineOrder* order_;
  Dijkstra<T> dijkstra_;
  T limit_;
  std::vector<T> row_;
  std::vector<Vertex> reached_;
};

template <class T>
class BitWorker {
 public:
  BitWorker(const Digraph<T>& graph, const LineOrder& order, const Problem& problem, T limit)
      : graph_(&graph),
        problem_(&problem),
        order_(&order),
        weight_(graph.weights.front()),
        max_hops_(std::min<T>(limit, kNoPath<T> - 1) / weight_),
        lines_(cpu::allocate<T>(std::min(kLines, problem.columns()) * cpu::kBitLanes)) {}

  void search(const Pass& pass, std::size_t first, std::size_t last, Consumer<T>& consumer,
              int index) {
    std::vector<Vertex> members(last - first);
    std::iota(members.begin(), members.end(), first);
    std::vector<Vertex> sources(members.size());
    std::ranges::transform(members, sources.begin(), [&](Vertex i) {
      return order_->position(problem_->source(pass.rows[i]));
    });
    cpu::search_bits(graph_->heads.first, graph_->heads.all.data(), sources, max_hops_, search_,
                     [&](double) { check_stop(problem_->control); });
    const LineOrder by_node;
    typename Consumer<T>::Panel panel(consumer, members, by_node, {}, index);
    for (std::size_t column = 0; column < problem_->columns(); column += kLines) {
      const View<T> lines{lines_.get(), cpu::kBitLanes,
                          std::min(kLines, problem_->columns() - column), cpu::kBitLanes};
      for (std::size_t i = 0; i < lines.rows; ++i) {
        cpu::expand_bits(search_, order_->position(column + i), weight_,
                         lines.block(i, 0, 1, lines.columns));
      }
      panel.take(column, lines);
    }
    panel.finish();
  }

 private:
  static constexpr std::size_t kLines = kCachedLines * 2 / sizeof(T);

  const Digraph<T>* graph_;
  const Problem* problem_;
  const LineOrder* order_;
  T weight_;
  std::size_t max_hops_;
  cpu::BitSearch search_;
  cpu::Buffer<T> lines_;
};

}  // namespace

double search_bytes(const Problem& problem, bool bit_parallel) {
  const std::size_t n = problem.nodes();
  // A plane for each bit of a hop count, two more sets, and the frontier. Or a row and the heap.
  const std::size_t per_node =
      bit_parallel ? (std::bit_width(n) + 4) * sizeof(cpu::Bits) : 72 + 2 * problem.length_bytes();
  return static_cast<double>(n * per_node);
}

template <class T>
std::unique_ptr<Runner> search_runner(const Problem& problem,
                                      std::shared_ptr<const Digraph<T>> graph, bool bit_parallel) {
  if constexpr (std::is_integral_v<T>) {
    if (bit_parallel) {
      return std::make_unique<Search<T, BitWorker<T>>>(problem, std::move(graph), cpu::kBitLanes);
    }
  }
  return std::make_unique<Search<T, DijkstraWorker<T>>>(problem, std::move(graph), 1);
}

#define APSP_INSTANTIATE(T)                                      \
  template std::unique_ptr<Runner> search_runner(const Problem&, \
                                                 std::shared_ptr<const Digraph<T>>, bool);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
