// From a row, Dijkstra's algorithm stops once no column that is left can be near enough. That is
// slow where columns are rare, or where a hub's neighbours all tie. From the columns, one search
// carries the best few of them to each node, and its cost depends on neither.
#include "engine/search/nearest.h"

#include <fmt/core.h>

#include <cmath>
#include <queue>

#include "engine/method/line_order.h"
#include "engine/metric/dijkstra.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/search/runners.h"
#include "engine/search/trials.h"
#include "engine/search/tuning.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

/// One core's seconds for each column that a node keeps, for each that is offered along an arc, and
/// then for each place in the node's list.
constexpr double kKeptColumn = 250e-9;
constexpr double kOfferedColumn = 8e-9;
constexpr double kListPlace = 0.5e-9;

/// Of starting a search from a row, and of each place in its heap.
constexpr double kRowSearchStart = 100e-9;
constexpr double kHeapPlace = 30e-9;

/// What either search reads.
template <class T>
struct NearProblem {
  NearProblem(const Problem& own, Way way)
      : problem(own),
        arcs(own.metric.arcs<T>(way)),
        order(own),
        limit(search_limit<T>(own)),
        potentials(own.potentials_as<T>()),
        least_potential(potentials.empty() ? 0 : std::ranges::min(potentials)) {}

  Wide<T> potential(Vertex node) const { return potentials.empty() ? 0 : potentials[node]; }

  const Problem& problem;
  std::shared_ptr<const Digraph<T>> arcs;
  LineOrder order;
  T limit;
  std::span<const Wide<T>> potentials;
  Wide<T> least_potential;
};

template <class T>
SearchWork search_row(const NearProblem<T>& near, Dijkstra<T>& search, Vertex row,
                      NearHeap<Wide<T>> heap) {
  const Problem& problem = near.problem;
  const Restore<T> restore = problem.restore<T>();
  const Vertex self = problem.self(row);
  const Wide<T> own = near.potential(problem.source(row));
  const Vertex start = near.order.position(problem.source(row));
  SearchWork work = search.run({&start, 1}, near.limit, heap.size + 1);
  for (std::size_t seen = 0;; work = search.advance(1 + seen / 8)) {
    for (; seen < search.settled().size(); ++seen) {
      const Vertex position = search.settled()[seen];
      const Vertex node = near.order.node(position);
      if (node >= problem.columns() || node == self) continue;
      const T distance = restore(search.distances()[position], near.potential(node) - own);
      if (distance != kNoPath<T>) heap.offer({distance, node});
    }
    // A column at the farthest one's distance may still come before it.
    const T least_left = restore(search.horizon(), near.least_potential - own);
    if (least_left == kNoPath<T> || least_left > heap.farthest().distance) return work;
  }
}

template <class T>
void search_rows(const NearProblem<T>& near, const Pass& pass, Tallies<Wide<T>>& tallies) {
  constexpr std::size_t kRowsPerTask = 64;
  const Control& control = near.problem.control;
  const std::size_t rows = pass.rows.size();
  std::vector<cpu::Private<Dijkstra<T>>> workers(
      affordable(control, thread_count(control),
                 search_bytes<T>(near.problem, SearchKind::kDijkstra).worker,
                 kWorkerMemoryFraction),
      {{*near.arcs, control}});
  cpu::parallel_ranges(rows, std::min(kRowsPerTask, rows / (8 * workers.size())),
                       static_cast<int>(workers.size()),
                       [&](std::size_t first, std::size_t last, int worker) {
                         if (worker == 0) pass.heartbeat(fraction(first, rows));
                         for (std::size_t i = first; i < last; ++i) {
                           search_row(near, workers[worker].value, pass.rows[i], tallies.heap(i));
                         }
                       });
}

/// Puts `offer` in a rising list that has each column once, and says whether it got a place.
template <class W>
bool enlist(std::span<Near<W>> list, Near<W> offer) {
  if (!(offer < list.back())) return false;
  auto hole = std::find_if(list.begin(), list.end() - 1, [&](const Near<W>& held) {
    return held.column == offer.column || held.is_vacant();
  });
  if (!(offer < *hole)) return false;
  for (; hole != list.begin() && offer < hole[-1]; --hole) *hole = hole[-1];
  *hole = offer;
  return true;
}

/// A column on its way back along the arcs.
template <class T>
struct Carried {
  Near<Wide<T>> near;  ///< Its distance is the true one plus the node's potential.
  T reduced;
  Vertex position;

  bool operator>(const Carried& other) const { return other.near < near; }
};

