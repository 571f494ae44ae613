// Balanced searches from both ends of a pair (Borassi and Natale 2016), here also with weights.
// Each side scans all its nodes at one distance at a time, and counts their paths.
//
// They stop once the next distances of the two sides and the lightest weight add up to more than
// the best way found. Each shortest path then has a first node that the forward side has not
// scanned, and the backward side has scanned all after it. So the product of a node's two counts is
// the number of paths that meet there.
#include "engine/routes/pair_sampler.h"

#include <atomic>

#include "engine/routes/tuning.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// SplitMix64 (Steele, Lea and Flood 2014). Each sample has a stream of its own.
class SampleRandom {
 public:
  SampleRandom(std::uint64_t seed, std::uint64_t sample) : state_(seed) {
    state_ = next() + sample;
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  /// In [0, 1).
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

template <class W>
class PathDrawer {
 public:
  static double bytes(const Routes& routes) {
    constexpr std::size_t kLists = 6;
    return static_cast<double>(routes.nodes * (2 * sizeof(Label) + kLists * sizeof(Vertex)) +
                               routes.arcs * (sizeof(Link) + sizeof(std::pair<W, Vertex>)));
  }

  PathDrawer(const Problem& problem, const RouteGraph& graph, const RouteGraph::BothWays<W>& arcs)
      : problem_(problem),
        graph_(graph),
        limit_(std::max<W>(0, longest_counted<W>(problem))),
        labels_(graph.routes().nodes),
        sides_{{{&arcs.out}, {&arcs.in()}}} {
    for (Side& side : sides_) side.is_reached.resize(labels_.size());
    const auto [lightest, heaviest] = std::ranges::minmax(arcs.out.weights);
    lightest_ = lightest;
    breadth_first_ = lightest == heaviest;
  }

  /// The nodes of a sample's path, or none if its pair has none. Nothing if it cannot tell.
  std::optional<std::span<const Vertex>> draw(SampleRandom random) {
    const Description& table = problem_.description;
    const Vertex from = table.rows[random.next() % table.rows.size()];
    const Vertex to = table.columns[random.next() % table.columns.size()];
    path_.clear();
    if (from == to) return path_;
    search({graph_.lane(from, 0).source, graph_.lane(to, 0).self});
    if (bound_ < limit_ && 4 * room(bound_) >= lightest_) return std::nullopt;
    if (met_.empty()) return path_;

    const auto paths = [&](Vertex node) { return labels_[node][0].paths * labels_[node][1].paths; };
    double all = 0;
    for (const Vertex node : met_) all += paths(node);
    if (all > kMostPlainPaths) return std::nullopt;
    double left = all * random.unit();
    const Vertex middle = *std::find_if(met_.begin(), met_.end() - 1,
                                        [&](Vertex node) { return (left -= paths(node)) < 0; });
    walk_back(0, middle, random);
    std::ranges::reverse(path_);
    path_.push_back(middle);
    walk_back(1, middle, random);
    return path_;
  }

  /// Of all samples so far.
  double seconds() const { return seconds_; }

 private:
  static constexpr std::size_t kNoLink = SIZE_MAX;

  struct Label {
    W distance = kNoPath<W>;
    Vertex parent = kNoVertex;
    double paths = 0;
    std::size_t more_parents = kNoLink;
  };
  struct Link {
    Vertex parent;
    std::size_t next;
  };
  struct Side {
    const Digraph<W>* arcs;
    std::vector<Vertex> reached = {};
    std::vector<std::uint8_t> is_reached = {};  ///< Unlike the labels, it stays in the cache.
    std::size_t taken = 0;                      ///< From `reached`, in a breadth-first search.
    std::vector<std::pair<W, Vertex>> heap = {};
    std::vector<Vertex> level = {};  ///< The nodes to scan next,
    W distance = 0;                  ///< and how far they are.
    std::size_t arcs_to_scan = 0;    ///< By the end of that level.
  };

  /// How far two lengths may differ, and still tie.
  W room(W length) const {
    if constexpr (std::is_integral_v<W>) {
      return 0;
    } else {
      return graph_.slack().room(length);
    }
  }

  W through(Vertex node) const {
    return join(labels_[node][0].distance, labels_[node][1].distance);
  }

  /// Leaves in met_ the nodes where the shortest paths meet.
  void search(std::array<Vertex, 2> ends) {
    links_.clear();
    met_.clear();
    bound_ = limit_;
    for (const int s : {0, 1}) {
      Side& side = sides_[s];
      for (const Vertex node : side.reached) {
        labels_[node][s] = {};
        side.is_reached[node] = 0;
      }
      side.is_reached[ends[s]] = 1;
      labels_[ends[s]][s] = {.distance = 0, .paths = 1};
      side.reached = side.level = {ends[s]};
      side.taken = 1;
      side.heap.clear();
      side.distance = 0;
      side.arcs_to_scan = side.arcs->heads[ends[s]].size();
    }
    for (;;) {
      const int s = sides_[1].arcs_to_scan < sides_[0].arcs_to_scan ? 1 : 0;
      Side& side = sides_[s];
      if (breadth_first_) look_ahead(side, sides_[1 - s]);
      for (const Vertex node : side.level) scan(s, node);
      find_next_level(s);
      if (join(join(sides_[0].distance, sides_[1].distance), lightest_) > bound_) break;
      for (const Vertex node : side.level) side.arcs_to_scan += 1 + side.arcs->heads[node].size();
    }
    std::erase_if(met_, [&](Vertex node) {
      return through(node) > bound_ || labels_[node][0].distance < sides_[0].distance;
    });
    std::ranges::sort(met_);
    met_.erase(std::ranges::unique(met_).begin(), met_.end());
    for (const Side& side : sides_) {
      seconds_ += kDrawnEnd + static_cast<double>(side.arcs_to_scan) * kDrawnArc +
                  static_cast<double>(side.reached.size()) * (breadth_first_ ? 0 : kDrawnHeapNode);
    }
  }

  /// The last level is most of the work, and with the bound known little of it needs labels.
  void look_ahead(const Side& side, const Side& other) {
    const auto is_met = [&](Vertex head) { return other.is_reached[head] != 0; };
    for (const Vertex node : side.level) {
      if (std::ranges::none_of(side.arcs->heads[node], is_met)) continue;
      return tighten(join(join(side.distance, lightest_), other.distance));
    }
  }

  void tighten(W length) { bound_ = std::min<W>(bound_, length + room(length)); }

  void scan(int s, Vertex node) {
    if (++scans_ % kStepsBetweenStopChecks == 0) check_stop(problem_.control);
    Side& side = sides_[s];
    const Label own = labels_[node][s];
    const Arcs<W> arcs = (*side.arcs)(node);
    const std::uint8_t* const is_met = sides_[1 - s].is_reached.data();
    // The other end lies at least an arc and the other side's distance beyond any node not met.
    const W heaviest_unmet = bound_ - join(join(own.distance, lightest_), sides_[1 - s].distance);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const Vertex head = arcs.heads[a];
      if (arcs.weights[a] > heaviest_unmet && is_met[head] == 0) continue;
      const W offer = join(own.distance, arcs.weights[a]);
      Label& label = labels_[head][s];
      if (offer > bound_ || offer - room(offer) > label.distance) continue;
      if (offer + room(offer) >= label.distance) {
        label.paths += own.paths;
        links_.push_back({node, label.more_parents});
        label.more_parents = links_.size() - 1;
        continue;
      }
      if (label.distance == kNoPath<W>) side.reached.push_back(head);
      side.is_reached[head] = 1;
      label = {offer, node, own.paths};
      if (!breadth_first_) {
        side.heap.emplace_back(offer, head);
        std::ranges::push_heap(side.heap, std::greater());
      }
      if (const W length = through(head); length <= bound_) {
        tighten(length);
        met_.push_back(head);
      }
    }
  }

  void find_next_level(int s) {
    Side& side = sides_[s];
    side.level.clear();
    if (breadth_first_) {
      side.level.assign(side.reached.begin() + side.taken, side.reached.end());
      side.taken = side.reached.size();
    }
    const auto distance = [&](Vertex node) { return labels_[node][s].distance; };
    while (!side.heap.empty() &&
           (side.level.empty() || side.heap.front().first == distance(side.level.front()))) {
      const auto [key, node] = side.heap.front();
      if (key == distance(node)) side.level.push_back(node);
      std::ranges::pop_heap(side.heap, std::greater());
      side.heap.pop_back();
    }
    side.distance = side.level.empty() ? kNoPath<W> : distance(side.level.front());
  }

  /// Appends the nodes after `node` on the way to the side's end. Each parent is as likely as its
  /// paths are many.
  void walk_back(int s, Vertex node, SampleRandom& random) {
    while (labels_[node][s].parent != kNoVertex) {
      const Label& label = labels_[node][s];
      double left = label.paths * random.unit();
      node = label.parent;
      for (std::size_t link = label.more_parents; link != kNoLink; link = links_[link].next) {
        left -= labels_[links_[link].parent][s].paths;
        if (left >= 0) continue;
        node = links_[link].parent;
        break;
      }
      path_.push_back(node);
    }
  }

  const Problem& problem_;
  const RouteGraph& graph_;
  W limit_;
  W lightest_ = 0;
  bool breadth_first_ = false;
  W bound_ = 0;  ///< No longer way can be a shortest path that counts.
  std::vector<std::array<Label, 2>> labels_;
  std::array<Side, 2> sides_;
  std::vector<Link> links_;
  std::vector<Vertex> met_;
  std::vector<Vertex> path_;
  std::size_t scans_ = 0;
  double seconds_ = 0;
};

/// Threads may call it at once.
void add_hits(const Routes& routes, std::span<const Vertex> path, std::span<std::uint64_t> hits) {
  const auto hit = [&](std::size_t place) {
    std::atomic_ref(hits[place]).fetch_add(1, std::memory_order_relaxed);
  };
  for (std::size_t i = 1; i < path.size(); ++i) {
    if (i + 1 < path.size()) hit(path[i]);
    if (!routes.of_arcs) continue;
    std::size_t arc = routes.out.first[path[i - 1]];
    while (routes.out.others[arc] != path[i]) ++arc;
    hit(routes.nodes + arc);
  }
}

}  // namespace

