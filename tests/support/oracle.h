// Reference distances from Boost.Graph, which shares no code with the solver.
#pragma once

#include <apsp/graph.h>

#include <memory>
#include <optional>
#include <vector>

namespace apsp::test {

/// A graph as plain arrays, parallel edges and self-loops included.
struct Sample {
  std::size_t vertices = 0;
  Edges edges = {};
  GraphTraits traits = {};

  Graph graph() const { return Graph::from_edges(vertices, edges, traits); }
};

/// The arcs of `graph`, as a directed sample.
Sample sample_of(const Graph& graph);

/// A long double holds every 64-bit integer exactly, so one type serves all weights.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

/// Runs Dijkstra's algorithm, or Bellman-Ford if a weight is negative. Honours traits.no_through.
class Oracle {
 public:
  explicit Oracle(const Sample& sample);
  ~Oracle();

  bool has_negative_cycle() const;

  /// The distance to each vertex; infinity for "no path". Threads may call it at once.
  std::vector<Exact> row(Vertex source) const;

 private:
  struct Boost;
  std::unique_ptr<Boost> boost_;
};

}  // namespace apsp::test
