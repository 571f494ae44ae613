// The searches in panels, on both devices, at the sizes where their kernels change course.
#include <gmock/gmock.h>

#include <cmath>

#include "back_end.h"
#include "engine/search/relaxation.h"
#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"
#ifdef APSP_HAS_CUDA
#include "engine/search/gpu/relaxation.h"
#include "kernels/cuda/sharing.h"
#endif

namespace apsp::test {
namespace {

class InPanels : public OnEveryBackEnd {
 protected:
  static bool on_gpu() { return GetParam().device == Device::kCuda; }

  /// With panels as wide as they come.
  static Solver wide_solver(const Sample& sample, const Options& options) {
    return make_solver(sample.graph(), options,
                       {.device = GetParam().device,
                        .method = Method::kSearch,
                        .overrides = {.searches = Searches::kInPanels}});
  }

  /// Checks the figures, which a bit-parallel search counts, and then the rows, which it writes.
  static void expect_table(const Sample& sample, const Options& options, const Table& table) {
    Solver source = wide_solver(sample, options);
    const Description& description = source.description();
    ReductionRequest request{.sums = true, .histogram = true};
    for (std::size_t j = 0; j < table[0].size(); ++j) request.within.push_back(j % 3 == 0);
    const Reduction found = reduce_rows(source, request);
    std::vector<std::uint64_t> histogram(found.bins.count);
    for (std::size_t i = 0; i < table.size(); ++i) {
      std::uint64_t reached = 0;
      Exact sum = 0;
      Exact within = 0;
      for (std::size_t j = 0; j < table[i].size(); ++j) {
        if (description.rows[i] == description.columns[j] || !std::isfinite(table[i][j])) continue;
        ++reached;
        sum += table[i][j];
        if (request.within[j] != 0) within = std::max(within, table[i][j]);
        ++histogram[found.bins.of(static_cast<double>(table[i][j]))];
      }
      const RowFigures& row = found.rows[i];
      ASSERT_EQ(row.reached, reached) << "row " << i;
      ASSERT_EQ(row.sum, sum) << "row " << i;
      ASSERT_EQ(number_as<Exact>(row.farthest_within.value_or(Number())), within) << "row " << i;
    }
    EXPECT_TRUE(found.histogram == histogram);
    const DenseMatrix rows(description.type, table.size(), table[0].size());
    source.read_rows(first_rows(table.size()), rows);
    EXPECT_TRUE(matches(rows, table));
  }

  /// With equal weights, and then with others.
  static void expect_both_ways(Sample sample, const Options& options, std::int64_t weight = 1) {
    Random random(sample.vertices);
    for (const std::int64_t heaviest : {weight, 9 * weight}) {
      SCOPED_TRACE(testing::Message() << "weights up to " << heaviest);
      weigh(sample, [&] { return draw(random, weight, heaviest); });
      expect_table(sample, options, expected_table(sample, options));
    }
  }

