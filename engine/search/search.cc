// The search method on the CPU. Each thread takes a source for Dijkstra's algorithm, or a panel of
// them for a bit-parallel search or a relaxation.
#include "engine/method/consumer.h"
#include "engine/method/rates.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/search/hop_graph.h"
#include "engine/search/relaxation.h"
#include "engine/search/runners.h"
#include "engine/search/tuning.h"
#include "engine/table/rows.h"
#include "kernels/cpu/bit_search.h"

#include <bit>

namespace apsp {
namespace {

/// Some of a pass's rows, for one worker.
template <class T>
struct Task {
  const Problem& problem;
  const Pass& pass;
  std::span<const Vertex> members;
  Consumer<T>& consumer;
  int worker;

  std::vector<Vertex> sources() const { return sources_of(problem, pass.rows, members); }

  /// Gives the consumer each column's line, which write(column, line) puts in `chunk`.
  template <class Write>
  void hand_over(std::size_t lanes, cpu::Buffer<T>& chunk, const Write& write) const {
    const std::size_t most = kCachedLines * cpu::kLineLanes<T> / lanes;
    if (!chunk) chunk = cpu::allocate<T>(std::min(most, problem.columns()) * lanes);
    const LineOrder by_column;
    typename Consumer<T>::Panel panel(consumer, members, by_column, {}, worker);
    for (std::size_t first = 0; first < problem.columns(); first += most) {
      check_stop(problem.control);
      const View<T> lines{chunk.get(), lanes, std::min(most, problem.columns() - first), lanes};
      for (std::size_t i = 0; i < lines.rows; ++i) write(first + i, lines.row(i));
      panel.take(first, lines);
    }
    panel.finish();
  }
};

/// Divides a pass among as many workers as memory allows. They share a Worker::Shared, which is
/// made for the first pass.
template <class T, class Worker>
class Search final : public Runner {
 public:
  Search(const Problem& problem, std::shared_ptr<const Digraph<T>> arcs)
      : problem_(problem), arcs_(std::move(arcs)), bytes_(search_bytes<T>(problem, Worker::kKind)) {
    const std::size_t wanted =
        std::min<std::size_t>(search_threads(problem, Worker::kKind, thread_count(problem.control)),
                              ceil_div(problem.rows(), Worker::kLanes));
    workers_.resize(
        affordable(problem.control, wanted, bytes_.worker, kWorkerMemoryFraction, bytes_.shared));
  }

  Reduction run(const Pass& pass) override {
    if (!shared_) shared_.emplace(problem_);
    const std::vector<Vertex> members = shared_->members(pass);
    const auto workers = static_cast<int>(workers_.size());
    Consumer<T> consumer(problem_, pass, workers);
    const auto search = [&](std::size_t first, std::size_t last, int index) {
      if (pass.lists != nullptr && !pass.lists->wants(members[first])) return;
      if (index == 0) pass.heartbeat(fraction(first, members.size()));
      std::optional<Worker>& worker = workers_[index].value;
      if (!worker) worker.emplace(*shared_, problem_.control);
      const auto own = std::span(members).subspan(first, last - first);
      worker->search(*shared_, {problem_, pass, own, consumer, index});
    };
    cpu::parallel_ranges(members.size(), Worker::kLanes, workers, search);
    return std::move(consumer).reduction();
  }

  std::size_t batch_rows() const override { return workers_.size() * Worker::kLanes; }

  bool lists_rows() const override { return Worker::kKind == SearchKind::kDijkstra; }

  double reserved_bytes() const override {
    return shared_ ? 0 : bytes_.shared + bytes_.worker * real(workers_.size());
  }

 private:
  const Problem& problem_;
  std::shared_ptr<const Digraph<T>> arcs_;
  SearchBytes bytes_;
  std::optional<typename Worker::Shared> shared_;
  std::vector<cpu::Private<std::optional<Worker>>> workers_;
};

template <class T>
class DijkstraWorker {
 public:
  static constexpr SearchKind kKind = SearchKind::kDijkstra;
  static constexpr std::size_t kLanes = 1;

