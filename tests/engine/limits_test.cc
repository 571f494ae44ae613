// Distances at the edges of each length type and result type, and negative cycles.
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "back_end.h"
#include "engine/metric/problem.h"

namespace apsp::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::int64_t kMax32 = kNoPath<std::int32_t>;
constexpr std::int64_t kMax64 = kNoPath<std::int64_t>;

template <class W = std::int64_t>
Sample chain(std::vector<W> weights) {
  Sample sample{.vertices = weights.size() + 1};
  for (Vertex v = 0; v < weights.size(); ++v) {
    sample.edges.tails.push_back(v);
    sample.edges.heads.push_back(v + 1);
  }
  sample.edges.weights = std::move(weights);
  return sample;
}

/// A chain of `edges` edges whose weights add up to `total`.
Sample chain_of(std::int64_t edges, std::int64_t total) {
  std::vector<std::int64_t> weights(edges, total / edges);
  weights[edges / 2] += total % edges;
  return chain(std::move(weights));
}

TEST_P(OnEveryBackEnd, DistancesAroundEachCap) {
  for (const std::int64_t cap : {std::int64_t{kNoPath<std::int16_t>}, kMax32, kMax64 - 3}) {
    for (const std::int64_t edges : {1, 2, 420}) {
      for (const std::int64_t total : {cap - 1, cap, cap + 1, 1 - cap, -cap, -cap - 1, -cap - 2}) {
        SCOPED_TRACE(testing::Message() << edges << " edges that sum to " << total);
        const Sample sample = chain_of(edges, total);
        const Result result = solve(sample.graph(), on_back_end({}));
        ASSERT_TRUE(matches(result.matrix(), expected_table(sample, {})));
        const bool fits = total < kMax32 && total >= -kMax32 - 1;
        EXPECT_EQ(result.matrix().type(), fits ? ValueType::kI32 : ValueType::kI64);
      }
    }
  }
}

TEST_P(OnEveryBackEnd, HugeWeightsOffTheShortestPaths) {
  for (const Shape shape : {Shape::kGrid, Shape::kTree, Shape::kDense}) {
    SCOPED_TRACE(name(shape));
    Random random(3);
    Sample sample = make_sample(shape, 150, false, random);
    weigh(sample, [&] { return draw(random, 1, 9); });
    for (int i = 0; i < 40; ++i) {
      sample.edges.tails.push_back(random() % 150);
      sample.edges.heads.push_back(random() % 150);
      std::get<0>(sample.edges.weights).push_back(kMax64 - i);
    }
    expect_right(sample, {.type = ValueType::kI32});
  }
}

