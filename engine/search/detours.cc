// Over a negative arc a route can come back from far beyond the cutoff, so one such arc makes every
// ordinary search go that far. But a path either has no negative arc, and a short search finds it,
// or it passes the tail of one. The distances to and from those few tails are found once, and give
// all these detours.
#include "engine/search/detours.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/method/consumer.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/search/runners.h"
#include "engine/search/sample.h"
#include "engine/search/trials.h"
#include "engine/search/tuning.h"

namespace apsp {
namespace {

/// In the metric's nodes.
template <class T>
class Detours {
 public:
  using Sum = std::conditional_t<std::is_integral_v<T>, Int128, double>;

  struct Onward {
    Vertex node;
    T reduced;
  };

  /// Sorts the arcs, and leaves the rest to search().
  explicit Detours(const Problem& problem) : order(problem), problem_(problem) {
    const Network network = problem.metric.network();
    potentials_ = problem.metric.potentials<Wide<T>>(network);
    NodeReader<Wide<T>> read(network);
    plain.heads.all.reserve(problem.arcs());
    plain.weights.reserve(problem.arcs());
    for_each_index(network.size(), problem.control, [&](Vertex tail) {
      const Arcs<Wide<T>> arcs = read(tail);
      for (std::size_t a = 0; a < arcs.size(); ++a) {
        if (arcs.weights[a] >= 0) {
          plain.add(arcs.heads[a], capped(arcs.weights[a]));
        } else if (tails.empty() || tails.back() != tail) {
          tails.push_back(tail);
        }
      }
      plain.end_node();
    });
    // Restoring rounds floats, and must be left to decide the close cases.
    limit_ = std::get<Wide<T>>(*problem.limit);
    if constexpr (!std::is_integral_v<T>) {
      limit_ += (std::abs(limit_) - std::ranges::min(potentials_)) * 0x1p-20;
    }
  }

  double search_bytes() const {
    return real(tails.size() * plain.size() * (sizeof(T) + sizeof(Onward)));
  }

  /// To and from each tail.
  void search() {
    const T limit = search_limit<T>(problem_);
    const auto forward = problem_.metric.arcs<T>();
    const auto backward = problem_.metric.arcs<T>(Way::kBackward);
    Dijkstra<T> from(*forward, problem_.control);
    Dijkstra<T> to(*backward, problem_.control);
    to_tails_.resize(plain.size() * tails.size());
    onward_.resize(tails.size());
    for (std::size_t k = 0; k < tails.size(); ++k) {
      to.run({&tails[k], 1}, limit);
      for (Vertex node = 0; node < plain.size(); ++node) {
        to_tails_[node * tails.size() + k] = to.distances()[node];
      }
      from.run({&tails[k], 1}, limit);
      onward_[k].reserve(from.settled().size());
      for (const Vertex node : from.settled()) onward_[k].push_back({node, from.distances()[node]});
      std::ranges::sort(onward_[k], {}, [&](const Onward& each) { return height(each); });
    }
  }

  /// The cutoff, for searches of `plain`.
  T plain_limit() const { return capped(limit_); }

  /// A distance in `plain` as a reduced one.
  T reduced(Vertex source, Vertex node, T distance) const {
    return capped(Sum{distance} + (potentials_[source] - potentials_[node]));
  }

  /// Calls visit(to_tail, onward) with the reduced distance from `source` to each tail, and the
  /// nodes that lie within the cutoff by way of it.
  void for_each_detour(Vertex source, const auto& visit) const {
    for (std::size_t k = 0; k < tails.size(); ++k) {
      const T to_tail = to_tails_[source * tails.size() + k];
      if (to_tail == kNoPath<T>) continue;
      const Sum highest = limit_ + potentials_[source] - to_tail;
      if (highest < height(onward_[k].front())) continue;
      const auto end = std::ranges::partition_point(
          onward_[k], [&](const Onward& each) { return height(each) <= highest; });
      visit(to_tail, std::span(onward_[k].begin(), end));
    }
  }

  LineOrder order;
  Digraph<T> plain;  ///< The arcs that are not negative, with their true weights.
  std::vector<Vertex> tails;

 private:
  static T capped(Sum length) { return static_cast<T>(std::clamp<Sum>(length, 0, kNoPath<T>)); }

  /// The true distance from the tail, plus the tail's potential.
  Sum height(const Onward& each) const { return Sum{each.reduced} + potentials_[each.node]; }

  const Problem& problem_;
  std::vector<Wide<T>> potentials_;
  Sum limit_ = 0;
  std::vector<T> to_tails_;                  ///< For each node, to each tail.
  std::vector<std::vector<Onward>> onward_;  ///< From each tail, by rising height.
};

template <class T>
class DetourSearch final : public Runner {
 public:
  static double worker_bytes(const Problem& problem) {
    return search_bytes<T>(problem, SearchKind::kDijkstra).worker;
  }

  DetourSearch(const Problem& problem, std::shared_ptr<const Detours<T>> detours)
      : problem_(problem),
        detours_(std::move(detours)),
        workers_(affordable(problem.control, thread_count(problem.control), worker_bytes(problem),
                            kWorkerMemoryFraction),
                 {{{detours_->plain, problem.control}}}) {}

