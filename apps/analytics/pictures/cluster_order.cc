// A multilevel linear arrangement (after Safro, Ron and Brandt 2006). Vertices merge with their
// closest neighbours, level by level, until each component is one cluster. Then each cluster is
// opened in its place, and its members stand towards the side that they are tied to.
#include "analytics/pictures/cluster_order.h"

#include <algorithm>

#include "analytics/pictures/tail_tasks.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"

namespace apsp::pictures {
namespace {

/// A vertex's shortest arcs say enough about where it belongs.
constexpr std::size_t kNearest = 16;

/// The largest cluster whose members compete for its places.
constexpr std::size_t kMostCandidates = 12;

struct Tie {
  Vertex other;
  float strength;
};

/// An undirected graph of clusters.
struct Level {
  Lists<Tie> ties;
  std::vector<Vertex> sizes;    ///< In vertices.
  std::vector<double> volumes;  ///< The strength of all ties of those vertices.

  std::size_t count() const { return sizes.size(); }
};

struct NearArc {
  double length;
  Vertex tail;
  Vertex head;

  /// Equal lengths go by a hash, lest all vertices choose the same few neighbours.
  std::uint32_t lot() const { return (head ^ tail * 0x85ebca6bU) * 0x9e3779b1U; }
  bool operator<(const NearArc& other) const {
    return length != other.length ? length < other.length : lot() < other.lot();
  }
};

void keep_nearest(Vertex tail, Arcs<double> arcs, std::vector<NearArc>& kept) {
  const auto arc = [&](std::size_t a) {
    return NearArc{std::max(0.0, arcs.weights[a]), tail, arcs.heads[a]};
  };
  for (std::size_t a = 0; a < std::min(kNearest, arcs.size()); ++a) kept.push_back(arc(a));
  if (arcs.size() <= kNearest) return;
  const std::span<NearArc> heap = std::span(kept).last(kNearest);
  std::make_heap(heap.begin(), heap.end());
  for (std::size_t a = kNearest; a < arcs.size(); ++a) {
    if (arcs.weights[a] > heap.front().length || !(arc(a) < heap.front())) continue;
    std::pop_heap(heap.begin(), heap.end());
    heap.back() = arc(a);
    std::push_heap(heap.begin(), heap.end());
  }
}

std::vector<NearArc> nearest_arcs(const Graph& graph, const Control& control) {
  std::vector<NearArc> kept;
  kept.reserve(std::min(data_of(graph).arcs, graph.vertices() * kNearest));
  for (const auto& [run] : read_tails<std::vector<NearArc>>(graph, first_rows(graph.vertices()),
                                                            control, keep_nearest)) {
    kept.insert(kept.end(), run.begin(), run.end());
  }
  return kept;
}

/// The median of a sample of the lengths above 0.
double typical_length(std::span<const NearArc> arcs) {
  std::vector<double> sample;
  for (std::size_t a = 0; a < arcs.size(); a += 1 + arcs.size() / 1000) {
    if (arcs[a].length > 0) sample.push_back(arcs[a].length);
  }
  std::ranges::sort(sample);
  return sample.empty() ? 1 : sample[sample.size() / 2];
}

/// Each arc ties its ends to each other, the more strongly the shorter it is.
Level finest_level(const Graph& graph, const Control& control) {
  const std::size_t n = graph.vertices();
  const std::vector<NearArc> arcs = nearest_arcs(graph, control);
  const double typical = typical_length(arcs);
  Level level{{}, std::vector<Vertex>(n, 1), std::vector<double>(n)};
  level.ties = counting_sort<Tie>(n, [&](auto emit) {
    for_each_index(arcs.size(), control, [&](std::size_t a) {
      const auto [length, tail, head] = arcs[a];
      const auto strength = static_cast<float>(1 / (0.25 + std::min(length / typical, 1e12)));
      emit(tail, Tie{head, strength});
      emit(head, Tie{tail, strength});
    });
  });
  for_each_index(n, control, [&](Vertex v) {
    for (const Tie& tie : level.ties[v]) level.volumes[v] += tie.strength;
  });
  return level;
}

/// Adds up ties by their other end.
class TieSums {
 public:
  explicit TieSums(std::size_t count) : place_(count, kNoVertex) {}

