// Closing an edge of an origin's tree moves only the nodes below it. Measured against the tree's
// distances, its own arcs cost nothing and every other arc costs its detour. So a node's rise is
// its least sum of detours from outside, and holds for all below it that have no smaller one: the
// repair is Dijkstra's algorithm on whole subtrees (Narvaez et al. 2001).
#include <apsp/along.h>

#include <numeric>
#include <utility>

#include "engine/along/path_tree.h"
#include "engine/along/trips.h"
#include "engine/along/tuning.h"
#include "engine/method/rates.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// For each edge that an arc stands for, how much more its lightest twin weighs, times `scale`.
template <class W>
std::vector<double> gaps_to_twins(const Edges& edges, const std::vector<W>& weights, bool directed,
                                  double scale) {
  const auto ends = [&](std::size_t e) {
    const std::pair own(edges.tails[e], edges.heads[e]);
    return directed || own.first < own.second ? own : std::pair(own.second, own.first);
  };
  // A twin may have more decimals than the arcs do.
  const auto length = [&](std::size_t e) {
    const DoubleDouble exact = DoubleDouble(weights[e]) * scale;
    const double whole = std::nearbyint(exact.as<double>());
    return scale > 1 && whole / scale == static_cast<double>(weights[e]) ? whole : exact;
  };
  std::vector<EdgeNumber> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](EdgeNumber e) { return std::pair(ends(e), weights[e]); });
  std::vector<double> gaps(order.size(), kNoPath<double>);
  for (std::size_t i = 1; i < order.size(); ++i) {
    const auto [e, twin] = std::pair(order[i - 1], order[i]);
    if (ends(e) != ends(twin) || weights[twin] == kNoPath<W>) continue;
    gaps[e] = std::min(gaps[e], (length(twin) - length(e)).template as<double>());
    if (weights[e] == weights[twin]) gaps[twin] = 0;
  }
  return gaps;
}

struct Harm {
  double rise = 0;  ///< Trips times Trips::divisor(), times scaled distance.
  Load lost = 0;
};

/// Nodes go by their place in the preorder of the origin's tree.
template <class Key>
class Repairs {
 public:
  static double bytes(const KeyedGraph& graph) {
    return PathTree<Key>::bytes(graph) + real(64 * graph.heads.size() + 80 * graph.arcs());
  }

  Repairs(const KeyedGraph& graph, const Trips& trips, std::span<const double> twin_gaps)
      : graph_(graph),
        trips_(trips),
        twin_gaps_(twin_gaps),
        tree_(graph),
        place_(graph.heads.size()),
        row_(graph.targets.size()) {}

  /// Adds to the harm of each arc of the row's tree.
  void add(std::size_t row, std::span<Harm> harms) {
    tree_.grow(graph_.source(row), [](Vertex) { return false; });
    lay_out(row);
    list_detours();
    // The lists of detours into the subtrees that await their parents, one after another.
    entering_.clear();
    waiting_.clear();
    for (auto v = static_cast<Vertex>(nodes_.size()); v-- > 1;) {
      if (v % kRepairsBetweenStopChecks == 0) check_stop(graph_.control());
      const std::span<const Detour> entering = enter(v);
      if (trips_below(v) == 0) continue;
      const std::size_t arc = tree_[nodes_[v]].arc;
      const EdgeNumber edge = graph_.edges[arc];
      if (edge != kNoEdge) repair(v, entering, twin_gaps_[edge], harms[arc]);
    }
  }

 private:
  static constexpr Vertex kRepairsBetweenStopChecks = 256;

  struct Detour {
    Vertex tail;
    Vertex head;
    double cost;
  };
  struct Rise {
    double cost = 0;
    Vertex node = 0;  ///< In `offers_`: the root of the repair that it is for.
  };
  static constexpr auto kIsDearer = [](Rise a, Rise b) { return a.cost > b.cost; };

  bool is_below(Vertex node, Vertex root) const { return node - root < size_[root]; }
  Load trips_below(Vertex v) const { return trips_before_[v + size_[v]] - trips_before_[v]; }

  void lay_out(std::size_t row) {
    const std::span<const Vertex> found = tree_.nodes();
    count_.resize(place_.size());
    for (const Vertex node : found) count_[node] = 1;
    for (std::size_t i = found.size(); i-- > 1;) count_[tree_[found[i]].parent] += count_[found[i]];
    nodes_.resize(found.size());
    size_.resize(found.size());
    for (const Vertex node : found) {
      // Once a node has its place, its count says where its next child goes.
      const Vertex parent = tree_[node].parent;
      const Vertex v = parent == kNoVertex ? 0 : count_[parent];
      if (parent != kNoVertex) count_[parent] += count_[node];
      place_[node] = v;
      nodes_[v] = node;
      size_[v] = std::exchange(count_[node], v + 1);
    }
    trips_.read_row(row, row_.data(), 1);
    trips_before_.assign(found.size() + 1, 0);
    for (std::size_t j = 0; j < row_.size(); ++j) {
      const Vertex node = graph_.targets[j];
      if (tree_[node].key != kNoPath<Key>) trips_before_[place_[node] + 1] = row_[j];
    }
    std::partial_sum(trips_before_.begin(), trips_before_.end(), trips_before_.begin());
    offers_.assign(found.size(), {});
  }

