// The part of a customisable contraction hierarchy (Dibbelt et al. 2016) that does not depend on
// the weights: an order of contraction, and every link that contracting in that order can need.
#pragma once

#include "engine/metric/metric.h"

namespace apsp {

/// Nodes go by their position in the preorder of the contraction tree, and are contracted from the
/// last on. A link joins a node, which owns it, to one of its ancestors.
struct FilledGraph {
  using Link = std::uint32_t;

  /// A link from `owner` up to the node in whose list it stands.
  struct Below {
    Vertex owner;
    Link link;
  };

  std::vector<Vertex> position;  ///< Of each node of Network(graph).
  std::vector<Vertex> subtree;   ///< How many nodes each has below it, with itself.
  Lists<Vertex, Link> above;     ///< Each link's upper end. They rise, so the last is the parent.
  /// List 2v has the links to v from earlier tiers, and list 2v + 1 those from its own piece.
  Lists<Below, Link> below;

  /// The upper ends of a node's links i < j are linked too. This is that link's place among those
  /// of j's end, for (0, 1), (0, 2), (1, 2) and so on.
  Lists<std::uint16_t> triangles;

  /// The tree in connected pieces, each rising. Those of one tier do not depend on each other.
  Groups pieces;
  std::vector<std::size_t> tiers;  ///< Where each starts among the pieces, from the leaves up.

  mutable Cache derived;  ///< What has been built from it alone.

  std::size_t size() const { return position.size(); }
  std::size_t links() const { return above.all.size(); }
  double bytes() const {
    return above.bytes() + below.bytes() + triangles.bytes() + pieces.bytes() +
           static_cast<double>(2 * size() * sizeof(Vertex));
  }

  Vertex parent(Vertex v) const { return above[v].empty() ? kNoVertex : above[v].back(); }

  /// The part of `triangles` for link j of `owner`, which has j entries.
  const std::uint16_t* triangles_of(Vertex owner, std::size_t j) const {
    return triangles[owner].data() + j * (j - 1) / 2;
  }
};

/// A filled graph, and where one metric's arcs lie in it. Link l has two ways: 2l leads up from its
/// owner, and 2l + 1 down to it.
struct Embedding {
  std::shared_ptr<const FilledGraph> filled;
  std::vector<Vertex> position;     ///< Of each node of the metric.
  std::vector<std::uint32_t> ways;  ///< Of each of its arcs.

  double bytes() const {
    return static_cast<double>((position.size() + ways.size()) * sizeof(Vertex));
  }
};

/// Whether an earlier question has left the graph a filled graph.
bool has_filled_graph(const Graph& graph);

/// `arcs` are the heads of Metric::arcs(). The graphs that with_weights() makes share one filled
/// graph, which has room for their closed edges too. Null if it would have more triangles than
/// `most_triangles`, as where there are no small separators, or would not fit in memory.
std::shared_ptr<const Embedding> embed(const Metric& metric, const Lists<Vertex>& arcs,
                                       double most_triangles);

}  // namespace apsp
