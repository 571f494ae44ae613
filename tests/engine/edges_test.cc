// A graph's edges, and each arc's edge, against a map from each pair of ends to its best edge.
#include <apsp/error.h>
#include <apsp/solve.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "support/oracle.h"

namespace apsp::test {
namespace {

using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;

constexpr std::int64_t kClosed = kNoPath<std::int64_t>;

/// Few values, so that parallel edges tie; each kind is packed or stored in another way.
std::vector<Weights> weight_choices() {
  return {Integers{0, 1, 2, 7},
          Integers{-3, 1, 1, 2, kClosed},
          Integers{5, 1LL << 40, kClosed},
          Integers{-(1LL << 62), 3, 1LL << 62},
          Integers{kClosed},
          Reals{1, 2, 3},
          Reals{-0.5, 0.1, 1.0 / 3, kNoPath<double>}};
}

Weights draw_weights(const Weights& choices, std::size_t count, std::mt19937& random) {
  return std::visit(
      [&]<class W>(const std::vector<W>& values) -> Weights {
        std::vector<W> weights(count);
        for (W& weight : weights) weight = values[random() % values.size()];
        return weights;
      },
      choices);
}

Edges draw_ends(std::size_t vertices, std::size_t count, std::mt19937& random) {
  Edges edges;
  for (std::size_t e = 0; e < count; ++e) {
    edges.tails.push_back(random() % vertices);
    edges.heads.push_back(random() % vertices);
  }
  return edges;
}

template <class W>
void expect_arcs(const Graph& graph, const Edges& edges, const std::vector<W>& weights) {
  std::map<std::pair<Vertex, Vertex>, EdgeNumber> best;
  for (EdgeNumber e = 0; e < weights.size(); ++e) {
    const std::pair ends(edges.tails[e], edges.heads[e]);
    if (weights[e] == kNoPath<W> || (ends.first == ends.second && weights[e] >= 0)) continue;
    for (const auto& arc : {ends, graph.directed() ? ends : std::pair(ends.second, ends.first)}) {
      EdgeNumber& edge = best.emplace(arc, e).first->second;
      if (weights[e] < weights[edge]) edge = e;
    }
  }
  std::vector<std::tuple<Vertex, Vertex, W, EdgeNumber>> expected, found;
  for (const auto& [ends, e] : best) expected.emplace_back(ends.first, ends.second, weights[e], e);
  const auto edge_of = arc_edges(graph, {});
  ArcReader<W> read(graph);
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    const Arcs<W> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      found.emplace_back(tail, arcs.heads[a], arcs.weights[a], edge_of->of.at(found.size()));
    }
  }
  EXPECT_TRUE(found == expected);
}

void expect_edges(const Graph& graph, const Edges& edges) {
  const Edges listed = graph.edge_list();
  EXPECT_EQ(graph.listed_edges(), edges.tails.size());
  EXPECT_TRUE(listed.tails == edges.tails && listed.heads == edges.heads);
  EXPECT_TRUE(listed.weights == edges.weights);
  std::visit([&](const auto& weights) { expect_arcs(graph, edges, weights); }, edges.weights);
}

TEST(EdgeList, HoldsEveryEdgeAndEachArcTakesTheFirstOfTheLightest) {
  std::mt19937 random(1);
  for (const auto& [n, m] : {std::pair{1, 0}, {1, 3}, {4, 64}, {9, 65}, {200, 300}, {30, 700}}) {
    for (const bool directed : {true, false}) {
      Edges edges = draw_ends(n, m, random);
      Graph graph = Graph::from_edges(n, edges, {.directed = directed});
      edges.weights = Integers(m, 1);
      expect_edges(graph, edges);
      for (const Weights& choices : weight_choices()) {
        SCOPED_TRACE(testing::Message() << n << " vertices, " << m << " edges, " << directed);
        edges.weights = draw_weights(choices, m, random);
        graph = graph.with_weights(edges.weights);
        expect_edges(graph, edges);
        Edges turned = edges;
        if (directed) turned.tails.swap(turned.heads);
        expect_edges(reversed(graph, {}), turned);
      }
    }
  }
}

