// Skims, assignment and criticality. Columns of single bits give away each pair's path, which is
// then checked edge by edge against Boost.Graph's distance.
#include <apsp/along.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "back_end.h"
#include "engine/table/rows.h"

namespace apsp::test {
namespace {

constexpr std::size_t kEdgesPerColumn = 40;
constexpr double kTripsPerUnit = 100;

/// Few different weights, and 0 among them, so that paths tie and cycles weigh nothing.
struct AlongCase {
  AlongCase(std::uint64_t seed, Shape shape, std::int64_t most_vertices) : random(seed) {
    const std::size_t n = draw(random, most_vertices / 2, most_vertices);
    sample = make_sample(shape, n, !one_in(3), random);
    Edges& edges = sample.edges;
    for (int more = 0; more < 6 && !edges.tails.empty(); ++more) {
      const std::size_t e = draw(random, 0, std::ssize(edges.tails) - 1);
      edges.tails.push_back(edges.tails[e]);
      edges.heads.push_back(more == 0 ? edges.tails[e] : edges.heads[e]);
    }
    const std::int64_t unit = one_in(4) ? (std::int64_t{1} << 34) + 1 : 1;
    weigh(sample, [&] { return unit * draw(random, 0, 3); });
    if (sample.traits.directed && one_in(3)) tilt(sample, 5 * unit, random);
    if (one_in(2)) sample.traits.no_through = {1, 3};
    // Powers of two are exact as floats too, and 2^-30 has too many decimals to be scaled.
    scale = std::array{1.0, 1.0, 1000.0, 0x1p30}[draw(random, 0, 3)];
    graph = divided(sample, scale).graph();

    demand.origins = some_vertices();
    demand.destinations = some_vertices();
    demand.trips = DenseMatrix(ValueType::kF64, demand.origins.size(), demand.destinations.size());
    for_each_pair([&](std::size_t i, std::size_t j) {
      demand.trips.row<double>(i)[j] = static_cast<double>(draw(random, 0, 300)) / kTripsPerUnit;
    });
    pairs = {.from = demand.origins, .to = demand.destinations};
    table = expected_table(sample, pairs);
  }

  bool one_in(int n) { return draw(random, 1, n) == 1; }

  std::vector<Vertex> some_vertices() {
    std::vector<Vertex> all = first_rows(sample.vertices);
    for (std::size_t i = 0; i < all.size(); ++i) std::swap(all[i], all[draw(random, 0, i)]);
    if (one_in(2)) all.resize(draw(random, 1, std::ssize(all)));
    return all;
  }

  void for_each_pair(const auto& visit) const {
    for (std::size_t i = 0; i < demand.origins.size(); ++i) {
      for (std::size_t j = 0; j < demand.destinations.size(); ++j) visit(i, j);
    }
  }

  std::int64_t units(std::size_t i, std::size_t j) const {
    return std::llround(demand.trips.row<double>(i)[j] * kTripsPerUnit);
  }

  const std::vector<std::int64_t>& weights() const { return std::get<0>(sample.edges.weights); }

  /// A toll in cents, integers whose sums pass 2^53, and then the bits.
  std::vector<Column> columns() const {
    const std::size_t m = weights().size();
    std::vector<double> tolls(m);
    std::vector<std::int64_t> large(m);
    for (std::size_t e = 0; e < m; ++e) {
      tolls[e] = static_cast<double>(cents(e)) / 100;
      large[e] = kLarge + cents(e);
    }
    std::vector<Column> all = {{"toll", tolls}, {"large", large}};
    for (std::size_t first = 0; first < m; first += kEdgesPerColumn) {
      std::vector<std::int64_t> bits(m);
      for (std::size_t e = first; e < std::min(m, first + kEdgesPerColumn); ++e)
        bits[e] = std::int64_t{1} << (e - first);
      all.push_back({std::to_string(first), bits});
    }
    return all;
  }

  static std::int64_t cents(std::size_t e) { return static_cast<std::int64_t>(e * 37 % 101) - 20; }
  static constexpr std::int64_t kLarge = std::int64_t{1} << 55;