  /// Between a few columns of an undirected sample and its first `rows`, from few searches.
  static void expect_first_rows(const Sample& sample, std::span<const std::size_t> counts,
                                Options options) {
    options.to = {0, 1, 77, static_cast<Vertex>(sample.vertices - 1)};
    const Table columns = expected_table(sample, {.from = options.to});
    for (const std::size_t rows : counts) {
      SCOPED_TRACE(testing::Message() << rows << " rows");
      Table table(rows);
      for (std::size_t i = 0; i < rows; ++i) {
        for (const auto& column : columns) table[i].push_back(column[i]);
      }
      options.from = first_rows(rows);
      expect_table(sample, options, table);
    }
  }
};

TEST_P(InPanels, SourceCountsAroundEachWidth) {
  // Lines of doubles and of 16 bits, and of bits; on a GPU also pieces, strips and whole panels.
  std::vector<std::size_t> counts = {1};
  for (const std::size_t width : {64, 128, 256, 512, 2048, 4096, 8192, 16384}) {
    if (width <= 512 || on_gpu()) counts.insert(counts.end(), {width - 1, width, width + 1});
  }
  Random random(1);
  Sample sample = make_sample(Shape::kPowerLaw, counts.back() + 9, false, random);
  expect_first_rows(sample, counts, {});
  weigh(sample, [&] { return draw(random, 1, 9); });
  expect_first_rows(sample, counts, {});
  expect_first_rows(sample, counts, {.type = ValueType::kF64});
}

// A GPU gives a block to a node with over 256 tails, whose warps take 32 each in turn.
TEST_P(InPanels, HubsUnderTheSanitizer) {
  for (const bool directed : {true, false}) {
    Random random(2);
    Sample sample = make_sample(Shape::kIslands, 900, directed, random);
    for (Vertex hub = 0; const Vertex spokes : {255, 256, 257, 289, 700}) {
      for (Vertex spoke = 0; spoke < spokes; ++spoke) {
        sample.edges.tails.push_back(100 + (spoke + 150 * hub) % 800);
        sample.edges.heads.push_back(hub);
      }
      ++hub;
    }
    sample.traits.no_through = directed ? std::vector<Vertex>{1, 5} : std::vector<Vertex>{};
    expect_both_ways(sample, {.from = first_rows(140)});
  }
}

// Levels outgrow 8 and 16 bits. The middle path does so only from end to end: a search from its
// hub, which bounds the distances, goes half as far.
TEST_P(InPanels, LongPaths) {
  for (const auto& [n, weight] :
       {std::pair<Vertex, std::int64_t>{300, 1}, {17'000, 2}, {66'000, 1}}) {
    SCOPED_TRACE(testing::Message() << n << " vertices");
    Random random(n);
    std::vector<Vertex> path = first_rows(n);
    std::shuffle(path.begin(), path.end(), random);
    Sample sample{.vertices = n + 1, .traits = {.directed = n == 300}};
    sample.edges.tails.assign(path.begin(), path.end() - 1);
    sample.edges.heads.assign(path.begin() + 1, path.end());
    sample.edges.tails.push_back(path[n / 2]);
    sample.edges.heads.push_back(n);
    expect_both_ways(sample, {.from = {{path.front(), path[n / 3], path.back()}}}, weight);
  }
}

/// The least sum along any path, added from the source on: what Dijkstra's algorithm finds.
template <class T>
std::vector<Exact> rounded_row(const Sample& sample, Vertex source) {
  const auto& weights = std::get<std::vector<double>>(sample.edges.weights);
  std::vector<T> row(sample.vertices, kNoPath<T>);
  row[source] = 0;
  for (std::vector<T> before; before != row;) {
    before = row;
    for (std::size_t e = 0; e < weights.size(); ++e) {
      T& best = row[sample.edges.heads[e]];
      best = std::min(best, row[sample.edges.tails[e]] + static_cast<T>(weights[e]));
    }
  }
  return {row.begin(), row.end()};
}

// Each arc around the hub is a hair longer than the way through it, yet after a long way it often
// rounds to less. So it may not be dropped.
TEST_P(InPanels, FloatsGetDijkstrasBits) {
  const auto check = []<class T>(T, ValueType type) {
    Random random(3);
    Sample sample{.vertices = 91};
    std::vector<double> weights;
    const auto add = [&](Vertex tail, Vertex head, T weight) {
      sample.edges.tails.push_back(tail);
      sample.edges.heads.push_back(head);
      weights.push_back(weight);
      return weight;
    };
    const auto some = [&] { return static_cast<T>(draw(random, 1000, 9000)) / 7001; };
    for (Vertex far = 1; far < 91; far += 3) {
      add(far, far + 1, 1000 * some());
      const T through = add(far + 1, 0, some()) + add(0, far + 2, some());
      add(far + 1, far + 2, std::nextafter(through, kNoPath<T>));
    }
    sample.edges.weights = weights;
    Table table;
    for (Vertex source = 0; source < 91; ++source) table.push_back(rounded_row<T>(sample, source));
    Solver source = wide_solver(sample, {.type = type});
    EXPECT_TRUE(matches(read_in_blocks(source), table));
  };
  check(float{}, ValueType::kF32);
  check(double{}, ValueType::kF64);
}

#ifdef APSP_HAS_CUDA
TEST_P(InPanels, PanelsNarrowToFitTheCard) {
  if (!on_gpu()) GTEST_SKIP() << "it has no card";
  Random random(4);
  Sample sample = make_sample(Shape::kPowerLaw, 20'000, false, random);
  const std::size_t all = sample.vertices;
  Control control;
  control.device_memory_bytes = 150 << 20;  // of which 128 MiB are left as slack
  std::size_t most = 0;
  control.progress = [&](std::string_view, double) { most = std::max(most, cuda::held_bytes()); };
  expect_first_rows(sample, {&all, 1}, {.control = control});
  weigh(sample, [&] { return draw(random, 1, 9); });
  expect_first_rows(sample, {&all, 1}, {.control = control});
  EXPECT_THAT(most, testing::AllOf(testing::Gt(1U << 20), testing::Lt(40U << 20)));
}
#endif

// As when a core is crossed: each lane starts from several nodes, at some distance.
TEST_P(InPanels, SeededLinesUnderTheSanitizer) {
  using T = std::int32_t;
  constexpr std::size_t kLanes = cpu::kLineLanes<T>;
  constexpr std::size_t kUsed = 70;
  Random random(5);
  Sample sample = make_sample(Shape::kRandom, 150, true, random);
  weigh(sample, [&] { return draw(random, 0, 99); });
  const Control control;
  const RelaxationGraph<T> graph(*Metric(sample.graph(), control).arcs<T>(), false, control);
  const Table table = expected_table(sample, {});
  const std::vector<Vertex> seeded = {3, 140, 77};
  std::vector<T> lines(150 * kLanes, kNoPath<T>);
  std::vector<T> expected = lines;
  for (std::size_t lane = 0; lane < kUsed; ++lane) {
    for (const Vertex node : std::span(seeded).first(lane % 4)) {
      const Exact seed = lines[node * kLanes + lane] = static_cast<T>(draw(random, 0, 200));
      for (std::size_t v = 0; v < 150; ++v) {
        T& least = expected[v * kLanes + lane];
        least = static_cast<T>(std::min<Exact>(least, seed + table[node][v]));
      }
    }
  }
  if (!on_gpu()) Relaxation<T>(graph, control).run(lines.data(), seeded);
#ifdef APSP_HAS_CUDA
  if (on_gpu()) {
    const cuda::Stream stream;
    cuda::Array<T> held;
    gpu::Relaxation<T>(graph, control, stream)
        .run({held.assign(lines, stream), kLanes, 150, kUsed}, stream);
    held.read(lines, stream);
  }
#endif
  EXPECT_TRUE(lines == expected);
}

INSTANTIATE_TEST_SUITE_P(, InPanels,
                         testing::Values(BackEnd{Device::kCpu, Method::kSearch},
                                         BackEnd{Device::kCuda, Method::kSearch}),
                         [](const testing::TestParamInfo<BackEnd>& test) {
                           return std::string(name(test.param.device));
                         });

TEST(RelaxationGraph, DropsArcsThatTheWayThroughTheHubBeats) {
  Digraph<std::int16_t> star;
  for (const Vertex spoke : {1, 2, 3}) star.add(spoke, 5);
  star.end_node();
  for (const auto& [head, weight] : {std::pair{2, 11}, {3, 10}, {1, 9}}) {
    star.add(0, 5);
    star.add(head, static_cast<std::int16_t>(weight));
    star.end_node();
  }
  EXPECT_THAT(RelaxationGraph(star, false, {}).out().weights,
              testing::ElementsAre(5, 5, 5, 5, 5, 10, 5, 9));
}

}  // namespace
}  // namespace apsp::test