  double detour(Key tail, Key arc, Key head) const {
    if constexpr (std::is_same_v<Key, double>) {
      return tail + arc - head;
    } else {
      const KeyScale& scale = graph_.rule.scale;
      const PathKey lengths = ~PathKey{0} << scale.shift;
      const PathKey more = (tail & lengths) + (arc & lengths) - (head & lengths);
      return scale.real(high_word(more), low_word(more));
    }
  }

  void list_detours() {
    const auto& keys = std::get<std::vector<Key>>(graph_.keys);
    from_.first.resize(1);
    from_.all.clear();
    for (const Vertex tail : nodes_) {
      for (std::size_t a = graph_.heads.first[tail]; a < graph_.heads.first[tail + 1]; ++a) {
        const Vertex head = graph_.heads.all[a];
        const auto& branch = tree_[head];
        if (branch.parent == kNoVertex || branch.arc == a) continue;
        from_.all.push_back(
            {place_[tail], place_[head], detour(tree_[tail].key, keys[a], branch.key)});
      }
      from_.close();
    }
    to_ = counting_sort<Detour>(nodes_.size(), [&](auto emit) {
      for (const Detour& arc : from_.all) {
        if (!is_below(arc.tail, arc.head)) emit(arc.head, arc);
      }
    });
  }

  /// The detours into v's subtree: its own, and those of its children that come from outside it.
  std::span<const Detour> enter(Vertex v) {
    std::size_t start = entering_.size();
    for (; !waiting_.empty() && is_below(waiting_.back().first, v); waiting_.pop_back())
      start = waiting_.back().second;
    waiting_.emplace_back(v, start);
    entering_.erase(
        std::remove_if(entering_.begin() + static_cast<std::ptrdiff_t>(start), entering_.end(),
                       [&](const Detour& arc) { return is_below(arc.tail, v); }),
        entering_.end());
    entering_.insert(entering_.end(), to_[v].begin(), to_[v].end());
    return std::span(entering_).subspan(start);
  }

  void repair(Vertex root, std::span<const Detour> entering, double twin_gap, Harm& harm) {
    heap_.clear();
    settled_.clear();
    double whole = twin_gap;  // the rise of the root, and so the most of any node
    const auto offer = [&](Vertex node, double cost) {
      if (cost >= whole || (offers_[node].node == root && cost >= offers_[node].cost)) return;
      if (node == root) {
        whole = cost;
        return;
      }
      offers_[node] = {cost, root};
      heap_.push_back({cost, node});
      std::ranges::push_heap(heap_, kIsDearer);
    };
    for (const Detour& arc : entering) offer(arc.head, arc.cost);
    Load left = trips_below(root);
    const auto charge = [&](Load trips, double cost) {
      harm.rise += static_cast<double>(static_cast<std::int64_t>(trips)) * trips_.unit() * cost;
      left -= trips;
    };
    while (left > 0 && !heap_.empty() && heap_.front().cost < whole) {
      std::ranges::pop_heap(heap_, kIsDearer);
      const Rise next = heap_.back();
      heap_.pop_back();
      settle(next.node, [&](Vertex first, Vertex last) {
        charge(trips_before_[last] - trips_before_[first], next.cost);
        const Vertex root_size = size_[root];
        const Vertex own_size = size_[next.node];
        for (std::size_t d = from_.first[first]; d < from_.first[last]; ++d) {
          const Detour& arc = from_.all[d];
          if (arc.head - next.node >= own_size && arc.head - root < root_size)
            offer(arc.head, next.cost + arc.cost);
        }
      });
    }
    if (whole == kNoPath<double>) {
      harm.lost += left;
    } else {
      charge(left, whole);
    }
  }

  /// Calls take(first, last) for each run of v's subtree that was not settled yet.
  void settle(Vertex v, const auto& take) {
    const auto inner = std::ranges::upper_bound(settled_, v);
    if (inner != settled_.begin() && is_below(v, inner[-1])) return;
    Vertex first = v;
    auto after = inner;
    for (; after != settled_.end() && is_below(*after, v); ++after) {
      take(first, *after);
      first = *after + size_[*after];
    }
    take(first, v + size_[v]);
    if (after == inner) {
      settled_.insert(inner, v);
    } else {
      *inner = v;
      settled_.erase(inner + 1, after);
    }
  }

