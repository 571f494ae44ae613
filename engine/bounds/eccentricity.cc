// Each round searches from the most central node that is still open, which lowers the upper bounds,
// and from a remote one, which raises the lower bounds.
#include "engine/bounds/eccentricity.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/bounds/ranges.h"
#include "engine/bounds/tuning.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/value_type.h"
#include "engine/table/reduction.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

using Nodes = std::vector<Vertex>;

template <class T>
class Bounding {
 public:
  explicit Bounding(Pruning& pruning)
      : pruning_(pruning),
        ranges_(pruning.problem()),
        all_(first_rows(pruning.problem().nodes())) {}

  ExtremeRows extreme_rows(bool whole_center) {
    Components by_vertex{ranges_.components().count, Nodes(all_.size())};
    for (const Vertex node : all_) by_vertex.of[vertex(node)] = ranges_.components().of[node];
    ExtremeRows found{{}, by_vertex.largest()};

    // The nodes that could beat the most remote and the most central one so far.
    Nodes remote = all_;
    Nodes central;
    for (const Vertex v : found.largest_component) central.push_back(ranges_.network().origin(v));
    std::ranges::sort(central);
    Vertex most_remote = reaching().front();
    Vertex most_central = central.front();
    if (central.size() == 1) central.clear();
    const Nodes component = central;

    tighten_while([&] {
      for (const Vertex node : remote) {
        if (whole(node).low > whole(most_remote).low) most_remote = node;
      }
      // Nodes that were dropped are no end of a longer path, so only paths among the rest matter.
      const std::vector<Wide<T>> highs = ranges_.highs_among(remote);
      std::size_t kept = 0;
      for (std::size_t i = 0; i < remote.size(); ++i) {
        if (highs[i] > whole(most_remote).low) remote[kept++] = remote[i];
      }
      remote.resize(kept);

      for (const Vertex node : central) {
        if (inner(node).high < inner(most_central).high) most_central = node;
      }
      std::erase_if(central, [&, radius = inner(most_central).high](Vertex node) {
        return inner(node).low > radius || (inner(node).low == radius && !whole_center);
      });

      const auto is_unsure = [&](Vertex node) { return inner(node).is_open(); };
      const auto unsure = static_cast<std::size_t>(std::ranges::count_if(central, is_unsure));
      Round round{.open = remote.size() + unsure};
      const auto inner_low = [&](Vertex node) { return inner(node).low; };
      round.central = least_unsearched(unsure > 0 ? central : component, inner_low);
      round.remote = unsure > 0 && rounds_ > 0 ? ranges_.farthest_inner() : ranges_.farthest();
      if (rounds_ == 0 || ranges_.is_searched(round.remote) || (unsure == 0 && rounds_ % 2 == 1)) {
        round.remote = least_unsearched(remote, [&](Vertex node) { return -whole(node).high; });
      }
      return round;
    });

    Nodes& rows = found.rows;
    rows = std::move(remote);
    rows.insert(rows.end(), central.begin(), central.end());
    rows.insert(rows.end(), {most_remote, most_central});
    rows = vertices(std::move(rows));
    return found;
  }

  Nodes least_eccentric_rows(std::size_t top) {
    Nodes wanted = reaching();
    if (top >= wanted.size()) return all_;
    tighten_while([&] {
      const auto at_worst = [&](Vertex node) { return std::pair(whole(node).high, vertex(node)); };
      std::ranges::nth_element(wanted, wanted.begin() + (top - 1), {}, at_worst);
      std::erase_if(wanted, [&, last = at_worst(wanted[top - 1])](Vertex node) {
        return std::pair(whole(node).low, vertex(node)) > last;
      });
      Nodes open = wanted;
      return round_among(open);
    });
    return vertices(std::move(wanted));
  }

  std::vector<std::optional<Number>> all_eccentricities() {
    const Nodes wanted = reaching();
    Nodes open = wanted;

    // Once no new node is the farthest from any, most lower bounds are attained. Few nodes lean on
    // no neighbour, and solving those proves it for the others.
    std::size_t idle_rounds = 0;
    tighten_while([&] {
      constexpr std::size_t kIdleRounds = 4;
      idle_rounds = rounds_ > 0 && ranges_.is_searched(ranges_.farthest()) ? idle_rounds + 1 : 0;
      Round round = round_among(open);
      if (idle_rounds == kIdleRounds) round.open = 0;
      // Central nodes soon crowd in one place, and their farthest nodes are the same.
      if (rounds_ > 2 && !open.empty()) round.central = open[rounds_ * 2654435761U % open.size()];
      return round;
    });
    constexpr int kMostProofs = 6;
    constexpr std::size_t kOpenFraction = 64;  // below which the rest are simply solved
    for (int proof = 0; proof < kMostProofs; ++proof) {
      const Nodes surprising = prove_from_roots(open);
      if (kOpenFraction * open.size() < wanted.size() || !find_farthest_of(surprising)) break;
      std::erase_if(open, [&](Vertex node) { return !whole(node).is_open(); });
    }
    solve(open.empty() ? Nodes{wanted.front()} : open);  // which also decides the device

    const double scale = pruning_.problem().scale();
    std::vector<std::optional<Number>> found(all_.size());
    for (const Vertex node : wanted) {
      const Wide<T> length = whole(node).low;
      found[vertex(node)] = scale == 1 ? Number(length) : static_cast<double>(length) / scale;
    }
    return found;
  }

 private:
  /// How many nodes are still open, and where to search next. Either may be kNoVertex.
  struct Round {
    std::size_t open = 0;
    Vertex central = kNoVertex;
    Vertex remote = kNoVertex;
  };

