// Within a strong component, no distance exceeds the way through one hub. A route meets each
// component once, so those bounds add up along the components' acyclic graph.
#include "engine/metric/distance_bound.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "engine/graph/components.h"
#include "engine/metric/dijkstra.h"
#include "engine/metric/lengths.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

using Weight = std::int64_t;
constexpr Int128 kUnbounded = Int128{1} << 120;

/// The arcs that the hub searches use. Of a dense graph these are each node's lightest, as a copy
/// of them all would outweigh its matrix.
struct Skeleton {
  Digraph<Weight> graph;
  std::vector<Weight> heaviest;  ///< Of all the arcs from each node; empty if `graph` has them all.
};

constexpr std::size_t kLightest = 16;

/// Nothing, and soon, if a node has arcs but none below `limit`: then neither are its distances.
std::optional<Skeleton> lightest_arcs(const Problem& problem, Weight limit) {
  const std::size_t n = problem.nodes();
  Skeleton skeleton{{{{}, std::vector<Vertex>(n * kLightest)}, std::vector<Weight>(n * kLightest)},
                    std::vector<Weight>(n)};
  for (std::size_t node = 0; node <= n; ++node)
    skeleton.graph.heads.first.push_back(node * kLightest);
  std::atomic<bool> too_far = false;
  const auto pick = [&](Vertex node, Arcs<Weight> arcs) {
    Vertex* heads = &skeleton.graph.heads.all[node * kLightest];
    Weight* weights = &skeleton.graph.weights[node * kLightest];
    std::fill_n(heads, kLightest, node);  // places left over are harmless loops
    std::fill_n(weights, kLightest, kNoPath<Weight>);
    Weight* worst = weights;
    Weight heaviest = 0;
    // Starting at a scattered place spreads ties over all heads.
    std::size_t a = arcs.size() * (node * 2654435761U) >> 32;
    for (std::size_t seen = 0; seen < arcs.size(); ++seen, a = a + 1 == arcs.size() ? 0 : a + 1) {
      heaviest = std::max(heaviest, arcs.weights[a]);
      if (arcs.weights[a] >= *worst) continue;
      *worst = arcs.weights[a];
      heads[worst - weights] = arcs.heads[a];
      worst = std::max_element(weights, weights + kLightest);
    }
    skeleton.heaviest[node] = heaviest;
    if (arcs.size() > 0 && *std::min_element(weights, weights + kLightest) >= limit) too_far = true;
  };
  cpu::parallel_ranges(n, 4 * rows_per_task(n), thread_count(problem.control),
                       [&](std::size_t first, std::size_t last, int) {
                         check_stop(problem.control);
                         LengthReader<Weight> read(problem);
                         for (Vertex node = first; node < last && !too_far; ++node) {
                           pick(node, read(node));
                         }
                       });
  if (too_far) return std::nullopt;
  return skeleton;
}

std::optional<Skeleton> skeleton_of(const Problem& problem, Weight limit) {
  const std::size_t n = problem.nodes();
  const std::size_t arcs = problem.arcs();
  const bool whole = arcs <= 4 * kLightest * n;
  require_memory(problem.control, 3 * Digraph<Weight>::bytes(n, whole ? arcs : kLightest * n),
                 "bounding the distances");
  return whole ? Skeleton{problem.metric.list_arcs<Weight>(), {}} : lightest_arcs(problem, limit);
}

/// For each component, the farthest way to its hub plus the farthest way from it. Nothing if
/// either is above `limit`.
std::optional<std::vector<Int128>> spans(const Digraph<Weight>& graph, const Components& parts,
                                         bool symmetric, Weight limit, const Control& control) {
  std::vector<Vertex> hubs(parts.count, kNoVertex);
  for_each_index(graph.size(), control, [&](std::size_t node) {
    Vertex& hub = hubs[parts.of[node]];
    if (hub == kNoVertex || graph(node).size() > graph(hub).size()) hub = node;
  });

  std::vector<Int128> span(parts.count);
  const auto add_farthest = [&](const Digraph<Weight>& inner, int times) {
    Dijkstra<Weight> search(inner, control);
    if (search.run(hubs, limit).nodes < graph.size()) return false;
    std::vector<Weight> farthest(parts.count);
    for (Vertex node = 0; node < graph.size(); ++node) {
      farthest[parts.of[node]] = std::max(farthest[parts.of[node]], search.distances()[node]);
    }
    for (std::size_t part = 0; part < parts.count; ++part)
      span[part] += Int128{times} * farthest[part];
    return true;
  };
  // No arc of a symmetric graph leaves its component.
  if (symmetric) return add_farthest(graph, 2) ? std::optional(span) : std::nullopt;

  Digraph<Weight> inner;
  for_each_index(graph.size(), control, [&](std::size_t node) {
    const Arcs<Weight> arcs = graph(node);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      if (parts.of[arcs.heads[a]] == parts.of[node]) inner.add(arcs.heads[a], arcs.weights[a]);
    }
    inner.end_node();
  });
  if (!add_farthest(inner, 1) || !add_farthest(inner.reversed(control), 1)) return std::nullopt;
  return span;
}