TEST_P(OnEveryBackEnd, RefusesDistancesTooLargeForTheirType) {
  const auto refuses = [](const Sample& sample, std::optional<ValueType> type, const char* cause) {
    const Options options = on_back_end({.type = type});
    EXPECT_THAT([&] { solve(sample.graph(), options); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
    EXPECT_THAT([&] { Solver(sample.graph(), options); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses(chain_of(2, kMax32), ValueType::kI32, "2147483647 does not fit i32");
  refuses(chain_of(2, -kMax32 - 2), ValueType::kI32, "-2147483649 does not fit i32");
  refuses(chain_of(3, kMax64), {}, "too large for i64");
  refuses(chain({kMax64 - 1, kMax64 - 1, kMax64 - 1}), {}, "too large for i64");
  refuses(chain({-kMax64, -2}), {}, "too large for i64");
  refuses(chain<double>({0.5}), ValueType::kI64, "needs integer weights");
  refuses(chain<double>({3e38, 3e38}), ValueType::kF32, "too large for f32");
  refuses(chain<double>({-3e38, -3e38}), ValueType::kF32, "too large for f32");
  refuses(chain<double>({1e-60}), ValueType::kF32, "too small for f32");
  refuses(chain<double>({1e308, 1e308}), {}, "too large for f64");
}

TEST_P(OnEveryBackEnd, CutoffKeepsOverflowOutOfTheResult) {
  expect_right(chain({kMax64 - 1, 5, 7, kMax64 - 1}), {.type = ValueType::kI32, .cutoff = 12.5});
}

TEST(Prepare, DecimalsThatOutgrowADoubleAreSolvedInFloats) {
  EXPECT_EQ(solve(chain<double>({0.1, 0.2}).graph()).matrix().at(0, 2), Number(0.3));
  EXPECT_EQ(solve(chain<double>({1e-6, 1e9, 1e9}).graph()).description().decimals, 6);
  EXPECT_EQ(solve(chain<double>({1e-6, 1e9, 1e9, 1e9}).graph()).description().decimals,
            std::nullopt);
  EXPECT_EQ(solve(chain<double>({0.1 + 0.2}).graph()).description().decimals, std::nullopt);
  EXPECT_EQ(solve(chain<double>({1.0, 2.0}).graph()).matrix().type(), ValueType::kI32);
}

TEST(Prepare, HubsProveNarrowLengths) {
  for (const Shape shape : {Shape::kGrid, Shape::kDag, Shape::kDense}) {
    Random random(4);
    Sample sample = make_sample(shape, 450, true, random);
    weigh(sample, [&] { return draw(random, 1, shape == Shape::kDense ? 50'000 : 300); });
    EXPECT_EQ(prepare(sample.graph(), {}).length_bytes(), 2) << name(shape);
    EXPECT_TRUE(matches(solve(sample.graph()).matrix(), expected_table(sample, {}))) << name(shape);
  }
}

// Two dense halves, whose only bridge is too heavy to be among any vertex's lightest arcs.
TEST(Prepare, BoundsCountArcsThatTheHubSearchesLeaveOut) {
  Random random(5);
  Sample sample = make_sample(Shape::kComplete, 210, true, random);
  const Edges half = sample.edges;
  for (std::size_t e = 0; e < half.tails.size(); ++e) {
    sample.edges.tails.push_back(half.tails[e] + 210);
    sample.edges.heads.push_back(half.heads[e] + 210);
  }
  sample.vertices = 420;
  sample.edges.tails.push_back(7);
  sample.edges.heads.push_back(300);
  weigh(sample, [] { return std::int64_t{2}; });
  std::get<0>(sample.edges.weights).back() = 32'764;
  EXPECT_TRUE(matches(solve(sample.graph()).matrix(), expected_table(sample, {})));
}

/// The weight of a cycle that repeats no vertex and uses real edges; else infinity.
Exact cycle_weight(const Graph& graph, const std::vector<Vertex>& cycle) {
  const Sample arcs = sample_of(graph);
  std::map<Vertex, Vertex> next;
  for (std::size_t i = 0; i < cycle.size(); ++i) next[cycle[i]] = cycle[(i + 1) % cycle.size()];
  Exact total = 0;
  std::size_t used = 0;
  for (std::size_t e = 0; e < arcs.edges.tails.size(); ++e) {
    const auto step = next.find(arcs.edges.tails[e]);
    if (step == next.end() || step->second != arcs.edges.heads[e]) continue;
    total += std::visit([&](const auto& all) -> Exact { return all[e]; }, arcs.edges.weights);
    ++used;
  }
  return used == cycle.size() ? total : kNoPath<Exact>;
}

TEST(Prepare, ShowsANegativeCycleExactlyWhenBoostFindsOne) {
  int cycles = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    Sample sample = make_sample(kShapes[seed % 8], draw(random, 2, 40), seed % 7 != 0, random);
    weigh(sample, [&] { return draw(random, -2, 25); });
    if (seed % 5 == 0) sample.traits.no_through = {0, 1};
    const Graph graph = divided(sample, seed % 3 == 0 ? 10 : seed % 3 == 1 ? 0x1p70 : 1).graph();
    try {
      solve(graph);
      EXPECT_FALSE(Oracle(sample).has_negative_cycle());
    } catch (const NegativeCycleError& error) {
      EXPECT_TRUE(Oracle(sample).has_negative_cycle());
      EXPECT_LT(cycle_weight(graph, error.cycle()), 0);
      ++cycles;
    }
  }
  EXPECT_THAT(cycles, testing::AllOf(testing::Gt(50), testing::Lt(350)));
}

TEST(Prepare, RoundingInventsNoNegativeCycle) {
  // Each weight and its opposite, at magnitudes too far apart for any sum to be exact.
  Sample ring = chain<double>({-1e30, 1.0 / 3, 1e-30, 1e30, -1.0 / 3, -1e-30});
  ring.edges.heads.back() = 0;
  EXPECT_NO_THROW(solve(ring.graph()));
}

TEST(Prepare, RefusesOptionsThatCannotBeHonoured) {
  const Graph graph = chain({1, 2}).graph();
  const Options twice{.from = std::vector<Vertex>{1, 1}};
  EXPECT_THAT([&] { solve(graph, twice); }, ThrowsMessage<InputError>(HasSubstr("twice")));
  EXPECT_THROW(solve(graph, {.to = std::vector<Vertex>{3}}), InputError);
  EXPECT_THROW(solve(graph, {.cutoff = std::nan("")}), InputError);
  EXPECT_THROW(solve(graph, {.control = {.threads = -1}}), InputError);
}

}  // namespace
}  // namespace apsp::test