  void add(Vertex other, float strength) {
    if (place_[other] == kNoVertex) {
      place_[other] = sums_.size();
      sums_.push_back({other, 0});
    }
    sums_[place_[other]].strength += strength;
  }

  /// Shows `take` each sum, and starts afresh.
  void drain(auto take) {
    for (const Tie& sum : sums_) {
      place_[sum.other] = kNoVertex;
      take(sum);
    }
    sums_.clear();
  }

 private:
  std::vector<Vertex> place_;
  std::vector<Tie> sums_;
};

/// Marks the vertices whose closest neighbour has a far closer one. So a whole town waits until the
/// next town is whole too, and does not come between its halves.
std::vector<bool> waiting_vertices(const Level& level, const Control& control) {
  std::vector<Vertex> closest = first_rows(level.count());
  std::vector<double> closeness(level.count());
  for_each_index(level.count(), control, [&](Vertex v) {
    for (const Tie& tie : level.ties[v]) {
      const double value = tie.strength / (level.volumes[v] * level.volumes[tie.other]);
      if (value <= closeness[v]) continue;
      closeness[v] = value;
      closest[v] = tie.other;
    }
  });
  std::vector<bool> waits(level.count());
  for (Vertex v = 0; v < level.count(); ++v) waits[v] = 10 * closeness[v] < closeness[closest[v]];
  return waits;
}

/// Each vertex that is still alone joins the cluster that it is most strongly tied to, for that
/// cluster's volume, so that hubs do not swallow everything. Returns the clusters, numbered from 0.
Components merge_neighbours(const Level& level, const Control& control) {
  std::vector<Vertex> leader = first_rows(level.count());
  std::vector<bool> leads = waiting_vertices(level, control);
  std::vector<double> volumes = level.volumes;
  TieSums sums(level.count());
  for_each_index(level.count(), control, [&](Vertex v) {
    if (leads[v]) return;
    for (const Tie& tie : level.ties[v]) sums.add(leader[tie.other], tie.strength);
    double best = 0;
    sums.drain([&](const Tie& tie) {
      if (const double pull = tie.strength / volumes[tie.other]; pull > best) {
        best = pull;
        leader[v] = tie.other;
      }
    });
    leads[leader[v]] = true;
    if (leader[v] != v) volumes[leader[v]] += volumes[v];
  });
  Components clusters{0, std::vector<Vertex>(level.count())};
  for (Vertex v = 0; v < level.count(); ++v) {
    if (leads[v]) clusters.of[v] = clusters.count++;
  }
  for (Vertex v = 0; v < level.count(); ++v) clusters.of[v] = clusters.of[leader[v]];
  return clusters;
}

Level contract(const Level& fine, const Components& clusters, const Groups& members,
               const Control& control) {
  Level coarse;
  coarse.ties.all.reserve(fine.ties.all.size());
  coarse.sizes.resize(clusters.count);
  coarse.volumes.resize(clusters.count);
  TieSums sums(clusters.count);
  for_each_index(clusters.count, control, [&](Vertex c) {
    for (const Vertex v : members[c]) {
      coarse.sizes[c] += fine.sizes[v];
      coarse.volumes[c] += fine.volumes[v];
      for (const Tie& tie : fine.ties[v]) {
        if (clusters.of[tie.other] != c) sums.add(clusters.of[tie.other], tie.strength);
      }
    }
    sums.drain([&](const Tie& tie) { coarse.ties.all.push_back(tie); });
    coarse.ties.close();
  });
  return coarse;
}

/// Fills the order from the left. A cluster's next place goes to the member whose ties lean most to
/// the left, or else to the one with the fewest, which is at an end of the cluster.
std::vector<Vertex> open_clusters(const Level& level, const Components& clusters,
                                  const Groups& members, std::span<const Vertex> coarse,
                                  const Control& control) {
  std::vector<Vertex> order;
  order.reserve(level.count());
  std::vector<bool> placed(level.count());
  const auto lean = [&](Vertex v) {
    double leftwards = 0;
    double all = 0;
    for (const Tie& tie : level.ties[v]) {
      const bool inside = clusters.of[tie.other] == clusters.of[v];
      leftwards += placed[tie.other] ? tie.strength : inside ? 0 : -tie.strength;
      all += tie.strength;
    }
    return std::pair(leftwards / all, -std::ssize(level.ties[v]));
  };
  for_each_index(coarse.size(), control, [&](std::size_t c) {
    const auto own = members[coarse[c]];
    order.insert(order.end(), own.begin(), own.end());
    for (auto rest = std::span(order).last(own.size()); !rest.empty(); rest = rest.subspan(1)) {
      // Choosing costs the candidates' ties each time, so the members of a crowd keep their order.
      if (rest.size() > 1 && own.size() <= kMostCandidates) {
        auto best = lean(rest.front());
        for (Vertex& rival : rest.subspan(1)) {
          if (const auto other = lean(rival); other > best) {
            best = other;
            std::swap(rest.front(), rival);
          }
        }
      }
      placed[rest.front()] = true;
    }
  });
  return order;
}

/// A level about halves every component, so the recursion is shallow.
std::vector<Vertex> arrange(const Level& level, const Control& control) {
  if (level.ties.all.empty()) return first_rows(level.count());
  const Components clusters = merge_neighbours(level, control);
  const Groups members = members_of(clusters.of, clusters.count);
  const std::vector<Vertex> coarse = arrange(contract(level, clusters, members, control), control);
  return open_clusters(level, clusters, members, coarse, control);
}

/// Sorts `order` by a key below `count`, and keeps it otherwise.
void sort_by(std::vector<Vertex>& order, std::size_t count, auto key) {
  std::vector<std::uint32_t> keys(order.size());
  std::ranges::transform(order, keys.begin(), key);
  Groups sorted = members_of(keys, count);
  for (std::uint32_t& index : sorted.all) index = order[index];
  order = std::move(sorted.all);
}

std::vector<Vertex> sizes_of(const Components& components) {
  std::vector<Vertex> sizes(components.count);
  for (const Vertex component : components.of) ++sizes[component];
  return sizes;
}

void sort_by_reach(std::vector<Vertex>& order, const Graph& graph, const Components& weak,
                   const Control& control) {
  const Components strong = strong_components(graph, control);
  if (strong.count == weak.count) return;
  const std::vector<Vertex> sizes = sizes_of(strong);
  std::vector<Vertex> core(weak.count, kNoVertex);
  std::vector<bool> has_in(graph.vertices());
  std::vector<bool> has_out(graph.vertices());
  ArcReader<double> read(graph);
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    Vertex& largest = core[weak.of[v]];
    if (largest == kNoVertex || sizes[strong.of[v]] > sizes[largest]) largest = strong.of[v];
    for (const Vertex head : read(v).heads) {
      has_in[head] = true;
      has_out[v] = true;
    }
  }
  sort_by(order, 4, [&](Vertex v) {
    return strong.of[v] == core[weak.of[v]] ? 0 : !has_in[v] ? 3 : !has_out[v] ? 2 : 1;
  });
}

}  // namespace

std::vector<Vertex> cluster_order(const Graph& graph, const Control& control) {
  const std::size_t n = graph.vertices();
  const std::size_t kept = std::min(data_of(graph).arcs, n * kNearest);
  // The coarser levels together hold up to about three times the ties of the finest.
  require_memory(control, static_cast<double>(8 * kept * sizeof(Tie) + 100 * n),
                 "the cluster order");
  report(control, "ordering", 0);
  std::vector<Vertex> order = arrange(finest_level(graph, control), control);
  const Components weak = weak_components(graph, control);
  if (graph.directed()) sort_by_reach(order, graph, weak, control);
  if (weak.count > 1) {
    const std::vector<Vertex> sizes = sizes_of(weak);
    sort_by(order, weak.count, [&](Vertex v) { return weak.of[v]; });
    sort_by(order, n, [&](Vertex v) { return n - sizes[weak.of[v]]; });
  }
  return order;
}

}  // namespace apsp::pictures
