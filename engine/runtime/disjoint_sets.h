// Union-find with path halving.
#pragma once

#include <apsp/labels.h>

#include <numeric>

namespace apsp {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  Vertex root(Vertex v) {
    while (parent_[v] != v) v = parent_[v] = parent_[parent_[v]];
    return v;
  }

  /// Joins two sets, given by their roots. The second stays the root.
  void attach(Vertex child, Vertex parent) { parent_[child] = parent; }

 private:
  std::vector<Vertex> parent_;
};

}  // namespace apsp
