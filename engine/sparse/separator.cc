// A least separator has as many nodes as there are disjoint paths between the two ends (Menger), as
// in Inertial Flow (Schild and Sommer 2015), with a search's order in place of coordinates. The
// paths are a matching of each node to the one before it, in which a node on no path has itself,
// and grow by phases of depth-first searches (Pothen and Fan 1990).
#include "engine/sparse/separator.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/runtime/monitor.h"

namespace apsp {
namespace {

class DisjointPaths {
 public:
  DisjointPaths(const Lists<Vertex>& graph, std::size_t ends, std::size_t& steps)
      : graph_(graph),
        sources_(static_cast<Vertex>(ends)),
        before_(graph.size(), kNoVertex),
        entered_(graph.size()),
        left_(graph.size()),
        steps_(steps) {
    std::iota(before_.begin() + sources_, before_.end() - sources_, sources_);
    for (Vertex source = sources_; source-- > 0;) {
      if (std::ranges::max(graph[source]) >= sources_) starts_.push_back(source);
    }
    unused_ = starts_;
  }

  /// Adds paths, and returns how many.
  std::size_t grow() {
    ++phase_;
    const std::size_t before = unused_.size();
    for (const Vertex source : std::exchange(unused_, {})) {
      if (!augment(source)) unused_.push_back(source);
    }
    return before - unused_.size();
  }

  /// Once no path can be added: the nodes that a search can enter, but not leave.
  std::vector<Vertex> cut() const {
    std::vector<Vertex> nodes;
    const auto is_cut = [&](Vertex node) { return left_[node] != phase_; };
    std::ranges::copy_if(starts_, std::back_inserter(nodes), is_cut);
    for (Vertex node = sources_; node < graph_.size(); ++node) {
      if (entered_[node] == phase_ && is_cut(node)) nodes.push_back(node);
    }
    return nodes;
  }

 private:
  struct Step {
    Vertex tail;
    Vertex head = kNoVertex;
    std::size_t spent = 0;  ///< The first arcs of `tail`, which lead nowhere new.
  };

  /// The next node to enter, which may be the tail itself. Of a few arcs it takes that to the last
  /// node, which is nearest to the sinks; looking at all would cost a hub its degree squared.
  Vertex next_head(Step& step) {
    constexpr std::size_t kArcsAtOnce = 32;
    const auto if_new = [&](Vertex node) { return entered_[node] != phase_ ? node : 0; };
    const std::span<const Vertex> heads = graph_[step.tail];
    while (step.spent < heads.size()) {
      const std::size_t count = std::min(kArcsAtOnce, heads.size() - step.spent);
      Vertex head = if_new(step.tail);
      for (const Vertex other : heads.subspan(step.spent, count))
        head = std::max(head, if_new(other));
      steps_ += count;
      if (head >= sources_) return head;
      step.spent += count;
    }
    return kNoVertex;
  }

  bool augment(Vertex source) {
    path_.assign(1, {source});
    while (!path_.empty()) {
      Step& step = path_.back();
      left_[step.tail] = phase_;
      step.head = next_head(step);
      if (step.head == kNoVertex) {
        path_.pop_back();
        continue;
      }
      entered_[step.head] = phase_;
      if (before_[step.head] == kNoVertex) {
        for (const Step& taken : path_) before_[taken.head] = taken.tail;
        return true;
      }
      path_.push_back({before_[step.head]});
    }
    return false;
  }

  const Lists<Vertex>& graph_;
  Vertex sources_;              ///< So many nodes are sources, and so many are sinks.
  std::vector<Vertex> before_;  ///< kNoVertex for a sink that no path ends at.
  std::vector<Vertex> starts_;  ///< The sources that have other neighbours.
  std::vector<Vertex> unused_;
  std::vector<Step> path_;
  std::uint32_t phase_ = 0;
  std::vector<std::uint32_t> entered_;  ///< The last phase that did so.
  std::vector<std::uint32_t> left_;
  std::size_t& steps_;
};

}  // namespace

std::optional<std::vector<Vertex>> find_separator(const Lists<Vertex>& graph, std::size_t ends,
                                                  std::size_t most, std::size_t& steps,
                                                  const Control& control) {
  DisjointPaths paths(graph, ends, steps);
  for (std::size_t count = 0; count <= most;) {
    check_stop(control);
    const std::size_t added = paths.grow();
    if (added == 0) return paths.cut();
    count += added;
  }
  return std::nullopt;
}

}  // namespace apsp