  struct Shared {
    explicit Shared(const Problem& problem)
        : arcs(problem.metric.arcs<T>()), order(problem), limit(search_limit<T>(problem)) {}
    static std::vector<Vertex> members(const Pass& pass) { return first_rows(pass.rows.size()); }

    std::shared_ptr<const Digraph<T>> arcs;
    LineOrder order;
    T limit;
  };

  DijkstraWorker(const Shared& shared, const Control& control) : dijkstra_(*shared.arcs, control) {}

  void search(const Shared& shared, const Task<T>& task) {
    const Vertex member = task.members[0];
    const Vertex source = shared.order.position(task.problem.source(task.pass.rows[member]));
    dijkstra_.run({&source, 1}, shared.limit);
    if (shared.order.node_at.empty()) {
      task.consumer.take_row(member, dijkstra_.distances().data(), dijkstra_.settled(),
                             task.worker);
    } else {
      renumber(shared.order);
      task.consumer.take_row(member, row_.data(), reached_, task.worker);
    }
  }

 private:
  /// Turns the last search into a row by the problem's nodes.
  void renumber(const LineOrder& order) {
    const std::span<const T> distances = dijkstra_.distances();
    const std::span<const Vertex> settled = dijkstra_.settled();
    row_.resize(distances.size(), kNoPath<T>);
    for (const Vertex node : reached_) row_[node] = kNoPath<T>;
    reached_.resize(settled.size());
    for (std::size_t i = 0; i < settled.size(); ++i) {
      reached_[i] = order.node_at[settled[i]];
      row_[reached_[i]] = distances[settled[i]];
    }
  }

  Dijkstra<T> dijkstra_;
  std::vector<T> row_;
  std::vector<Vertex> reached_;
};

template <class T>
class BitWorker {
 public:
  static constexpr SearchKind kKind = SearchKind::kBits;
  static constexpr std::size_t kLanes = cpu::kBitLanes;

  struct Shared : HopProblem<T> {
    using HopProblem<T>::HopProblem;

    /// Begins a pass.
    std::vector<Vertex> members(const Pass& pass) {
      if (counts_levels(pass)) role_at = this->roles(pass.folds);
      return this->order.by_position(this->problem, pass.rows);
    }

    std::vector<std::uint8_t> role_at;
  };

  BitWorker(const Shared& shared, const Control& /*control*/)
      : search_(shared.graph->node_at.size(),
                neighbours(shared.graph->heads ? *shared.graph->heads : shared.graph->tails),
                neighbours(shared.graph->tails)) {}

  void search(const Shared& shared, const Task<T>& task) {
    const auto [sources, barred] = shared.lanes(task.sources());
    search_.start(sources, barred);
    for (std::size_t level = 1; level <= shared.last_level; ++level) {
      check_stop(task.problem.control);
      const std::span<const Vertex> frontier = search_.advance();
      if (frontier.empty()) break;
      if (counts_levels(task.pass)) {
        tally(shared, task, frontier, static_cast<std::int64_t>(level) * shared.weight);
      } else {
        search_.keep_level();
      }
    }
    if (counts_levels(task.pass)) return;
    task.hand_over(kLanes, chunk_, [&](Vertex column, T* line) {
      search_.expand(shared.order.position(column), shared.weight, line);
    });
  }

 private:
  static cpu::Neighbours neighbours(const Lists<Vertex>& lists) {
    return {lists.first.data(), lists.all.data()};
  }

  void tally(const Shared& shared, const Task<T>& task, std::span<const Vertex> frontier,
             std::int64_t distance) {
    const auto count = [&](Role role) {
      counted_.clear();
      std::ranges::copy_if(frontier, std::back_inserter(counted_),
                           [&](Vertex position) { return shared.role_at[position] >= role; });
      std::array<std::uint32_t, kLanes> counts;
      search_.count(counted_, counts);
      return counts;
    };
    const auto pairs = count(kColumn);
    const auto marked = task.pass.folds.within.empty() ? pairs : count(kMarkedColumn);
    for (std::size_t lane = 0; lane < task.members.size(); ++lane) {
      task.consumer.tallier().add_level(task.members[lane], distance, pairs[lane], marked[lane],
                                        task.worker);
    }
  }