/// A column that is not among a node's best is not among those of any node whose shortest path to
/// it leads through there. Lists have a place to spare, which a row's own column may take.
template <class T>
void search_columns(const NearProblem<T>& near, const Pass& pass, Tallies<Wide<T>>& tallies) {
  const Problem& problem = near.problem;
  const std::size_t places = pass.folds.nearest + 1;
  std::vector<Near<Wide<T>>> lists(problem.nodes() * places);
  const auto list_at = [&](Vertex position) {
    return std::span(lists).subspan(position * places, places);
  };
  std::priority_queue<Carried<T>, std::vector<Carried<T>>, std::greater<>> queue;
  const auto carry = [&](Vertex column, T reduced, Vertex position) {
    if (reduced == kNoPath<T> || reduced > near.limit) return;
    const Near<Wide<T>> offer{reduced + near.potential(column), column};
    if (enlist(list_at(position), offer)) queue.push({offer, reduced, position});
  };
  for (Vertex column = 0; column < problem.columns(); ++column) {
    carry(column, 0, near.order.position(column));
  }
  for (std::size_t kept = 0; !queue.empty();) {
    const Carried<T> next = queue.top();
    queue.pop();
    const auto list = list_at(next.position);
    if (!std::binary_search(list.begin(), list.end(), next.near)) continue;
    if (kept++ % 4096 == 0) pass.heartbeat(std::min(1.0, fraction(kept, lists.size())));
    const Arcs<T> arcs = (*near.arcs)(next.position);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      carry(next.near.column, join(next.reduced, arcs.weights[a]), arcs.heads[a]);
    }
  }

  const Restore<T> restore = problem.restore<T>();
  for_each_index(pass.rows.size(), problem.control, [&](std::size_t i) {
    const Vertex source = problem.source(pass.rows[i]);
    for (const Near<Wide<T>>& held : list_at(near.order.position(source))) {
      if (held.is_vacant() || held.column == problem.self(pass.rows[i])) continue;
      const T distance = restore(0, held.distance - near.potential(source));
      if (distance != kNoPath<T>) tallies.heap(i).offer({distance, held.column});
    }
  });
}

template <class T>
class NearestSearch final : public Runner {
 public:
  NearestSearch(const Problem& problem, Way way) : problem_(problem), way_(way) {}

  Reduction run(const Pass& pass) override {
    if (pass.folds.nearest == 0) throw Error("this solve was planned for nearest columns alone");
    const NearProblem<T> near(problem_, way_);
    Tallies<Wide<T>> tallies(pass.folds, pass.rows.size());
    (way_ == Way::kForward ? search_rows<T> : search_columns<T>)(near, pass, tallies);
    return std::move(tallies).reduction(problem_.description, pass.folds);
  }

  std::size_t batch_rows() const override { return problem_.rows(); }
  double reserved_bytes() const override { return 0; }

 private:
  const Problem& problem_;
  Way way_;
};

/// One core's time for a row, from a few that are tried.
template <class T>
double row_search_seconds(const NearProblem<T>& near, std::size_t count) {
  const Problem& problem = near.problem;
  const std::size_t most = std::clamp<std::size_t>(problem.rows() / 16, 1, 256);
  const double enough = real(problem.nodes()) * kDijkstraNode + real(problem.arcs()) * kDijkstraArc;
  Dijkstra<T> search(*near.arcs, problem.control);
  double seconds = 0;
  std::size_t tried = 0;
  for (; tried < most && seconds < 8 * enough; ++tried) {
    std::vector<Near<Wide<T>>> places(count);
    const SearchWork work =
        search_row(near, search, static_cast<Vertex>(tried_row(tried, problem.rows())),
                   {places.data(), count});
    seconds += kRowSearchStart + real(std::min(count, work.nodes)) * kHeapPlace +
               real(work.nodes) * kDijkstraNode + real(work.arcs) * kDijkstraArc +
               real(work.moves) * kDijkstraMove;
  }
  return seconds / real(tried);
}

template <class T>
void weigh_nearest_searches(Planner& planner, std::size_t count) {
  const Problem& problem = planner.problem();
  const double arc_bytes = Digraph<T>::bytes(problem.nodes(), problem.arcs());
  const double worker_bytes = search_bytes<T>(problem, SearchKind::kDijkstra).worker;
  if (!planner.can_spare(Method::kSearch, arc_bytes + worker_bytes)) return;
  const NearProblem<T> near(problem, Way::kForward);
  const auto consider = [&](Way way, double seconds, double bytes) {
    planner.log([&] {
      return fmt::format("the next search finds only the nearest, from {}",
                         way == Way::kForward ? "each row" : "all columns at once");
    });
    planner.consider(
        {Device::kCpu,
         Method::kSearch,
         seconds,
         {.host_bytes = bytes},
         [&problem, way](const MaybeTiling&) { return nearest_runner(problem, way); }});
  };
  planner.hold(near.arcs);
  const double turns = real(ceil_div(problem.rows(), planner.threads()));
  consider(Way::kForward, planner.per_rank(turns * row_search_seconds(near, count)), worker_bytes);
  // Each rank does all of this one.
  const double places = real(count + 1);
  const double kept = places * real(problem.nodes());
  consider(
      Way::kBackward,
      kept * kKeptColumn + places * real(problem.arcs()) * (kOfferedColumn + places * kListPlace),
      2 * arc_bytes + kept * real(sizeof(Near<Wide<T>>) + 3 * sizeof(Carried<T>)));
}

}  // namespace

std::unique_ptr<Runner> nearest_runner(const Problem& problem, Way way) {
  return std::visit(
      [&]<class T>(T) -> std::unique_ptr<Runner> {
        return std::make_unique<NearestSearch<T>>(problem, way);
      },
      problem.length);
}

void weigh_nearest(Planner& planner) {
  const Problem& problem = planner.problem();
  const std::size_t count = std::min(planner.asked().question.nearest, problem.columns());
  if (count == 0 || problem.rows() == 0) return;
  std::visit([&]<class T>(T) { weigh_nearest_searches<T>(planner, count); }, problem.length);
}

}  // namespace apsp
