// GML, Pajek, DOT, node-link JSON, SIF and adjacency lists.
#include <fmt/core.h>

#include <fstream>
#include <future>
#include <sstream>

#include "graph_text.h"

namespace apsp::test {
namespace {

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

TEST(Gml, ReadsPairsInAnyOrderAndLayout) {
  EXPECT_EQ(outcome("g",
                    "# made by hand\nCreator \"me\" Version 1\ngraph\n[\n"
                    "edge[source 1 target \"2\" value \"2.5\" graphics[width 9 Line[x 1]]]\n"
                    "node [ label \"Caf&eacute; &#38;&#x20AC; &quot;R&D&quot;\" id 1 ]\n"
                    "node [ id 2 label \"two\n[#]\" ] # a remark\n"
                    "node [ label \"lone\" ] directed 1 ]"),
            "Café &€ \"R&D\" two\n[#] lone | Café &€ \"R&D\">two\n[#]:2.5");
}

TEST(Gml, IsUndirectedUnlessTheGraphOrAnEdgeSaysSo) {
  EXPECT_EQ(outcome("g", "graph [ edge [ source A target B weight 3 ] ]"), "A B | A-B:3");
  EXPECT_EQ(
      outcome("g", "graph [ edge [ source 1 target 2 ] edge [ source 2 target 3 directed 1 ] ]"),
      "1 2 3 | 1>2:1 2>1:1 2>3:1");
}

TEST(Gml, RefusesBrokenFilesAtTheirLine) {
  EXPECT_TRUE(has(outcome("g", "graph [\nnode [ id 1 ]\n"), "g:2: the file ends inside a list"));
  EXPECT_TRUE(
      has(outcome("g", "graph [\nnode [ label \"a ]\n]\n"), "g:2: the file ends inside this"));
  EXPECT_TRUE(has(outcome("g", "graph [\nedge [\nsource 1 ] ]"), "g:2: the edge has no 'target'"));
  EXPECT_TRUE(has(outcome("g", "graph [ edge [ source 1 source 2 ] ]"), "given twice"));
  EXPECT_TRUE(has(outcome("g", "graph [ edge [ source 1 target 2 value 1 5 ] ]"), "'5' stands"));
  EXPECT_TRUE(has(outcome("g",
                          "graph [ edge [ source 1 target 2 value \"NA\" ]\n"
                          "edge [ source 2 target 3 value 4 ] ]"),
                  "g:1: the weight 'NA'"));
  EXPECT_TRUE(has(outcome("g", "graph [ ] ]"), "closes no list"));
  EXPECT_TRUE(has(outcome("g.gml", "a b\n"), "no 'graph ['"));
  EXPECT_TRUE(has(outcome("g", times(1000, "graph [ ")), "limit of 100 levels"));
  EXPECT_TRUE(has(warnings(graph_in("g", "graph [ node [ id 1 ] ] graph [ ]")), "2 graphs"));
}

TEST(Pajek, ReadsEveryKindOfSection) {
  EXPECT_EQ(outcome("g",
                    "% remark\n*vertices 4\n1 \"a \"x\"\" 0.1 0.2\n3 c\n2 \"b\" ic Red\n4 d&#34;\n"
                    "*Arcs\n1 2 2.5 c Blue\n2 3 c Red l \"7\"\n*EDGES\n3 4 6 [1-3]\n"
                    "*Arcslist\n4 1 2\n*Edgeslist\n"),
            "a \"x\" b c d\" | a \"x\">b:2.5 b>c:1 c>d\":6 d\">a \"x\":1 d\">b:1 d\">c:6");
  EXPECT_EQ(outcome("g", "*Vertices 4\n*Arcs\n*Edgeslist\n1 2 3\n"), "1 2 3 4 | 1-2:1 1-3:1");
  EXPECT_EQ(outcome("g", "*Vertices 2\n1 a\n2 a\n*Matrix\n0 3\n0.0 0\n"), "1 2 | 1>2:3");
  EXPECT_EQ(outcome("g", "*Vertices 3 1\n*Matrix\n4 5\n"), "1 2 3 | 1-2:4 1-3:5");
}

TEST(Pajek, RelationsAreAColumn) {
  const std::string text =
      "*Vertices 3\n*Arcs :1 \"likes\"\n1 2\n*Arcs :2 \"owes\"\n2 3\n*Arcs\n1: 3 1";
  EXPECT_EQ(outcome("g", text, {.where = "relation == \"likes\""}), "1 2 3 | 1>2:1 3>1:1");
  EXPECT_TRUE(has(notes(graph_in("g", text)), "2 relations"));
}

TEST(Pajek, ChoosesANetworkOfAProject) {
  const std::string text =
      "*Partition p\n*Vertices 2\n1\n1\n*Network first one\n*Vertices 2\n*Arcs\n1 2 3\n"
      "*Vector v\n*Vertices 2\n0.5\n0.5\n*Network second\n*Vertices 3\n*Edges\n2 3 4\n";
  EXPECT_EQ(outcome("g", text), "1 2 | 1>2:3");
  EXPECT_TRUE(has(warnings(graph_in("g", text)), "'first one' and 'second'"));
  EXPECT_EQ(outcome("g", text, {.table = "second"}), "1 2 3 | 2-3:4");
  EXPECT_EQ(outcome("g", text, {.table = "2"}), "1 2 3 | 2-3:4");
  EXPECT_TRUE(has(outcome("g", text, {.table = "third"}), "no network 'third'"));
  EXPECT_TRUE(has(outcome("g", "1 2\n", {.table = "links"}), "drop --table"));
}

TEST(Pajek, RefusesBrokenFilesAtTheirLine) {
  EXPECT_TRUE(has(outcome("g", "*Vertices 2\n*Arcs\n1 3\n"), "g:3: vertex 3 is outside"));
  EXPECT_TRUE(has(outcome("g", "*Vertices 2\n*Arcs\n1 2 far\n"), "g:3: the weight 'far'"));
  EXPECT_TRUE(has(outcome("g", "*Vertices 2\n1 a\n2 b\n1 2\n"), "g:4: vertex 1 is listed twice"));
  EXPECT_TRUE(has(outcome("g", "*Vertices 2\n*Matrix\n0 1\n1\n"), "after 3 of its 2 by 2"));
  EXPECT_TRUE(has(outcome("g", "*Vertices 1\n*Matrix\n0 1\n"), "more than 1 by 1"));
  EXPECT_TRUE(has(outcome("g", "*Vertices 2\n*Events\n"), "'*Events' cannot be read"));
  EXPECT_TRUE(has(outcome("g", "*Vertices 999999999999\n"), "past the limit"));
  EXPECT_TRUE(has(warnings(graph_in("g", "*Vertices 9\n1 a\n")), "may be cut short"));
  EXPECT_TRUE(has(warnings(graph_in("g", "*Vertices 1\n1 M\xfchle\n*Arcs\n")), "--encoding"));
  EXPECT_EQ(outcome("g.net", "a b 2\n"), "a b | a>b:2");
}

TEST(Dot, ReadsChainsSubgraphsPortsAndDefaults) {
  EXPECT_EQ(
      outcome("g",
              "/* c */\n# cpp\nDiGraph \"a b\" { lone; a:p:n -> b -> \"%c\" [weight=\"2.5\"]\n"
              "subgraph s { edge [weight=4]; b -> { a <d> } } \"d\" -> \"lo\" + \"ne\" }"),
      "lone a b %c d | a>b:2.5 b>a:4 b>%c:2.5 b>d:4 d>lone:1");
  EXPECT_EQ(outcome("g", "digraph g { graph [size=1] \"\" -> a }"), "\"\" a | \"\">a:1");
  EXPECT_EQ(outcome("g", "strict graph{1--2[weight=1] 2--1[weight=5]}"), "1 2 | 1-2:5");
}

TEST(Dot, EdgesLeadWhereTheirArrowsPoint) {
  const std::string text = "digraph { a -> b [dir=both]; b -> c [dir=back] }";
  EXPECT_EQ(outcome("g", text), "a b c | a>b:1 b>a:1 c>b:1");
  EXPECT_EQ(outcome("g", text, {.directed = true}), "a b c | a>b:1 b>c:1");
}

TEST(Dot, NoFileDisturbsTheNext) {
  std::string many;
  for (int v = 0; v < 3'000; ++v) many += fmt::format("{} ", v);
  const std::pair<std::string, std::string_view> cases[] = {
      {"digraph {\na -- b }", "syntax error in line 2"},
      {"digraph { a -> 2b }", "badly delimited number '2b'"},
      {"digraph { a -> \"b }", "quoted string"},
      {"digraph { a -> <<<b }", "HTML string"},
      {"digraph { a } /* open", "a |"},
      {"digraph { a } \"open", "a |"},
      {"digraph { a } @ digraph {", "a |"},
      {"digraph { a } junk", "near 'junk'"},
      {"digraph { a = = " + times(5000, "x") + "}", "syntax error"},
      {"digraph " + times(5000, "{"), "limit of 100 levels"},
      {"digraph { a" + times(5000, " -> a") + "}", "in a chain"},
      {"digraph { a [x=\"" + times(2 << 20, "x"), "limit of 1 MiB"},
      {fmt::format("digraph {{ {{{0}}} -> {{{0}}} }}", many), "edges between subgraphs"}};
  for (const auto& [text, expected] : cases) {
    EXPECT_TRUE(has(outcome("g", text), expected));
    EXPECT_EQ(outcome("g", "graph { x -- y }"), "x y | x-y:1") << "after " << expected;
  }
  EXPECT_TRUE(has(warnings(graph_in("g", "graph { a } graph { b }")), "2 graphs"));
}

TEST(Dot, ThreadsReadSideBySide) {
  const auto read = [](int thread) {
    for (int round = 0; round < 20; ++round) {
      EXPECT_EQ(outcome("g", fmt::format("graph {{ a -- {} }}", thread)),
                fmt::format("a {0} | a-{0}:1", thread));
    }
  };
  auto other = std::async(std::launch::async, read, 1);
  read(2);
  other.get();
}

TEST(NodeLink, EndsAreIdsNamesOrPlacesWhereverTheListsStand) {
  const std::string expected = "a b c | b>a:2.5";
  for (const char* text : {
           R"({"edges": [{"source": "b", "target": "a", "weight": 2.5}], "directed": true,
               "nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "graph": {"edges": 1}})",
           R"({"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}],
               "links": [{"source": 1, "target": 0.0, "value": "2.5"}]})",
           R"({"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}],
               "links": [{"source": 1, "target": 0, "value": 25e-1}]})",
           R"({"nodes": ["a", "b", "c"], "links": [{"source": "b", "target": "a", "cost": 2.5}]})",
           R"({"nodes": [{"id": 1, "label": "b"}, {"id": 0, "label": "a"}, {"id": 7, "label": "c"}],
               "edges": [{"from": 1, "to": 0, "length": 2.5}]})",
           R"({"elements": {"nodes": [{"data": {"id": "a"}}, {"data": {"id": "b"}}, {"data":
               {"id": "c"}}], "edges": [{"data": {"source": "b", "target": "a", "weight": 2.5}}]}})",
           R"({"graph": {"nodes": {"a": {}, "b": {}, "c": {}},
               "edges": [{"source": "b", "target": "a", "metadata": {"weight": 2.5}}]}})",
           R"({"options": {"type": "mixed"}, "nodes": [{"key": "a"}, {"key": "b"}, {"key": "c"}],
               "edges": [{"source": "b", "target": "a", "attributes": {"weight": 2.5}}]})"}) {
    EXPECT_EQ(outcome("g", text), expected) << text;
  }
}

