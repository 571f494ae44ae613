// The graph as the methods see it, which is how zones and subsets come to need no code in them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/graph/arc_reader.h"

namespace apsp {

/// A node for each vertex, in some order. A vertex that routes may not cross has a second node,
/// which takes over its outgoing arcs; these come last, and are the same in every order.
struct Numbering {
  /// All three are empty if node v is vertex v, for all v.
  std::vector<Vertex> origin = {};
  std::vector<Vertex> destination = {};
  std::vector<Vertex> vertex = {};

  /// Node j is vertex leading[j], and the other vertices follow in their own order.
  Numbering(const Graph& graph, std::span<const Vertex> leading);

  double bytes() const { return static_cast<double>(3 * vertex.size() * sizeof(Vertex)); }
};

/// A graph with numbered nodes. Cheap to copy.
class Network {
 public:
  Network(Graph graph, std::shared_ptr<const Numbering> nodes)
      : graph_(std::move(graph)), nodes_(std::move(nodes)) {}
  explicit Network(const Graph& graph, std::span<const Vertex> leading = {})
      : Network(graph, std::make_shared<Numbering>(graph, leading)) {}

  const Graph& graph() const { return graph_; }
  std::size_t size() const { return graph_.vertices() + graph_.traits().no_through.size(); }

  /// Whether node v is vertex v, for all v.
  bool is_plain() const { return nodes_->vertex.empty(); }

  /// Whether each arc has its like the other way.
  bool is_symmetric() const { return !graph_.directed() && graph_.traits().no_through.empty(); }

  /// The nodes where routes from and to a vertex start and end.
  Vertex origin(Vertex vertex) const { return is_plain() ? vertex : nodes_->origin[vertex]; }
  Vertex destination(Vertex vertex) const {
    return is_plain() ? vertex : nodes_->destination[vertex];
  }
  Vertex vertex(Vertex node) const { return is_plain() ? node : nodes_->vertex[node]; }

  /// For each of its nodes, the same node of another network of this graph.
  std::vector<Vertex> nodes_in(const Network& other) const;

 private:
  Graph graph_;
  std::shared_ptr<const Numbering> nodes_;
};

/// An ArcReader for nodes. Heads come in no particular order.
template <class W>
class NodeReader {
 public:
  explicit NodeReader(const Network& network) : network_(&network), read_(network.graph()) {}

  Arcs<W> operator()(Vertex node) {
    if (network_->is_plain()) return read_(node);
    const Vertex tail = network_->vertex(node);
    if (network_->origin(tail) != node) return {};
    const Arcs<W> arcs = read_(tail);
    heads_.clear();
    for (const Vertex head : arcs.heads) heads_.push_back(network_->destination(head));
    return {heads_, arcs.weights};
  }

 private:
  const Network* network_;
  ArcReader<W> read_;
  std::vector<Vertex> heads_;
};

}  // namespace apsp
