// A panel of nearby sources reaches a region little larger than each of them does. A worker finds
// that region, copies it as a graph of its own, and counts there as it would in the whole. Arcs
// keep their order, so the loads have the same bits.
#include "engine/routes/region_loads.h"

#include "engine/routes/load_job.h"
#include "engine/routes/tuning.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/search/reach.h"
#include "kernels/cpu/brandes.h"
#include "kernels/cpu/region.h"

namespace apsp {
namespace {

/// The arcs between the nodes of a region.
template <class W>
struct RegionArcs {
  std::vector<std::size_t> first;
  std::vector<Vertex> others;
  std::vector<W> weights;
  std::vector<std::size_t> originals;

  RouteArcs copy(const Digraph<W>& graph, const cpu::Region& region) {
    first.resize(region.nodes.size() + 1);
    std::size_t kept = 0;
    for (std::size_t place = 0; place < region.nodes.size(); ++place) {
      const std::size_t begin = graph.heads.first[region.nodes[place]];
      const std::size_t end = graph.heads.first[region.nodes[place] + 1];
      if (const std::size_t most = kept + end - begin; most > others.size()) {
        others.resize(most);
        weights.resize(most);
        originals.resize(most);
      }
      for (std::size_t a = begin; a < end; ++a) {
        others[kept] = region.place_of[graph.heads.all[a]];
        weights[kept] = graph.weights[a];
        originals[kept] = a;
        kept += others[kept] != kNoIndex ? 1 : 0;
      }
      first[place + 1] = kept;
    }
    return {first.data(), others.data()};
  }
};

template <class W>
class RegionWorker {
 public:
  /// If a region is the whole graph.
  static double bytes(const RouteGraph& graph) {
    const Routes& routes = graph.routes();
    return cpu::RoutePanel::bytes(routes) + 2 * Digraph<W>::bytes(routes.nodes, routes.arcs) +
           static_cast<double>(routes.nodes * (cpu::Region::kBytesPerNode + sizeof(double)) +
                               2 * (routes.arcs + graph.words()) * sizeof(std::uint64_t));
  }

  RegionWorker(const LoadSources& job, const cpu::RegionLimits<W>& limits, const Control& control)
      : job_(job),
        arcs_(std::get<RouteGraph::BothWays<W>>(job.graph.arcs())),
        limits_(limits),
        heartbeat_([&control](double) { check_stop(control); }),
        region_(job.graph.routes().nodes),
        panel_(job.graph.routes()),
        words_(job.graph.words()) {}

  /// Takes up to kRouteLanes of the table's rows.
  void add(std::span<const Vertex> rows) {
    W* const lines = reinterpret_cast<W*>(panel_.lines.get());
    search(rows, lines);
    const Routes routes = copy_region();
    const W* const weights_in = (arcs_.turned ? in_ : out_).weights.data();
    cpu::mark_tight_arcs(routes, {out_.weights.data(), weights_in, job_.graph.slack()}, lines,
                         panel_.tight_out.data(), panel_.tight_in.data());
    panel_.junctions.resize(routes.nodes);
    if (const cpu::RouteLanes stuck = cpu::add_loads(routes, panel_, heartbeat_); stuck != 0) {
      const unsigned lane = std::countr_zero(stuck);
      std::vector<std::size_t> arcs = cpu::stuck_arcs(routes, panel_, lane);
      for (std::size_t& arc : arcs) arc = out_.originals[arc];
      throw job_.graph.light_cycle_error(job_.table.rows[rows[lane]], arcs);
    }
    for (std::size_t i = 0; i < region_words_.size() / 2; ++i) {
      const std::size_t place = i < routes.nodes
                                    ? region_.nodes[i]
                                    : job_.graph.routes().nodes + out_.originals[i - routes.nodes];
      words_[2 * place] += region_words_[2 * i];
      words_[2 * place + 1] += region_words_[2 * i + 1];
    }
  }

  std::span<const std::uint64_t> words() const { return words_; }