TEST(NodeLink, ReadsDirectionsTuplesAndLongIntegers) {
  EXPECT_EQ(outcome("g", R"({"links": [{"source": [0, 1], "target": [0, "x"], "way": [1, {"a": 2}],
                             "weight": 9007199254740993}], "directed": false})"),
            R"([0,1] [0,"x"] | [0,1]-[0,"x"]:9007199254740993)");
  EXPECT_EQ(outcome("g", R"([{"source": 1, "target": 2, "directed": false},
                             {"source": 2, "target": 3, "from": 1999}])"),
            "1 2 3 | 1>2:1 2>1:1 2>3:1");
}

TEST(NodeLink, RefusesOtherJson) {
  EXPECT_TRUE(has(outcome("g", R"({"type": "FeatureCollection", "features": []})"), "no list"));
  EXPECT_TRUE(has(outcome("g", "[[0, 1], [1, 0]]"), "must be an object"));
  EXPECT_TRUE(has(outcome("g", R"({"links": [{"source": {"id": 1}}]})"), "is an object"));
  EXPECT_TRUE(has(outcome("g", "{\"links\": [\n{\"source\": 1}]}"), "g:2: edge 0 has no 'target'"));
  EXPECT_TRUE(has(outcome("g", "{\"links\": [\n{\"a\": NaN}]}"), "g:2: JSON has no NaN"));
  EXPECT_TRUE(has(outcome("g", R"({"links": [{"source": 1, "target": 2})"), "ends inside"));
  EXPECT_TRUE(has(outcome("g", "{\"links\": [], \"a\": \"M\xfchle\"}"), "--encoding"));
  EXPECT_TRUE(has(outcome("g", "{\"a\": " + times(1000, "[")), "limit of 100 levels"));
}

