// Reductions on every back end, and of held results, against sums over Boost.Graph's matrix.
#include "engine/table/reduction.h"

#include <cmath>

#include "back_end.h"
#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"
#include "engine/table/tallier.h"
#include "kernels/cpu/simd.h"

namespace apsp::test {
namespace {

/// The distances that count for row `index`, with their columns, or for a column with their rows.
std::vector<std::pair<std::size_t, Exact>> paths_of(const Table& table,
                                                    const Description& description, bool incoming,
                                                    std::size_t index) {
  std::vector<std::pair<std::size_t, Exact>> paths;
  for (std::size_t k = 0; k < (incoming ? description.rows : description.columns).size(); ++k) {
    const auto [i, j] = incoming ? std::pair(k, index) : std::pair(index, k);
    if (description.rows[i] != description.columns[j] && std::isfinite(table[i][j]))
      paths.emplace_back(k, table[i][j]);
  }
  return paths;
}

/// `table` holds distances times `scale`, and they are exact in every type.
void expect_reduction(RowSource& source, const ReductionRequest& request, const Table& table,
                      double scale) {
  const Description& description = source.description();
  const Reduction found = reduce_rows(source, request);
  ASSERT_EQ(found.rows.size(), (request.incoming ? description.columns : description.rows).size());
  const auto real = [](const std::optional<Number>& n) {
    return n ? number_as<double>(*n) : -kNoPath<double>;
  };
  std::vector<std::uint64_t> histogram(found.bins.count);
  for (std::size_t index = 0; index < found.rows.size(); ++index) {
    SCOPED_TRACE(testing::Message() << "row " << index);
    Exact sum = 0;
    double least = 0;
    double farthest = -kNoPath<double>;
    double within = farthest;
    const auto paths = paths_of(table, description, request.incoming, index);
    for (const auto& [column, scaled] : paths) {
      const double distance = static_cast<double>(scaled) / scale;
      sum += scaled;
      least = std::min(least, distance);
      farthest = std::max(farthest, distance);
      if (!request.within.empty() && request.within[column] != 0)
        within = std::max(within, distance);
      if (request.histogram) ++histogram.at(found.bins.of(static_cast<double>(scaled)));
    }
    const RowFigures& figures = found.rows[index];
    ASSERT_EQ(figures.reached, paths.size());
    ASSERT_EQ(real(figures.least), least);
    ASSERT_EQ(real(figures.farthest), farthest);
    ASSERT_EQ(real(figures.farthest_within), within);
    for (const Term& term : request.terms) {
      Exact total = 0;
      for (const auto& [across, scaled] : paths) {
        const double amount = request.amounts.empty() ? 1 : request.amounts[across];
        if (const auto* within_radius = std::get_if<AmountWithin>(&term)) {
          total += static_cast<double>(scaled) / scale <= within_radius->radius ? amount : 0;
        } else {
          total += scaled > 0 ? scale / scaled : 0;
        }
      }
      ASSERT_NEAR(found.term_sums.at(term).at(index), total, 1e-15 * total);
    }
    if (!request.sums) continue;
    ASSERT_EQ(figures.sum, static_cast<double>(sum) / scale);
    ASSERT_EQ(static_cast<Exact>(figures.scaled_sum), description.decimals ? sum : 0);
  }
  EXPECT_TRUE(found.histogram == histogram);
}

ReductionRequest every_figure(std::size_t amounts, double scale, Random& random) {
  ReductionRequest request{.sums = true,
                           .histogram = true,
                           .terms = {Inverse(), AmountWithin{9 / scale}, AmountWithin{29.5 / scale},
                                     AmountWithin{2e6 / scale}}};
  while (request.amounts.size() < amounts) request.amounts.push_back(draw(random, 0, 999) / 8.0);
  return request;
}

TEST_P(OnEveryBackEnd, Reductions) {
  const auto check = [](std::uint64_t seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    Sample sample = make_sample(kShapes[seed % 8], draw(random, 100, 300), seed % 7 != 0, random);
    const std::int64_t heaviest = seed % 5 == 1   ? 1'000'000
                                  : seed % 5 == 2 ? std::int64_t{1} << 40
                                                  : 20;
    weigh(sample, [&] { return seed % 9 == 0 ? 1 : draw(random, 0, heaviest); });
    if (sample.traits.directed && seed % 3 == 1) tilt(sample, heaviest, random);
    if (seed % 4 == 1) sample.traits.no_through = {3, 5, 8};
    Options options;
    if (seed % 5 >= 3) options.type = seed % 5 == 3 ? ValueType::kF32 : ValueType::kF64;
    if (seed % 6 == 5) options.to = std::vector<Vertex>{9, 3, 70, 1, 0};
    if (seed % 6 == 2) options.from = std::vector<Vertex>{9, 3, 70, 1, 0};
    const double scale = !options.type && seed % 2 == 1 ? 1000 : 1;
    const Table table = expected_table(sample, options);
    const Graph graph = divided(sample, scale).graph();
    Solver streamed = solver(graph, options);
    Result held = solve(graph, on_back_end(options));
    for (const bool incoming : {false, true}) {
      ReductionRequest request =
          every_figure(incoming ? table.size() : table[0].size(), scale, random);
      request.incoming = incoming;
      if (seed % 7 == 3) request.amounts.clear();
      for (std::size_t j = 0; !incoming && j < table[0].size(); ++j)
        request.within.push_back(random() % 2);
      expect_reduction(streamed, request, table, scale);
      expect_reduction(held, request, table, scale);
    }
  };
  std::uint64_t seed = 0;
  cpu::for_each_simd_target([&] {
    for (int i = 0; i < 5 && !HasFailure(); ++i) check(seed++);
  });
}

// A search tallies only the nodes that it reached, if they are few, and here they are for most
// rows.
TEST_P(OnEveryBackEnd, ReductionsUnderATightCutoff) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    Sample sample = make_sample(seed < 4 ? Shape::kGrid : Shape::kTree, 330, true, random);
    weigh(sample, [&] { return draw(random, 0, 20); });
    if (seed % 2 == 1) tilt(sample, 4, random);
    Options options{.cutoff = std::int64_t{14}};
    if (seed % 3 == 0) options.type = ValueType::kF32;
    if (seed % 4 >= 2) {
      sample.traits.no_through = {3, 5, 8};
      options.to = first_rows(280);
    }
    const Table table = expected_table(sample, options);
    ReductionRequest request = every_figure(table[0].size(), 1, random);
    for (std::size_t j = 0; j < table[0].size(); ++j) request.within.push_back(random() % 2);
    Solver source = solver(sample.graph(), options);
    expect_reduction(source, request, table, 1);
    EXPECT_TRUE(matches(read_in_blocks(source), table));
  }
}