 private:
  void search(std::span<const Vertex> rows, W* lines) {
    const auto lane = [&](std::size_t l) { return job_.graph.lane(job_.table.rows[rows[l]], l); };
    std::array<Vertex, cpu::kRouteLanes> sources;
    for (std::size_t l = 0; l < rows.size(); ++l) sources[l] = lane(l).source;
    cpu::search_region(job_.graph.routes().out, arcs_.out.weights.data(),
                       std::span<const Vertex>(sources.data(), rows.size()), limits_, region_,
                       lines, panel_.counted.data(), heartbeat_);
    panel_.lanes = {};
    for (Vertex l = 0; l < rows.size(); ++l) {
      const Vertex self = region_.place_of[lane(l).self];
      panel_.lanes[l] = {l, self, l};
      if (self != l && self != kNoIndex) lines[self * cpu::kRouteLanes + l] = kUnreached<W>;
    }
  }

  Routes copy_region() {
    Routes routes = job_.graph.routes();
    ends_.clear();
    for (const Vertex node : region_.nodes) ends_.push_back(routes.ends[node]);
    routes.ends = ends_.data();
    routes.nodes = region_.nodes.size();
    routes.out = out_.copy(arcs_.out, region_);
    routes.in = arcs_.turned ? in_.copy(*arcs_.turned, region_) : routes.out;
    routes.arcs = out_.first.back();
    region_words_.assign(2 * (routes.nodes + (routes.of_arcs ? routes.arcs : 0)), 0);
    routes.words = region_words_.data();
    return routes;
  }

  const LoadSources& job_;
  const RouteGraph::BothWays<W>& arcs_;
  cpu::RegionLimits<W> limits_;
  Heartbeat heartbeat_;
  cpu::Region region_;
  RegionArcs<W> out_;
  RegionArcs<W> in_;
  std::vector<double> ends_;
  std::vector<std::uint64_t> region_words_;
  cpu::RoutePanel panel_;
  std::vector<std::uint64_t> words_;
};

template <class W>
cpu::RegionLimits<W> region_limits(const Problem& problem, const Digraph<W>& arcs) {
  const W cutoff = longest_counted<W>(problem);
  const W longest = std::is_integral_v<W> ? kNoPath<W> - 1 : cutoff;
  const auto clamped = [](DoubleDouble length, W most) {
    return std::clamp<W>(length.as<W>(), 0, std::max<W>(0, most));
  };
  double sum = 0;
  for (const W weight : arcs.weights) sum += std::abs(static_cast<double>(weight));
  // Over negative arcs, a route can come back from beyond the cutoff.
  const W limit = clamped(cutoff + problem.metric.depth(), longest);
  return {cutoff, limit,
          clamped(kStrideArcs * sum / static_cast<double>(arcs.weights.size() + 1), limit)};
}

template <class W>
Loads count_regions(const Problem& problem, const LoadSources& job, const Digraph<W>& arcs) {
  const Control& control = problem.control;
  const std::span<const Vertex> rows = job.sources;
  const cpu::RegionLimits<W> limits = region_limits(problem, arcs);
  const double bytes = RegionWorker<W>::bytes(job.graph);
  require_memory(control, bytes, "counting shortest paths");
  std::vector<cpu::Private<std::optional<RegionWorker<W>>>> workers(
      affordable(control, thread_count(control), bytes, kWorkerMemoryFraction));
  const auto count = [&](std::size_t first, std::size_t last, int index) {
    if (index == 0) report(control, "counting paths", fraction(first, rows.size()));
    std::optional<RegionWorker<W>>& worker = workers[index].value;
    if (!worker) worker.emplace(job, limits, control);
    worker->add(rows.subspan(first, last - first));
  };
  cpu::parallel_ranges(rows.size(), cpu::kRouteLanes, static_cast<int>(workers.size()), count);
  std::vector<std::uint64_t> words(job.graph.words());
  for (const auto& [worker] : workers) {
    if (worker) std::ranges::transform(words, worker->words(), words.begin(), std::plus());
  }
  return job.loads(words);
}

}  // namespace

bool suits_regions(const Problem& problem) {
  // Rounding could make a light cycle of floats negative.
  return (problem.description.decimals || problem.metric.depth() == 0) &&
         usual_reach(problem).nodes < problem.nodes();
}

Loads count_in_regions(const Problem& problem, const LoadRequest& request, Team& team,
                       std::span<const Vertex> own_rows) {
  const LoadSources job(problem.description, as_searched(problem), {}, request, team, own_rows,
                        cpu::kRouteLanes, problem.control);
  return std::visit([&](const auto& arcs) { return count_regions(problem, job, arcs.out); },
                    job.graph.arcs());
}

}  // namespace apsp
