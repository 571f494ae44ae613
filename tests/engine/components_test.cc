#include "engine/graph/components.h"

#include <apsp/error.h>
#include <gtest/gtest.h>

#include <cmath>

#include "engine/graph/graph_data.h"
#include "support/families.h"

namespace apsp::test {
namespace {

TEST(Components, AreThoseOfBoostsReachability) {
  Random random(5);
  for (const Shape shape : {Shape::kDag, Shape::kIslands, Shape::kRandom, Shape::kTree}) {
    Sample sample = make_sample(shape, 70, true, random);
    const Graph graph = sample.graph();
    const Components strong = strong_components(graph);
    const Components weak = weak_components(graph);
    EXPECT_EQ(strong_components(as_matrix(sample, ValueType::kI32)).of, strong.of);
    const Oracle one_way(sample);
    sample.traits.directed = false;
    const Oracle both_ways(sample);
    std::vector<std::vector<Exact>> rows;
    for (Vertex u = 0; u < sample.vertices; ++u) rows.push_back(one_way.row(u));
    for (Vertex u = 0; u < sample.vertices; ++u) {
      const std::vector<Exact> either_way = both_ways.row(u);
      for (Vertex v = 0; v < sample.vertices; ++v) {
        SCOPED_TRACE(testing::Message() << name(shape) << ": " << u << " and " << v);
        ASSERT_EQ(strong.of[u] == strong.of[v], std::isfinite(rows[u][v] + rows[v][u]));
        ASSERT_EQ(weak.of[u] == weak.of[v], std::isfinite(either_way[v]));
      }
    }
  }
}

TEST(Components, SearchesAndCopiesHeedTheControl) {
  Random random(6);
  const Sample sample = make_sample(Shape::kGrid, 50, true, random);
  std::stop_source stop;
  stop.request_stop();
  const Control stopped{.stop = stop.get_token()};
  const Control cramped{.memory_bytes = 1};
  const std::vector<Vertex> kept = {0, 1, 2};
  for (const Graph& graph : {sample.graph(), as_matrix(sample, ValueType::kI32)}) {
    EXPECT_THROW(strong_components(graph, stopped), Interrupted);
    EXPECT_THROW(weak_components(graph, stopped), Interrupted);
    EXPECT_THROW(reversed(graph, stopped), Interrupted);
    EXPECT_THROW(reversed(graph, cramped), ResourceError);
    EXPECT_THROW(induced_subgraph(graph, kept, stopped), Interrupted);
    EXPECT_THROW(induced_subgraph(graph, kept, cramped), ResourceError);
  }
}

}  // namespace
}  // namespace apsp::test
