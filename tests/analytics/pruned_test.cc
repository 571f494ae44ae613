// What bounds find from a few rows, against Boost.Graph and against all rows.
#include <apsp/apsp.h>
#include <gmock/gmock.h>

#include <cmath>

#include "support/families.h"

namespace apsp::test {
namespace {

/// Sparse graphs with many ties, zero weights, one-way arcs and several components.
template <class Check>
void for_each_bounded_graph(Check check) {
  std::uint64_t seed = 0;
  for (const Shape shape : kShapes) {
    if (shape == Shape::kDense || shape == Shape::kComplete) continue;
    for (int weights = 0; weights < 6; ++weights) {
      for (const bool directed : {false, true}) {
        SCOPED_TRACE(testing::Message() << name(shape) << ", seed " << ++seed);
        Random random(seed);
        Sample sample = make_sample(shape, draw(random, 2, 130), directed, random);
        if (weights == 1) weigh(sample, [&] { return draw(random, 0, 2); });
        if (weights == 2) weigh(sample, [&] { return draw(random, 1, 1000); });
        if (weights == 3)
          weigh(sample, [&] { return static_cast<double>(draw(random, 1, 30)) / 10; });
        if (weights == 4)
          weigh(sample, [&] { return std::sqrt(static_cast<double>(draw(random, 2, 999))); });
        if (weights == 5) weigh(sample, [&] { return draw(random, 1, 1'500'000'000); });
        check(sample, weights == 4 ? 1e-12 : 0);
      }
    }
  }
}

double as_real(const std::optional<Number>& number) {
  return number ? std::visit([](auto x) { return static_cast<double>(x); }, *number) : -1;
}

TEST(Pruned, TheDiameterAndTheCentreAreThoseOfAllPairs) {
  std::size_t searches = 0;
  std::size_t rows = 0;
  for_each_bounded_graph([&](const Sample& sample, double tolerance) {
    const Graph graph = sample.graph();
    Solver all(graph, {.method = Method::kDense});
    const Stats expected = stats(all);
    for (const bool center : {false, true}) {
      const Diameter found = diameter(graph, {}, center);
      EXPECT_NEAR(as_real(found.diameter), as_real(expected.diameter), 1e3 * tolerance);
      EXPECT_NEAR(as_real(found.radius), as_real(expected.radius), 1e3 * tolerance);
      EXPECT_EQ(found.center, center ? expected.center : std::vector<Vertex>());
      ASSERT_EQ(found.diameter_ends.has_value(), expected.diameter.has_value());
      if (!found.diameter_ends) continue;
      const auto [from, to] = *found.diameter_ends;
      EXPECT_NE(from, to);
      EXPECT_NEAR(Oracle(sample).row(from)[to], as_real(found.diameter), 1e-5);
      searches += found.searches;
      rows += sample.vertices;
    }
  });
  EXPECT_LT(searches, rows / 2);
}

TEST(Pruned, EccentricitiesAreBoostsInBothDirections) {
  for_each_bounded_graph([&](const Sample& sample, double) {
    const Oracle oracle(sample);
    std::vector<double> out(sample.vertices, -1);
    std::vector<double> in(sample.vertices, -1);
    for (Vertex from = 0; from < sample.vertices; ++from) {
      const std::vector<Exact> row = oracle.row(from);
      for (Vertex to = 0; to < sample.vertices; ++to) {
        if (to == from || std::isinf(row[to])) continue;
        out[from] = std::max<double>(out[from], row[to]);
        in[to] = std::max<double>(in[to], row[to]);
      }
    }
    for (const Direction direction : {Direction::kOut, Direction::kIn}) {
      Solver rows(sample.graph());
      std::vector<double> found;
      for (const auto& value : centrality(rows, Measure::kEccentricity, {direction}).values) {
        found.push_back(as_real(value));
      }
      EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-9),
                                            direction == Direction::kOut ? out : in));
    }
  });
}

void expect_same_top(const Graph& graph, const CentralityOptions& how, double tolerance,
                     std::size_t& valued) {
  for (const Measure measure : {Measure::kCloseness, Measure::kHarmonic, Measure::kEccentricity}) {
    SCOPED_TRACE(name(measure));
    Solver all(graph, {.method = Method::kSparse});
    const Centrality expected = centrality(all, measure, {how.direction});
    Solver some(graph);
    const Centrality found = centrality(some, measure, how);
    if (tolerance == 0) {
      ASSERT_EQ(found.ranking(how.top), expected.ranking(how.top));
    }
    for (const std::size_t i : expected.ranking(how.top)) {
      EXPECT_NEAR(as_real(found.values[i]), as_real(expected.values[i]), 1e3 * tolerance);
    }
    valued += std::ranges::count_if(found.values, &std::optional<Number>::has_value);
  }
}

TEST(Pruned, TheTopIsThatOfAllRows) {
  std::size_t valued = 0;
  std::size_t rows = 0;
  for_each_bounded_graph([&](const Sample& sample, double tolerance) {
    const Direction direction = sample.vertices % 2 == 0 ? Direction::kIn : Direction::kOut;
    expect_same_top(sample.graph(), {.direction = direction, .top = 1 + sample.vertices % 5},
                    tolerance, valued);
    rows += 3 * sample.vertices;
  });
  EXPECT_LT(valued, rows * 3 / 4);
}

TEST(Pruned, ARingFallsBackOnAllRowsAfterFewSearches) {
  constexpr Vertex kVertices = 3000;
  Edges edges;
  for (Vertex v = 0; v < kVertices; ++v) {
    edges.tails.push_back(v);
    edges.heads.push_back((v + 1) % kVertices);
  }
  const Diameter found = diameter(Graph::from_edges(kVertices, edges, {.directed = false}));
  EXPECT_EQ(found.diameter, Number(std::int64_t{1500}));
  EXPECT_EQ(found.radius, found.diameter);
  EXPECT_LE(found.searches, kVertices + 20);
}

TEST(Pruned, WhereBoundsDoNotHoldTheAnswerComesFromAllPairs) {
  Random random(3);
  Sample sample = make_sample(Shape::kGrid, 100, true, random);
  weigh(sample, [&] { return draw(random, 1, 20); });
  Sample zoned = sample;
  zoned.traits.no_through = {3, 50, 51};
  Sample negative = sample;
  tilt(negative, 40, random);
  for (const auto& [each, options] : {std::pair(zoned, Options()),
                                      {negative, {}},
                                      {sample, {.cutoff = std::int64_t{30}}},
                                      {sample, {.to = {{1, 2}}}}}) {
    Solver all(each.graph(), options);
    const Stats expected = stats(all);
    const Diameter found = diameter(each.graph(), options, true);
    EXPECT_EQ(found.diameter, expected.diameter);
    EXPECT_EQ(found.radius, expected.radius);
    EXPECT_EQ(found.center, expected.center);
  }
}

TEST(Pruned, ATypeThatIsTooNarrowIsStillRefused) {
  const Graph graph =
      Graph::from_edges(3, {{0, 1}, {1, 2}, std::vector<std::int64_t>(2, 2'000'000'000)});
  EXPECT_EQ(diameter(graph).diameter, Number(std::int64_t{4'000'000'000}));
  EXPECT_THROW(diameter(graph, {.type = ValueType::kI32}), InputError);
}

}  // namespace
}  // namespace apsp::test
