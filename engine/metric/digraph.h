// Arcs with lengths that are not negative, as the searches and the contraction read them.
#pragma once

#include <algorithm>

#include "engine/graph/arc_reader.h"
#include "engine/runtime/lists.h"
#include "kernels/length.h"

namespace apsp {

template <class T>
struct Digraph {
  Lists<Vertex> heads = {};
  std::vector<T> weights = {};  ///< One for each of heads.all.
  /// For each node, a weight that no arc into it is below. It speeds Dijkstra, and may be empty.
  std::vector<T> lightest_in = {};

  static double bytes(std::size_t nodes, std::size_t arcs) {
    return static_cast<double>(nodes * sizeof(std::size_t) + arcs * (sizeof(Vertex) + sizeof(T)));
  }
  double bytes() const {
    return bytes(size(), weights.size()) + static_cast<double>(lightest_in.size() * sizeof(T));
  }

  std::size_t size() const { return heads.size(); }
  Arcs<T> operator()(Vertex node) const {
    const std::span<const Vertex> own = heads[node];
    return {own, {weights.data() + heads.first[node], own.size()}};
  }

  /// A graph is built by adding each node's arcs and then ending the node.
  void add(Vertex head, T weight) {
    heads.all.push_back(head);
    weights.push_back(weight);
  }
  void end_node() { heads.close(); }

  Digraph reversed(const Control& control) const;
};

/// Writes row `node` of the weight matrix, from column `first_column` on: 0 on the diagonal, and
/// kNoPath where there is no arc.
template <class T>
void fill_row(Vertex node, Arcs<T> arcs, std::size_t first_column, std::span<T> row) {
  std::fill(row.begin(), row.end(), kNoPath<T>);
  const auto set = [&](std::size_t column, T weight) {
    // Unsigned, so a column before the first wraps round and is left out too.
    if (column - first_column < row.size()) row[column - first_column] = weight;
  };
  for (std::size_t a = 0; a < arcs.size(); ++a) set(arcs.heads[a], arcs.weights[a]);
  set(node, 0);
}

/// Writes the rows from node `first` on, given read(node), which is the node's arcs.
template <class T, class Read>
void fill_rows(Read&& read, std::size_t first, View<T> rows) {
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const auto node = static_cast<Vertex>(first + i);
    fill_row(node, read(node), 0, std::span(rows.row(i), rows.columns));
  }
}

}  // namespace apsp
