// Rows as lists, against Boost.Graph.
#include "engine/solver/listing.h"

#include <cmath>

#include "back_end.h"
#include "engine/runtime/value_type.h"
#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"
#include "support/thread_team.h"

namespace apsp::test {
namespace {

/// Also checks the summary that the source then gives.
void expect_lists(RowSource& source, const Table& expected, double scale = 1) {
  const Description& table = source.description();
  std::size_t next = 0;
  std::uint64_t pairs = 0;
  visit_lists(source, [&](std::size_t first, std::span<const RowList> lists) {
    ASSERT_EQ(first, next);
    for (const RowList& list : lists) {
      std::vector<std::pair<Vertex, double>> found;
      std::vector<std::pair<Vertex, double>> reached;
      for (const auto& [j, distance] : list) found.emplace_back(j, number_as<double>(distance));
      for (Vertex j = 0; j < table.columns.size(); ++j) {
        if (std::isinf(expected[next][j])) continue;
        reached.emplace_back(j, static_cast<double>(expected[next][j]) / scale);
        pairs += table.columns[j] != table.rows[next] ? 1 : 0;
      }
      EXPECT_EQ(found, reached) << "row " << next;
      ++next;
    }
  });
  EXPECT_EQ(next, table.rows.size());
  EXPECT_EQ(source.summary().reachable_pairs, pairs);
}

TEST_P(OnEveryBackEnd, ListsThePairsThatHaveAPath) {
  for (int seed = 0; seed < 20 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Sample sample = make_sample(kShapes[seed % 8], 70, true, random);
    weigh(sample, [&] { return draw(random, 0, 9); });
    if (seed % 3 == 0) tilt(sample, 3, random);
    if (seed % 4 == 0) sample.traits.no_through = {3, 8};
    Options options{.cutoff = draw(random, -1, 12)};
    if (seed % 5 == 0) options.from = {{60, 3, 7}};
    if (seed % 7 == 0) options.to = {{9, 3, 1, 40}};
    const Table expected = expected_table(sample, options);
    const double scale = seed % 2 == 0 ? 1 : 10;
    options.cutoff = number_as<double>(*options.cutoff) / scale;
    Solver rows = solver(divided(sample, scale).graph(), options);
    expect_lists(rows, expected, scale);
  }
}

TEST(Listing, IsPlannedAsASearchOnEachRank) {
  Random random(1);
  Sample sample = make_sample(Shape::kGrid, 400, false, random);
  weigh(sample, [] { return std::int64_t{1}; });
  const Options options{.cutoff = std::int64_t{2}};
  const Table expected = expected_table(sample, options);
  ThreadTeam::run(2, [&](Team& team) {
    Solver rows = make_solver(sample.graph(), options,
                              {.question = {Question::Output::kLists}, .team = &team});
    EXPECT_TRUE(state_of(rows).plan.runner->lists_rows());
    expect_lists(rows, expected);
  });
}

TEST(Listing, OfSmallPiecesWhoseDistancesJustFitOrOutgrow16Bits) {
  for (const std::int64_t weight : {10'000, 17'000}) {
    Sample chains{.vertices = 402};
    for (Vertex v = 0; v < chains.vertices; ++v) {
      if (v % 3 == 2) continue;
      chains.edges.tails.push_back(v);
      chains.edges.heads.push_back(v + 1);
    }
    weigh(chains, [&] { return weight; });
    Solver rows = make_solver(chains.graph(), {}, {.question = {Question::Output::kLists}});
    expect_lists(rows, expected_table(chains, {}));
  }
}

TEST(Listing, GoesOnAfterAPassHasEnoughEntries) {
  constexpr Vertex kRing = 1000;
  Edges ring{first_rows(kRing), first_rows(kRing)};
  std::ranges::rotate(ring.heads, ring.heads.begin() + 1);
  Solver rows =
      make_solver(Graph::from_edges(kRing, ring), {.control = {.threads = 3}},
                  {.method = Method::kSearch, .overrides = {.searches = Searches::kSingly}});
  const SparseTable table = sparse_table(rows);
  ASSERT_EQ(table.distances.columns(), kRing * kRing);
  const std::int32_t* const distances = table.distances.row<std::int32_t>(0);
  const std::int32_t* const columns = table.columns.row<std::int32_t>(0);
  std::size_t wrong = 0;
  for (std::int32_t i = 0, n = kRing; i < n * n; ++i) {
    wrong += columns[i] != i % n || distances[i] != (n + i % n - i / n) % n ? 1 : 0;
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(rows.summary().reachable_pairs, kRing * (kRing - 1));
}

}  // namespace
}  // namespace apsp::test
