#include "engine/search/plan.h"

#include <cmath>

#include "engine/metric/dijkstra.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "engine/search/runners.h"
#include "engine/search/tuning.h"
#include "kernels/cpu/bit_search.h"

namespace apsp {
namespace {

/// The time of `tasks` equal tasks of one second each.
double in_parallel(std::size_t tasks, int threads) { return real(ceil_div(tasks, threads)); }

double one_search_seconds(const Problem& problem, const SearchWork& work) {
  const std::size_t entries = is_scant(work.nodes, problem.nodes()) ? 0 : problem.nodes();
  return real(work.nodes) * kDijkstraNode + real(work.arcs) * kDijkstraArc +
         real(work.moves) * kDijkstraMove + real(entries) * kDijkstraEntry;
}

/// A search that reaches everything.
SearchWork whole_search(const Problem& problem) {
  constexpr std::size_t kUsualMoves = 5;  // as on roads
  return {problem.nodes(), problem.arcs(), kUsualMoves * problem.nodes()};
}

/// The mean work of a search, from a few that are tried.
template <class T>
SearchWork sample_searches(const Problem& problem, const Digraph<T>& graph) {
  // A search that gets this far is taken to reach everything.
  const std::size_t enough = std::clamp<std::size_t>(graph.size() / 3, 1, 16384);
  const std::size_t samples = std::min<std::size_t>(problem.rows(), 8);
  const T limit = search_limit<T>(problem);
  Dijkstra<T> search(graph, problem.control);
  const Network network = problem.metric.network();
  SearchWork total;
  std::size_t tried = 0;
  for (std::size_t spent = 0; tried < samples && spent < 2 * enough; ++tried) {
    // Multiples of the golden ratio spread evenly, however early they stop.
    const double place = std::fmod(0.5 + 0.618034 * real(tried), 1);
    const Vertex source =
        network.origin(problem.description.rows[static_cast<Vertex>(place * real(problem.rows()))]);
    const SearchWork work = search.run({&source, 1}, limit, enough);
    spent += work.nodes;
    const bool whole = work.nodes == enough;
    total.nodes += whole ? graph.size() : work.nodes;
    total.arcs += whole ? graph.weights.size() : work.arcs;
    total.moves += whole ? work.moves * graph.size() / work.nodes : work.moves;
    total.radius += work.radius;
  }
  tried = std::max<std::size_t>(tried, 1);
  return {total.nodes / tried, total.arcs / tried, total.moves / tried, total.radius / real(tried)};
}

double dijkstra_seconds(const Problem& problem, const SearchWork& work, int threads) {
  return in_parallel(problem.rows(), threads) * one_search_seconds(problem, work);
}

/// Reversing the arcs, and a search from each column. Each rank does all of that.
double backward_search_seconds(const Problem& problem, int threads) {
  return (1 + in_parallel(problem.columns(), threads)) *
             one_search_seconds(problem, whole_search(problem)) +
         real(problem.rows() * problem.columns()) * kTurnedEntry / threads;
}

/// `hops` is the mean depth of a search.
double bit_search_seconds(const Problem& problem, const SearchWork& work, double hops,
                          int threads) {
  // A node is in the frontier once for each of the batch's different distances to it.
  const double lanes = real(std::min(problem.rows(), cpu::kBitLanes));
  const double visits = std::min(lanes * real(work.nodes) / real(problem.nodes()), hops + 1);
  const double batch =
      visits * (real(problem.nodes()) * kBitSearchNode + real(problem.arcs()) * kBitSearchArc) +
      real(cpu::kBitLanes * problem.nodes()) * kBitSearchEntry * real(problem.length_bytes()) / 2;
  return in_parallel(ceil_div(problem.rows(), cpu::kBitLanes), threads) * batch;
}

template <class T>
void weigh_searches(Planner& planner) {
  const Problem& problem = planner.problem();
  const int threads = planner.threads();
  if (problem.columns() < problem.rows()) {
    planner.log([] { return "fewer columns than rows, so the next search is from each column"; });
    planner.consider(
        {Device::kCpu,
         Method::kSearch,
         backward_search_seconds(problem, threads),
         {.host_bytes = backward_search_bytes<T>(problem)},
         [&problem](const MaybeTiling&) { return backward_search_runner<T>(problem); }});
  }

  // No search beats the one that takes the arcs once for each batch, after copying them.
  const WeightProfile& weights = data_of(problem.description.graph).weights;
  const bool all_equal = weights.lightest == weights.heaviest;
  const double least = all_equal || problem.limit
                           ? bit_search_seconds(problem, {problem.nodes()}, 0, threads)
                           : dijkstra_seconds(problem, {1, problem.arcs()}, threads) / 2;
  const double copying =
      real(problem.nodes()) * kSamplingNode + real(problem.arcs()) * kSamplingArc;
  if (planner.per_rank(least) + copying >= planner.best_seconds()) return;
  const bool is_listed = problem.metric.cache().find<Digraph<T>>() != nullptr;
  const double listing_bytes = is_listed ? 0 : Digraph<T>::bytes(problem.nodes(), problem.arcs());
  if (!planner.can_spare(Method::kSearch, listing_bytes + search_bytes(problem, false))) return;

  const std::shared_ptr<const Digraph<T>> arcs = problem.metric.arcs<T>();
  planner.hold(arcs);
  const auto consider = [&](double seconds, bool bit_parallel) {
    planner.consider({Device::kCpu,
                      Method::kSearch,
                      planner.per_rank(seconds),
                      {.host_bytes = search_bytes(problem, bit_parallel)},
                      [&problem, arcs, bit_parallel](const MaybeTiling&) {
                        return search_runner(problem, arcs, bit_parallel);
                      }});
  };
  const bool few = problem.rows() <= kUnsampledRows;
  const SearchWork work = few ? whole_search(problem) : sample_searches(problem, *arcs);
  consider(dijkstra_seconds(problem, work, threads), false);
  if (!few && std::is_integral_v<T> && all_equal && number_as<double>(weights.lightest) > 0) {
    const double hops = work.radius / static_cast<double>(arcs->weights.front());
    consider(bit_search_seconds(problem, work, hops, threads), true);
  }
}

}  // namespace

void weigh_search(Planner& planner, const Target& target) {
  if (target.device != Device::kCpu) return;
  std::visit([&]<class T>(T) { weigh_searches<T>(planner); }, planner.problem().length);
}

}  // namespace apsp