  const auto& whole(Vertex node) const { return ranges_.whole(node); }
  const auto& inner(Vertex node) const { return ranges_.inner(node); }
  Vertex vertex(Vertex node) const { return ranges_.network().vertex(node); }

  Nodes vertices(Nodes nodes) const {
    for (Vertex& node : nodes) node = vertex(node);
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    return nodes;
  }

  Nodes reaching() const {
    Nodes nodes = all_;
    std::erase_if(nodes, [&](Vertex node) { return ranges_.arcs()(node).size() == 0; });
    return nodes;
  }

  /// A tie goes to the node with most arcs.
  template <class Key>
  Vertex least_unsearched(const Nodes& nodes, Key key) const {
    Vertex best = kNoVertex;
    for (const Vertex node : nodes) {
      if (ranges_.is_searched(node) || (best != kNoVertex && key(node) > key(best))) continue;
      if (best == kNoVertex || key(node) < key(best) ||
          ranges_.arcs()(node).size() > ranges_.arcs()(best).size()) {
        best = node;
      }
    }
    return best;
  }

  /// Drops the nodes whose eccentricity is known. Small components are left for last, as their
  /// rows are cheap.
  Round round_among(Nodes& open) const {
    std::erase_if(open, [&](Vertex node) { return !whole(node).is_open(); });
    const auto low = [&](Vertex node) {
      return std::pair(ranges_.is_minor(node), whole(node).low);
    };
    return {open.size(), least_unsearched(open, low), rounds_ > 0 ? ranges_.farthest() : kNoVertex};
  }

  /// Searches until nothing is open, or solving the open rows is the quicker way to close them.
  template <class Next>
  void tighten_while(Next next) {
    const Control& control = pruning_.problem().control;
    std::size_t searches = 0;
    std::size_t halved_at = 0;
    std::size_t to_halve = all_.size();
    for (rounds_ = 0;; ++rounds_) {
      const Round round = next();
      if (2 * round.open <= to_halve)
        std::tie(to_halve, halved_at) = std::pair(round.open, searches);
      Nodes pivots = {round.central};
      if (round.remote != round.central) pivots.push_back(round.remote);
      std::erase_if(pivots,
                    [&](Vertex node) { return node == kNoVertex || ranges_.is_searched(node); });
      if (pivots.empty() || round.open <= pivots.size() ||
          searches >= halved_at + pruning_.searches_worth(round.open)) {
        break;
      }
      report(control, "bounding", 1 - fraction(std::min(round.open, all_.size()), all_.size()));
      if (control.log)
        control.log(fmt::format("{} rows open after {} searches", round.open, searches));
      searches += ranges_.search(pivots);
    }
    pruning_.count_searches(searches);
  }

  /// Solves the open nodes that lean on no neighbour, if they are few, and drops those that this
  /// proves. Returns the roots that lie above their lower bounds, those by most first.
  Nodes prove_from_roots(Nodes& open) {
    Nodes roots = open;
    std::erase_if(roots, [&](Vertex node) { return ranges_.leans_on_neighbour(node); });
    if (roots.empty() || 2 * roots.size() >= open.size()) return {};
    std::vector<std::pair<Wide<T>, Vertex>> shortfalls;
    for (const Vertex root : roots) shortfalls.emplace_back(whole(root).low, root);
    solve(roots);
    std::ranges::sort(open, {}, [&](Vertex node) { return whole(node).low; });
    ranges_.pass_on(open);
    std::erase_if(open, [&](Vertex node) { return !whole(node).is_open(); });

    for (auto& [low, root] : shortfalls) low -= whole(root).low;
    std::ranges::sort(shortfalls);
    Nodes surprising;
    for (const auto& [shortfall, root] : shortfalls) {
      if (shortfall < 0) surprising.push_back(root);
    }
    return surprising;
  }

  /// Searches from the farthest nodes of the first few. Returns whether any was new.
  bool find_farthest_of(const Nodes& nodes) {
    bool any = false;
    for (const Vertex node : std::span(nodes).first(std::min(nodes.size(), kLeastSearches))) {
      if (ranges_.is_searched(node)) continue;
      pruning_.count_searches(ranges_.search({&node, 1}));
      const Vertex farthest = ranges_.farthest();
      if (ranges_.is_searched(farthest)) continue;
      pruning_.count_searches(ranges_.search({&farthest, 1}));
      any = true;
    }
    return any;
  }

  void solve(const Nodes& nodes) {
    const Nodes rows = vertices(nodes);
    const double scale = pruning_.problem().scale();
    const Reduction reduction = reduce_rows(pruning_.solve(rows), {});
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Number farthest = reduction.rows[i].farthest.value();
      ranges_.set(ranges_.network().origin(rows[i]),
                  scale == 1 ? std::get<std::int64_t>(farthest)
                             : scaled(std::get<double>(farthest), scale));
    }
  }

  Pruning& pruning_;
  EccentricityRanges<T> ranges_;
  Nodes all_;
  std::size_t rounds_ = 0;
};

template <class Ask>
auto bounding(Pruning& pruning, Ask ask) {
  return std::visit([&]<class T>(T) { return ask(Bounding<T>(pruning)); },
                    pruning.problem().length);
}

}  // namespace

ExtremeRows extreme_rows(Pruning& pruning, bool whole_center) {
  return bounding(pruning, [&](auto&& bounds) { return bounds.extreme_rows(whole_center); });
}

std::vector<Vertex> least_eccentric_rows(Pruning& pruning, std::size_t top) {
  return bounding(pruning, [&](auto&& bounds) { return bounds.least_eccentric_rows(top); });
}

std::vector<std::optional<Number>> all_eccentricities(Pruning& pruning) {
  return bounding(pruning, [](auto&& bounds) { return bounds.all_eccentricities(); });
}

}  // namespace apsp