/// The longest path through the components, each counting its span.
Int128 longest_chain(const Digraph<Weight>& graph, const Components& parts,
                     const std::vector<Int128>& span) {
  const Groups members = members_of(parts.of, parts.count);
  std::vector<Int128> chain = span;
  for (const Vertex node : members.all) {
    const Vertex part = parts.of[node];
    const Arcs<Weight> arcs = graph(node);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      if (const Vertex next = parts.of[arcs.heads[a]]; next != part) {
        chain[part] = std::max(chain[part], span[part] + arcs.weights[a] + chain[next]);
      }
    }
  }
  return std::ranges::max(chain);
}

/// With arcs left out, a route may take the components in any order, and leave each by any arc.
Int128 any_chain(const std::vector<Weight>& heaviest, const Components& parts,
                 const std::vector<Int128>& span) {
  std::vector<Weight> exit(parts.count);
  for (Vertex node = 0; node < heaviest.size(); ++node) {
    exit[parts.of[node]] = std::max(exit[parts.of[node]], heaviest[node]);
  }
  const Int128 exits = std::accumulate(exit.begin(), exit.end(), Int128{0});
  return std::accumulate(span.begin(), span.end(), exits - std::ranges::min(exit));
}

/// Whether a short search meets a distance above `limit`, which spares the long ones.
bool soon_exceeds(const Digraph<Weight>& graph, Weight limit, const Control& control) {
  const auto middle = static_cast<Vertex>(graph.size() / 2);
  const SearchWork work =
      Dijkstra<Weight>(graph, control).run({&middle, 1}, kNoPath<Weight>, graph.size() / 16);
  return work.radius > static_cast<double>(limit);
}

struct TightBound {
  Int128 distance;

  static double bytes() { return sizeof(TightBound); }
};

Int128 hub_bound(const Problem& problem, Weight limit) {
  const std::optional<Skeleton> skeleton = skeleton_of(problem, limit);
  if (!skeleton) return kUnbounded;
  const auto& [graph, heaviest] = *skeleton;
  if (heaviest.empty() && soon_exceeds(graph, limit, problem.control)) return kUnbounded;
  const Components parts = strong_components(graph.heads.first, graph.heads.all, problem.control);
  const bool symmetric = heaviest.empty() && problem.network.is_symmetric();
  const auto span = spans(graph, parts, symmetric, limit, problem.control);
  if (!span) return kUnbounded;
  const Int128 bound = symmetric          ? std::ranges::max(*span)
                       : heaviest.empty() ? longest_chain(graph, parts, *span)
                                          : any_chain(heaviest, parts, *span);
  // A chain this long may include a weight that was capped.
  return bound < kNoPath<Weight> ? bound : kUnbounded;
}

/// The arcs below `weight`.
Lists<Vertex> arcs_below(const Digraph<double>& graph, double weight, const Control& control) {
  require_memory(control, graph.heads.bytes(), "checking for overflow");
  Lists<Vertex> light;
  light.all.reserve(graph.heads.all.size());
  for_each_index(graph.size(), control, [&](Vertex node) {
    const Arcs<double> arcs = graph(node);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      if (arcs.weights[a] < weight) light.all.push_back(arcs.heads[a]);
    }
    light.close();
  });
  return light;
}

/// Only huge weights can make floats overflow. Beside those, a strong component of the other arcs
/// is as one node. So one source in each is enough, and none if the arcs between them add up to
/// little.
void thin_out_sources(std::vector<Vertex>& sources, const Problem& problem,
                      const Digraph<double>& graph, double ceiling) {
  const double negligible = ceiling * 0x1p-20;
  if (problem.metric.depth() / problem.scale() > negligible) return;
  const Lists<Vertex> light =
      arcs_below(graph, negligible / static_cast<double>(graph.size()), problem.control);
  const Components parts = strong_components(light.first, light.all, problem.control);
  std::vector<double> heaviest_exit(parts.count);
  for_each_index(graph.size(), problem.control, [&](Vertex node) {
    const Arcs<double> arcs = graph(node);
    double& heaviest = heaviest_exit[parts.of[node]];
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      if (parts.of[arcs.heads[a]] != parts.of[node]) heaviest = std::max(heaviest, arcs.weights[a]);
    }
  });
  if (std::accumulate(heaviest_exit.begin(), heaviest_exit.end(), 0.0) < ceiling) sources.clear();
  std::vector<bool> has_source(parts.count);
  std::vector<Vertex> kept;
  for (const Vertex source : sources) {
    if (!has_source[parts.of[source]]) kept.push_back(source);
    has_source[parts.of[source]] = true;
  }
  sources = std::move(kept);
}