TEST(EdgeList, SurvivesManyBucketsAndThreads) {
  std::mt19937 random(2);
  Edges edges = draw_ends(900, 70'000, random);
  edges.weights = draw_weights(weight_choices()[1], edges.tails.size(), random);
  const Graph unweighted = Graph::from_edges(900, {edges.tails, edges.heads});
  expect_edges(unweighted.with_weights(edges.weights, {.threads = 3}), edges);
}

TEST(EdgeList, LosesNoArcWhenTheSortGivesBackItsPages) {
  constexpr Vertex kSide = 400;  // whose records fill more than two huge pages
  Edges edges;
  Reals weights;
  for (Vertex e = 0; e < kSide * kSide; ++e) {
    edges.tails.push_back(e / kSide);
    edges.heads.push_back(kSide + e % kSide);
    weights.push_back(e + 0.5);
  }
  edges.weights = weights;
  const Graph graph = Graph::from_edges(2 * kSide, edges, {.directed = false});
  EXPECT_TRUE(graph.edge_list().weights == edges.weights);
}

TEST(EdgeList, KeepsRealsThatNoArcHas) {
  const Edges edges{{0, 0, 1}, {1, 1, 1}, Reals{2.5, 2, 0.25}};
  const Graph graph = Graph::from_edges(2, edges);
  expect_edges(graph, edges);
  EXPECT_EQ(solve(graph).matrix().type(), ValueType::kI32);
}

TEST(EdgeList, TheLargestIntegerIsAWeightToFromEdges) {
  const Graph graph = Graph::from_edges(2, {{0}, {1}, Integers{kClosed}});
  EXPECT_EQ(graph.edges(), 1);
  EXPECT_EQ(reversed(graph, {}).edges(), 1);
}

TEST(EdgeList, OfAMatrixIsItsEntriesByRows) {
  constexpr std::int32_t kNone = kNoPath<std::int32_t>;
  std::int32_t entries[] = {0, 5, kNone, 4, -1, 0, kNone, 3, 9};
  const Graph directed = Graph::from_matrix({entries, 3, 3, 3});
  expect_edges(directed, {{0, 1, 1, 1, 2}, {1, 0, 1, 2, 1}, Integers{5, 4, -1, 0, 3}});
  const Graph undirected = Graph::from_matrix({entries, 3, 3, 3}, {.directed = false});
  Edges edges{{0, 1, 1}, {1, 1, 2}, Integers{4, -1, 0}};
  expect_edges(undirected, edges);
  edges.weights = Reals{kNoPath<double>, 2, 0.5};
  expect_edges(undirected.with_weights(edges.weights), edges);
}

TEST(EdgeList, OfASubgraphKeepsNumbersAndColumns) {
  const auto table = std::make_shared<EdgeTable>(EdgeTable{
      {0, 1, 3, 3, 2, 1}, {1, 3, 1, 3, 3, 3}, {{"id", Integers{10, 11, 12, 13, 14, 15}}}});
  const Graph whole =
      graph_of_edges(4, table, Integers{1, 5, kClosed, 2, 3, 4}, IntegerMaximum::kCloses, {}, {});
  const Graph part = induced_subgraph(whole, std::vector<Vertex>{1, 2, 3}, {});
  const Graph least = induced_subgraph(part, std::vector<Vertex>{0, 2}, {});
  EXPECT_EQ(whole.edge_numbers(), (std::vector<EdgeNumber>{0, 1, 2, 3, 4, 5}));
  expect_edges(least, {{0, 1, 1, 0}, {1, 0, 1, 1}, Integers{5, kClosed, 2, 4}});
  const Graph lifted = raised(least, 4.5, least.traits());
  expect_edges(lifted, {{0, 1, 1, 0}, {1, 0, 1, 1}, Reals{5, kNoPath<double>, 4.5, 4.5}});
  for (const Graph& graph : {least, lifted, reversed(least, {})}) {
    EXPECT_EQ(graph.edge_numbers(), (std::vector<EdgeNumber>{1, 2, 3, 5}));
    EXPECT_EQ(std::get<Integers>(graph.columns().at(0).values), (Integers{11, 12, 13, 15}));
  }
}

TEST(WithWeights, GivesTheDistancesOfTheNewWeights) {
  std::mt19937 random(3);
  Sample sample{40, draw_ends(40, 200, random), {.no_through = {3, 7}}};
  const Graph graph = sample.graph();
  const Result before = solve(graph);  // so that there is something prepared to go stale
  sample.edges.weights = draw_weights(Reals{0.5, 2, 8, kNoPath<double>}, 200, random);
  const Result after = solve(graph.with_weights(sample.edges.weights));
  const Oracle oracle(sample);
  for (Vertex u = 0; u < 40; ++u) {
    EXPECT_TRUE(std::ranges::equal(oracle.row(u), std::span(after.matrix().row<double>(u), 40)))
        << u;
  }
}

TEST(WithWeights, SharesWhatDoesNotDependOnWeights) {
  const Graph graph = Graph::from_edges(3, {{0, 0, 1}, {1, 1, 2}});
  const Graph same_arcs = graph.with_weights(Integers{kClosed, 2, 3});
  const Graph fewer_arcs = graph.with_weights(Integers{1, 2, kClosed});
  EXPECT_EQ(&topology_cache(same_arcs), &topology_cache(graph));
  EXPECT_NE(&topology_cache(fewer_arcs), &topology_cache(graph));
  EXPECT_EQ(data_of(fewer_arcs).topology->edges, data_of(graph).topology->edges);
  const auto found = arc_edges(graph, {});
  EXPECT_EQ(arc_edges(graph, {}), found);
  EXPECT_NE(arc_edges(with_traits(Graph(graph), {.no_through = {1}}), {}), found);
}

TEST(WithWeights, RefusesAWrongCountAndWhatIsNoNumber) {
  const Graph graph = Graph::from_edges(2, {{0, 0}, {1, 1}});
  for (const Reals& weights : {Reals{}, Reals{1}, Reals{1, NAN}, Reals{-kNoPath<double>, 1}}) {
    EXPECT_THROW(graph.with_weights(weights), InputError);
  }
}

}  // namespace
}  // namespace apsp::test