  const KeyedGraph& graph_;
  const Trips& trips_;
  std::span<const double> twin_gaps_;
  PathTree<Key> tree_;
  std::vector<Vertex> place_;  ///< Of each node of the graph.
  std::vector<Vertex> count_;
  std::vector<Load> row_;
  std::vector<Vertex> nodes_;
  std::vector<Vertex> size_;
  std::vector<Load> trips_before_;
  Lists<Detour> from_;
  Lists<Detour> to_;
  std::vector<Detour> entering_;
  std::vector<std::pair<Vertex, std::size_t>> waiting_;  ///< A subtree, and where its list starts.
  std::vector<Rise> offers_;
  std::vector<Rise> heap_;
  std::vector<Vertex> settled_;  ///< The roots of the subtrees that have their rises, rising.
};

/// For each arc. Groups of origins are added in their order, so threads change no bit.
template <class Key>
std::vector<Harm> harms_of(const KeyedGraph& graph, const Trips& trips,
                           std::span<const double> gaps) {
  const Control& control = graph.control();
  const std::size_t rows = graph.problem.rows();
  require_memory(control, Repairs<Key>::bytes(graph), "repairing paths");
  const std::size_t workers =
      affordable(control, thread_count(control), Repairs<Key>::bytes(graph), kWorkerMemoryFraction);
  std::vector<std::unique_ptr<Repairs<Key>>> repairs(workers);
  std::vector<std::vector<Harm>> groups(2 * workers);
  std::vector<Harm> all(graph.arcs());
  for (std::size_t start = 0; start < rows; start += groups.size() * kOriginsPerSum) {
    const std::size_t count = std::min(groups.size() * kOriginsPerSum, rows - start);
    const auto add_group = [&](std::size_t first, std::size_t last, int worker) {
      if (!repairs[worker]) repairs[worker] = std::make_unique<Repairs<Key>>(graph, trips, gaps);
      std::vector<Harm>& harms = groups[first / kOriginsPerSum];
      harms.assign(graph.arcs(), {});
      for (std::size_t row = start + first; row < start + last; ++row) {
        if (worker == 0) report(control, "repairing paths", fraction(row, rows));
        repairs[worker]->add(row, harms);
      }
    };
    cpu::parallel_ranges(count, kOriginsPerSum, static_cast<int>(workers), add_group);
    for (const auto& harms : std::span(groups).first(ceil_div(count, kOriginsPerSum))) {
      for (std::size_t a = 0; a < all.size(); ++a)
        all[a] = {all[a].rise + harms[a].rise, all[a].lost + harms[a].lost};
    }
  }
  return all;
}

Criticality find_criticality(const Graph& graph, const DenseMatrix* table, const Options& options) {
  if (options.cutoff) throw InputError("criticality takes every trip, so leave out \a--cutoff\a");
  if (options.device == Device::kCuda ||
      (options.method != Method::kAuto && options.method != Method::kSearch)) {
    throw InputError("criticality searches on the CPU; leave out \a--device\a and \a--method\a");
  }
  const KeyedGraph keyed(graph, options);
  const Trips trips(keyed, table);
  const double scale = keyed.problem.scale();
  // Parallel edges with different turns are no twins there.
  const Edges edges = expanded(graph).edge_list(options.control);
  const std::vector<double> gaps = std::visit(
      [&](const auto& weights) { return gaps_to_twins(edges, weights, graph.directed(), scale); },
      edges.weights);
  const std::vector<Harm> by_arc = std::visit(
      [&]<class Key>(const std::vector<Key>&) { return harms_of<Key>(keyed, trips, gaps); },
      keyed.keys);

  std::vector<Harm> by_edge(graph.listed_edges());
  for (std::size_t a = 0; a < by_arc.size(); ++a) {
    if (keyed.edges[a] == kNoEdge) continue;
    by_edge[keyed.edges[a]].rise += by_arc[a].rise;
    by_edge[keyed.edges[a]].lost += by_arc[a].lost;
  }
  Criticality found{keyed.problem.description, {}, {}};
  found.description.method = Method::kSearch;
  for (const Harm& harm : by_edge) {
    found.values.push_back(harm.rise / (trips.divisor() * scale));
    found.lost.push_back(trips.count(harm.lost));
  }
  return found;
}

}  // namespace

Criticality criticality(const Graph& graph, const Options& options) {
  return find_criticality(graph, nullptr, options);
}

Criticality criticality(const Graph& graph, const Demand& demand, const Options& options) {
  return find_criticality(graph, &demand.trips, options_for(graph, demand, options));
}

}  // namespace apsp