TEST(Sif, SplitsAtTabsIfThereAreAnyAndElseAtSpaces) {
  EXPECT_EQ(outcome("g.sif", "1 2 3 4\nlone\n"), "1 3 4 lone | 1>3:1 1>4:1");
  EXPECT_EQ(outcome("g.sif", "lone one\nOld Mill\tleads to\tInn\t\n"),
            "lone one Old Mill Inn | Old Mill>Inn:1");
  EXPECT_EQ(outcome("g.txt", "a pp b\nb pd c\n"), "a b c | a>b:1 b>c:1");
  EXPECT_EQ(outcome("g.sif", "source\tinteraction\ttarget\na\tx\tb\n"), "a b | a>b:1");
  EXPECT_TRUE(has(outcome("g.sif", "a x b\nb c\n"), "g.sif:2: the line has two fields"));
  EXPECT_TRUE(has(warnings(graph_in("g.sif", "a\tx\tb\nb x c\n")), "line 2: 'b x c'"));
  EXPECT_TRUE(has(warnings(graph_in("g.sif", "a x b\nB x c\n")), "'b' and 'B'"));
}

TEST(AdjacencyList, RowsAreAVertexAndItsNeighbours) {
  EXPECT_EQ(outcome("g.adjlist", "1 2 3\n2 3 1 # both\n4 # alone\n"),
            "1 2 3 4 | 1>2:1 1>3:1 2>1:1 2>3:1");
  EXPECT_EQ(outcome("g", "#save.py\n# GMT Thu Jan  1 00:00:00 2026\n# \n1 2 3\n"),
            "1 2 3 | 1>2:1 1>3:1");
  EXPECT_EQ(outcome("g.csv", "Old Mill;Inn;Ford\nInn;Ford;\n", {.format = Format::kAdjacencyList}),
            "Old Mill Inn Ford | Old Mill>Inn:1 Old Mill>Ford:1 Inn>Ford:1");
  EXPECT_TRUE(has(outcome("g.adjlist", "a 1\nb {'weight': 2}\n"), "multiline"));
}

TEST(NetworkFormats, LeaveEdgeListsWithTheirKeywordsAlone) {
  EXPECT_EQ(outcome("g", "graph tree\n"), "graph tree | graph>tree:1");
  EXPECT_EQ(outcome("g", "<a> <b>\n"), "<a> <b> | <a>><b>:1");
  EXPECT_EQ(outcome("g", "{a} [b]\n"), "{a} [b] | {a}>[b]:1");
}

TEST(NetworkFormats, TheTownIsKnownByItsContentAndRefusedWhenCut) {
  for (const char* extension : {"graphml", "gexf", "gml", "gv", "json", "gpkg"}) {
    const std::string path = fmt::format("{}/../datasets/town.{}", APSP_TEST_SOURCES, extension);
    const std::string text = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    const ReadOptions options = {.unweighted = true};
    EXPECT_EQ(graph_in("town", text, options).edges(), 29) << extension;
    for (std::size_t size = 200; size < text.size() - 2; size += text.size() / 40) {
      EXPECT_THROW(graph_in(fmt::format("town.{}", extension), text.substr(0, size), options),
                   InputError)
          << extension << " cut to " << size;
    }
  }
}

}  // namespace
}  // namespace apsp::test