bool PairSampler::applies(const Problem& problem) {
  const Description& table = problem.description;
  return number_as<double>(data_of(table.graph).weights.lightest) > 0 && problem.rows() > 0 &&
         problem.columns() > 0 && (table.decimals || !table.cutoff);
}

PairSampler::PairSampler(const Problem& problem, bool of_arcs, std::uint64_t seed, Team& team)
    : problem_(problem),
      seed_(seed),
      team_(team),
      graph_(problem.description, as_searched(problem), {}, {}, of_arcs, problem.control),
      hits_(graph_.words() / 2) {}

double PairSampler::pair_seconds(double most) const {
  constexpr std::size_t kTriedPairs = 32;
  constexpr std::uint64_t kTrialSeed = 0x7e57'ab1e'5eed'0000;
  const auto try_pairs = [&]<class W>(const RouteGraph::BothWays<W>& arcs) {
    require_memory(problem_.control, PathDrawer<W>::bytes(graph_.routes()), "drawing paths");
    PathDrawer<W> drawer(problem_, graph_, arcs);
    for (std::size_t i = 0; i < kTriedPairs && drawer.seconds() <= most * kTriedPairs; ++i) {
      if (!drawer.draw({kTrialSeed, i})) return kNoPath<double>;
    }
    return drawer.seconds() / kTriedPairs;
  };
  return std::visit(try_pairs, graph_.arcs());
}

