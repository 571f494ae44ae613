// Faults are planted in right tables, and the reports must name them.
#include <apsp/apsp.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"
#include "support/families.h"

namespace apsp::test::comparing {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::int32_t kNone = kNoPath<std::int32_t>;

Graph random_graph(Shape shape, std::size_t n, double scale = 1) {
  Random random(n);
  Sample sample = make_sample(shape, n, true, random);
  weigh(sample, [&] { return draw(random, 1, 1000); });
  return divided(sample, scale).graph();
}

Result solved(const Graph& graph, Options options = {}) {
  options.device = Device::kCpu;
  return solve(graph, options);
}

TEST(Verify, AcceptsTheOraclesDistancesAndTheEnginesAndNoOthers) {
  for (std::size_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto n = static_cast<std::size_t>(draw(random, 2, 40));
    const bool negative = seed % 3 == 0;
    Sample whole =
        make_sample(kShapes[random() % kShapes.size()], n, negative || random() % 2 == 0, random);
    const double scale = std::array{1.0, 1.0, 100.0, 7.0}[random() % 4];
    const std::int64_t heaviest = scale == 1 && random() % 2 == 0 ? std::int64_t{1} << 56 : 30;
    weigh(whole, [&] { return draw(random, scale == 7 ? 1 : 0, heaviest); });
    if (negative) tilt(whole, heaviest, random);
    if (random() % 3 == 0) whole.traits.no_through = {0, static_cast<Vertex>(n - 1)};
    const Sample sample = divided(whole, scale);
    const Graph graph = seed % 2 == 0
                            ? sample.graph()
                            : as_matrix(sample, scale == 1 ? ValueType::kI64 : ValueType::kF64);

    const Oracle oracle(whole);
    const DenseMatrix theirs(scale == 1 ? ValueType::kI64 : ValueType::kF64, n, n);
    with_type(theirs.type(), [&]<class T>(T) {
      for (Vertex v = 0; v < n; ++v) {
        std::ranges::transform(oracle.row(v), theirs.row<T>(v), [&](Exact distance) {
          return std::isinf(distance) ? kNoPath<T> : static_cast<T>(distance / scale);
        });
      }
    });
    ASSERT_EQ(verify(graph, theirs).mismatches, 0);

    Options options{.method = static_cast<Method>(random() % 4)};
    if (random() % 3 == 0) options.type = random() % 2 == 0 ? ValueType::kF32 : ValueType::kF64;
    if (random() % 3 == 0) options.cutoff = static_cast<double>(draw(random, 0, 40)) / scale;
    if (random() % 3 == 0) options.from = {static_cast<Vertex>(n - 1), 0};
    if (random() % 3 == 0) options.to = {1, 0};
    Result result = solved(graph, options);
    const Comparison right = verify(graph, result);
    ASSERT_EQ(right.mismatches, 0);
    ASSERT_EQ(right.checked_pairs, result.matrix().rows() * result.matrix().columns());
    ASSERT_EQ(right.tolerance.relative == 0, result.description().decimals.has_value());
    Result exact = solved(graph);
    ASSERT_EQ(diff(exact, result).mismatches, 0);
    ASSERT_EQ(diff(result, exact).mismatches, 0);

    with_type(result.matrix().type(), [&]<class T>(T) {
      T& entry = result.matrix().row<T>(1)[1];
      const T least_fault = std::is_integral_v<T> ? 1 : static_cast<T>(heaviest);
      entry = (entry == kNoPath<T> ? 0 : entry) - least_fault;
    });
    ASSERT_EQ(verify(graph, result).mismatches, 1);
    ASSERT_EQ(diff(exact, result).mismatches, 1);
  }
}

/// A strongly connected graph, and a table to spoil.
class Planted : public testing::Test {
 protected:
  static constexpr std::size_t kSide = 203;

  std::int32_t& at(std::size_t i, std::size_t j) { return found_.matrix().row<std::int32_t>(i)[j]; }

  /// Adds 1 to the entries with spoils(i, j), and returns the report, which diff must give too.
  template <class Spoils>
  Comparison spoil(Spoils spoils) {
    for (std::size_t i = 0; i < kSide; ++i) {
      for (std::size_t j = 0; j < kSide; ++j) at(i, j) += spoils(i, j) ? 1 : 0;
    }
    return report();
  }

  Comparison report() {
    const Comparison between = diff(right_, found_);
    Comparison verified = verify(graph_, found_);
    EXPECT_EQ(between.mismatches, verified.mismatches);
    EXPECT_EQ(between.patterns, verified.patterns);
    return verified;
  }

