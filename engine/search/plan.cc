#include "engine/search/plan.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/runtime/tuning.h"
#include "engine/search/hop_graph.h"
#include "engine/search/runners.h"
#include "engine/search/sample.h"
#include "engine/search/tuning.h"
#include "kernels/cpu/bit_search.h"

namespace apsp {
namespace {

/// The time of `tasks` equal tasks of one second each.
double in_parallel(std::size_t tasks, int threads) { return real(ceil_div(tasks, threads)); }

double dijkstra_seconds(const Problem& problem, const SearchWork& work, int threads) {
  return in_parallel(problem.rows(), threads) * one_search_seconds(problem, work);
}

/// Reversing the arcs, and a search from each column. Each rank does all of that.
double backward_search_seconds(const Problem& problem, int threads) {
  return (1 + in_parallel(problem.columns(), threads)) *
             one_search_seconds(problem, whole_search(problem)) +
         real(problem.rows() * problem.columns()) * kTurnedEntry / threads;
}

double bit_search_seconds(const Planner& planner, const Target& target,
                          const SearchSample& sample) {
  const Problem& problem = planner.problem();
  const double nodes = real(problem.nodes());
  const double arcs = real(problem.arcs());
  const double laying_out = (nodes * kHopGraphNode + arcs * kHopGraphArc) / planner.threads();
  const bool has_rows = planner.asked().question.reads_rows();
  const double entries = has_rows ? real(problem.rows()) * real(problem.columns()) : 0;
  const double levels = sample.hops + 2;
  if (target.device == Device::kCuda) {
    const std::size_t strips = ceil_div(problem.rows(), gpu::kStripBytes * 8);
    const double pull = real(gpu::kStripBytes / problem.length_bytes()) * target.rates.shortcut;
    const double strip =
        (std::max(gpu::kBitArcPulls, levels / 4) * arcs + gpu::kBitLevelPulls * levels * nodes) *
        pull;
    const double steps = levels * (real(ceil_div(strips, gpu::kBitStrips)) * gpu::kStepSeconds +
                                   real(problem.rows()) * kBitSearchLane);
    return laying_out +
           planner.per_rank(std::max(real(strips) * strip, steps) + entries * target.rates.pair);
  }
  // A node is in the frontier once for each of the panel's different distances to it.
  const double lanes = real(std::min(problem.rows(), cpu::kBitLanes));
  const double visits = std::min(lanes * real(sample.work.nodes) / nodes, sample.hops);
  const double panel = (visits + 1) * nodes * kBitSearchNode + visits * arcs * kBitSearchArc +
                       levels * lanes * kBitSearchLane;
  const int threads = search_threads(problem, SearchKind::kBits, planner.threads());
  return laying_out +
         planner.per_rank(in_parallel(ceil_div(problem.rows(), cpu::kBitLanes), threads) * panel +
                          entries * real(problem.length_bytes()) * kBitSearchByte / threads);
}

SearchKind panel_kind(const Problem& problem) {
  return has_equal_weights(problem.description) ? SearchKind::kBits : SearchKind::kRelaxation;
}

double search_seconds(const Planner& planner, const Target& target, SearchKind kind,
                      const SearchSample& sample) {
  const Problem& problem = planner.problem();
  if (kind == SearchKind::kDijkstra) {
    return planner.per_rank(dijkstra_seconds(problem, sample.work, planner.threads()));
  }
  if (kind == SearchKind::kBits) {
    return target.rates.start + bit_search_seconds(planner, target, sample);
  }
  const double idling =
      target.device == Device::kCuda
          ? 1
          : real(planner.threads()) /
                search_threads(problem, SearchKind::kRelaxation, planner.threads());
  return target.rates.start +
         idling * relaxation_seconds(planner, target, problem.nodes(), problem.arcs(), sample);
}

template <class T>
void weigh_backward_search(Planner& planner) {
  const Problem& problem = planner.problem();
  planner.log([] { return "fewer columns than rows, so the next search is from each column"; });
  planner.consider({Device::kCpu,
                    Method::kSearch,
                    backward_search_seconds(problem, planner.threads()),
                    {.host_bytes = backward_search_bytes<T>(problem)},
                    [&problem](const MaybeTiling&) { return backward_search_runner<T>(problem); }});
}

/// Of the problem's rows. The first device to ask has it taken.
template <class T>
SearchSample sample_rows(Planner& planner, const Digraph<T>& arcs) {
  const Problem& problem = planner.problem();
  if (!planner.search_sample) {
    const Network network = problem.metric.network();
    const auto source = [&](std::size_t row) {
      return network.origin(problem.description.rows[row]);
    };
    planner.search_sample = std::make_shared<SearchSample>(sample_searches<T>(
        arcs, problem.rows(), source, search_limit<T>(problem), problem.control));
  }
  return *std::static_pointer_cast<const SearchSample>(planner.search_sample);
}

template <class T>
Candidate search_candidate(const Planner& planner, Device device, SearchKind kind,
                           const std::shared_ptr<const Digraph<T>>& arcs, double seconds) {
  const Problem& problem = planner.problem();
  const SearchBytes bytes = search_bytes<T>(problem, kind);
  if constexpr (gpu::kBuilt) {
    if (device == Device::kCuda) {
      gpu::Needs needs = gpu::search_needs<T>(problem, kind);
      needs.host_bytes += bytes.shared;
      const std::size_t lanes = planner.asked().overrides.panel_lanes;
      return {device, Method::kSearch, seconds, needs, [=, &problem](const MaybeTiling&) {
                return gpu::search_runner(problem, arcs, kind, lanes);
              }};
    }
  }
  return {device,
          Method::kSearch,
          seconds,
          {.host_bytes = bytes.shared + bytes.worker},
          [=, &problem](const MaybeTiling&) { return search_runner(problem, arcs, kind); }};
}

template <class T>
void weigh_searches(Planner& planner, const Target& target) {
  const Problem& problem = planner.problem();
  const bool on_cpu = target.device == Device::kCpu;
  const Searches allowed = on_cpu ? planner.asked().overrides.searches : Searches::kInPanels;
  if (allowed != Searches::kInPanels && problem.columns() < problem.rows()) {
    weigh_backward_search<T>(planner);
  }
  const bool is_sampled = problem.rows() > kUnsampledRows || allowed == Searches::kInPanels;
  std::vector<SearchKind> kinds;
  if (allowed != Searches::kInPanels) kinds.push_back(SearchKind::kDijkstra);
  if (allowed != Searches::kSingly && is_sampled) kinds.push_back(panel_kind(problem));

  // At best, searches end at once under a cutoff, and otherwise scan the arcs with no other work.
  const SearchSample best_case{problem.limit ? SearchWork{1}
                                             : SearchWork{problem.nodes() / 2, problem.arcs() / 2}};
  const double copying = planner.search_sample ? 0
                                               : real(problem.nodes()) * kSamplingNode +
                                                     real(problem.arcs()) * kSamplingArc;
  std::erase_if(kinds, [&](SearchKind kind) {
    return search_seconds(planner, target, kind, best_case) + copying >= planner.best_seconds();
  });
  if (kinds.empty()) return;
  const bool is_listed = problem.metric.cache().find<Digraph<T>>() != nullptr;
  const double listing_bytes = is_listed ? 0 : Digraph<T>::bytes(problem.nodes(), problem.arcs());
  const double sampling_bytes = search_bytes<T>(problem, SearchKind::kDijkstra).worker;
  if (!planner.can_spare(Method::kSearch, listing_bytes + sampling_bytes)) return;

  const std::shared_ptr<const Digraph<T>> arcs = problem.metric.arcs<T>();
  planner.hold(arcs);
  const SearchSample sample =
      is_sampled ? sample_rows(planner, *arcs) : SearchSample{whole_search(problem)};
  for (const SearchKind kind : kinds) {
    if (kind != SearchKind::kDijkstra) {
      planner.log([&] {
        return fmt::format("paths have about {:.3g} arcs; the next search {}", sample.hops,
                           kind == SearchKind::kBits ? "is bit-parallel" : "relaxes panels");
      });
    }
    planner.consider(search_candidate(planner, target.device, kind, arcs,
                                      search_seconds(planner, target, kind, sample)));
  }
}

}  // namespace

void weigh_search(Planner& planner, const Target& target) {
  std::visit([&]<class T>(T) { weigh_searches<T>(planner, target); }, planner.problem().length);
}

bool is_small_world(const Planner& planner) {
  const auto* sample = static_cast<const SearchSample*>(planner.search_sample.get());
  return sample != nullptr && sample->hops <= std::log2(real(planner.problem().nodes()));
}

}  // namespace apsp