std::optional<Loads> PairSampler::draw(std::size_t count) {
  constexpr std::size_t kPairsPerTask = 64;
  const Control& control = problem_.control;
  const Routes& routes = graph_.routes();
  std::atomic<bool> sure = true;
  const auto draw_all = [&]<class W>(const RouteGraph::BothWays<W>& arcs) {
    std::vector<cpu::Private<std::optional<PathDrawer<W>>>> drawers(affordable(
        control, thread_count(control), PathDrawer<W>::bytes(routes), kWorkerMemoryFraction));
    const auto draw_some = [&](std::size_t first, std::size_t last, int worker) {
      if (worker == 0) report(control, "drawing paths", fraction(drawn_ + first, count));
      std::optional<PathDrawer<W>>& drawer = drawers[worker].value;
      if (!drawer) drawer.emplace(problem_, graph_, arcs);
      for (std::size_t i = drawn_ + first; i < drawn_ + last && sure; ++i) {
        if (static_cast<int>(i % team_.size()) != team_.rank()) continue;
        if (const auto path = drawer->draw({seed_, i})) {
          add_hits(routes, *path, hits_);
        } else {
          sure = false;
        }
      }
    };
    cpu::parallel_ranges(count - drawn_, kPairsPerTask, static_cast<int>(drawers.size()),
                         draw_some);
  };
  std::visit(draw_all, graph_.arcs());
  drawn_ = count;
  if (team_.least(sure ? 1 : 0) == 0) return std::nullopt;

  std::vector<std::uint64_t> words(graph_.words());
  for (std::size_t place = 0; place < hits_.size(); ++place) {
    routes.fixed.add(static_cast<double>(hits_[place]), &words[2 * place]);
  }
  Loads loads{graph_.spread(words, false, control)};
  team_.add_up(loads.words);
  return loads;
}

}  // namespace apsp
