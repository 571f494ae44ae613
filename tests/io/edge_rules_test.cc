// Directions, ends and ids in tables, and the same rules for sources that are not text.
#include <fmt/core.h>

#include <cmath>

#include "graph_text.h"
#include "io/formats/attribute_edges.h"
#include "io/formats/formats.h"
#include "io/formats/table_edges.h"

namespace apsp::test {
namespace {

std::string links(std::string_view text, const ReadOptions& options = {}) {
  return outcome("g.csv", text, options);
}

TEST(Directions, EachConventionGivesTheSameGraph) {
  for (const char* text : {
           "from_node_id,to_node_id,directed,length\n1,2,,5\n2,3,0,7\n",
           "from,to,Directed,length\n1,2,TRUE,5\n2,3,False,7\n",
           "from;to;directed;length\n1;2;1,0;5\n2;3;0,0;7\n",
           "from_stop_id,to_stop_id,is_bidirectional,length\n1,2,0,5\n2,3,1,7\n",
           "a_node,b_node,direction,distance\n2,1,-1,5\n2,3,0,7\n",
           "Source,Target,Type,Weight\n1,2,Directed,5\n2,3,Undirected,7\n",
           "source,target,length,cost,reverse_cost\n2,1,9,-1,5\n2,3,9,7,7\n1,3,9,-1,-1\n",
       }) {
    const Graph graph = graph_in("g.csv", text);
    EXPECT_EQ(spelt(graph), "1 2 3 | 1>2:5 2>3:7 3>2:7") << text;
    EXPECT_TRUE(has(notes(graph), "directions are from column"));
    EXPECT_EQ(warnings(graph), "");
    EXPECT_EQ(links(text, {.unweighted = true}), "1 2 3 | 1>2:1 2>3:1 3>2:1") << text;
    EXPECT_EQ(links(text, {.directed = false}), "1 2 3 | 1-2:5 2-3:7") << text;
  }
}

TEST(Directions, RowsThatAllLeadBothWaysAreUndirected) {
  const char* gephi = "Source,Target,Type\n1,2,Undirected\n";
  EXPECT_EQ(links(gephi), "1 2 | 1-2:1");
  EXPECT_EQ(links(gephi, {.directed = true}), "1 2 | 1>2:1");
  EXPECT_EQ(links("from,to,directed\n1,2,0\n", {.directed = true}), "1 2 | 1>2:1 2>1:1");
}

TEST(Directions, EachWayHasItsOwnColumns) {
  const char* text =
      "a_node,b_node,direction,time_ab,time_ba,lanes_ab,lanes_ba,toll\n"
      "1,2,0,5,6,1,0,1\n2,3,1,7,,1,,2\n3,4,-1,,8,,1,3\n";
  EXPECT_EQ(links(text, {.weight = "time"}), "1 2 3 4 | 1>2:5 2>1:6 2>3:7 4>3:8");
  EXPECT_EQ(links(text, {.weight = "time + toll", .where = "lanes > 0"}),
            "1 2 3 4 | 1>2:6 2>3:9 4>3:11");
  EXPECT_EQ(links("from,to,AB_t,BA_t\n1,2,3,4\n", {.weight = "t"}), "1 2 | 1>2:3 2>1:4");
  EXPECT_EQ(links("from,to,cost,back\n1,2,3,4\n2,3,5,inf\n", {.reverse_weight = "back"}),
            "1 2 3 | 1>2:3 2>1:4 2>3:5");
  EXPECT_EQ(links("1 2 3\n", {.reverse_weight = "2 * weight"}), "1 2 | 1>2:3 2>1:6");
  EXPECT_EQ(links("source,target,cost,reverse_cost\n1,2,-1,4\n", {.weight = "cost + 5"}),
            "1 2 | 2>1:9");
  EXPECT_TRUE(has(
      warnings(graph_in("g", "a_node,b_node,direction,t_ab,t_ba\n1,2,0,3,4\n", {.weight = "t_ab"})),
      "pass --weight t"));
}

TEST(Directions, WaysBackFollowTheRowsUnderTheirNumbers) {
  const Graph graph =
      graph_in("g", "a_node,b_node,direction,cost,name\n1,2,0,5,x\n2,3,1,6,y\n3,4,-1,7,z\n",
               {.keep_columns = {"name"}});
  EXPECT_EQ(graph.edge_numbers(), (std::vector<EdgeNumber>{0, 1, 2, 0, 2}));
  EXPECT_EQ(std::get<2>(graph.columns()[0].values),
            (std::vector<std::string>{"x", "y", "z", "x", "z"}));
  EXPECT_EQ(spelt(graph.with_weights(std::vector{1.0, 2.0, 3.0})),
            "1 2 3 4 | 1>2:1 2>1:1 2>3:2 4>3:3");
  EXPECT_EQ(spelt(graph.with_weights(std::vector{1.0, 2.0, 3.0, 4.0, 5.0})),
            "1 2 3 4 | 1>2:1 2>1:4 2>3:2 3>4:3 4>3:5");
}

TEST(Directions, OtherMeaningsAreLeftOrNamed) {
  for (const char* text : {"from,to,type,cost\n1,2,3,4\n", "from,to,direction,cost\n1,2,N,4\n"}) {
    EXPECT_EQ(links(text), "1 2 | 1>2:4");
    EXPECT_EQ(warnings(graph_in("g", text)), "");
  }
  EXPECT_TRUE(
      has(warnings(graph_in("g", "from,to,direction,cost\n1,2,0,4\n")), "'direction' went unused"));
  EXPECT_TRUE(
      has(links("from,to,directed\n1,2,1\n2,3,maybe\n"), "g.csv:3: column 'directed' is 'maybe'"));
  EXPECT_TRUE(has(warnings(graph_in("g", "from,to,Type\n1,2,Directed\n2,3,Undirectd\n")),
                  "'Undirectd' in column 'Type'"));
  const char* costs = "source,target,km,cost,reverse_cost\n1,2,3,1,\n";
  EXPECT_TRUE(has(links(costs, {.weight = "km"}), "g.csv:2: column 'reverse_cost' is empty"));
  EXPECT_EQ(links(costs, {.weight = "km", .no_path = std::nan("")}), "1 2 | 1>2:3");
  EXPECT_TRUE(has(links("a_node,b_node,direction\n1,2,2\n"), "-1 for back"));
  EXPECT_TRUE(has(links("1 2 3\n", {.directed = false, .reverse_weight = "3"}), "contradict"));
}

TEST(Directions, HoldUnderOtherSpellings) {
  EXPECT_EQ(links("From,To,Dir,ABTime,BATime\n1,2,1,5,0\n2,3,0,4,6\n", {.weight = "Time"}),
            "1 2 3 | 1>2:5 2>3:4 3>2:6");
  EXPECT_EQ(links("from,to,directed\n1,2,directed\n2,3,undirected\n"), "1 2 3 | 1>2:1 2>3:1 3>2:1");
  EXPECT_EQ(links("source,target,length,reverse_cost\n1,2,5,-1\n2,3,6,7\n",
                  {.reverse_weight = "reverse_cost"}),
            "1 2 3 | 1>2:5 2>3:6 3>2:7");
  EXPECT_EQ(links("source,target,cost_s,reverse_cost_s\n1,2,3,-3\n2,3,4,5\n", {.weight = "cost_s"}),
            "1 2 3 | 1>2:3 2>3:4 3>2:5");
  const Graph compass = graph_in("g.csv", "a_node,b_node,direction,length\n1,2,NB,1\n");
  EXPECT_EQ(spelt(compass), "1 2 | 1>2:1");
  EXPECT_TRUE(has(warnings(compass), "holds no numbers"));
  EXPECT_TRUE(has(links("source,target,time\n1,2,3\n", {.weight = "time", .reverse_weight = "2"}),
                  "is an end"));
}

TEST(Ends, AreNotTheAreasThatTheyLieIn) {
  for (const char* header : {"A,B,a_zone,b_zone", "start,end,start_city,end_city",
                             "a_node,b_node,from_zone,to_zone", "origin_node,dest_node,x,y"}) {
    EXPECT_EQ(links(fmt::format("{},distance\n10,11,1,2,5\n", header)), "10 11 | 10>11:5")
        << header;
  }
  EXPECT_EQ(links("id,from_zone,to_zone,distance\n7,1,2,5\n"), "1 2 | 1>2:5");
  EXPECT_EQ(links("airline,source_airport,destination_airport,distance\nX,a,b,5\n"), "a b | a>b:5");
  EXPECT_TRUE(has(warnings(graph_in("g.csv", "from,to\n1,1.0\n1.0,1.1\n")), "have fractions"));
}

TEST(Ends, AreFoundByTheirMarks) {
  for (const char* header : {"to_stop_id,from_stop_id", "to_node_id,from_node_", "B_NODE,A_NODE",
                             "End Node,Start Node", "TNODE_,FNODE_", "node_b,node_a"}) {
    const Graph graph =
        graph_in("g", fmt::format("id,{},start_time,end_time,length\n9,2,1,0,0,5\n", header));
    EXPECT_EQ(spelt(graph), "1 2 | 1>2:5") << header;
    EXPECT_EQ(warnings(graph), "");
  }
  for (const char* text : {"StationA,StationB\n", "StationA,StationB,1\n"}) {
    EXPECT_EQ(links(text), "StationA StationB | StationA>StationB:1");
  }
}

TEST(Ends, WholeNumbersAreOneVertexHoweverWritten) {
  EXPECT_EQ(links("from,to\n2.0,1e+05\n100000,-3.00\n-3,2\n1.0E1,2\n"),
            "-3 2 10 100000 | -3>2:1 2>100000:1 10>2:1 100000>-3:1");
  EXPECT_EQ(links("from,to\n2E3,007.0\n2.50,2.5\n"), "2E3 007.0 2.50 2.5 | 2E3>007.0:1 2.50>2.5:1");
  EXPECT_EQ(links(",1.0,2.0\n1,,5\n2,6,\n"), "1 2 | 1>2:5 2>1:6");
  EXPECT_TRUE(has(warnings(graph_in("g", "from,to\n1,1.23457E+11\n")), "may have lost digits"));
}

TEST(Konect, CountsAreNoLengthsAndDeclaredVerticesHold) {
  const char* text = "% sym positive\n% 2 5 5\n2 3 4\n3 4 9\n";
  EXPECT_EQ(links(text), "1 2 3 4 5 | 2-3:1 3-4:1");
  EXPECT_EQ(links(text, {.weight = "1 / weight"}).substr(0, 20), "1 2 3 4 5 | 2-3:0.25");
  EXPECT_EQ(links("% bip unweighted\n% 1 2 2\n2 1\n"), "L2 R1 L1 R2 | L2-R1:1");
  EXPECT_TRUE(
      has(warnings(graph_in("g", "% asym unweighted\n% 1 3 3\n1 7\n")), "declares 3 vertices"));
  EXPECT_TRUE(has(links("% asym unweighted\n% 1 999999999999 3\n1 7\n"), "past the limit"));
}

TEST(TntpNetwork, HasFactorsAndGapsAndTagsInAnyOrder) {
  const std::string tags =
      "<TOLL FACTOR> 0.02\n<DISTANCE FACTOR> 0.04\n<NUMBER OF ZONES> 2\n<FIRST THRU NODE> 800\n";
  const std::string text =
      tags +
      "<NUMBER OF NODES> 3\n~\ttail\thead\tcapacity\tlength\tfftt\tb\tp\ts\ttoll\n"
      "75674 900 1 0.7 0.1 0 0 0 5 ;\n900 70 1 10 2 0 0 0 0 ;\n";
  const Graph graph = graph_in("g", text);
  EXPECT_EQ(spelt(graph), "70 900 75674 | 900>70:2 75674>900:0.1");
  EXPECT_EQ(graph.traits().zones, (std::vector<Vertex>{0, 1}));
  EXPECT_EQ(graph.traits().no_through, std::vector<Vertex>{0});
  const std::string cost = "free_flow_time + 0.02 * toll + 0.04 * length";
  EXPECT_TRUE(has(warnings(graph), "--weight \"" + cost + '"'));
  const Graph priced = graph_in("g", text, {.weight = cost});
  EXPECT_EQ(spelt(priced), "70 900 75674 | 900>70:2.4 75674>900:0.228");
  EXPECT_EQ(warnings(priced), "");
  EXPECT_TRUE(has(outcome("g", "<NUMBER OF NODES> 2\n1 2 0 0 1\n2 30 0 0 1\n"), "g:3: vertex 30"));
}

TEST(Tables, ThatCouldBeMisreadSaySo) {
  for (const char* text :
       {"1,2,3,4\n5,6,7,8\n9,1,2,3\n4,5,6,7\n", "1 0.5 0.2\n0.5 1 0.3\n0.2 0.3 1\n"}) {
    EXPECT_TRUE(has(links(text), "--format matrix"));
  }
  EXPECT_TRUE(
      has(warnings(graph_in("g", "1,2,\n2,3,\n")), "column 3 is empty, so every edge weighs 1"));
  EXPECT_TRUE(has(warnings(graph_in("g", "from,to,distance\n1,2,\n")), "'distance' is empty"));
  const std::pair<const char*, const char*> others[] = {
      {"# a\nb 1\nc 2\n# b\nc 3\n", "LGL"},
      {"1 Mill\r\n2 Old Port\r\n#\r\n1 2\r\n", "TGF"},
      {"\ufeffnodedef>name VARCHAR\na\n", "GDF"},
      {"NAME: x\nTYPE: TSP\nDIMENSION : 3\n", "TSPLIB"}};
  for (const auto& [text, format] : others)
    EXPECT_TRUE(has(links(text), fmt::format("this is {}", format)));
  EXPECT_EQ(links("# roads\n1 2\n# rail\n2 3\n#\n3 1\n"), "1 2 3 | 1>2:1 2>3:1 3>1:1");
}

TEST(Tables, KeepTheirText) {
  EXPECT_EQ(links("from,to\r\n\"a\r\nb\",\"a\nb\"\r\n"), "a\r\nb a\nb | a\r\nb>a\nb:1");
  const char* text = "from;to;L\xe4nge\nM\xfchle;\x80;2,5\n";
  EXPECT_EQ(links(text, {.weight = "Länge", .encoding = "windows-1252"}), "Mühle € | Mühle>€:2.5");
  EXPECT_TRUE(has(links(text, {.weight = "Länge"}), "--encoding"));
  EXPECT_TRUE(has(links(text, {.encoding = "utf-8"}), "--encoding"));
  EXPECT_TRUE(has(links(text, {.encoding = "runes"}), "'runes' is not known"));
  EXPECT_EQ(links("a \xe0", {.encoding = "cp1255"}), "a א | a>א:1");
}

Graph built(const ReadOptions& options, const std::function<Graph(io::Input&)>& build) {
  io::ByteSource source("g");
  return io::build_graph(source, options, [&](io::Input& input) {
    input.describe("test", true);
    return build(input);
  });
}

TEST(TableEdges, FollowTheRulesOfFiles) {
  const auto read = [](std::string_view last_time) {
    return built({.weight = "time"}, [&](io::Input& input) {
      io::TableEdges table(input, {"id", "a_node", "b_node", "direction", "time_ab", "time_ba"});
      EXPECT_FALSE(table.reads(0));
      table.add(std::vector<std::string_view>{"", "1", "2.0", "0", "1.5", "2"});
      table.add(std::vector<std::string_view>{"", "2", "3", "-1", "", last_time});
      return table.finish();
    });
  };
  EXPECT_EQ(spelt(read("4")), "1 2 3 | 1>2:1.5 2>1:2 3>2:4");
  try {
    read("x");
    FAIL();
  } catch (const InputError& error) {
    EXPECT_TRUE(has(error.what(), "g: row 2: the weight 'x'"));
  }
}

TEST(AttributeEdges, MayBeSparseAndMixedAndComeBeforeTheirVertices) {
  const auto read = [](const ReadOptions& options, const char* last_name = "") {
    return built(options, [&](io::Input& input) {
      io::AttributeEdges edges(input);
      edges.set(edges.column("toll"), "0.1");
      edges.add_edge("b", "a", io::Ways::kAsGraph, 0);
      edges.set(edges.column("length"), "\n 0.2 ");
      edges.add_edge("a", "c", io::Ways::kBoth, 0);
      edges.set_default(edges.column("toll"), "3");
      for (const auto& [id, name] :
           {std::pair("d", "4"), {"c", "3"}, {"b", "2"}, {"a", last_name}}) {
        edges.add_vertex(id, name);
      }
      return edges.finish();
    });
  };
  EXPECT_EQ(spelt(read({})), "d c b a | c>a:0.2 b>a:1 a>c:0.2");
  EXPECT_TRUE(has(warnings(read({})), "1 of the 2 edges have nothing in column 'length'"));
  EXPECT_EQ(spelt(read({.directed = true, .weight = "toll * 3"}, "1")), "1 2 3 4 | 1>3:9 2>1:0.3");
  EXPECT_EQ(spelt(read({.directed = false, .where = "length > 0 and source == 'a'"})),
            "d c b a | c-a:0.2");
  EXPECT_TRUE(has(notes(read({}, "2")), "two vertices are named '2'"));
  EXPECT_THROW(read({.weight = "length + toll"}), InputError);
}

}  // namespace
}  // namespace apsp::test