  cpu::BitSearch search_;
  std::vector<Vertex> counted_;
  cpu::Buffer<T> chunk_;
};

template <class T>
class RelaxationWorker {
 public:
  static constexpr SearchKind kKind = SearchKind::kRelaxation;
  static constexpr std::size_t kLanes = cpu::kLineLanes<T>;

  struct Shared : RelaxationProblem<T> {
    using RelaxationProblem<T>::RelaxationProblem;
    std::vector<Vertex> members(const Pass& pass) const { return this->in_balls(pass.rows); }
  };

  RelaxationWorker(const Shared& shared, const Control& control)
      : relaxation_(*shared.graph, control),
        lines_(cpu::allocate<T>(shared.graph->size() * kLanes)) {}

  void search(const Shared& shared, const Task<T>& task) {
    std::fill_n(lines_.get(), shared.graph->size() * kLanes, kNoPath<T>);
    std::vector<Vertex> sources = task.sources();
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      sources[lane] = shared.order.position(sources[lane]);
      lines_[sources[lane] * kLanes + lane] = 0;
    }
    relaxation_.run(lines_.get(), sources, shared.limit);
    task.hand_over(kLanes, chunk_, [&](Vertex column, T* line) {
      std::copy_n(&lines_[shared.order.position(column) * kLanes], kLanes, line);
    });
  }

 private:
  Relaxation<T> relaxation_;
  cpu::Buffer<T> lines_;
  cpu::Buffer<T> chunk_;
};

}  // namespace

template <class T>
SearchBytes search_bytes(const Problem& problem, SearchKind kind) {
  const std::size_t n = problem.nodes();
  // A row and the heap.
  if (kind == SearchKind::kDijkstra) return {0, real(n * (72 + 2 * sizeof(T)))};
  const double chunk = real(std::min(kCachedLines, 8 * n) * cpu::kLineBytes);
  if (kind == SearchKind::kBits) {
    // A plane for each bit of a level, and a few lists of nodes.
    const std::size_t lines = cpu::BitSearch::kLines + std::bit_width(problem.metric.most_hops());
    return {HopGraph::bytes(problem),
            chunk + real(n * (lines * sizeof(cpu::Bits) + 5 * sizeof(Vertex)))};
  }
  return {RelaxationProblem<T>::bytes(problem),
          chunk + real(n * cpu::kLineBytes) + Relaxation<T>::bytes(n)};
}

int search_threads(const Problem& problem, SearchKind kind, int threads) {
  if (kind == SearchKind::kDijkstra) return threads;
  const double graph = Digraph<double>::bytes(problem.nodes(), problem.arcs());
  const std::size_t per_node = kind == SearchKind::kBits ? kUsualBitBytes : kUsualRelaxationBytes;
  const double most = (kPanelGraphs * graph + kPanelBytes) / real(per_node * problem.nodes() + 1);
  return static_cast<int>(std::clamp<double>(most, 1, threads));
}

template <class T>
std::unique_ptr<Runner> search_runner(const Problem& problem,
                                      std::shared_ptr<const Digraph<T>> arcs, SearchKind kind) {
  if constexpr (std::is_integral_v<T>) {
    if (kind == SearchKind::kBits) {
      return std::make_unique<Search<T, BitWorker<T>>>(problem, std::move(arcs));
    }
  }
  if (kind == SearchKind::kRelaxation) {
    return std::make_unique<Search<T, RelaxationWorker<T>>>(problem, std::move(arcs));
  }
  return std::make_unique<Search<T, DijkstraWorker<T>>>(problem, std::move(arcs));
}

#define APSP_INSTANTIATE(T)                                         \
  template SearchBytes search_bytes<T>(const Problem&, SearchKind); \
  template std::unique_ptr<Runner> search_runner(const Problem&,    \
                                                 std::shared_ptr<const Digraph<T>>, SearchKind);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