/// Whether a counted node has a path in `row`, but one so long that it was capped.
template <class T>
bool hides_a_path(const Digraph<T>& graph, std::span<const T> row, std::span<const Vertex> settled,
                  const std::vector<bool>& counts) {
  std::vector<Vertex> open(settled.begin(), settled.end());
  std::vector<bool> is_capped(graph.size());
  while (!open.empty()) {
    const Vertex tail = open.back();
    open.pop_back();
    for (const Vertex head : graph(tail).heads) {
      if (row[head] != kNoPath<T> || is_capped[head]) continue;
      if (counts[head]) return true;
      is_capped[head] = true;
      open.push_back(head);
    }
  }
  return false;
}

}  // namespace

Int128 reduced_distance_bound(const Problem& problem, std::int64_t depth, std::int64_t ceiling) {
  const GraphData& graph = data_of(problem.network.graph());
  const std::size_t n = graph.topology->vertices;
  if (n == 0) return 0;
  const Weight heaviest =
      graph.weights.decimals == 0
          ? std::get<Weight>(graph.weights.heaviest)
          : std::llround(std::get<double>(graph.weights.heaviest) * problem.scale());
  const bool complete = graph.arcs == n * (n - 1) && graph.traits.no_through.empty();
  const auto bound_by = [&](std::size_t hops) {
    return Int128{std::max<Weight>(heaviest, 0)} * hops + depth;
  };
  const Int128 bound = bound_by(complete ? 1 : problem.metric.most_hops());

  // Below this size, narrower lengths save less than the searches cost.
  constexpr std::size_t kWorthNarrowing = 400;
  Weight goal = 0;
  if (bound + depth >= kNoPath<std::int16_t> && n >= kWorthNarrowing) goal = kNoPath<std::int16_t>;
  if (bound + depth >= kNoPath<std::int32_t>) goal = kNoPath<std::int32_t>;
  if (bound + depth >= ceiling) goal = ceiling;
  // Nor do they pay for a row or two, which take no longer to find than the bound does.
  constexpr std::size_t kFewRows = 2;
  Cache& cache = problem.metric.cache();
  if (goal == 0 || (goal < ceiling && problem.rows() <= kFewRows && !cache.find<TightBound>()))
    return bound;
  // A graph has one goal for each ceiling, and one ceiling.
  const auto tighten = [&]() -> TightBound {
    // With so few arcs it is likely in small pieces, whose sizes cost less than the searches.
    if (graph.arcs < 2 * n && goal == kNoPath<std::int16_t>) {
      const Int128 in_piece =
          bound_by(weak_components(problem.network.graph(), problem.control).largest().size());
      if (in_piece + depth < goal) return {in_piece};
    }
    return {hub_bound(problem, goal)};
  };
  return std::min(bound, cache.get(problem.control, tighten)->distance);
}

template <class T>
bool distances_stay_below(const Problem& problem, T ceiling) {
  const auto arcs = problem.metric.arcs<T>();
  const Digraph<T>& graph = *arcs;
  const Network network = problem.metric.network();
  const std::vector<T> potentials = problem.metric.potentials<T>(network);
  const T limit = search_limit<T>(problem);
  const Restore<T> restore = problem.restore<T>();
  // A problem with no columns is prepared for any pairs.
  std::vector<bool> counts(graph.size(), problem.columns() == 0);
  for (const Vertex v : problem.description.columns) counts[network.destination(v)] = true;
  const auto row_fits = [&](Vertex source, Dijkstra<T>& search) {
    search.run({&source, 1}, limit);
    const std::span<const T> row = search.distances();
    for (const Vertex node : search.settled()) {
      using Sum = std::conditional_t<std::is_integral_v<T>, Int128, double>;
      const Sum shift = potentials.empty() ? 0 : potentials[node] - potentials[source];
      const Sum distance = row[node] + shift;
      if (counts[node] && distance >= ceiling && distance <= restore.limit) return false;
    }
    return limit != kNoPath<T> || !hides_a_path(graph, row, search.settled(), counts);
  };
  std::vector<Vertex> sources;
  for (const Vertex v : problem.description.rows) sources.push_back(network.origin(v));
  if constexpr (std::is_floating_point_v<T>) thin_out_sources(sources, problem, graph, ceiling);
  if (problem.control.log) {
    problem.control.log(fmt::format("checking {} rows for overflow", sources.size()));
  }
  constexpr std::size_t kSearchBytesPerNode = 96;
  const auto threads = static_cast<int>(
      affordable(problem.control, thread_count(problem.control),
                 static_cast<double>(graph.size() * kSearchBytesPerNode), kWorkerMemoryFraction));
  std::vector<cpu::Private<Dijkstra<T>>> searches(threads, {{graph, problem.control}});
  std::atomic<bool> fits = true;
  cpu::parallel_for(sources.size(), threads, [&](std::size_t i, int worker) {
    if (!fits) return;
    if (worker == 0) report(problem.control, "checking for overflow", fraction(i, sources.size()));
    if (!row_fits(sources[i], searches[worker].value)) fits = false;
  });
  return fits;
}

template bool distances_stay_below(const Problem&, std::int64_t);
template bool distances_stay_below(const Problem&, double);

}  // namespace apsp
