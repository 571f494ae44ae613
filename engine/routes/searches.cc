// Two searches, from the ends towards each other, have met on a shortest path once their horizons
// add up to the best way through a node that both have reached (Pohl 1971).
#include "engine/routes/searches.h"

#include <algorithm>
#include <mutex>

#include "engine/metric/dijkstra.h"
#include "engine/routes/walk.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

/// A search from both ends costs at most about half a row, and beyond a few dozen rows the other
/// methods are far quicker for each.
constexpr std::size_t kPairsPerRow = 2;
constexpr std::size_t kMostSearchedPairs = 32;

/// The arcs forwards, and then backwards.
template <class T>
using BothWays = std::array<std::shared_ptr<const Digraph<T>>, 2>;

template <class T>
class PairSearch {
 public:
  /// Two rows, the settled nodes, the heaps and a walk.
  static double bytes(std::size_t nodes) {
    return static_cast<double>(nodes * (64 + 2 * sizeof(T)));
  }

  PairSearch(const BothWays<T>& arcs, const Control& control)
      : sides_{{{*arcs[0], control}, {*arcs[1], control}}} {}

  /// The nodes of a shortest path, or perhaps none if that is longer than `limit`.
  std::vector<Vertex> path(const BothWays<T>& arcs, std::array<Vertex, 2> ends, T limit,
                           const Control& control) {
    for (const int side : {0, 1}) {
      sides_[side].use(*arcs[side], control);
      sides_[side].run({&ends[side], 1}, limit, 0);
    }
    const Vertex middle = meet(limit);
    if (middle == kNoVertex) return {};
    const std::span<const Vertex> there = walk_back(middle, ends[0], 0, *arcs[1]);
    // The halves could cross on a cycle of weight 0, but not before the first node that is as good.
    const auto turn =
        std::ranges::find_if(there, [&](Vertex node) { return through(node) <= through(middle); });
    std::vector<Vertex> nodes(there.begin(), turn);
    const std::span<const Vertex> on = walk_back(*turn, ends[1], 1, *arcs[0]);
    nodes.insert(nodes.end(), on.rbegin(), on.rend());
    return nodes;
  }

 private:
  T through(Vertex node) { return join(sides_[0].distances()[node], sides_[1].distances()[node]); }

  Vertex meet(T limit) {
    constexpr std::size_t kNodesPerTurn = 8;
    Vertex middle = kNoVertex;
    T best = kNoPath<T>;
    std::array<SearchWork, 2> work;
    for (;;) {
      const T covered = join(sides_[0].horizon(), sides_[1].horizon());
      if (covered >= best || covered > limit) return middle;
      const int side = work[1].arcs + work[1].nodes < work[0].arcs + work[0].nodes ? 1 : 0;
      const std::size_t known = work[side].nodes;
      work[side] = sides_[side].advance(kNodesPerTurn);
      for (const Vertex node : sides_[side].settled().subspan(known)) {
        if (through(node) < best) best = through(middle = node);
      }
    }
  }

  /// The path from `end`, where a side started, to `node`. `against` has that side's arcs turned.
  std::span<const Vertex> walk_back(Vertex node, Vertex end, int side, const Digraph<T>& against) {
    const std::span<const T> distances = sides_[side].distances();
    // These are the search's own sums, so floats need no slack.
    return walk_.run(
        distances.size(), node, [&](Vertex next) { return next == end; },
        [&](Vertex here, bool thorough, const auto& offer) {
          const Arcs<T> arcs = against(here);
          for (std::size_t a = 0; a < arcs.size(); ++a) {
            const T start = distances[arcs.heads[a]];
            if (join(start, arcs.weights[a]) != distances[here]) continue;
            if ((thorough || start < distances[here]) && (offer(arcs.heads[a], 0) || !thorough))
              return;
          }
        });
  }

  std::array<Dijkstra<T>, 2> sides_;
  Walk walk_;
};

/// A search that stays with the graph, so that the next call need not clear an entry for each node.
template <class T>
struct KeptSearch {
  std::size_t nodes;
  std::unique_ptr<PairSearch<T>> search;
  std::unique_ptr<std::mutex> in_use = std::make_unique<std::mutex>();

  double bytes() const { return PairSearch<T>::bytes(nodes); }
};

