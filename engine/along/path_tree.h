// Dijkstra's algorithm on keys, which keeps the arc that it reached each node by.
#pragma once

#include <algorithm>

#include "engine/along/keyed_graph.h"
#include "engine/runtime/monitor.h"

namespace apsp {

/// Key is PathKey or double. Each thread needs its own.
template <class Key>
class PathTree {
 public:
  struct Branch {
    Key key = kNoPath<Key>;
    Vertex parent = kNoVertex;
    std::size_t arc = 0;
  };

  static double bytes(const KeyedGraph& graph) {
    return static_cast<double>(graph.heads.size() * (sizeof(Branch) + 2 * sizeof(Waiting)));
  }

  explicit PathTree(const KeyedGraph& graph)
      : graph_(graph),
        keys_(std::get<std::vector<Key>>(graph.keys)),
        branches_(graph.heads.size()) {}

  /// Ends early at the first node for which is_last(node) holds.
  void grow(Vertex source, auto is_last) {
    for (const Vertex node : nodes_) branches_[node] = {};
    for (const Waiting& left : heap_) branches_[left.node] = {};
    nodes_.clear();
    heap_.assign(1, {0, source});
    branches_[source].key = 0;
    while (!heap_.empty()) {
      std::ranges::pop_heap(heap_, kIsLater);
      const auto [key, node] = heap_.back();
      heap_.pop_back();
      if (key != branches_[node].key) continue;
      if (nodes_.size() % kStepsBetweenStopChecks == 0) check_stop(graph_.control());
      nodes_.push_back(node);
      if (is_last(node)) return;
      for (std::size_t a = graph_.heads.first[node]; a < graph_.heads.first[node + 1]; ++a) {
        const Vertex head = graph_.heads.all[a];
        if (key + keys_[a] >= branches_[head].key) continue;
        branches_[head] = {key + keys_[a], node, a};
        heap_.push_back({key + keys_[a], head});
        std::ranges::push_heap(heap_, kIsLater);
      }
    }
  }

  /// The source first, and each after its parent. Only their branches are final.
  std::span<const Vertex> nodes() const { return nodes_; }
  const Branch& operator[](Vertex node) const { return branches_[node]; }

 private:
  struct Waiting {
    Key key;
    Vertex node;
  };
  static constexpr auto kIsLater = [](const Waiting& a, const Waiting& b) { return a.key > b.key; };

  const KeyedGraph& graph_;
  std::span<const Key> keys_;
  std::vector<Branch> branches_;
  std::vector<Vertex> nodes_;
  std::vector<Waiting> heap_;
};

}  // namespace apsp
