// A graph that is prepared once and asked many questions.
#include <gmock/gmock.h>

#include <cstring>
#include <future>

#include "back_end.h"
#include "engine/graph/locality.h"
#include "engine/metric/metric.h"
#include "engine/runtime/memory.h"
#include "engine/table/rows.h"

namespace apsp::test {
namespace {

std::vector<Vertex> drawn_vertices(std::size_t n, std::size_t count, Random& random) {
  std::vector<Vertex> all = first_rows(n);
  std::shuffle(all.begin(), all.end(), random);
  all.resize(count);
  return all;
}

Sample weighted_grid(std::size_t n, Random& random) {
  Sample sample = make_sample(Shape::kGrid, n, true, random);
  weigh(sample, [&] { return draw(random, 0, 500); });
  return sample;
}

/// Whether solving so contracts the graph.
bool contracts(const Graph& graph, Options options) {
  bool logged = false;
  options.device = Device::kCpu;
  options.method = Method::kSparse;
  options.control.log = [&](std::string_view line) { logged |= line.starts_with("contraction"); };
  Solver(graph, options).summary();
  return logged;
}

TEST_P(OnEveryBackEnd, GraphsThatAreRenumberedInside) {
  if (GetParam().method == Method::kDense) GTEST_SKIP() << "the dense method keeps the order";
  constexpr std::size_t kVertices = 24'000;
  for (const std::uint64_t seed : {1, 2, 3}) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    Sample sample = make_sample(Shape::kTree, kVertices, seed != 1, random);
    weigh(sample, [&] { return seed == 1 ? 3 : draw(random, 0, 30); });
    if (seed == 2) tilt(sample, 60, random);
    if (seed == 3) sample.traits.no_through = drawn_vertices(kVertices, 100, random);
    ASSERT_EQ(local_order(sample.graph(), {})->vertices.size(), kVertices);

    Options options{.from = drawn_vertices(kVertices, seed == 2 ? 2 : 7, random)};
    if (seed == 2) options.to = drawn_vertices(kVertices, 900, random);
    if (seed == 3) options.cutoff = std::int64_t{90};
    expect_right(sample, options);
    if (seed == 3) expect_right(sample, {.from = options.from, .to = {{5, 20'000}}});
  }
}

TEST_P(OnEveryBackEnd, EachQuestionToOneGraphGetsItsOwnAnswer) {
  Random random(4);
  Sample sample = weighted_grid(150, random);
  tilt(sample, 300, random);
  sample.traits.no_through = drawn_vertices(sample.vertices, 9, random);
  const Graph graph = sample.graph();
  for (int question = 0; question < 16; ++question) {
    SCOPED_TRACE(testing::Message() << "question " << question);
    Options options;
    if (random() % 2 == 0)
      options.from = drawn_vertices(sample.vertices, 1 + random() % 40, random);
    if (random() % 2 == 0) options.to = drawn_vertices(sample.vertices, 1 + random() % 40, random);
    if (random() % 3 == 0) options.cutoff = draw(random, 0, 2000);
    if (random() % 3 == 0) options.type = ValueType::kF64;
    ASSERT_TRUE(
        matches(solve(graph, on_back_end(options)).matrix(), expected_table(sample, options)));
  }
}

TEST(Prepared, ASecondQuestionBuildsNothingAgain) {
  Random random(5);
  const Graph graph = weighted_grid(400, random).graph();
  EXPECT_TRUE(contracts(graph, {}));
  EXPECT_FALSE(contracts(graph, {}));
  EXPECT_FALSE(contracts(graph, {.from = {{3, 9}}, .to = {{7, 1, 4}}}));

  const auto backward = [&] { return Metric(graph, {}).arcs<std::int32_t>(Way::kBackward); };
  const std::weak_ptr<const Digraph<std::int32_t>> kept = backward();
  EXPECT_EQ(kept.lock(), backward());
}

TEST(Prepared, EndsWithItsGraph) {
  Random random(6);
  std::weak_ptr<const Digraph<double>> kept;
  {
    const Graph graph = weighted_grid(100, random).graph();
    kept = Metric(graph, {}).arcs<double>();
    EXPECT_FALSE(kept.expired());
  }
  EXPECT_TRUE(kept.expired());
}

TEST(Prepared, OtherZonesDoNotInheritIt) {
  Random random(7);
  Sample sample = weighted_grid(100, random);
  Graph graph = sample.graph();
  const Options options{.method = Method::kSearch};
  solve(graph, options);
  sample.traits.no_through = drawn_vertices(sample.vertices, 20, random);
  graph = with_traits(std::move(graph), sample.traits);
  EXPECT_TRUE(matches(solve(graph, options).matrix(), expected_table(sample, options)));
}

TEST(Prepared, FloatBitsDoNotDependOnEarlierQuestions) {
  Random random(8);
  Sample sample = make_sample(Shape::kGrid, 900, true, random);
  weigh(sample, [&] { return std::sqrt(static_cast<double>(draw(random, 2, 1'000'000))); });
  const Graph used = sample.graph();
  for (const Method method : {Method::kSparse, Method::kAuto}) {
    for (const std::size_t rows : {900, 3, 200, 200}) {
      const Options options{.device = Device::kCpu, .method = method, .from = first_rows(rows)};
      const Result fresh = solve(sample.graph(), options);
      const Result again = solve(used, options);
      EXPECT_EQ(std::memcmp(fresh.matrix().data(), again.matrix().data(), rows * 900 * 8), 0)
          << rows << " rows by " << name(method);
    }
  }
}

TEST(Prepared, ThreadsAskOneGraphAtOnce) {
  Random random(9);
  const Sample sample = weighted_grid(200, random);
  const Table expected = expected_table(sample, {});
  const Graph graph = sample.graph();
  std::vector<std::future<Result>> answers;
  for (int thread = 0; thread < 6; ++thread) {
    answers.push_back(std::async(std::launch::async, [&graph, thread] {
      if (thread == 3) Cache::release_all();
      return solve(graph, {.method = thread % 2 == 0 ? Method::kSparse : Method::kSearch,
                           .control = {.threads = 1}});
    }));
  }
  for (auto& answer : answers) EXPECT_TRUE(matches(answer.get().matrix(), expected));
}

/// Claims memory without taking it.
struct Ballast {
  double claimed;

  double bytes() const { return claimed; }
};

TEST(Cache, KeepsAnEighthOfTheLimitAndPrefersTheGraphInUse) {
  const Control control{.memory_bytes = 8000};
  Cache earlier;
  Cache later;
  earlier.keep(Ballast{600}, control);
  later.keep(Ballast{1001}, control);
  EXPECT_NE(earlier.find<Ballast>(), nullptr);
  EXPECT_EQ(later.find<Ballast>(), nullptr);

  later.keep(Ballast{600}, control);
  EXPECT_EQ(earlier.find<Ballast>(), nullptr);
  EXPECT_NE(later.find<Ballast>(), nullptr);

  const auto in_use = later.keep(Ballast{5000}, control, 1);
  EXPECT_EQ(later.find<Ballast>(1), in_use);
}

TEST(Cache, LetsGoOnlyIfThatCanMakeRoom) {
  const Control control{.memory_bytes = std::size_t{2} << 30};
  constexpr double kKept = 200 << 20;
  Cache cache;
  cache.keep(Ballast{kKept}, control);
  const auto room = static_cast<double>(available_memory(control));
  EXPECT_FALSE(fits_in_memory(control, room + 2 * kKept));
  EXPECT_NE(cache.find<Ballast>(), nullptr);
  fits_in_memory(control, room + kKept / 2);
  EXPECT_EQ(cache.find<Ballast>(), nullptr);
}

}  // namespace
}  // namespace apsp::test
