// The search that finds a path among tight arcs, in either direction. It follows the likeliest step
// from each node, and tries the others only where that ends, as it does on a cycle of weight 0.
#pragma once

#include <queue>
#include <span>
#include <tuple>
#include <utility>

#include "engine/graph/graph_data.h"

namespace apsp {

/// Each thread needs its own. A run takes time for the nodes that it meets alone.
class Walk {
 public:
  /// A simple path from `start` to a node with is_end(node), that node first, or none. It is valid
  /// until the next run.
  ///
  /// steps(node, false, offer) calls offer(next, doubt) for the likeliest steps from a node, and
  /// steps(node, true, offer) for the others too, until offer returns true. Steps with a doubt
  /// above 0 are taken only if there is no way without, and the least doubtful first.
  template <class IsEnd, class Steps>
  std::span<const Vertex> run(std::size_t nodes, Vertex start, IsEnd is_end, Steps steps) {
    for (const Vertex node : met_) came_from_[node] = kNoVertex;
    if (came_from_.size() < nodes) came_from_.resize(nodes, kNoVertex);
    met_.clear();
    open_.clear();
    std::priority_queue<std::tuple<double, Vertex, Vertex>> doubtful;
    Vertex here = start;
    Vertex end = kNoVertex;
    const auto offer = [&](Vertex next, double doubt) {
      if (came_from_[next] != kNoVertex) return false;
      if (doubt > 0) {
        doubtful.emplace(-doubt, here, next);
        return false;
      }
      met_.push_back(next);
      came_from_[next] = here;
      open_.push_back({next, false});
      if (is_end(next)) end = next;
      return end != kNoVertex;
    };

    for (offer(start, 0); end == kNoVertex;) {
      if (!open_.empty()) {
        here = open_.back().node;
        const bool thorough = std::exchange(open_.back().tried, true);
        if (thorough) open_.pop_back();
        steps(here, thorough, offer);
      } else if (!doubtful.empty()) {
        here = std::get<1>(doubtful.top());
        offer(std::get<2>(doubtful.top()), 0);
        doubtful.pop();
      } else {
        return {};
      }
    }
    path_.clear();
    for (; end != start; end = came_from_[end]) path_.push_back(end);
    path_.push_back(start);
    return path_;
  }

 private:
  struct Open {
    Vertex node;
    bool tried;  ///< Whether its likeliest steps have been offered.
  };

  std::vector<Vertex> came_from_;
  std::vector<Vertex> met_;
  std::vector<Open> open_;
  std::vector<Vertex> path_;
};

}  // namespace apsp
