#include "engine/search/sample.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/tuning.h"
#include "engine/search/trials.h"
#include "engine/search/tuning.h"
#include "kernels/cpu/sweep.h"

namespace apsp {
namespace {

/// The arcs on the longer paths of the last search, had it gone on to settle `nodes`.
template <class T>
double hops_at(std::size_t nodes, const Digraph<T>& graph, Dijkstra<T>& search) {
  const std::span<const Vertex> settled = search.settled();
  const std::span<const T> distances = search.distances();
  std::vector<Vertex> hops(graph.size());
  for (const Vertex tail : settled) {
    const Arcs<T> arcs = graph(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const Vertex head = arcs.heads[a];
      if (join(distances[tail], arcs.weights[a]) == distances[head] && hops[head] == 0) {
        hops[head] = hops[tail] + 1;
      }
    }
  }
  const auto mean_before = [&](std::size_t end) {
    double sum = 0;
    for (std::size_t i = end / 2; i < end; ++i) sum += hops[settled[i]];
    return std::max(1.0, sum / real(end - end / 2));
  };
  // The hops are taken to go on growing by the same power of the nodes: on a plane by their root,
  // and in a small world hardly at all.
  const double last = mean_before(settled.size());
  const double growth = std::clamp(last / mean_before(ceil_div(settled.size(), 16)), 1.0, 16.0);
  return last * std::pow(growth, std::log2(real(nodes) / real(settled.size())) / 4);
}

}  // namespace

double one_search_seconds(const Problem& problem, const SearchWork& work) {
  const std::size_t entries = is_scant(work.nodes, problem.nodes()) ? 0 : problem.nodes();
  return real(work.nodes) * kDijkstraNode + real(work.arcs) * kDijkstraArc +
         real(work.moves) * kDijkstraMove + real(entries) * kDijkstraEntry;
}

SearchWork whole_search(const Problem& problem) {
  constexpr std::size_t kUsualMoves = 5;  // as on roads
  return {problem.nodes(), problem.arcs(), kUsualMoves * problem.nodes()};
}

template <class T>
SearchSample sample_searches(const Digraph<T>& graph, std::size_t count,
                             const std::function<Vertex(std::size_t)>& source, T limit,
                             const Control& control) {
  // A search that gets this far is taken to reach everything.
  const std::size_t enough = std::clamp<std::size_t>(graph.size() / 3, 1, 16384);
  constexpr std::size_t kEnoughArcs = 1 << 20;
  Dijkstra<T> search(graph, control);
  SearchWork total;
  SearchWork spent;
  double hops = 1;
  std::size_t widest = 0;
  std::size_t tried = 0;
  for (; tried < most_trials(count, 8) && spent.nodes < 2 * enough && spent.arcs < kEnoughArcs;
       ++tried) {
    const Vertex start = source(tried_row(tried, count));
    const SearchWork work = search.run({&start, 1}, limit, enough);
    spent.nodes += work.nodes;
    spent.arcs += work.arcs;
    const bool whole = work.nodes == enough;
    total.nodes += whole ? graph.size() : work.nodes;
    total.arcs += whole ? graph.weights.size() : work.arcs;
    total.moves += whole ? work.moves * graph.size() / work.nodes : work.moves;
    if (work.nodes > widest) {
      widest = work.nodes;
      hops = hops_at(whole ? graph.size() : work.nodes, graph, search);
    }
  }
  tried = std::max<std::size_t>(tried, 1);
  return {{total.nodes / tried, total.arcs / tried, total.moves / tried}, hops};
}

double relaxation_seconds(const Planner& planner, const Target& target, std::size_t nodes,
                          std::size_t arcs, const SearchSample& sample) {
  const Problem& problem = planner.problem();
  const std::size_t lanes = cpu::kLineBytes / problem.length_bytes();
  // The lines are filled, and then taken from beyond the cache.
  const double besides =
      real(nodes) * kRelaxationSetupNode + real(arcs) * kRelaxationSetupArc +
      planner.per_rank(kRelaxedPairs * real(problem.rows()) * real(nodes) * target.rates.pair);
  // Where searches are short, each lane's reaches other lines.
  const double reached = std::min(1.0, real(sample.work.nodes * lanes) / real(nodes + 1));
  const double pass =
      reached * real(arcs + 3 * nodes) * real(lanes) * target.rates.shortcut;  // of 512 bytes
  const std::size_t panels = ceil_div(problem.rows(), lanes);
  if (target.device == Device::kCpu) {
    const double slowness = kPull * cache_misses(target.device, nodes);
    const double passes = kLeastPasses + kPassesPerHop * sample.hops;
    return besides +
           planner.per_rank(real(round_up(panels, planner.threads())) * passes * pass * slowness);
  }
  const double launches = real(ceil_div(panels, gpu::kRelaxedStrips)) * gpu::kStepSeconds;
  return besides + planner.per_rank(sample.hops * (real(panels) * pass + 2 * launches));
}

#define APSP_INSTANTIATE(T)                                                           \
  template SearchSample sample_searches(const Digraph<T>&, std::size_t,               \
                                        const std::function<Vertex(std::size_t)>&, T, \
                                        const Control&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
