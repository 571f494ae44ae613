#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "graph_text.h"

namespace apsp::test {
namespace {

std::string table(std::string_view text, const ReadOptions& options = {}) {
  return outcome("g.csv", text, options);
}

TEST(EdgeList, SpreadsheetHabitsGiveTheCleanFilesGraph) {
  for (const char* text : {
           "A,B,1.5\nB,C,2\n",
           "A B 1.5\nB   C\t2",
           "A\tB\t1.5\rB\tC\t2\r",
           "A B 1,5\nB C 2\n",
           "A;B;1,5\nB;C;2,0\n",
           "A,B,\"1,5\"\nB,C,2\n",
           "A, B, 15e-1\n B , C , +2 \n",
           "A B 1.5 # the ferry\nB C 2\n",
           "\xef\xbb\xbfSource,Target,Weight\r\nA,B,1.5\r\nB,C,2\r\n",
           "\"from\",\"to\",\"cost\"\n\"A\",\"B\",\"1.5\"\n\"B\",\"C\",\"2\"\n",
           "length,v,u\n1.5,B,A\n2,C,B\n",
           "Roads of 2024,,\n,,\nnode1,node2,distance\nA,B,1.5\n,,\n\nB,C,2\n,,\n",
           "Roads, by length\nExported:,today\n\nfrom,to,length\nA,B,1.5\nB,C,2\n",
           "Roads\n\nA,B,1.5\nB,C,2\n",
           "Main roads\nsource target weight\nA B 1.5\nB C 2\n",
           "sep=|\nfrom|to|weight\nA|B|1.5\nB|C|2\n",
           "# a \"remark\n% another\n# start end weight\nA B 1.5\n# between\nB C 2\n",
           "#weight\tnode1\tnode2\n1.5\tA\tB\n2\tB\tC\n",
           ",a,b,weight\n0,A,B,1.5\n1,B,C,2\n",
           ",Unnamed: 0,a,b,weight\n0,0,A,B,1.5\n1,1,B,C,2\n",
           "\"from\" \"to\" \"weight\"\n\"1\" \"A\" \"B\" 1.5\n\"4\" \"B\" \"C\" 2\n",
           ",A,B,1.5,\n,B,C,2,\n",
           "from,to,weight,note\nA,B,1.5,\"two\nlines, \"\"quoted\"\"\n# and more\"\nB,C,2\n",
           "from,to,weight\nA,B,1.5\n\ufefffrom,to,weight\nB,C,2\n",
           "from,to,weight\nA\u00a0,B,1.5\n\u00a0B,C,2\n",
       }) {
    EXPECT_EQ(table(text), "A B C | A>B:1.5 B>C:2") << text;
  }
}

TEST(EdgeList, IntegerRowsReadAlikeHoweverTheyAreSpaced) {
  for (const char* text : {"1 2 5\n2 3 7", "1,2,5\r\n2,3,7\r\n", "1\t2 5\n2\t3 7\n",
                           "\t1\t\t2\t5\n\t2\t\t3\t7\n", "My two roads here\n1 2 5.0\n2 3 07\n"}) {
    EXPECT_EQ(table(text), "1 2 3 | 1>2:5 2>3:7") << text;
  }
}

TEST(EdgeList, RowsThatResembleOtherThingsAreEdges) {
  EXPECT_EQ(table("1 2 3\n2 3 4\n3 1 5\n"), "1 2 3 | 1>2:3 2>3:4 3>1:5");
  EXPECT_EQ(table("u v 3\nv w 4\n"), "u v w | u>v:3 v>w:4");
  EXPECT_EQ(table("s u\nu v\n"), "s u v | s>u:1 u>v:1");
  EXPECT_EQ(table("c a 1\na p 2\np c 3\n"), "c a p | c>a:1 a>p:2 p>c:3");
  EXPECT_EQ(table("a 1 2\na 3 4\n"), "a 1 3 | a>1:2 a>3:4");
  EXPECT_EQ(table("hub,1\n2,hub\n2,1\n"), "hub 1 2 | hub>1:1 2>hub:1 2>1:1");
  EXPECT_EQ(table("New York,San Jose\nSan Jose,La Paz\n"),
            "New York San Jose La Paz | New York>San Jose:1 San Jose>La Paz:1");
}

TEST(EdgeList, RowNumbersOfRAndPandasAreNotEnds) {
  EXPECT_EQ(table("\"V1\" \"V2\"\n\"1\" 10 20\n\"2\" 20 30\n"), "10 20 30 | 10>20:1 20>30:1");
  EXPECT_EQ(table(",0,1\n0,5,6\n1,6,7\n2,7,5\n"), "5 6 7 | 5>6:1 6>7:1 7>5:1");
  EXPECT_TRUE(has(table(",0,1,2\n0,5,6,1\n1,6,7,1\n2,7,5,1\n3,5,7,1\n"), "pass --weight"));
  EXPECT_TRUE(has(table("from to\n1 10 20\n2 20 30\n"), "row.names = FALSE"));
}

TEST(EdgeList, LabelsAreInNumericOrderOnlyIfAllArePlainIntegers) {
  EXPECT_EQ(table("100 9\n9 20\n"), "9 20 100 | 9>20:1 100>9:1");
  EXPECT_EQ(table("18446744073709551615 -3\n4294967296 5\n"),
            "-3 5 4294967296 18446744073709551615 | 4294967296>5:1 18446744073709551615>-3:1");
  EXPECT_EQ(table("9 7\n007 3\n"), "9 7 007 3 | 9>7:1 007>3:1");
  EXPECT_EQ(table("5 5 0\n2 1 inf\n"), "1 2 5 |");
  EXPECT_EQ(table("''=A1,-5\n'=A1,'tis\n"), "'=A1 -5 =A1 'tis | '=A1>-5:1 =A1>'tis:1");
}

TEST(EdgeList, IntegerWeightsAreExact) {
  EXPECT_EQ(table("1 2 9007199254740993\n2 3 1e3\n3 4 9007199254740995.0\n4 1 inf\n"),
            "1 2 3 4 | 1>2:9007199254740993 2>3:1000 3>4:9007199254740995");
  EXPECT_TRUE(has(table("1 2 3\n2 3 9223372036854775808\n"),
                  "g.csv:2: the weight '9223372036854775808' is past 64 bits"));
  EXPECT_TRUE(
      has(warnings(graph_in("g", "1 2 0.5\n2 3 9007199254740993\n")), "line 2: the integer"));
}

TEST(EdgeList, ThousandsSeparatorsAreReadWhereClearAndReportedWhereNot) {
  EXPECT_EQ(table("A;B;1.234\nB;C;1.000,5\n"), "A B C | A>B:1234 B>C:1000.5");
  EXPECT_EQ(table("A\tB\t1,234\nB\tC\t0.5\n"), "A B C | A>B:1234 B>C:0.5");
  EXPECT_EQ(table("A;B;1\u2019234.5\n"), "A B | A>B:1234.5");
  EXPECT_EQ(table("A;B;1\u00a0234,5\n"), "A B | A>B:1234.5");
  EXPECT_TRUE(has(warnings(graph_in("g", "A\tB\t1,234\n")), "'1,234' was read as 1.234"));
  EXPECT_TRUE(has(warnings(graph_in("g", "A,B,\"1,234\"\n")), "'1,234' was read as 1234"));
  EXPECT_TRUE(
      has(table("A;B;1,5\nB;C;2.5\n"), "g.csv:2: the weight '2.5' has another decimal mark"));
}

TEST(EdgeList, ColumnsAreChosenByNameOrNumber) {
  const char* text = "id,Start Node,End Node,time,cost\n7,A,B,3,4\n";
  EXPECT_EQ(table(text, {.source = "start_node", .target = "3", .weight = "TIME"}), "A B | A>B:3");
  EXPECT_EQ(table("from,to,cost\nA,B,3\n", {.source = "to"}), "B A | B>A:3");
  EXPECT_EQ(table("9 1 2 5\n", {.source = "2", .target = "3", .weight = "4"}), "1 2 | 1>2:5");
  EXPECT_TRUE(has(table("9 1 2 5\n", {.source = "2", .target = "3"}), "columns 1 and 4 could"));
  EXPECT_EQ(table("Who,Whom\nA,B\n", {.source = "Who", .target = "Whom"}), "A B | A>B:1");
  EXPECT_TRUE(has(table(text, {.weight = "km"}), "the header has 'id', 'Start Node'"));
  EXPECT_TRUE(has(table("1 2 3\n", {.weight = "4"}), "a number from 1 to 3"));
  EXPECT_TRUE(has(table("1 2 3\n", {.source = "1", .target = "1"}), "cannot serve twice"));
}

TEST(EdgeList, AnOpenChoiceNamesTheFlag) {
  for (const char* text : {"from,to,length,cost\nA,B,1,2\n", "from,to,minutes\nA,B,1\n",
                           "a,b,minutes\nA,B,1\n", "from,to,weight,weight\nA,B,1,2\n"}) {
    EXPECT_TRUE(has(table(text), "pass --weight COLUMN or --unweighted"));
    EXPECT_EQ(table(text, {.unweighted = true}), "A B | A>B:1");
  }
  EXPECT_TRUE(has(table("id,end,source,weight\n1,A,B,3\n"), "--source and --target"));
}

TEST(EdgeList, BadRowsGiveTheirLineAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 2 3\n2 3 nan\n", "g.csv:2: the weight 'nan'"},
      {"1 2 x\n2 3 4\n", "g.csv:1: the weight 'x' is not a number"},
      {"1 2 3\n2 3 1e999\n", "g.csv:2: the weight '1e999' is beyond"},
      {"1 2 3\r\n\r\n2 3 4\r\n3 4", "g.csv:4: the file ends within this line"},
      {"1 2\n2 3\n3 4 9\n", "g.csv:3: the row has 3 cells"},
      {"A B\nB C 3\nC D 4\n", "g.csv:2: the row has 3 cells"},
      {"from,to,cost\nA,B,1,5\n", "g.csv:2: the row has 4 cells"},
      {"from,to,cost\nA,B,\n", "g.csv:2: the weight is missing"},
      {"from,to,cost\nA,B,1\nTotal,,1\n", "g.csv:3: column 2 is empty"},
      {"A,B\n\"B,C\nC,D\n", "g.csv:2: a quote opens here"},
      {"A,B\nB,C\n\"C\"x,D\n", "g.csv:3: text follows a closing quote"},
      {"1 2 3\n2 3 \x1b[2J\xff\n", "'\\x1b[2J\\xff'"},
      {"3 2\n1 2 5\n2 3 5\n", "--format metis"},
      {"1 2 {'weight': 3, 'x': 1}\n", "write_weighted_edgelist"},
      {"from,to,cost\n", "g.csv: the file has no edges"},
      {"1\n2\n", "two columns"},
  };
  for (const auto& [text, message] : cases) EXPECT_TRUE(has(table(text), message));
}

TEST(EdgeList, FlagsChangeWhatIsAnEdge) {
  const char* text = "1 2 0\n2 3 -1\n3 4 inf\n4 1 6\n";
  EXPECT_EQ(table(text, {.no_path = Number(-1.0)}), "1 2 3 4 | 1>2:0 4>1:6");
  EXPECT_EQ(table(text, {.zeros = Zeros::kMissing}), "1 2 3 4 | 2>3:-1 4>1:6");
  EXPECT_EQ(table(text, {.directed = false, .unweighted = true}), "1 2 3 4 | 1-2:1 1-4:1 2-3:1");
  EXPECT_EQ(table("from,to,distance\nA,B,\nB,A,2\n"), "A B | B>A:2");
  EXPECT_TRUE(has(table("1 2\n", {.no_path = Number(1.0)}), "--no-path needs weights"));
}

TEST(EdgeList, KonectDeclaresItsDirection) {
  EXPECT_EQ(table("% sym posweighted\n% 1 2 2\n2 1  3\n"), "1 2 | 1-2:3");
  EXPECT_EQ(table("% asym unweighted\n2 1\n"), "1 2 | 2>1:1");
  EXPECT_EQ(table("% bip unweighted\n1 1\n2 1\n"), "L1 R1 L2 | L1-R1:1 R1-L2:1");
}

TEST(EdgeList, SaysWhatItAssumed) {
  const Graph graph = graph_in("g", "from,to,cost\nA,B,2\nA,B,1\nB,B,1\nB,C,inf\n");
  EXPECT_EQ(graph.traits().reading.format, "edge list");
  EXPECT_EQ(graph.traits().reading.weights, "column 'cost'");
  for (const char* part : {"merged 1 parallel edge", "dropped 1 self-loop", "dropped 1 row",
                           "no edge is listed both ways"}) {
    EXPECT_TRUE(has(notes(graph), part));
  }
  EXPECT_EQ(warnings(graph), "");
  EXPECT_TRUE(has(notes(graph_in("g", "1 2\n2 1\n")), "every edge is listed both ways"));
  EXPECT_FALSE(has(notes(graph_in("g", "1 2\n2 1\n3 2\n")), "--undirected"));
  EXPECT_FALSE(has(notes(graph_in("g", "1 2\n", {.directed = true})), "--undirected"));
}

TEST(EdgeList, WarnsOfLikelyMisreadings) {
  const std::pair<const char*, const char*> cases[] = {
      {"0 5 6 1.5\n1 6 7 2.5\n", "column 4 went unused"},
      {"Who,Whom\nA,B\nB,C\n", "--source 'Who' --target 'Whom'"},
      {"1,2,3\n2,3,4\nTotal,5,7\n", "all labels are numbers but 'Total'"},
      {"1,2\n02,3\n", "'2' and '02' are different vertices"},
      {"from,to\nA,Anne's\nAnne\u2019s,A\n", "are different vertices"},
      {"to,start\n1,2\n", "from column 'to' to column 'start'"},
      {"K\xf6ln,Bonn,3\n", "'K\\xf6ln' is not UTF-8"},
      {"# Nodes: 3 Edges: 2\n1 2\n", "may be cut short"},
      {"4 3\n1 2\n2 3\n3 4\n", "line 1 was read as an edge; if it counts the vertices"},
      {"% no banner\n3 3 2\n1 2 5\n2 3 6\n", "line 2 was read as an edge; if it counts"},
      {"0,1,2\n10,20,5\n20,30,6\n30,10,7\n40,10,1\n", "header=False"},
      {"from,to\nA,NA\nB,NA\nC,A\n", "'NA' is a vertex like any other"},
      {",0,1\n0,5,6\n1,6,7\n", "if each row is an edge, pass --format edges"},
      {"(1, 2)\n(2, 3)\n", "'(1' looks like a piece of a tuple"},
      {"from,to\n#ai,#ml\nx,#ml\n", "line 2 was skipped as a comment"},
      {"from,to,cost\nA,B,1\n#N/A,C,6\n", "put '#N/A' in quotes"},
      {"# Undirected graph: g.txt\n1 2\n", "the file calls edges undirected"},
      {"id,source,target,length,reverse_cost\n1,1,2,1,1\n", "'reverse_cost' went unused"},
  };
  for (const auto& [text, warning] : cases)
    EXPECT_TRUE(has(warnings(graph_in("g", text)), warning));
}

TEST(EdgeList, SoundFilesGetNoWarning) {
  for (const char* text : {"0,1\n1,2\n2,0\n", "1 2\n2 3\n3 1\n", "1 2 5\n#2 3 5\n# a remark\n",
                           "1.5 2\n2 2.5\n", "# Undirected graph\n1 2\n2 1\n"}) {
    EXPECT_EQ(warnings(graph_in("g", text)), "") << text;
  }
}

// Large enough for many buffers and buckets, with rows on and off the short cut for integers.
TEST(EdgeList, RandomListsMatchAMap) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    std::mt19937_64 random(seed);
    std::vector<std::uint64_t> ids(3000);
    for (auto& id : ids) id = seed % 3 == 0 ? random() % 4000 : random() >> (random() % 64);
    const bool directed = seed < 3;
    std::set<std::uint64_t> seen;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> lightest;
    std::string text;
    for (int row = 0; row < 40'000; ++row) {
      auto tail = ids[random() % (row % 2 == 0 ? 10 : ids.size())];
      auto head = ids[random() % ids.size()];
      const std::uint64_t weight = random() >> (2 + random() % 62);
      text += fmt::format("{},{}{},{}{}", tail, row % 7 == 0 ? " " : "", head, weight,
                          seed % 2 == 0 ? "\n" : "\r\n");
      seen.insert({tail, head});
      if (!directed && head < tail) std::swap(tail, head);
      if (tail == head) continue;
      std::uint64_t& best = lightest.try_emplace({tail, head}, weight).first->second;
      best = std::min(best, weight);
    }
    std::string expected;
    for (const std::uint64_t id : seen) expected += fmt::format("{} ", id);
    expected += '|';
    for (const auto& [ends, weight] : lightest) {
      expected += fmt::format(" {}{}{}:{}", ends.first, directed ? '>' : '-', ends.second, weight);
    }
    const std::string found = table(text, {.directed = directed});
    const std::size_t at = std::ranges::mismatch(found, expected).in1 - found.begin();
    ASSERT_EQ(found.substr(at, 80), expected.substr(at, 80)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace apsp::test
