// Seeded property tests: every back end gives Boost.Graph's matrix.
#include <cstring>

#include "back_end.h"
#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"
#include "kernels/cpu/simd.h"

namespace apsp::test {
namespace {

/// Calls body(sample, random) for each shape, with sizes up to `most`. A failure names the seed.
void for_each_shape(std::uint64_t first_seed, bool directed, std::int64_t most,
                    const std::function<void(Sample&, Random&)>& body) {
  for (const Shape shape : kShapes) {
    const std::uint64_t seed = first_seed + static_cast<std::uint64_t>(shape);
    Random random(seed);
    const std::int64_t cap = shape >= Shape::kDense ? std::min<std::int64_t>(most, 90) : most;
    Sample sample = make_sample(shape, draw(random, cap / 2, cap), directed, random);
    SCOPED_TRACE(testing::Message()
                 << name(shape) << ", " << sample.vertices << " vertices, seed " << seed);
    body(sample, random);
    if (testing::Test::HasFailure()) return;
  }
}

std::vector<Vertex> some_vertices(std::size_t n, std::size_t count, Random& random) {
  std::vector<Vertex> vertices = first_rows(n);
  std::shuffle(vertices.begin(), vertices.end(), random);
  vertices.resize(count);
  return vertices;
}

double unit(Random& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

TEST_P(OnEveryBackEnd, SizesAroundEachTileEdge) {
  for (const std::size_t n :
       {0, 1, 2, 3, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 385, 513}) {
    SCOPED_TRACE(testing::Message() << "size and seed " << n);
    Random random(n);
    Sample sample = make_sample(Shape::kRandom, n, true, random);
    weigh(sample, [&] { return draw(random, 0, n % 2 == 0 ? 50 : 100'000); });
    expect_right(sample);
  }
}

TEST_P(OnEveryBackEnd, IntegersInEachLengthType) {
  for (const std::int64_t heaviest :
       {std::int64_t{3}, std::int64_t{1} << 20, std::int64_t{1} << 53}) {
    for (const bool directed : {true, false}) {
      for_each_shape(heaviest + (directed ? 100 : 0), directed, 200,
                     [&](Sample& sample, Random& random) {
                       weigh(sample, [&] { return draw(random, 0, heaviest); });
                       expect_right(sample);
                     });
    }
  }
}

TEST_P(OnEveryBackEnd, EqualWeights) {
  for (const std::int64_t weight : {std::int64_t{1}, std::int64_t{70'001}, std::int64_t{1} << 40}) {
    for_each_shape(weight, weight != 1, 330, [&](Sample& sample, Random&) {
      weigh(sample, [&] { return weight; });
      expect_right(sample);
    });
  }
}

TEST_P(OnEveryBackEnd, NegativeWeights) {
  for (const std::int64_t height :
       {std::int64_t{40}, std::int64_t{1} << 22, std::int64_t{1} << 60}) {
    for_each_shape(height, true, 150, [&](Sample& sample, Random& random) {
      weigh(sample, [&] { return draw(random, 0, 9); });
      tilt(sample, height, random);
      expect_right(sample);
    });
  }
}

TEST_P(OnEveryBackEnd, DecimalsAreExact) {
  for (const double scale : {10.0, 1e5, 1e11}) {
    for_each_shape(
        static_cast<std::uint64_t>(scale), true, 120, [&](Sample& sample, Random& random) {
          weigh(sample, [&] { return draw(random, 1, static_cast<std::int64_t>(3 * scale)); });
          if (random() % 2 == 0) tilt(sample, static_cast<std::int64_t>(scale), random);
          expect_right(sample, {}, {}, scale);
        });
  }
}

// Each of up to n additions rounds by half a unit in the last place at most.
TEST_P(OnEveryBackEnd, FloatsAreWithinTheirTolerance) {
  for (const ValueType type : {ValueType::kF32, ValueType::kF64}) {
    const double rounding = type == ValueType::kF32 ? 0x1p-24 : 0x1p-53;
    for (const bool directed : {true, false}) {
      for_each_shape(directed ? 300 : 350, directed, 200, [&](Sample& sample, Random& random) {
        weigh(sample, [&] { return random() % 9 == 0 ? -0.0 : unit(random) * 1e3; });
        expect_right(sample, {.type = type}, {.relative = rounding * sample.vertices});
      });
    }
  }
}

TEST_P(OnEveryBackEnd, NegativeFloats) {
  for_each_shape(400, true, 120, [&](Sample& sample, Random& random) {
    weigh(sample, [&] { return draw(random, 1, 1000); });
    tilt(sample, 5000, random);
    const Exact absolute = 0x1p-53 * 5000 * sample.vertices;
    expect_right(divided(sample, 7), {}, {0x1p-53 * sample.vertices, absolute});
    expect_right(sample, {.type = ValueType::kF32}, {0x1p-24, absolute}, 100);
  });
}

TEST_P(OnEveryBackEnd, ZonesSubsetsAndCutoffs) {
  for (const std::uint64_t seed : {500, 600, 700, 800}) {
    for_each_shape(seed, seed != 600, 170, [&](Sample& sample, Random& random) {
      const std::size_t n = sample.vertices;
      weigh(sample, [&] { return seed == 700 ? 2 : draw(random, 0, 30); });
      if (seed == 800) tilt(sample, 60, random);
      Options options;
      if (random() % 3 != 0) sample.traits.no_through = some_vertices(n, n / 8, random);
      if (random() % 2 == 0) options.from = some_vertices(n, random() % n, random);
      if (random() % 2 == 0) options.to = some_vertices(n, random() % n, random);
      if (random() % 2 == 0) options.cutoff = draw(random, -5, 60);
      expect_right(sample, options, {}, seed == 500 ? 10 : 1);
      options.type = ValueType::kF32;  // small integers are exact in floats too
      expect_right(sample, options);
    });
  }
}

// The search method takes these from the columns, along reversed arcs.
TEST_P(OnEveryBackEnd, FewColumns) {
  for (const std::uint64_t seed : {1100, 1200}) {
    for_each_shape(seed, true, 120, [&](Sample& sample, Random& random) {
      const std::size_t n = sample.vertices;
      weigh(sample, [&] { return draw(random, 0, 30); });
      if (seed == 1200) tilt(sample, 60, random);
      Options options{.to = some_vertices(n, 3, random)};
      if (random() % 2 == 0) sample.traits.no_through = {options.to->front(), 1, 2};
      if (random() % 2 == 0) options.from = some_vertices(n, n - 9, random);
      if (random() % 2 == 0) options.cutoff = draw(random, 0, 60);
      expect_right(sample, options, {}, 10);
      options.type = ValueType::kF32;
      expect_right(sample, options);
    });
  }
}

TEST_P(OnEveryBackEnd, GraphsHeldAsMatrices) {
  for (const ValueType type :
       {ValueType::kI32, ValueType::kI64, ValueType::kF32, ValueType::kF64}) {
    const auto seed = 900 + 10 * static_cast<std::uint64_t>(type);
    for_each_shape(seed, type != ValueType::kF32, 100, [&](Sample& sample, Random& random) {
      weigh(sample, [&] { return draw(random, 0, 5000); });
      if (type == ValueType::kI64) tilt(sample, 9000, random);
      const double scale = type == ValueType::kF64 ? 100 : 1;
      const Result result = solve(as_matrix(divided(sample, scale), type), on_back_end({}));
      EXPECT_TRUE(matches(result.matrix(), expected_table(sample, {}), {}, scale));
    });
  }
}

// Several threads read a matrix of this size, and only its last row shows what its weights are.
TEST_P(OnEveryBackEnd, LargeMatricesWithOneOddRow) {
  constexpr Vertex kN = 420;
  Random random(3);
  Sample sample{.vertices = kN};
  std::vector<std::int64_t> weights;
  for (Vertex tail = 0; tail < kN; ++tail) {
    for (Vertex head = tail % 6; head < kN; head += 5) {
      sample.edges.tails.push_back(tail);
      sample.edges.heads.push_back(head);
      weights.push_back(10 * draw(random, 0, 50) + (tail == kN - 1 ? 40'001 : 0));
    }
  }
  sample.edges.weights = weights;
  const Table expected = expected_table(sample, {});
  for (const auto& [type, scale] : {std::pair{ValueType::kI32, 1.0}, {ValueType::kF64, 10.0}}) {
    const Graph graph = as_matrix(divided(sample, scale), type);
    EXPECT_EQ(graph.edges(), sample.graph().edges());
    EXPECT_TRUE(matches(solve(graph, on_back_end({})).matrix(), expected, {}, scale));
  }
  const Graph reals = as_matrix(sample, ValueType::kF64);
  EXPECT_TRUE(matches(solve(reals, on_back_end({.type = ValueType::kF32})).matrix(), expected));
}

TEST_P(OnEveryBackEnd, EveryInstructionSet) {
  if (GetParam().device == Device::kCuda) GTEST_SKIP() << "the GPU has one";
  cpu::for_each_simd_target([&] {
    SCOPED_TRACE(cpu::simd_name());
    for (const std::int64_t heaviest :
         {std::int64_t{9}, std::int64_t{1} << 20, std::int64_t{1} << 40}) {
      Random random(heaviest);
      Sample sample = make_sample(Shape::kPowerLaw, 270, true, random);
      weigh(sample, [&] { return heaviest; });
      expect_right(sample);
      weigh(sample, [&] { return draw(random, 0, heaviest); });
      if (heaviest == 9) expect_right(sample, {.type = ValueType::kF32});
      tilt(sample, heaviest, random);
      expect_right(sample, {}, {}, 10);
      if (heaviest == 9) expect_right(sample, {.type = ValueType::kF64});
    }
  });
}

TEST_P(OnEveryBackEnd, FloatBitsDoNotDependOnThreads) {
  Random random(1);
  Sample sample = make_sample(Shape::kGrid, 900, true, random);
  weigh(sample, [&] { return unit(random); });
  const Graph graph = sample.graph();
  for (const ValueType type : {ValueType::kF32, ValueType::kF64}) {
    const Result first = solve(graph, on_back_end({.type = type, .control = {.threads = 1}}));
    for (const int threads : {1, 2, 7}) {
      Solver again(graph, on_back_end({.type = type, .control = {.threads = threads}}));
      EXPECT_EQ(std::memcmp(read_in_blocks(again).data(), first.matrix().data(),
                            size_of(type) * 900 * 900),
                0)
          << name(type) << " on " << threads << " threads";
    }
  }
}

TEST(Progress, MovesWithinABlockOfRows) {
  Random random(2);
  Sample sample = make_sample(Shape::kGrid, 2100, true, random);
  weigh(sample, [&] { return draw(random, 1, 9); });
  std::vector<double> shares;
  const Control control{.threads = 1, .progress = [&](std::string_view stage, double done) {
                          if (stage == "rows") shares.push_back(done);
                        }};
  Solver source = make_solver(sample.graph(), {.control = control},
                              {.device = Device::kCpu,
                               .method = Method::kSearch,
                               .overrides = {.searches = Searches::kSingly}});
  ASSERT_LT(source.block_rows(), sample.vertices);
  source.visit_rows([](auto, const auto&) {});
  ASSERT_FALSE(shares.empty());
  EXPECT_EQ(shares.back(), 1);
  double before = 0;
  for (const double done : shares) {
    ASSERT_GE(done, before);
    ASSERT_LT(done, before + 0.01);
    before = done;
  }
}

TEST_P(OnEveryBackEnd, StopsWhenAsked) {
  Random random(2);
  const Graph graph = make_sample(Shape::kGrid, 700, true, random).graph();
  std::stop_source stop;
  const Control control{.progress = [&](std::string_view, double) { stop.request_stop(); },
                        .stop = stop.get_token()};
  EXPECT_THROW(solver(graph, {.control = control}).visit_rows([](auto, const auto&) {}),
               Interrupted);
}

}  // namespace
}  // namespace apsp::test