  /// Whether these edges lead from one vertex to the other, through no zone and no vertex twice.
  bool is_path(std::vector<std::size_t> left, Vertex from, Vertex to) const {
    const Edges& edges = sample.edges;
    for (Vertex at = from; at != to;) {
      const auto leaves = [&](std::size_t e) {
        return edges.tails[e] == at || (!sample.traits.directed && edges.heads[e] == at);
      };
      if (std::ranges::count_if(left, leaves) != 1) return false;
      if (at != from && std::ranges::count(sample.traits.no_through, at) > 0) return false;
      const auto next = std::ranges::find_if(left, leaves);
      at = edges.tails[*next] == at ? edges.heads[*next] : edges.tails[*next];
      left.erase(next);
    }
    return left.empty();
  }

  Random random;
  Sample sample;
  double scale;
  Graph graph;
  Demand demand;
  Options pairs;
  Table table;
};

std::vector<std::size_t> edges_in(const Skims& found, std::size_t i, std::size_t j) {
  std::vector<std::size_t> edges;
  for (std::size_t t = 3; t < found.tables.size(); ++t) {
    const auto bits = static_cast<std::uint64_t>(found.tables[t].row<double>(i)[j]);
    for (std::size_t b = 0; b < kEdgesPerColumn; ++b) {
      if ((bits >> b & 1) != 0) edges.push_back((t - 3) * kEdgesPerColumn + b);
    }
  }
  return edges;
}

bool same_tables(const Skims& a, const Skims& b) {
  return std::ranges::equal(a.tables, b.tables, [](const DenseMatrix& x, const DenseMatrix& y) {
    return x.type() == y.type() &&
           std::memcmp(x.data(), y.data(), x.rows() * x.columns() * size_of(x.type())) == 0;
  });
}

/// Of the back ends, those that keep paths.
bool keeps_paths(const BackEnd& on) {
  return on.method != Method::kDense && !on.forced.relaxed_core &&
         on.forced.searches != Searches::kInPanels &&
         (on.device != Device::kCuda || on.method == Method::kSparse);
}

Options by_one_search(Options options) {
  options.method = Method::kSearch;
  options.control.threads = 1;
  return options;
}

TEST_P(OnEveryBackEnd, SumsAndTripsTakeOneShortestPath) {
  if (!keeps_paths(GetParam())) GTEST_SKIP() << "this back end keeps no paths";
  for (std::uint64_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    const Shape shape = kShapes[seed % kShapes.size()];
    const AlongCase c(seed, shape, shape >= Shape::kDense ? 14 : 44);
    const Options options = on_back_end({.control = {.threads = 3}});
    const Skims found = skims(c.graph, c.columns(), on_back_end(c.pairs));
    ASSERT_TRUE(matches(found.tables[0], c.table, {}, c.scale));
    ASSERT_TRUE(same_tables(found, skims(c.graph, c.columns(), by_one_search(c.pairs))));

    std::vector<std::int64_t> flows(c.weights().size());
    std::array<std::int64_t, 2> trips = {};  // with a path, and without
    Exact cost = 0;
    c.for_each_pair([&](std::size_t i, std::size_t j) {
      trips[std::isinf(c.table[i][j]) ? 1 : 0] += c.units(i, j);
      if (std::isinf(c.table[i][j])) {
        for (const DenseMatrix& sums : found.tables) EXPECT_FALSE(sums.at(i, j));
        return;
      }
      const std::vector<std::size_t> path = edges_in(found, i, j);
      EXPECT_TRUE(c.is_path(path, c.demand.origins[i], c.demand.destinations[j]));
      std::int64_t length = 0;
      std::int64_t cents = 0;
      for (const std::size_t e : path) {
        length += c.weights()[e];
        cents += AlongCase::cents(e);
        flows[e] += c.units(i, j);
      }
      EXPECT_EQ(length, c.table[i][j]);
      EXPECT_EQ(found.tables[1].row<double>(i)[j], static_cast<double>(cents) / 100);
      EXPECT_EQ(found.tables[2].row<std::int64_t>(i)[j],
                AlongCase::kLarge * std::ssize(path) + cents);
      cost += c.table[i][j] * c.units(i, j);
    });
    const Assignment loaded = assign(c.graph, c.demand, options);
    for (std::size_t e = 0; e < flows.size(); ++e)
      ASSERT_EQ(loaded.flows[e], static_cast<double>(flows[e]) / kTripsPerUnit) << e;
    EXPECT_EQ(loaded.trips, static_cast<double>(trips[0] + trips[1]) / kTripsPerUnit);
    EXPECT_EQ(loaded.unassigned_trips, static_cast<double>(trips[1]) / kTripsPerUnit);
    EXPECT_DOUBLE_EQ(loaded.total_cost, static_cast<double>(cost / kTripsPerUnit / c.scale));
  }
}

/// Large enough for many panels, and for pieces of the tree on several tiers.
TEST_P(OnEveryBackEnd, NewWeightsAreCustomisedRight) {
  if (!keeps_paths(GetParam()) || GetParam().method != Method::kSparse)
    GTEST_SKIP() << "this back end does not customise";
  const std::size_t rows = GetParam().device == Device::kCuda ? 1100 : 50;
  Random random(16);
  Sample sample = make_sample(Shape::kGrid, 1300, true, random);
  sample.traits.no_through = {7, 70, 700};
  const Graph first = sample.graph();
  Options pairs = on_back_end({.from = first_rows(rows), .to = first_rows(40)});
  for (const std::int64_t most : {3, 100'000, 2'000'000'000}) {
    weigh(sample, [&] { return draw(random, 0, most); });
    std::vector<std::int64_t> weights = std::get<0>(sample.edges.weights);
    Sample open = sample;
    for (std::size_t e = 0; e < weights.size(); e += 29 + most % 7) {
      weights[e] = std::numeric_limits<std::int64_t>::max();
      open.edges.heads[e] = open.edges.tails[e];
    }
    const Graph graph = first.with_weights(weights);
    const Table expected = expected_table(open, pairs);
    bool customised = false;
    pairs.control.log = [&](std::string_view line) {
      customised |= line.starts_with("customised");
    };
    ASSERT_TRUE(matches(solve(graph, pairs).matrix(), expected));
    EXPECT_TRUE(customised);

    const std::vector<Column> hops = {{"hops", std::vector<std::int64_t>(weights.size(), 1)}};
    const Skims found = skims(graph, hops, pairs);
    ASSERT_TRUE(matches(found.tables[0], expected));
    ASSERT_TRUE(same_tables(
        found, skims(graph, hops, by_one_search({.from = pairs.from, .to = pairs.to}))));
    const Demand demand{*pairs.from, *pairs.to, DenseMatrix(ValueType::kF64, rows, 40)};
    std::generate_n(demand.trips.row<double>(0), rows * 40,
                    [&] { return 1.0 / draw(random, 1, 9); });
    EXPECT_EQ(assign(graph, demand, on_back_end({})).flows,
              assign(graph, demand, by_one_search({})).flows);
  }
}

TEST(Criticality, IsWhatSolvingWithoutEachEdgeGives) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Shape shape = kShapes[seed % kShapes.size()];
    const AlongCase c(seed, shape, shape >= Shape::kDense ? 8 : 26);
    const bool has_demand = seed % 4 != 0;
    const Criticality found =
        has_demand ? criticality(c.graph, c.demand) : criticality(c.graph, c.pairs);
    for (std::size_t e = 0; e < c.weights().size(); ++e) {
      Sample without = c.sample;
      without.edges.heads[e] = without.edges.tails[e];
      std::get<0>(without.edges.weights)[e] = 0;
      const Table after = expected_table(without, c.pairs);
      Exact rise = 0;
      Exact lost = 0;
      c.for_each_pair([&](std::size_t i, std::size_t j) {
        const Exact units = has_demand ? c.units(i, j) : kTripsPerUnit;
        if (std::isinf(c.table[i][j])) return;
        std::isinf(after[i][j]) ? lost += units : rise += units * (after[i][j] - c.table[i][j]);
      });
      ASSERT_DOUBLE_EQ(found.values[e], static_cast<double>(rise / kTripsPerUnit / c.scale)) << e;
      ASSERT_DOUBLE_EQ(found.lost[e], static_cast<double>(lost / kTripsPerUnit)) << e;
    }
  }
}

TEST(Along, FloatsOfAnySpreadAreSearched) {
  const Graph graph = Graph::from_edges(
      4, {{0, 1, 0, 2}, {1, 2, 2, 3}, std::vector{1e-200, 1e-200, 3e-200, 1e200}});
  const Skims found = skims(graph, {{"hops", std::vector<std::int64_t>(4, 1)}});
  EXPECT_EQ(found.tables[0].row<double>(0)[2], 2e-200);
  EXPECT_EQ(found.tables[1].row<double>(0)[3], 3);
  EXPECT_EQ(criticality(graph).lost, (std::vector<double>{1, 2, 0, 3}));
  EXPECT_THROW(skims(graph, {}, {.method = Method::kSparse}), InputError);
}

}  // namespace
}  // namespace apsp::test