  Graph graph_ = random_graph(Shape::kComplete, kSide);
  Result right_ = solved(graph_);
  Result found_ = solved(graph_, {.control = {.threads = 3}});
};

TEST_F(Planted, OneEntry) {
  const std::int64_t right = at(150, 7);
  at(150, 7) += 5;
  const Comparison found = report();
  ASSERT_EQ(found.mismatches, 1);
  EXPECT_EQ(found.too_long, 1);
  EXPECT_EQ(std::pair(found.first[0].from, found.first[0].to), VertexPair(150, 7));
  EXPECT_EQ(found.first[0].expected, Number(right));
  EXPECT_EQ(found.first[0].found, Number(right + 5));
  EXPECT_EQ(found.largest_absolute->error, 5);
  EXPECT_DOUBLE_EQ(found.largest_relative->error, 5.0 / right);
  EXPECT_THAT(found.patterns, IsEmpty());
}

TEST_F(Planted, RowsAndAStrayEntry) {
  const Comparison found =
      spoil([](auto i, auto j) { return i == 17 || i == 99 || (i == 3 && j == 4); });
  EXPECT_EQ(found.mismatches, 2 * kSide + 1);
  EXPECT_EQ(found.rows.affected, 3);
  EXPECT_THAT(found.patterns, ElementsAre(HasSubstr("too long"),
                                          HasSubstr("406 lie in 2 rows, the worst being row 17")));
  ASSERT_EQ(found.first.size(), 10);
  EXPECT_EQ(found.first[0].from, 3);
  EXPECT_EQ(found.first[9].to, 8);
}

TEST_F(Planted, Column) {
  EXPECT_THAT(spoil([](auto, auto j) { return j == 40; }).patterns,
              Contains(HasSubstr("All lie in 1 column: column 40 (to '40')")));
}

TEST_F(Planted, AThirdOfATile) {
  Random random(1);
  const Comparison found =
      spoil([&](auto i, auto j) { return i / 32 == 3 && j / 32 == 1 && random() % 3 == 0; });
  EXPECT_THAT(found.patterns, Contains(HasSubstr("1 tile of 32 x 32: rows 96-127, columns 32-63")));
  EXPECT_EQ(found.tiles.affected, 1);
  EXPECT_EQ(diff(right_, found_, {.tile = 16}).tiles.affected, 4);
}

TEST_F(Planted, TheEdgePastTheLastWholeTile) {
  EXPECT_THAT(spoil([](auto i, auto j) { return std::max(i, j) >= 192; }).patterns,
              Contains(HasSubstr("last 11 rows or 11 columns")));
}

TEST_F(Planted, Diagonal) {
  EXPECT_THAT(spoil([](auto i, auto j) { return i == j; }).patterns,
              Contains(HasSubstr("diagonal")));
}

TEST_F(Planted, ScatteredEntriesMakeNoCluster) {
  for (const std::size_t one_in : {1000, 50, 2}) {
    Random random(one_in);
    EXPECT_THAT(spoil([&](auto, auto) { return random() % one_in == 0; }).patterns,
                ElementsAre(HasSubstr("too long")))
        << one_in;
  }
}

TEST_F(Planted, Transposed) {
  for (std::size_t i = 0; i < kSide; ++i) {
    for (std::size_t j = 0; j < i; ++j) std::swap(at(i, j), at(j, i));
  }
  EXPECT_THAT(report().patterns, ElementsAre(HasSubstr("transposed")));
  EXPECT_THAT(verify(graph_, found_, {.rows = 8}).patterns, ElementsAre(HasSubstr("transposed")));
}

TEST_F(Planted, OverflowAndMissedPaths) {
  at(1, 2) = -2'000'000'000;
  at(5, 6) = kNone;
  const Comparison found = report();
  EXPECT_EQ(found.too_short, 1);
  EXPECT_EQ(found.missing_paths, 1);
  EXPECT_EQ(found.first[1].found, std::nullopt);
  EXPECT_THAT(found.patterns, ElementsAre(HasSubstr("overflows")));
}

TEST_F(Planted, ASampleIsSeededAndHasBothEdges) {
  spoil([](auto, auto j) { return j == 0; });
  const auto rows = [&](std::uint64_t seed) {
    const Comparison found = verify(graph_, found_, {.rows = 6, .seed = seed});
    EXPECT_EQ(found.checked_pairs, 6 * kSide);
    std::vector<Vertex> checked;
    for (const Mismatch& pair : found.first) checked.push_back(pair.from);
    return checked;
  };
  using testing::_;
  EXPECT_THAT(rows(1), ElementsAre(0, _, _, _, _, kSide - 1));
  EXPECT_EQ(rows(1), rows(1));
  EXPECT_NE(rows(1), rows(2));
}

TEST_F(Planted, RunToRunDifferencesAreToldFromSteadyOnes) {
  at(9, 9) = 1;
  int run = 0;
  const auto racy = [&] {
    at(100, 20) = right_.matrix().row<std::int32_t>(100)[20] + (++run == 3 ? 1 : 0);
    return std::make_unique<Result>(found_);
  };
  const Repetition found = verify_repeated(graph_, racy, 4);
  EXPECT_EQ(found.reference.mismatches, 1);
  ASSERT_EQ(found.later_runs.size(), 3);
  EXPECT_EQ(found.later_runs[0].mismatches + found.later_runs[2].mismatches, 0);
  ASSERT_EQ(found.later_runs[1].mismatches, 1);
  EXPECT_EQ(found.later_runs[1].first[0].from, 100);
}

TEST(Verify, NamesAMarkForNoPath) {
  const Graph graph = random_graph(Shape::kIslands, 50);
  Result result = solved(graph);
  const auto entries = std::span(result.matrix().row<std::int32_t>(0), 50 * 50);
  const auto no_paths = std::ranges::count(entries, kNone);
  std::ranges::replace(entries, kNone, 1'000'000'000);
  const Comparison found = verify(graph, result);
  EXPECT_EQ(found.false_paths, no_paths);
  EXPECT_THAT(found.patterns, Contains(HasSubstr("--no-path 1000000000")));
  *std::ranges::find(entries, 1'000'000'000) -= 7;
  EXPECT_THAT(verify(graph, result).patterns, Contains(HasSubstr("999999993 to 1000000000")));
}

TEST(Verify, HoldsFloatsToTheStatedTolerance) {
  const Graph graph = random_graph(Shape::kComplete, 64, 7);
  Result result = solved(graph, {.type = ValueType::kF32});
  float& entry = result.matrix().row<float>(2)[3];
  entry *= 1 + 0x1p-19F;
  const Comparison close = verify(graph, result);
  EXPECT_EQ(close.tolerance.relative, 0x1p-18);
  EXPECT_EQ(close.tolerance.absolute, 0);
  EXPECT_EQ(close.mismatches, 0);
  EXPECT_EQ(close.largest_relative->pair.to, 3);
  EXPECT_EQ(verify(graph, result, {.compare = {.tolerance = 0x1p-20}}).mismatches, 1);
  entry *= 1 + 0x1p-17F;
  EXPECT_THAT(verify(graph, result).patterns, ElementsAre(HasSubstr("--tolerance")));
  EXPECT_EQ(verify(graph, result, {.compare = {.absolute_tolerance = 0.1}}).mismatches, 0);
  entry = NAN;
  EXPECT_THAT(verify(graph, result, {.compare = {.tolerance = 1e9}}).patterns,
              ElementsAre(HasSubstr("NaN")));
  EXPECT_THROW(verify(graph, result, {.compare = {.tolerance = -1}}), InputError);
}

TEST(Verify, FaultsADistancePastTheCutoff) {
  const Graph graph = Graph::from_edges(3, {{0, 1}, {1, 2}});
  Result result = solved(graph, {.cutoff = 1.0});
  result.matrix().row<std::int32_t>(0)[2] = 2;
  EXPECT_EQ(verify(graph, result).false_paths, 1);
}

TEST(Verify, ShowsANegativeCycleByItself) {
  const DenseMatrix any(ValueType::kI32, 4, 4);
  const auto cycle = [&](Edges edges) {
    try {
      verify(Graph::from_edges(4, std::move(edges)), any);
    } catch (const NegativeCycleError& error) {
      return error.cycle();
    }
    return std::vector<Vertex>();
  };
  EXPECT_THAT(cycle({{0, 3, 2, 1}, {3, 2, 1, 3}, std::vector<std::int64_t>{1, 2, -4, 1}}),
              ElementsAre(1, 3, 2));
  EXPECT_THAT(cycle({{2}, {2}, std::vector{-0.5}}), ElementsAre(2));
}

TEST(Diff, MatchesByLabel) {
  const auto table = [](std::vector<std::string> names, Edges edges) {
    const std::size_t n = names.size();
    return solved(
        Graph::from_edges(n, std::move(edges), {.labels = Labels::named(std::move(names))}));
  };
  Result first = table({"a", "b", "c", "x"}, {{0, 1}, {1, 2}});
  Result shuffled = table({"c", "y", "a", "b"}, {{2, 3}, {3, 0}});
  const Comparison same = diff(first, shuffled);
  EXPECT_EQ(same.checked_pairs, 9);
  EXPECT_EQ(same.mismatches, 0);
  EXPECT_THAT(same.only_expected, ElementsAre("x"));
  EXPECT_THAT(same.only_found, ElementsAre("y"));
  EXPECT_THROW(verify(first.description().graph, shuffled), InputError);

  Result shortcut = table({"c", "a", "b"}, {{1, 2, 1}, {2, 0, 0}});
  for (const Comparison& found :
       {diff(first, shortcut), verify(first.description().graph, shortcut)}) {
    ASSERT_EQ(found.mismatches, 1);
    EXPECT_EQ(std::pair(found.first[0].from, found.first[0].to), VertexPair(1, 0));
  }
  Result disjoint = table({"p", "q"}, {});
  EXPECT_THROW(diff(first, disjoint), InputError);
}

}  // namespace
}  // namespace apsp::test::comparing