/// Weights and options that lead to each length type in turn.
void for_each_length_type(Sample& sample, Random& random,
                          const std::function<void(Options)>& body) {
  for (const int type : {0, 1, 2, 3, 4}) {
    SCOPED_TRACE(testing::Message() << "length type " << type);
    const std::int64_t heaviest = type == 1 ? 1'000'000 : type == 2 ? std::int64_t{1} << 40 : 20;
    weigh(sample, [&] { return draw(random, 0, heaviest); });
    Options options;
    if (type >= 3) options.type = type == 3 ? ValueType::kF32 : ValueType::kF64;
    body(options);
  }
}

// A GPU takes these during its sweep. Cells have their usual size, so that links reach far back.
TEST_P(OnEveryBackEnd, CountsAndMaximaAlone) {
  for (const Shape shape : {Shape::kGrid, Shape::kDag, Shape::kIslands}) {
    SCOPED_TRACE(name(shape));
    Random random(7);
    Sample sample = make_sample(shape, shape == Shape::kGrid ? 600 : 200, true, random);
    for_each_length_type(sample, random, [&](Options options) {
      if (shape == Shape::kIslands) options.to = first_rows(120);
      Solver source(sample.graph(), on_back_end(options));
      expect_reduction(source, {}, expected_table(sample, options), 1);
    });
  }
}

// Small enough for compute-sanitizer (scripts/gpu-check), yet it launches each kernel of a solve.
TEST_P(OnEveryBackEnd, SanitizerSample) {
  Random random(8);
  Sample sample = make_sample(Shape::kGrid, 70, false, random);
  for_each_length_type(sample, random, [&](const Options& options) {
    const Table table = expected_table(sample, options);
    Solver source = solver(sample.graph(), options);
    expect_reduction(source, {}, table, 1);
    expect_reduction(source, every_figure(table[0].size(), 1, random), table, 1);
    EXPECT_TRUE(matches(read_in_blocks(source), table));
  });
}

TEST(Tallier, TakesLevelsAsItTakesTheirEntries) {
  Random random(9);
  Sample sample = make_sample(Shape::kTree, 400, true, random);
  weigh(sample, [] { return std::int64_t{1}; });
  const Description description{.graph = sample.graph(), .decimals = 0};
  ReductionRequest request = every_figure(0, 1, random);
  std::vector<std::int16_t> row;
  std::map<int, std::array<std::uint64_t, 2>> levels = {{390, {0, 0}}};
  for (int j = 0; j < 5000; ++j) {
    row.push_back(static_cast<std::int16_t>(draw(random, 1, 300)));
    request.within.push_back(row.back() < 200 ? random() % 2 : 0);
    ++levels[row.back()][0];
    levels[row.back()][1] += request.within.back();
  }
  const Folds folds(description, request);
  Tallier<std::int16_t> by_entries(folds, 2, 1);
  Tallier<std::int16_t> by_levels(folds, 2, 1);
  by_entries.add_row(1, row, 0);
  for (const auto& [level, pairs] : levels) by_levels.add_level(1, level, pairs[0], pairs[1], 0);
  const Reduction expected = std::move(by_entries).reduction(description);
  const Reduction found = std::move(by_levels).reduction(description);
  const auto fields = [](const RowFigures& of) {
    return std::tuple(of.sum, of.reached, of.least, of.farthest, of.farthest_within);
  };
  EXPECT_TRUE(fields(found.rows[1]) == fields(expected.rows[1]));
  EXPECT_TRUE(found.term_sums == expected.term_sums);
  EXPECT_TRUE(found.histogram == expected.histogram);
}

TEST(Terms, ARadiusTakesTheDecimalsUpToIt) {
  for (int hundredths = -999; hundredths < 999; ++hundredths) {
    AmountWithin at{hundredths / 100.0};
    AmountWithin below{std::nextafter(at.radius, -100)};
    at.rescale(100);
    below.rescale(100);
    ASSERT_EQ(at.radius, hundredths);
    ASSERT_EQ(below.radius, hundredths - 1);
  }
}

TEST(Bins, HoldEachSmallIntegerAloneAndOthersWithinAThousandth) {
  const Bins bins{.first_key = Bins::key(1), .zero = 70'000};
  for (int d = -2048; d <= 2048; ++d) ASSERT_EQ(bins.edge(bins.of(d)), d);
  Random random(6);
  for (int i = 0; i < 1000; ++i) {
    const auto d = static_cast<double>(static_cast<std::int64_t>(random()) >> i % 60);
    ASSERT_NEAR(bins.edge(bins.of(d)), d, std::abs(d) / 1000);
  }
}

}  // namespace
}  // namespace apsp::test
