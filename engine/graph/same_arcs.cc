#include "engine/graph/same_arcs.h"

#include <atomic>
#include <mutex>

#include "engine/graph/adjacency_builder.h"
#include "engine/graph/weight_profiler.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"

namespace apsp {
namespace {

constexpr std::size_t kWeightsPerTask = 1 << 15;

/// Nothing unless all are finite.
template <class W>
std::optional<WeightProfile> finite_profile(const std::vector<W>& weights, const Control& control) {
  WeightProfiler<W> whole;
  std::mutex merging;
  std::atomic<bool> finite = true;
  const auto profile = [&](std::size_t first, std::size_t last, int) {
    check_stop(control);
    WeightProfiler<W> profiler;
    for (std::size_t e = first; e < last; ++e) {
      if (!(weights[e] > -kNoPath<W> && weights[e] < kNoPath<W>)) return finite.store(false);
      profiler.add(weights[e]);
    }
    const std::lock_guard lock(merging);
    whole.merge(profiler);
  };
  cpu::parallel_ranges(weights.size(), kWeightsPerTask, thread_count(control), profile);
  return finite ? std::optional(whole.profile()) : std::nullopt;
}

}  // namespace

bool weigh_same_arcs(const Graph& old, const Weights& weights, GraphData& renewed,
                     const Control& control) {
  if (!has_arc_for_each_way(data_of(old))) return false;
  const auto weigh = [&]<class W>(const std::vector<W>& of_edges) {
    if (of_edges.size() != old.listed_edges()) return false;
    const std::optional<WeightProfile> profile = finite_profile(of_edges, control);
    if (!profile) return false;
    const std::shared_ptr<const ArcEdges> edges = arc_edges(old, control);
    const std::size_t count = edges->of.size();
    const auto gather = [&]<class Stored>(std::vector<Stored>& of_arcs) {
      require_memory(control, static_cast<double>(count * sizeof(Stored)), "the new weights");
      reserve_large(of_arcs, count);
      of_arcs.resize(count);
      for_each_in_parallel(count, kWeightsPerTask, control, [&](std::size_t a) {
        of_arcs[a] = static_cast<Stored>(of_edges[edges->of[a]]);
      });
    };
    std::visit(gather, renewed.form.emplace<ArcWeights>(list_for(*profile)));
    renewed.arcs = count;
    renewed.weights = *profile;
    renewed.own_weights.values = std::vector<W>();
    return true;
  };
  return std::visit(weigh, weights);
}

}  // namespace apsp
