// A Solver that is handed to centralities() is planned for them.
#include <apsp/centrality.h>
#include <apsp/solve.h>
#include <gmock/gmock.h>

namespace apsp::test {
namespace {

TEST(PlannedCentrality, AFreshSolverSolvesOnlyTheDrawnRows) {
  constexpr Vertex kVertices = 40;
  Edges ring;
  for (Vertex v = 0; v < kVertices; ++v) {
    ring.tails.push_back(v);
    ring.heads.push_back((v + 1) % kVertices);
  }
  const Graph graph = Graph::from_edges(kVertices, ring);
  std::string log;
  Solver solver(graph, {.control = {.log = [&](std::string_view line) { log += line; }}});
  Result whole = solve(graph);
  const CentralityOptions three{.samples = 3};

  const Centrality found = centrality(solver, Measure::kBetweenness, three);
  EXPECT_THAT(log, testing::HasSubstr(" 3 x 40 result"));
  EXPECT_EQ(found.samples, 3);
  EXPECT_EQ(found.values, centrality(whole, Measure::kBetweenness, three).values);
  EXPECT_EQ(solver.summary().diameter, Number(std::int64_t{kVertices - 1}));

  // Now it has done its work, which another plan would waste.
  log.clear();
  EXPECT_EQ(centrality(solver, Measure::kBetweenness, three).values, found.values);
  EXPECT_EQ(log, "");
}

}  // namespace
}  // namespace apsp::test
