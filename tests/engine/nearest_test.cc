// Nearest columns and decayed amounts on every back end, and the searches that stop early, against
// Boost.Graph's matrix.
#include "engine/search/nearest.h"

#include <cmath>

#include "back_end.h"
#include "engine/runtime/value_type.h"
#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"
#include "support/thread_team.h"

namespace apsp::test {
namespace {

using NearList = std::vector<std::tuple<Vertex, double, Vertex>>;  // row, distance, column

/// Few different weights, so that many distances tie. They are exact in every type.
struct NearCase {
  explicit NearCase(std::uint64_t seed, std::int64_t most_vertices = 150) {
    Random random(seed);
    const auto one_in = [&](int n) { return draw(random, 1, n) == 1; };
    const std::size_t n = draw(random, most_vertices / 4, most_vertices);
    Sample sample = make_sample(kShapes[seed % 9], n, !one_in(3), random);
    if (one_in(3)) options.type = one_in(2) ? ValueType::kF32 : ValueType::kF64;
    unit = options.type || one_in(2) ? 1 : one_in(2) ? 100'000 : std::int64_t{1} << 34;
    const bool all_equal = one_in(5);
    weigh(sample, [&] { return unit * (all_equal ? 1 : draw(random, 0, 3)); });
    if (sample.traits.directed && one_in(3)) tilt(sample, 5 * unit, random);
    if (one_in(4)) sample.traits.no_through = {3, 5, 8};
    const auto some = [&] {
      std::vector<Vertex> vertices = first_rows(n);
      for (std::size_t i = 0; i < n; ++i) std::swap(vertices[i], vertices[draw(random, 0, i)]);
      vertices.resize(draw(random, 1, one_in(2) ? 9 : n));
      return vertices;
    };
    if (one_in(3)) options.from = some();
    if (one_in(2)) options.to = some();
    if (one_in(4)) options.cutoff = 4 * unit;
    table = expected_table(sample, options);
    scale = !options.type && one_in(3) ? 1000 : 1;
    if (options.cutoff && scale != 1) options.cutoff = number_as<double>(*options.cutoff) / scale;
    graph = divided(sample, scale).graph();
    count = one_in(6) ? n + 5 : draw(random, 1, 12);
  }

  /// Calls visit(column, distance) for the row's pairs that have a path.
  template <class Visit>
  void for_each_path(Vertex i, Visit visit) const {
    for (Vertex j = 0; j < table[i].size(); ++j) {
      const bool own =
          (options.from ? (*options.from)[i] : i) == (options.to ? (*options.to)[j] : j);
      if (!own && std::isfinite(table[i][j])) visit(j, static_cast<double>(table[i][j]) / scale);
    }
  }

  NearList expected() const {
    NearList all;
    for (Vertex i = 0; i < table.size(); ++i) {
      NearList row;
      for_each_path(i, [&](Vertex j, double distance) { row.emplace_back(i, distance, j); });
      std::ranges::sort(row);
      all.insert(all.end(), row.begin(), row.begin() + std::min(count, row.size()));
    }
    return all;
  }

  Graph graph;
  Options options;
  Table table;
  std::int64_t unit;
  double scale;
  std::size_t count;
};

NearList near_list(const Reduction& reduction) {
  NearList list;
  for (const auto& [row, column, distance] : reduction.nearest) {
    list.emplace_back(row, number_as<double>(distance), column);
  }
  return list;
}

TEST_P(OnEveryBackEnd, NearestColumns) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    // A GPU divides only long rows among threads.
    const NearCase asked(seed, GetParam().device == Device::kCuda && seed % 2 ? 1500 : 120);
    Solver streamed = solver(asked.graph, asked.options);
    ASSERT_EQ(near_list(reduce_rows(streamed, {.nearest = asked.count})), asked.expected())
        << "seed " << seed;
  }
}

TEST_P(OnEveryBackEnd, DecayedAmounts) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const NearCase asked(seed);
    const DecayedAmount term{0.3 * asked.scale / static_cast<double>(asked.unit)};
    ReductionRequest request{.terms = {term}};
    for (std::size_t j = 0; j < asked.table[0].size(); ++j) request.amounts.push_back(j % 7 * 1.5);
    Solver streamed = solver(asked.graph, asked.options);
    const std::vector<double> found = reduce_rows(streamed, request).term_sums.at(term);
    for (Vertex i = 0; i < asked.table.size(); ++i) {
      Exact sum = 0;
      asked.for_each_path(i, [&](Vertex j, double distance) {
        sum += request.amounts[j] * std::exp(Exact{-term.rate} * distance);
      });
      ASSERT_NEAR(found.at(i), sum, 1e-13 * sum) << "seed " << seed << ", row " << i;
    }
  }
}

TEST(Exponential, IsAsTheLibraryHasIt) {
  for (int step = -7080; step <= 7089; ++step) {
    const double x = step / 10.0 + 0.0123;
    ASSERT_NEAR(exponential(x), std::exp(x), 5e-16 * std::exp(x)) << x;
  }
  EXPECT_EQ(exponential(0), 1);
  EXPECT_EQ(exponential(-1e300), 0);
  EXPECT_EQ(exponential(1e300), kNoPath<double>);
}

TEST(Nearest, BothSearchesAndAHeldTableAgreeWithAllPairs) {
  for (std::uint64_t seed = 100; seed < 220; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const NearCase asked(seed, 70);
    const NearList expected = asked.expected();
    const Problem problem = prepare(asked.graph, asked.options);
    const ReductionRequest request{.nearest = asked.count};
    const std::vector<Vertex> rows = first_rows(problem.rows());
    const Pass pass{rows, Folds(problem.description, request), nullptr, [](double) {}};
    ASSERT_EQ(near_list(nearest_runner(problem, Way::kForward)->run(pass)), expected);
    ASSERT_EQ(near_list(nearest_runner(problem, Way::kBackward)->run(pass)), expected);
    Result held = solve(asked.graph, asked.options);
    ASSERT_EQ(near_list(reduce_rows(held, request)), expected);
  }
}

TEST(Nearest, RanksGetTheWholeList) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const NearCase asked(seed);
    ThreadTeam::run(3, [&](Team& team) {
      Solver rows = make_solver(asked.graph, asked.options,
                                {.device = Device::kCpu,
                                 .method = seed % 2 ? Method::kSearch : Method::kSparse,
                                 .question = {.nearest = asked.count},
                                 .team = &team});
      EXPECT_EQ(near_list(reduce_rows(rows, {.nearest = asked.count})), asked.expected()) << seed;
    });
  }
}

}  // namespace
}  // namespace apsp::test
