// Tiles in memory and on disk, on one rank or several, and going on from a snapshot.
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "back_end.h"
#include "engine/solver/solver_state.h"
#include "engine/table/loads.h"
#include "engine/table/rows.h"
#include "engine/tiles/checkpoint.h"
#include "support/thread_team.h"

namespace apsp::test {
namespace {

class InTiles : public OnEveryBackEnd {
 protected:
  static Solver tiled(const Graph& graph, Options options, PlanRequest asked) {
    asked.device = GetParam().device;
    asked.method = GetParam().method;
    options.control.threads = asked.team->size() > 1 ? 1 : 2;
    return make_solver(graph, options, asked);
  }

  static bool is_dense() { return GetParam().method == Method::kDense; }

  /// Its core is large too.
  static Sample knotted(std::size_t n, Random& random, std::int64_t heaviest) {
    Sample sample = make_sample(Shape::kDense, n, true, random);
    weigh(sample, [&] { return draw(random, 1, heaviest); });
    return sample;
  }

  /// With weights that no decimal gives, so that every sum is rounded.
  static Graph in_floats(std::size_t n) {
    Random random(n);
    return divided(knotted(n, random, 1'000'000), 3e3 + 1.0 / 7).graph();
  }

  static std::string bytes_of_table(RowSource& source) {
    const DenseMatrix matrix = read_in_blocks(source);
    return {static_cast<const char*>(matrix.data()),
            matrix.rows() * matrix.columns() * size_of(matrix.type())};
  }
};

TEST_P(InTiles, MatchBoostOnAnyRanks) {
  constexpr std::array<std::int64_t, 3> kHeaviest = {90, 1'000'000, 1'000'000'000'000};
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const std::size_t n = seed < 4 ? seed : draw(random, 4, 110);
    Sample sample = make_sample(kShapes[seed % kShapes.size()], n, seed % 4 != 0, random);
    weigh(sample, [&] { return draw(random, 0, kHeaviest[seed % 3]); });
    Options options;
    if (seed % 4 == 1) tilt(sample, 50, random);
    if (seed % 7 == 5) sample.traits.no_through = {0, 2};
    if (seed % 7 == 6)
      options = {.from = {{3, 0, 2}}, .to = {{2, 3}}, .cutoff = kHeaviest[seed % 3]};
    const double scale = seed % 12 == 3 ? 100 : 1;
    if (scale != 1) options.cutoff.reset();
    const Table expected = expected_table(sample, options);
    const Graph graph = divided(sample, scale).graph();
    const std::size_t side = n / 7 + (is_dense() ? draw(random, 2, 30) : draw(random, 1, 4));
    const bool on_disk = random() % 2 == 0;
    ThreadTeam::run(std::array{1, 2, 3, 4, 6, 9}[random() % 6], [&](Team& team) {
      Solver solver =
          tiled(graph, options,
                {.overrides = {.tile_side = side, .tiles_on_disk = on_disk}, .team = &team});
      EXPECT_EQ(state_of(solver).plan.tiled, GetParam().method != Method::kSearch);
      EXPECT_TRUE(matches(read_in_blocks(solver), expected, {}, scale))
          << "seed " << seed << ", rank " << team.rank();
    });
  }
}

TEST_P(InTiles, FitTinyLimits) {
  if (GetParam().method == Method::kSearch) GTEST_SKIP() << "search has no tiles";
  if (GetParam().device == Device::kCpu) GTEST_SKIP() << "a test of the command limits the process";
  Random random(1);
  const Graph graph = knotted(3000, random, 1'000'000'000'000).graph();
  const Result whole = solve(graph, on_back_end({}));
  Solver solver =
      tiled(graph, {.control = {.device_memory_bytes = is_dense() ? 160U << 20 : 230U << 20}}, {});
  EXPECT_TRUE(state_of(solver).plan.tiled);
  const DenseMatrix found = read_in_blocks(solver);
  EXPECT_EQ(std::memcmp(found.data(), whole.matrix().data(), 3000 * 3000 * size_of(found.type())),
            0);
  EXPECT_THAT([&] { tiled(graph, {.control = {.device_memory_bytes = 1 << 20}}, {}); },
              testing::ThrowsMessage<ResourceError>(testing::HasSubstr("--device-memory")));
}

TEST_P(InTiles, FloatBitsDependOnTheSideAlone) {
  const Graph graph = in_floats(75);
  Solver first = tiled(graph, {.type = ValueType::kF32}, {.overrides = {.tile_side = 16}});
  const std::string expected = bytes_of_table(first);
  for (const int ranks : {1, 3, 4}) {
    ThreadTeam::run(ranks, [&](Team& team) {
      Solver solver = tiled(graph, {.type = ValueType::kF32},
                            {.overrides = {.tile_side = 16, .tiles_on_disk = true}, .team = &team});
      EXPECT_TRUE(bytes_of_table(solver) == expected) << ranks << " ranks";
    });
  }
}

TEST_P(InTiles, RanksReduceAsOneDoes) {
  Random random(2);
  const Graph graph = knotted(83, random, 20).graph();
  Result whole = solve(graph);
  // The last bits of a load depend on the device, so the one rank is on the same one.
  const LoadRequest every_load{.rows = first_rows(83), .arcs = true};
  Solver alone = tiled(graph, {}, {.overrides = {.tile_side = 16}});
  const Loads loads = count_loads(alone, every_load);
  const Loads on_cpu = count_loads(whole, every_load);
  for (std::size_t place = 0; place < loads.words.size() / 2; ++place) {
    const double expected = on_cpu.at(whole.description(), place);
    EXPECT_NEAR(loads.at(alone.description(), place), expected, 1e-13 * expected);
  }
  for (const bool incoming : {false, true}) {
    const ReductionRequest request{
        .incoming = incoming, .sums = true, .histogram = true, .terms = {AmountWithin{30}}};
    const Reduction expected = reduce_rows(whole, request);
    ThreadTeam::run(4, [&](Team& team) {
      Solver solver = tiled(graph, {}, {.overrides = {.tile_side = 16}, .team = &team});
      const Reduction found = reduce_rows(solver, request);
      EXPECT_EQ(found.histogram, expected.histogram);
      EXPECT_TRUE(found.term_sums == expected.term_sums);
      for (std::size_t i = 0; i < expected.rows.size(); ++i) {
        EXPECT_EQ(found.rows.at(i).sum, expected.rows[i].sum);
        EXPECT_EQ(found.rows.at(i).farthest, expected.rows[i].farthest);
      }
      EXPECT_EQ(solver.summary().reachable_pairs, whole.summary().reachable_pairs);
      EXPECT_EQ(count_loads(solver, every_load).words, loads.words);
    });
  }
}

// Floats show an update that is applied twice, which integers would not.
TEST_P(InTiles, GoOnFromAnyRoundWithTheSameBits) {
  if (GetParam().method == Method::kSearch) GTEST_SKIP() << "search has no tiles";
  const std::filesystem::path folder =
      testing::TempDir() + "apsp-tiles-test-" + std::to_string(::getpid());
  const Graph graph = in_floats(90);
  const std::size_t side = is_dense() ? 16 : 12;
  Solver unbroken = tiled(graph, {.type = ValueType::kF32}, {.overrides = {.tile_side = side}});
  const std::string expected = bytes_of_table(unbroken);
  for (const int ranks : {1, 4}) {
    for (const double stop_at : {0.05, 0.5, 0.8}) {
      SCOPED_TRACE(testing::Message() << ranks << " ranks, stopped at " << stop_at);
      const auto attempt = [&](Team& team, bool stops) {
        Options options{.type = ValueType::kF32};
        options.control.progress = [&](std::string_view stage, double done) {
          const bool closing = stage == "solving" || stage == "closing the core";
          if (stops && closing && done > stop_at && team.leads()) throw Interrupted();
        };
        Checkpoint checkpoint({folder, true, 0, [] { return RunIdentity{1, 2}; }}, team,
                              options.control);
        // The second attempt has the side from the plan, if the first got far enough to save one.
        const bool remembers = checkpoint.is_resumed();
        Solver solver =
            tiled(graph, options,
                  {.overrides = {.tile_side = remembers ? 0 : side, .tiles_on_disk = stops},
                   .team = &team,
                   .checkpoint = &checkpoint});
        EXPECT_TRUE(bytes_of_table(solver) == expected);
        if (team.leads() && stop_at > 0.4) {
          EXPECT_GT(checkpoint.resumed().rounds, 0);
        }
        team.least(0);
        checkpoint.remove();
      };
      EXPECT_THROW(ThreadTeam::run(ranks, [&](Team& team) { attempt(team, true); }), Interrupted);
      ThreadTeam::run(ranks, [&](Team& team) { attempt(team, false); });
      EXPECT_FALSE(std::filesystem::exists(folder));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    , InTiles,
    testing::Values(BackEnd{Device::kCpu, Method::kDense}, BackEnd{Device::kCpu, Method::kSparse},
                    BackEnd{Device::kCpu, Method::kSearch}, BackEnd{Device::kCuda, Method::kDense},
                    BackEnd{Device::kCuda, Method::kSparse}),
    [](const testing::TestParamInfo<BackEnd>& test) {
      return std::string(name(test.param.device)) + "_" + std::string(name(test.param.method));
    });

}  // namespace
}  // namespace apsp::test