/// As the pair's entry in a row would be: added up from the origin, restored and converted.
template <class T>
std::optional<Number> distance_along(std::span<const Vertex> nodes, const Digraph<T>& graph,
                                     std::pair<Vertex, Vertex> pair, const Problem& problem) {
  T length = 0;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const Arcs<T> arcs = graph(nodes[i - 1]);
    length =
        join(length, arcs.weights[std::ranges::find(arcs.heads, nodes[i]) - arcs.heads.begin()]);
  }
  Wide<T> shift = 0;
  if (const auto potentials = problem.potentials_as<T>(); !potentials.empty()) {
    shift = potentials[problem.network.destination(pair.second)] -
            potentials[problem.network.origin(pair.first)];
  }
  // A vertex is at 0 from itself, whatever the cutoff.
  const T distance = nodes.size() == 1 ? 0 : problem.restore<T>()(length, shift);
  if (distance == kNoPath<T>) return std::nullopt;
  if (problem.description.decimals == 0) return to_entry<std::int64_t>(distance, 1);
  return to_entry<double>(distance, problem.scale());
}

template <class T>
std::vector<Route> routes_of(const Problem& problem,
                             std::span<const std::pair<Vertex, Vertex>> pairs) {
  const Control& control = problem.control;
  const Metric& metric = problem.metric;
  const Network network = metric.network();
  const BothWays<T> arcs = {metric.arcs<T>(Way::kForward), metric.arcs<T>(Way::kBackward)};
  const T limit = search_limit<T>(problem);
  // prepare() has seen to the memory of one search.
  const std::size_t wanted = std::min<std::size_t>(
      thread_count(control), pairs.size() / rows_per_task(network.size() + problem.arcs()));
  const std::size_t threads =
      wanted > 1
          ? affordable(control, wanted, PairSearch<T>::bytes(network.size()), kWorkerMemoryFraction)
          : 1;
  const auto make = [&] {
    return KeptSearch<T>{network.size(), std::make_unique<PairSearch<T>>(arcs, control)};
  };

  std::vector<Route> routes(pairs.size());
  cpu::parallel_for(pairs.size(), static_cast<int>(threads), [&](std::size_t q, int worker) {
    if (worker == 0) report(control, "paths", fraction(q, pairs.size()));
    const auto [from, to] = pairs[q];
    std::vector<Vertex> nodes = {network.origin(from)};
    if (from != to) {
      const auto kept = metric.cache().get(control, make, worker);
      const std::unique_lock lock(*kept->in_use, std::try_to_lock);
      const auto own = lock ? nullptr : make().search;
      nodes = (lock ? kept->search : own)
                  ->path(arcs, {nodes[0], network.destination(to)}, limit, control);
    }
    if (!nodes.empty()) routes[q].distance = distance_along<T>(nodes, *arcs[0], pairs[q], problem);
    if (!routes[q].distance) return;
    for (Vertex& node : nodes) node = network.vertex(node);
    routes[q].vertices = std::move(nodes);
  });
  return routes;
}

}  // namespace

std::optional<std::vector<Route>> search_pairs(const Graph& graph,
                                               std::span<const std::pair<Vertex, Vertex>> pairs,
                                               const Options& options) {
  const bool may_search = options.device != Device::kCuda &&
                          (options.method == Method::kAuto || options.method == Method::kSearch);
  // Turning a matrix round costs more than its rows do.
  if (!may_search || std::holds_alternative<DenseMatrix>(data_of(graph).form) ||
      pairs.size() > std::min(kMostSearchedPairs, kPairsPerRow * options.from->size())) {
    return std::nullopt;
  }
  Options question = options;
  question.to.emplace();
  const Problem problem = prepare(graph, question);
  // Only the whole rows can tell whether to refuse that type.
  if (problem.type_is_open && options.type) return std::nullopt;
  if (options.control.log) options.control.log("few pairs, so each is searched from both its ends");
  return std::visit([&]<class T>(T) { return routes_of<T>(problem, pairs); }, problem.length);
}

struct NearSearch::State {
  State(const Metric& metric, const Control& control)
      : network(metric.network()), arcs(metric.arcs<double>()), search(*arcs, control) {}

  Network network;
  std::shared_ptr<const Digraph<double>> arcs;
  Dijkstra<double> search;
  std::size_t earlier_arcs = 0;
};

NearSearch::NearSearch(const Graph& graph, const Control& control)
    : state_(std::make_unique<State>(Metric(graph, control), control)) {}

NearSearch::~NearSearch() = default;

double NearSearch::bytes(const Graph& graph) {
  return Digraph<double>::bytes(graph.vertices(), data_of(graph).arcs) +
         PairSearch<double>::bytes(graph.vertices());
}

void NearSearch::start(Vertex from, double limit) {
  const Vertex source = state_->network.origin(from);
  state_->earlier_arcs = scanned_arcs();
  state_->search.run({&source, 1}, limit, 0);
}

double NearSearch::distance(Vertex to, double limit) {
  Dijkstra<double>& search = state_->search;
  const double& found = search.distances()[state_->network.destination(to)];
  while (search.horizon() < found && search.horizon() <= limit) search.advance(1);
  return found;
}

std::size_t NearSearch::scanned_arcs() const {
  return state_->earlier_arcs + state_->search.advance(0).arcs;
}

}  // namespace apsp
