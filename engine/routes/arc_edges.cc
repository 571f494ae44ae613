#include "engine/routes/arc_edges.h"

#include <algorithm>

#include "engine/graph/turns.h"
#include "engine/routes/route_graph.h"

namespace apsp {

std::vector<EdgeNumber> edges_of_arcs(const Metric& metric) {
  const Graph& graph = metric.graph();
  const Network network = metric.network();
  const auto edges = arc_edges(graph, metric.control());
  const std::vector<std::size_t> first = first_arcs(graph, metric.control());
  std::vector<EdgeNumber> places;
  places.reserve(edges->of.size());
  for (Vertex node = 0; node < network.size(); ++node) {
    const Vertex tail = network.vertex(node);
    if (network.origin(tail) != node) continue;
    places.insert(places.end(), edges->of.data() + first[tail], edges->of.data() + first[tail + 1]);
  }
  if (const Junctions* junctions = data_of(graph).junctions.get()) {
    const std::size_t own = graph.listed_edges() - junctions->penalties.size();
    std::ranges::replace_if(places, [own](EdgeNumber place) { return place >= own; }, kNoEdge);
  }
  return places;
}

}  // namespace apsp