  Reduction run(const Pass& pass) override {
    const auto workers = static_cast<int>(workers_.size());
    Consumer<T> consumer(problem_, pass, workers);
    cpu::parallel_for(pass.rows.size(), workers, [&](std::size_t i, int index) {
      if (pass.lists != nullptr && !pass.lists->wants(i)) return;
      if (index == 0) pass.heartbeat(fraction(i, pass.rows.size()));
      Worker& worker = workers_[index].value;
      find_row(detours_->order.position(problem_.source(pass.rows[i])), worker);
      consumer.take_row(i, worker.row.data(), worker.reached, index);
    });
    has_run_ = true;
    return std::move(consumer).reduction();
  }

  std::size_t batch_rows() const override { return workers_.size(); }
  bool lists_rows() const override { return true; }

  double reserved_bytes() const override {
    return has_run_ ? 0 : worker_bytes(problem_) * real(workers_.size());
  }

 private:
  struct Worker {
    Dijkstra<T> search;
    std::vector<T> row = {};  ///< Reduced, by the problem's nodes.
    std::vector<Vertex> reached = {};
  };

  void find_row(Vertex source, Worker& worker) const {
    worker.row.resize(problem_.nodes(), kNoPath<T>);
    for (const Vertex node : worker.reached) worker.row[node] = kNoPath<T>;
    worker.reached.clear();
    const auto offer = [&](Vertex position, T reduced) {
      const Vertex node = detours_->order.node(position);
      if (reduced >= worker.row[node]) return;
      if (worker.row[node] == kNoPath<T>) worker.reached.push_back(node);
      worker.row[node] = reduced;
    };
    worker.search.run({&source, 1}, detours_->plain_limit());
    for (const Vertex node : worker.search.settled()) {
      offer(node, detours_->reduced(source, node, worker.search.distances()[node]));
    }
    detours_->for_each_detour(source, [&](T to_tail, auto onward) {
      for (const auto& [node, reduced] : onward) offer(node, join(to_tail, reduced));
    });
  }

  const Problem& problem_;
  std::shared_ptr<const Detours<T>> detours_;
  std::vector<cpu::Private<Worker>> workers_;
  bool has_run_ = false;
};

/// One core's time for a row, from a few that are tried.
template <class T>
double detour_row_seconds(const Problem& problem, const Detours<T>& detours) {
  const auto source = [&](std::size_t row) {
    return detours.order.position(problem.source(static_cast<Vertex>(row)));
  };
  const std::size_t trials = most_trials(problem.rows(), 8);
  std::size_t offers = 0;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    detours.for_each_detour(source(tried_row(trial, problem.rows())),
                            [&](T, auto onward) { offers += onward.size(); });
  }
  const SearchSample plain = sample_searches<T>(detours.plain, problem.rows(), source,
                                                detours.plain_limit(), problem.control);
  return one_search_seconds(problem, plain.work) +
         (real(detours.tails.size()) + fraction(offers, trials)) * kDetour;
}

template <class T>
void weigh_detour_search(Planner& planner) {
  const Problem& problem = planner.problem();
  // The tails' searches are part of planning, so they may take only a part of the best plan's time.
  const double tail_seconds = 2 * one_search_seconds(problem, whole_search(problem));
  const double most_tails = planner.best_seconds() / 4 / tail_seconds;
  const double worker_bytes = DetourSearch<T>::worker_bytes(problem);
  const double arc_bytes = Digraph<T>::bytes(problem.nodes(), problem.arcs());
  if (most_tails < 1 || !planner.can_spare(Method::kSearch, 3 * (arc_bytes + worker_bytes))) return;
  const auto detours = std::make_shared<Detours<T>>(problem);
  if (real(detours->tails.size()) > most_tails ||
      !planner.can_spare(Method::kSearch, detours->search_bytes() + arc_bytes + 2 * worker_bytes)) {
    return;
  }
  detours->search();
  planner.log([&] {
    return fmt::format("the next search takes detours by {} tails of negative arcs",
                       detours->tails.size());
  });
  const double turns = real(ceil_div(problem.rows(), planner.threads()));
  planner.consider({Device::kCpu,
                    Method::kSearch,
                    planner.per_rank(turns * detour_row_seconds(problem, *detours)),
                    {.host_bytes = worker_bytes},
                    [&problem, detours](const MaybeTiling&) {
                      return std::make_unique<DetourSearch<T>>(problem, detours);
                    }});
}

}  // namespace

void weigh_detours(Planner& planner) {
  const Problem& problem = planner.problem();
  if (!problem.limit || problem.metric.depth() == 0 || problem.rows() == 0 ||
      planner.asked().overrides.searches == Searches::kInPanels) {
    return;
  }
  const auto weigh = [&]<class T>(T) {
    // With negative weights, floats are solved in doubles.
    if constexpr (!std::is_same_v<T, float>) weigh_detour_search<T>(planner);
  };
  std::visit(weigh, problem.length);
}

}  // namespace apsp
