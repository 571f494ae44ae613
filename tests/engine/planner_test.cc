// What the planner chooses, and what it refuses. Only choices that are far from close are pinned.
#include <apsp/solve.h>
#include <gmock/gmock.h>

#include <numeric>

#include "engine/method/rates.h"
#include "engine/solver/solver_state.h"
#include "support/families.h"

namespace apsp::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

Graph weighted(Shape shape, std::size_t n) {
  Random random(n);
  Sample sample = make_sample(shape, n, true, random);
  weigh(sample, [&] { return draw(random, 1, 100'000); });
  return sample.graph();
}

Method choice(const Graph& graph, Options options = {}) {
  options.device = Device::kCpu;
  options.control.threads = 2;
  return Solver(graph, options).description().method;
}

TEST(Planner, ChoosesByTheGraphAndTheQuestion) {
  const auto grid = [] { return weighted(Shape::kGrid, 10'000); };  // with nothing prepared
  EXPECT_EQ(choice(weighted(Shape::kComplete, 300)), Method::kDense);
  EXPECT_EQ(choice(grid()), Method::kSparse);
  EXPECT_EQ(choice(grid(), {.from = std::vector<Vertex>{7, 70}}), Method::kSearch);
  EXPECT_EQ(choice(grid(), {.to = std::vector<Vertex>{7, 70}}), Method::kSearch);
  EXPECT_EQ(choice(grid(), {.cutoff = std::int64_t{1000}}), Method::kSearch);
}

TEST(Planner, RatesACardByItsInstructions) {
  const auto slowness = [](Length length, int capability, double Rates::* rate) {
    const Gpu hopper{"", 90, 100};
    const Gpu other{"", capability, 100};
    return rates_of(length, &other, 1).*rate / rates_of(length, &hopper, 1).*rate;
  };
  for (const Length length : {Length(std::int16_t{}), Length(std::int32_t{}), Length(0.0)}) {
    EXPECT_EQ(slowness(length, 100, &Rates::relaxation), 1);
  }
  EXPECT_LE(slowness(std::int16_t{}, 120, &Rates::relaxation), 2);
  EXPECT_GE(slowness(std::int16_t{}, 89, &Rates::relaxation), 4);
  for (const int capability : {75, 86, 89, 103, 120}) {
    EXPECT_GE(slowness(0.0, capability, &Rates::relaxation), 10) << capability;
    EXPECT_GE(slowness(0.0, capability, &Rates::shortcut), 2) << capability;
    EXPECT_EQ(slowness(0.0F, capability, &Rates::shortcut), 1) << capability;
  }
}

TEST(Planner, GivesUpAContractionThatFillsIn) {
  constexpr Vertex kVertices = 30'000;
  Random random(1);
  Sample expander{kVertices};
  for (Vertex arc = 0; arc < 16 * kVertices; ++arc) {
    expander.edges.tails.push_back(arc / 16);
    expander.edges.heads.push_back(static_cast<Vertex>(draw(random, 0, kVertices - 1)));
  }
  weigh(expander, [&] { return draw(random, 1, 1'000'000'000'000); });
  std::vector<Vertex> sources(1000);
  std::iota(sources.begin(), sources.end(), 0);
  std::vector<std::string> lines;
  const Control control{.log = [&](std::string_view line) { lines.emplace_back(line); }};
  EXPECT_EQ(
      choice(expander.graph(), {.type = ValueType::kI64, .from = sources, .control = control}),
      Method::kSearch);
  EXPECT_THAT(lines, AllOf(Contains(HasSubstr("contraction took")),
                           Contains(HasSubstr("chose search on cpu"))));
}

TEST(Planner, RelaxesACoreThatIsTooLargeToClose) {
  const auto relaxes = [](const Graph& graph) {
    bool closed = false;
    const auto note = [&](std::string_view stage, double) {
      closed |= stage == "closing the core";
    };
    Solver(graph, {.device = Device::kCpu,
                   .method = Method::kSparse,
                   .from = {{0, 1, 2}},
                   .control = {.progress = note}})
        .summary();
    return !closed;
  };
  EXPECT_TRUE(relaxes(weighted(Shape::kRandom, 20'000)));
  EXPECT_FALSE(relaxes(weighted(Shape::kComplete, 300)));
}

TEST(Planner, RefusesAMatrixThatCannotFitWithTheNumbers) {
  const Graph graph = Graph::from_edges(1'000'000, {});
  EXPECT_THAT([&] { solve(graph); },
              ThrowsMessage<ResourceError>(HasSubstr("1000000 x 1000000 matrix needs 3.6 TiB")));
}

TEST(Planner, SearchesInPanelsWherePathsAreShort) {
  const auto batch_rows = [](const Graph& graph, Options options) {
    options.device = Device::kCpu;
    options.method = Method::kSearch;
    options.control.threads = 1;
    Solver solver(graph, options);
    return state_of(solver).plan.runner->batch_rows();
  };
  Random random(2);
  EXPECT_GT(batch_rows(make_sample(Shape::kRandom, 5000, false, random).graph(), {}), 1);
  const Graph expander = weighted(Shape::kRandom, 5000);
  EXPECT_GT(batch_rows(expander, {}), 1);
  EXPECT_EQ(batch_rows(expander, {.cutoff = std::int64_t{1000}}), 1);
  EXPECT_EQ(batch_rows(weighted(Shape::kPath, 5000), {.type = ValueType::kF64}), 1);
}

}  // namespace
}  // namespace apsp::test
