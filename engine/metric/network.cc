#include "engine/metric/network.h"

namespace apsp {

Numbering::Numbering(const Graph& graph, std::span<const Vertex> leading) {
  const auto& no_through = graph.traits().no_through;
  bool plain = no_through.empty();
  for (Vertex j = 0; j < leading.size(); ++j) plain &= leading[j] == j;
  if (plain) return;

  destination.assign(graph.vertices(), kNoVertex);
  vertex.reserve(graph.vertices() + no_through.size());
  const auto add_node = [&](Vertex v) {
    vertex.push_back(v);
    return static_cast<Vertex>(vertex.size() - 1);
  };
  for (const Vertex v : leading) destination[v] = add_node(v);
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    if (destination[v] == kNoVertex) destination[v] = add_node(v);
  }
  origin = destination;
  for (const Vertex zone : no_through) origin[zone] = add_node(zone);
}

std::vector<Vertex> Network::nodes_in(const Network& other) const {
  std::vector<Vertex> nodes(size());
  const std::size_t n = graph_.vertices();
  for (Vertex node = 0; node < nodes.size(); ++node) {
    nodes[node] = node < n ? other.destination(vertex(node)) : node;
  }
  return nodes;
}

}  // namespace apsp
