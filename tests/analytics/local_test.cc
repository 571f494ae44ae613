// Access, local efficiency and estimates of the stats, against Boost.Graph's distances.
#include <apsp/apsp.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>

#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "support/families.h"

namespace apsp::test {
namespace {

/// With many ties, weights of 0, and in turn negative weights, zones, subsets and a cutoff.
std::pair<Sample, Options> local_case(std::uint64_t seed, std::size_t n) {
  Random random(seed);
  const auto one_in = [&](int count) { return draw(random, 1, count) == 1; };
  Sample sample = make_sample(kShapes[seed % 9], n, one_in(2), random);
  weigh(sample, [&] { return draw(random, 0, 4); });
  if (sample.traits.directed && one_in(4)) tilt(sample, 2, random);
  if (one_in(3)) sample.traits.no_through = {1, 4, 6, 7};
  Options options;
  if (one_in(4)) options.from = {9, 2, 4, 0};
  if (one_in(4)) options.to = {4, 11, 0, 3, 8, 5, 1, 12, 6};
  if (one_in(4)) options.cutoff = std::int64_t{5};
  return {sample, options};
}

bool is_in_reach(Exact distance, const Options& options) {
  return std::isfinite(distance) &&
         !(options.cutoff && distance > number_as<Exact>(*options.cutoff));
}

TEST(Access, SumsWhatEachRowReaches) {
  for (std::uint64_t seed = 0; seed < 45; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const auto [sample, options] = local_case(seed, 70);
    // Tenths, which no double holds, and at times so few amounts that columns are dropped.
    const Graph graph = divided(sample, 10).graph();
    Options tenths = options;
    if (options.cutoff) tenths.cutoff = 0.5;
    std::vector<double> amounts(sample.vertices);
    for (Vertex v = 0; v < amounts.size(); v += seed % 2 ? 1 : 30) amounts[v] = v % 5 - 1.25;
    Result held = solve(graph, tenths);
    const Oracle oracle(sample);
    for (const AccessOptions& how : {AccessOptions{{0.7, 0, 0.3, 0.3}}, AccessOptions{{}, 2.5}}) {
      for (const Access& found :
           {access(graph, amounts, how, tenths), access(held, amounts, how)}) {
        ASSERT_EQ(found.vertices, held.description().rows);
        ASSERT_EQ(found.values.size(), how.decay ? 1 : 4);
        for (std::size_t i = 0; i < found.vertices.size(); ++i) {
          const std::vector<Exact> row = oracle.row(found.vertices[i]);
          for (std::size_t k = 0; k < found.values.size(); ++k) {
            Exact sum = 0;
            for (const Vertex to : held.description().columns) {
              const Exact d = to == found.vertices[i] ? 0 : row[to];
              if (!is_in_reach(d, options)) continue;
              sum += amounts[to] *
                     (how.decay ? std::exp(-0.25L * d) : d <= std::round(how.within[k] * 10));
            }
            ASSERT_NEAR(found.values[k][i], sum, how.decay ? 1e-12 : 0) << i << ", " << k;
          }
        }
      }
    }
  }
}

TEST(Access, RefusesWhatItCannotAnswer) {
  const Graph graph = Graph::from_edges(2, {{0}, {1}, std::vector<double>{-1000}});
  const std::vector<double> amounts = {1, 2};
  for (const AccessOptions& how : std::vector<AccessOptions>{
           {}, {{1}, 1}, {{-1}}, {{std::nan("")}}, {{}, -1}, {{}, 1}}) {  // the last overflows
    EXPECT_THROW(access(graph, amounts, how), InputError);
  }
  EXPECT_THROW(access(graph, std::vector<double>{1}, {{1}}), InputError);
  EXPECT_THROW(access(graph, std::vector{1, std::nan("")}, {{1}}), InputError);
  EXPECT_THROW(nearest(graph, 0), InputError);
}

TEST(Nearest, NeedsOnlyTheListedDistancesToFit) {
  const Graph graph = Graph::from_edges(
      3, {{0, 1}, {1, 2}, std::vector<std::int64_t>{2'000'000'000, 2'000'000'000}});
  EXPECT_EQ(nearest(graph, 1, {.type = ValueType::kI32}).size(), 2);
  EXPECT_THROW(nearest(graph, 2, {.type = ValueType::kI32}), InputError);
  EXPECT_EQ(nearest(graph, 2).at(1).distance, Number(std::int64_t{4'000'000'000}));
}

std::optional<double> expected_local_efficiency(const Sample& sample, const Options& options,
                                                Vertex vertex) {
  const Edges& edges = sample.edges;
  std::map<Vertex, Vertex> number;
  for (std::size_t e = 0; e < edges.tails.size(); ++e) {
    if ((edges.tails[e] == vertex) == (edges.heads[e] == vertex)) continue;
    const Vertex other = edges.tails[e] + edges.heads[e] - vertex;
    if (!options.to || std::ranges::count(*options.to, other) > 0)
      number.emplace(other, number.size());
  }
  if (number.size() < 2) return 0;
  Sample part{number.size(), {}, {.directed = sample.traits.directed}};
  std::vector<std::int64_t> weights;
  for (std::size_t e = 0; e < edges.tails.size(); ++e) {
    if (!number.contains(edges.tails[e]) || !number.contains(edges.heads[e])) continue;
    part.edges.tails.push_back(number[edges.tails[e]]);
    part.edges.heads.push_back(number[edges.heads[e]]);
    weights.push_back(std::get<0>(edges.weights)[e]);
  }
  part.edges.weights = weights;
  for (const Vertex zone : sample.traits.no_through) {
    if (number.contains(zone)) part.traits.no_through.push_back(number[zone]);
  }
  const Oracle oracle(part);
  Exact sum = 0;
  for (Vertex from = 0; from < part.vertices; ++from) {
    const std::vector<Exact> row = oracle.row(from);
    for (Vertex to = 0; to < part.vertices; ++to) {
      if (to == from || !is_in_reach(row[to], options)) continue;
      if (row[to] < 0) return std::nullopt;
      if (row[to] > 0) sum += 1 / row[to];
    }
  }
  return sum / (part.vertices * (part.vertices - 1));
}

TEST(LocalEfficiency, IsThatOfEachNeighbourhood) {
  for (std::uint64_t seed = 0; seed < 45; ++seed) {
    const auto [sample, options] = local_case(seed, seed % 9 == 4 ? 200 : 30);
    Solver rows(sample.graph(), options);
    const Centrality found = centrality(rows, Measure::kLocalEfficiency);
    ASSERT_EQ(found.vertices, rows.description().rows);
    for (std::size_t i = 0; i < found.vertices.size(); ++i) {
      const auto expected = expected_local_efficiency(sample, options, found.vertices[i]);
      ASSERT_EQ(found.values[i].has_value(), expected.has_value()) << "seed " << seed;
      if (!expected) continue;
      ASSERT_NEAR(std::get<double>(*found.values[i]), *expected, 1e-14) << seed << ", " << i;
    }
  }
}

TEST(LocalEfficiency, OfAHubAndItsTriangles) {
  constexpr Vertex kBlades = 4500;
  Edges edges;
  for (Vertex v = 1; v < 2 * kBlades; v += 2) {
    edges.tails.insert(edges.tails.end(), {0, 0, v});
    edges.heads.insert(edges.heads.end(), {v, v + 1, v + 1});
  }
  Solver rows(Graph::from_edges(2 * kBlades + 1, edges, {.directed = false}),
              {.method = Method::kSearch, .control = {.threads = 3}});
  const Centrality found = centrality(rows, Measure::kLocalEfficiency);
  EXPECT_DOUBLE_EQ(std::get<double>(found.values[0].value()), 1.0 / (2 * kBlades - 1));
  EXPECT_EQ(std::ranges::count(found.values, Number(1.0)), 2 * kBlades);
}

TEST(SampledStats, KeepTheExtremesExactFromAGraphOrATable) {
  for (std::uint64_t seed = 0; seed < 27; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const auto [sample, options] = local_case(seed, 60);
    Result held = solve(sample.graph(), options);
    const Stats exact = stats(held);
    const Stats found = sampled_stats(sample.graph(), {3, seed}, options);
    EXPECT_EQ(found.samples, 3);
    EXPECT_EQ(found.diameter, exact.diameter);
    EXPECT_EQ(found.radius, exact.radius);
    EXPECT_EQ(found.mean_distance, sampled_stats(held, {3, seed}).mean_distance);
    const Stats all = sampled_stats(sample.graph(), {1000}, options);
    EXPECT_EQ(all.mean_distance, exact.mean_distance);
    EXPECT_EQ(all.reachable_pairs, exact.reachable_pairs);
    EXPECT_EQ(all.mean_distance_error.value_or(0), 0);
  }
}

TEST(SampledStats, TheBoundHolds95TimesIn100) {
  constexpr std::size_t kVertices = 150;
  Random random(1);
  std::vector<Sample> samples;
  for (const Shape shape : {Shape::kGrid, Shape::kPowerLaw, Shape::kDag, Shape::kIslands}) {
    weigh(samples.emplace_back(make_sample(shape, kVertices, shape != Shape::kGrid, random)),
          [&] { return draw(random, 0, 9); });
  }
  // A star with a few far leaves, which most draws miss.
  weigh(samples.emplace_back(make_sample(Shape::kStar, kVertices, false, random)),
        [e = 0]() mutable -> std::int64_t { return ++e % 30 == 0 ? 1000 : 1; });
  for (std::size_t s = 0; s < samples.size(); ++s) {
    Result held = solve(samples[s].graph(), {.control = {.threads = 1}});
    const double truth = stats(held).mean_distance.value();
    for (const std::size_t drawn : {12, 60}) {
      int holds = 0;
      double widths = 0;
      for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const Stats found = sampled_stats(held, {drawn, seed});
        holds += std::abs(found.mean_distance.value() - truth) <= found.mean_distance_error.value();
        widths += found.mean_distance_error.value();
      }
      EXPECT_GE(holds, 95) << "graph " << s << ", " << drawn << " rows";
      // On the grid and the power law, it also says something.
      EXPECT_TRUE(s > 1 || drawn < 60 || widths / 100 < 0.15 * truth)
          << s << ": " << widths / truth;
    }
  }
}

}  // namespace
}  // namespace apsp::test
