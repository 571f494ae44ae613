// Each reader keeps its rows as edges, in order, and the columns that are asked for.
#include <fmt/core.h>

#include <random>

#include "engine/api/runtime.h"
#include "graph_text.h"

namespace apsp::test {
namespace {

/// Such as "a>b:1 b>b:closed ".
std::string listed(const Graph& graph) {
  const Edges edges = graph.edge_list();
  std::string text;
  std::visit(
      [&]<class W>(const std::vector<W>& weights) {
        for (std::size_t e = 0; e < weights.size(); ++e) {
          text += fmt::format("{}>{}:{} ", graph.labels()[edges.tails[e]],
                              graph.labels()[edges.heads[e]],
                              weights[e] == kNoPath<W> ? "closed" : fmt::format("{}", weights[e]));
        }
      },
      edges.weights);
  return text;
}

/// Such as "toll=integers 1 2; ".
std::string kept(const Graph& graph) {
  constexpr const char* kTypes[] = {"integers", "reals", "texts"};
  std::string text;
  for (const Column& column : graph.columns()) {
    text += column.name + '=' + kTypes[column.values.index()];
    std::visit(
        [&](const auto& values) {
          for (const auto& value : values) text += fmt::format(" {}", value);
        },
        column.values);
    text += "; ";
  }
  return text;
}

TEST(KeptEdges, AreTheRowsOfEachFormat) {
  const std::string rows = "2>1:5 1>1:3 2>1:4 1>2:closed ";
  const std::pair<const char*, const char*> files[] = {
      {"g.txt", "2 1 5\n# remark\n1 1 3\n\n2 1 4\n1 2 inf\n"},
      {"g.gr", "p sp 2 4\na 2 1 5\na 1 1 3\nc remark\na 2 1 4\na 1 2 inf\n"},
      {"g.mtx",
       "%%MatrixMarket matrix coordinate real symmetric\n2 2 4\n2 1 5\n1 1 3\n2 1 4\n1 2 inf\n"},
      {"g.tntp", "<NUMBER OF NODES> 2\n2 1 0 0 5\n1 1 0 0 3\n2 1 0 0 4\n1 2 0 0 inf\n"}};
  for (const auto& [name, text] : files) EXPECT_EQ(listed(graph_in(name, text)), rows) << name;
  EXPECT_EQ(listed(graph_in(files[2].first, files[2].second, {.directed = true})),
            rows + "1>2:5 1>2:4 2>1:closed ");
  EXPECT_EQ(listed(graph_in(files[0].first, files[0].second, {.unweighted = true, .no_path = 4.0})),
            "2>1:1 1>1:1 2>1:closed 1>2:closed ");
  EXPECT_EQ(listed(graph_in("g.graph", "3 2 1\n3 7 2 6\n1 6\n1 7\n")), "1>3:7 1>2:6 ");
}

TEST(KeptEdges, StayInOrderWhenThreadsParseThem) {
  std::mt19937 random(1);
  Edges edges{.weights = std::vector<std::int64_t>()};
  std::string text;
  for (int e = 0; e < 40'000; ++e) {
    const bool closed = e % 17'000 == 5;
    const std::int64_t weight = closed ? kNoPath<std::int64_t> : 1'000'000'000 + random() % 9;
    edges.tails.push_back(random() % 300);
    edges.heads.push_back(random() % 300);
    std::get<0>(edges.weights).push_back(weight);
    text += fmt::format("{} {} {}\n", edges.tails.back(), edges.heads.back(),
                        closed ? "inf" : std::to_string(weight));
  }
  const Edges found = graph_in("g.txt", text, {.control = {.threads = 3}}).edge_list();
  EXPECT_TRUE(found.tails == edges.tails && found.heads == edges.heads &&
              found.weights == edges.weights);
}

TEST(KeptColumns, HaveTheNarrowestTypeThatLosesNothing) {
  const char* text =
      "from,to,cost,Lane Count,toll,zip,id,mixed,name\n"
      "a,b,1,2.0,0.1,01001,9007199254740993,9007199254740993,\"High St, N\"\n"
      "from,to,cost,Lane Count,toll,zip,id,mixed,name\n"
      "b,b,inf,-1,,2,1,0.5,7\n"
      "a,b,3,1e3,NA,3,2,1\n";
  EXPECT_EQ(kept(graph_in("g.csv", text)), "");
  EXPECT_EQ(kept(graph_in("g.csv", text, {.keep_columns = {"lane_count", "*", "5"}})),
            "Lane Count=integers 2 -1 1000; from=texts a b a; to=texts b b b; cost=reals 1 inf 3; "
            "toll=reals 0.1 nan nan; zip=texts 01001 2 3; id=integers 9007199254740993 1 2; "
            "mixed=texts 9007199254740993 0.5 1; name=texts High St, N 7 ; ");
}

TEST(KeptColumns, ReadNumbersAsWeightsAreRead) {
  const Graph graph = graph_in("g.csv", "from;to;cost;toll;fee\n1;2;1;1.234;1,234\n2;3;1;0,5;2\n",
                               {.keep_columns = {"toll", "fee"}});
  EXPECT_EQ(kept(graph), "toll=reals 1234 0.5; fee=reals 1.234 2; ");
  EXPECT_TRUE(has(warnings(graph), "column 'fee', edge 0: '1,234' was read as 1.234"));
}

TEST(KeptColumns, GetNamesThatDiffer) {
  EXPECT_EQ(kept(graph_in("g.txt", "1 2 3 4\n2 3 5 6\n3 1 7 8\n1 3 2 9\n2 1 1 1\n",
                          {.keep_columns = {"4"}})),
            "4=integers 4 6 8 9 1; ");
  EXPECT_EQ(kept(graph_in("g.csv", "from,to,cost,x,x\n1,2,3,4,5\n", {.keep_columns = {"4", "5"}})),
            "x=integers 4; x_5=integers 5; ");
}

TEST(KeptColumns, FollowTheLargestComponentOfATntpFile) {
  const Graph graph =
      graph_in("g.tntp", "<NUMBER OF NODES> 3\n1 2 9 1.5 1 ;\n2 3 8 2.5 1 ;\n3 2 7 3.5 1 ;\n",
               {.largest_component = true, .keep_columns = {"length", "capacity"}});
  EXPECT_EQ(listed(graph), "2>3:1 3>2:1 ");
  EXPECT_EQ(kept(graph), "length=reals 2.5 3.5; capacity=integers 8 7; ");
  EXPECT_EQ(graph.edge_numbers(), (std::vector<EdgeNumber>{1, 2}));
}

TEST(KeptColumns, MustBeThere) {
  EXPECT_TRUE(has(outcome("g.csv", "from,to\na,b\n", {.keep_columns = {"toll"}}),
                  "'toll' is not a column; the header has 'from' and 'to'"));
  EXPECT_TRUE(has(outcome("g.gr", "p sp 1 0\n", {.keep_columns = {"toll"}}), "no columns besides"));
  EXPECT_EQ(kept(graph_in("g.gr", "p sp 1 0\n", {.keep_columns = {"*"}})), "");
}

}  // namespace
}  // namespace apsp::test
