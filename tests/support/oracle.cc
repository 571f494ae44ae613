#include "support/oracle.h"

#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <limits>

#include "engine/graph/arc_reader.h"

namespace apsp::test {

struct Arc {
  Exact weight;
};
using BoostGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc>;

namespace {

constexpr Exact kInfinity = std::numeric_limits<Exact>::infinity();

/// Relaxes `distances` until they hold; false on a negative cycle.
bool bellman_ford(const BoostGraph& graph, std::vector<Exact>& distances) {
  return boost::bellman_ford_shortest_paths(
      graph, num_vertices(graph), get(&Arc::weight, graph), boost::dummy_property_map(),
      distances.data(), std::plus<>(), std::less<>(), boost::bellman_visitor<>());
}

template <class W>
Edges arcs_of(const Graph& graph) {
  Edges edges;
  std::vector<W> weights;
  ArcReader<W> read(graph);
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    const Arcs<W> arcs = read(tail);
    edges.tails.insert(edges.tails.end(), arcs.size(), tail);
    edges.heads.insert(edges.heads.end(), arcs.heads.begin(), arcs.heads.end());
    weights.insert(weights.end(), arcs.weights.begin(), arcs.weights.end());
  }
  edges.weights = std::move(weights);
  return edges;
}

}  // namespace

Sample sample_of(const Graph& graph) {
  const bool integers = data_of(graph).weights.decimals == 0;
  Sample sample{graph.vertices(), integers ? arcs_of<std::int64_t>(graph) : arcs_of<double>(graph),
                graph.traits()};
  sample.traits.directed = true;
  return sample;
}

struct Oracle::Boost {
  BoostGraph graph;
  std::vector<std::size_t> exit;  // where a vertex's arcs start: a spare vertex if it is no_through
  bool negative = false;
};

Oracle::Oracle(const Sample& sample) : boost_(std::make_unique<Boost>()) {
  auto& exit = boost_->exit;
  for (std::size_t v = 0; v < sample.vertices; ++v) exit.push_back(v);
  std::size_t size = sample.vertices;
  for (const Vertex zone : sample.traits.no_through) exit[zone] = size++;

  std::vector<std::pair<std::size_t, std::size_t>> ends;
  std::vector<Arc> arcs;
  for (std::size_t e = 0; e < sample.edges.tails.size(); ++e) {
    const Exact weight =
        std::visit([&](const auto& all) { return all.empty() ? 1 : static_cast<Exact>(all[e]); },
                   sample.edges.weights);
    boost_->negative |= weight < 0;
    ends.emplace_back(exit[sample.edges.tails[e]], sample.edges.heads[e]);
    if (!sample.traits.directed)
      ends.emplace_back(exit[sample.edges.heads[e]], sample.edges.tails[e]);
    arcs.resize(ends.size(), {weight});
  }
  boost_->graph = BoostGraph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(),
                             arcs.begin(), size);
}

Oracle::~Oracle() = default;

bool Oracle::has_negative_cycle() const {
  std::vector<Exact> distances(num_vertices(boost_->graph), 0);
  return boost_->negative && !bellman_ford(boost_->graph, distances);
}

std::vector<Exact> Oracle::row(Vertex source) const {
  const BoostGraph& graph = boost_->graph;
  std::vector<Exact> distances(num_vertices(graph), kInfinity);
  distances[boost_->exit[source]] = 0;
  if (boost_->negative) {
    bellman_ford(graph, distances);
  } else {
    boost::dijkstra_shortest_paths_no_color_map_no_init(
        graph, boost_->exit[source], boost::dummy_property_map(), distances.data(),
        get(&Arc::weight, graph), get(boost::vertex_index, graph), std::less<>(), std::plus<>(),
        kInfinity, Exact{0}, boost::dijkstra_visitor<>());
  }
  distances.resize(boost_->exit.size());
  distances[source] = 0;
  return distances;
}

}  // namespace apsp::test
