// The sums behind heatmaps on every back end, and of held results, against Boost.Graph's matrix.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "back_end.h"
#include "engine/table/reduction.h"
#include "engine/table/rows.h"
#include "kernels/cpu/simd.h"

namespace apsp::test {
namespace {

Exact value_of(const PixelSum& pixel) {
  return std::ldexp(static_cast<Exact>(pixel.significand()), pixel.exponent());
}

bool same_bits(std::span<const PixelSum> a, std::span<const PixelSum> b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
}

/// Groups of uneven sizes, some of them empty, whose members lie anywhere.
PixelGrid any_grid(const Description& description, std::size_t most, Random& random) {
  PixelGrid grid{1 + random() % most, 1 + random() % most};
  for (std::size_t i = 0; i < description.rows.size(); ++i)
    grid.row_group.push_back(random() % grid.height);
  for (std::size_t j = 0; j < description.columns.size(); ++j)
    grid.column_group.push_back(random() % grid.width);
  return grid;
}

void expect_pixels(RowSource& source, const PixelGrid& grid, const Table& table,
                   Exact tolerance = 0) {
  const Description& description = source.description();
  std::vector<Exact> sums(grid.size());
  std::vector<std::uint64_t> counts(grid.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    for (std::size_t j = 0; j < table[i].size(); ++j) {
      if (description.rows[i] == description.columns[j] || !std::isfinite(table[i][j])) continue;
      const std::size_t pixel = grid.row_group[i] * grid.width + grid.column_group[j];
      sums[pixel] += table[i][j];
      ++counts[pixel];
    }
  }
  const std::vector<PixelSum> found = reduce_rows(source, {.pixels = grid}).pixels;
  ASSERT_EQ(found.size(), grid.size());
  for (std::size_t pixel = 0; pixel < found.size(); ++pixel) {
    ASSERT_EQ(found[pixel].count(), counts[pixel]) << "pixel " << pixel;
    ASSERT_LE(std::abs(value_of(found[pixel]) - sums[pixel]), tolerance * sums[pixel])
        << "pixel " << pixel << " is " << value_of(found[pixel]) << ", not " << sums[pixel];
  }
}

TEST_P(OnEveryBackEnd, PixelSums) {
  const auto check = [](std::uint64_t seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    Sample sample = make_sample(kShapes[seed % 8], draw(random, 100, 300), seed % 7 != 0, random);
    const std::int64_t heaviest =
        std::array<std::int64_t, 5>{20, 1 << 20, 1LL << 38, 20, 20}[seed % 5];
    weigh(sample, [&] { return seed % 9 == 0 ? 1 : draw(random, 0, heaviest); });
    if (sample.traits.directed && seed % 3 == 1) tilt(sample, heaviest, random);
    if (seed % 4 == 1) sample.traits.no_through = {3, 5, 8};
    Options options;
    if (seed % 5 >= 3) options.type = seed % 5 == 3 ? ValueType::kF32 : ValueType::kF64;
    if (seed % 6 == 5) options.to = std::vector<Vertex>{9, 3, 70, 1, 0};
    if (seed % 8 == 3) options.from = std::vector<Vertex>{70, 2, 9};
    if (seed % 10 == 0) options.cutoff = Number(std::int64_t{7});
    const Table table = expected_table(sample, options);
    const Graph graph = divided(sample, !options.type && seed % 2 == 1 ? 1000 : 1).graph();
    Solver streamed = solver(graph, options);
    Result held = solve(graph, on_back_end(options));
    for (const std::size_t most : {2, 40, 200}) {
      const PixelGrid grid = any_grid(held.description(), most, random);
      expect_pixels(streamed, grid, table);
      expect_pixels(held, grid, table);
    }
  };
  std::uint64_t seed = 0;
  cpu::for_each_simd_target([&] {
    for (int i = 0; i < 5 && !HasFailure(); ++i) check(seed++);
  });
}

TEST_P(OnEveryBackEnd, PixelSumsOfRowsThatReachLittle) {
  Random random(4);
  Sample sample = make_sample(Shape::kGrid, 150, true, random);
  weigh(sample, [&] { return draw(random, 0, 9); });
  tilt(sample, 1, random);
  sample.traits.no_through = {3, 5};
  const Options options{.cutoff = std::int64_t{5}};
  Solver source = solver(sample.graph(), options);
  expect_pixels(source, any_grid(source.description(), 12, random),
                expected_table(sample, options));
}

TEST_P(OnEveryBackEnd, PixelSumsOfRealsHaveTheSameBitsOnAnyThreads) {
  Random random(1);
  Sample sample = make_sample(Shape::kIslands, 600, true, random);
  weigh(sample, [&] { return std::exp(static_cast<double>(draw(random, -3000, 3000)) / 100); });
  Solver one = solver(sample.graph(), {.control = {.threads = 1}});
  Solver three = solver(sample.graph(), {.control = {.threads = 3}});
  const PixelGrid grid = any_grid(one.description(), 30, random);
  expect_pixels(three, grid, expected_table(sample, {}), 1e-13);
  EXPECT_TRUE(same_bits(reduce_rows(one, {.pixels = grid}).pixels,
                        reduce_rows(three, {.pixels = grid}).pixels));
}

TEST_P(OnEveryBackEnd, PixelsWiderThanALanesSumOrAStrip) {
  // The dense method could not hold 80,000 vertices, whose 16-bit lanes add up to more than 2^31.
  Sample star{.vertices = GetParam().method == Method::kDense ? 1100U : 80'000U};
  for (Vertex v = 1; v < star.vertices; ++v) {
    star.edges.tails.push_back(0);
    star.edges.heads.push_back(v);
  }
  weigh(star, [] { return std::int64_t{32'000}; });
  const Options options{.from = std::vector<Vertex>{5, 0}};
  Solver source = solver(star.graph(), options);
  expect_pixels(source, {1, 1, {0, 0}, std::vector<std::uint32_t>(star.vertices)},
                expected_table(star, options));
}

TEST_P(OnEveryBackEnd, PixelSumsSmallEnoughForASanitizer) {
  Random random(3);
  Sample sample = make_sample(Shape::kIslands, 45, true, random);
  weigh(sample, [&] { return draw(random, 1, 9); });
  Solver source = solver(sample.graph());
  expect_pixels(source, any_grid(source.description(), 12, random), expected_table(sample, {}));
}

TEST(PixelSum, HasTheSameBitsInAnyOrderAndGrouping) {
  Random random(2);
  for (const int span : {1, 40, 150, 1000}) {
    std::vector<double> terms;
    Exact exact = 0;
    Exact size = 0;
    for (int i = 0; i < 200; ++i) {
      const auto digits = static_cast<double>(draw(random, -(1LL << 52), 1LL << 53));
      terms.push_back(std::ldexp(digits, static_cast<int>(draw(random, -span, span)) - 90));
      exact += terms.back();
      size += std::abs(terms.back());
    }
    std::array<PixelSum, 2> totals;
    for (PixelSum& total : totals) {
      std::shuffle(terms.begin(), terms.end(), random);
      std::array<PixelSum, 7> ranks;
      for (const double term : terms) ranks[random() % 7].add(PixelPart<double>{term, 1});
      for (const PixelSum& rank : ranks) total += rank;
    }
    EXPECT_TRUE(same_bits({&totals[0], 1}, {&totals[1], 1}));
    EXPECT_EQ(totals[0].count(), terms.size());
    EXPECT_LE(std::abs(value_of(totals[0]) - exact), 1e-13 * size);
  }
}

TEST(PixelSum, HoldsAnyOneDoubleExactly) {
  using Limits = std::numeric_limits<double>;
  for (const double term : {0.0, -0.1, Limits::denorm_min(), Limits::min(), Limits::lowest()}) {
    PixelSum sum;
    sum.add(PixelPart<double>{term, 1});
    EXPECT_EQ(value_of(sum), term);
  }
}

}  // namespace
}  // namespace apsp::test
