// GraphML and GEXF, and what XML may not make a reader do.
#include <fmt/core.h>

#include "graph_text.h"

namespace apsp::test {
namespace {

std::string graphml(std::string_view keys, std::string_view items,
                    std::string_view direction = "directed") {
  return fmt::format("<graphml>{}\n<graph edgedefault='{}'>\n{}</graph></graphml>", keys, direction,
                     items);
}

constexpr std::string_view kWeightKey = "<key id='w' for='edge' attr.name='weight'/>";
constexpr std::string_view kNodesAB = "<node id='a'/><node id='b'/>";

TEST(Graphml, ReadsKeysTheirDefaultsAndIsolatedNodes) {
  EXPECT_EQ(outcome("g", graphml("<key id='w' attr.name='weight'><default> 7 </default></key>"
                                 "<key id='r' for='edge' attr.name='weight' attr.type='double'/>",
                                 "<edge source='c' target='a'/>"
                                 "<node id='a'/><node id='b'/><node id='c'/><node id='lone'/>"
                                 "<edge source='a' target='b'><data key='w'>\n 2\n</data></edge>"
                                 "<edge source='b' target='c'><desc>3</desc>"
                                 "<data key='r'><![CDATA[1.]]>&#53;</data></edge>")),
            "a b c lone | a>b:2 b>c:1.5 c>a:7");
}

TEST(Graphml, KeysOfNodesAreNotThoseOfEdges) {
  EXPECT_EQ(outcome("g", graphml("<key id='k' for='node' attr.name='weight'><default>9</default>"
                                 "</key><key id='k' for='edge' attr.name='length'/>",
                                 "<node id='a'><data key='k'>5</data></node><node id='b'/>"
                                 "<edge source='a' target='b'><data key='k'>2</data></edge>")),
            "a b | a>b:2");
}

TEST(Graphml, MixesDirectionsAndFlattensNestedGraphs) {
  const std::string text = graphml("", R"(<node id='a'/><node id='g'><graph edgedefault='directed'>
      <node id='x'/><node id='y'/><edge source='x' target='y'/></graph></node>
      <edge source='a' target='x'/><edge source='g' target='a' directed='true'/>)",
                                   "undirected");
  EXPECT_EQ(outcome("g", text), "a g x y | a>x:1 g>a:1 x>a:1 x>y:1");
  EXPECT_EQ(outcome("g", text, {.directed = false}), "a g x y | a-g:1 a-x:1 x-y:1");
  EXPECT_EQ(outcome("g", text, {.directed = true}), "a g x y | a>x:1 g>a:1 x>y:1");
}

TEST(Graphml, NamesVerticesByLabelsOrCaptionsIfTheyDiffer) {
  const auto drawn = [](std::string_view second) {
    const auto node = [](char id, std::string_view caption) {
      return fmt::format(
          "<node id='n{}'><data key='d'><y:ShapeNode><y:NodeLabel>{}<y:LabelModel>"
          "junk</y:LabelModel>\n</y:NodeLabel></y:ShapeNode></data></node>",
          id, caption);
    };
    return graphml(
        "<key id='d' for='node' yfiles.type='nodegraphics'/>"
        "<key id='e' for='edge' yfiles.type='edgegraphics'/>",
        node('0', "Mill") + node('1', second) +
            "<edge source='n0' target='n1'><data key='e'><y:PolyLineEdge>"
            "<y:EdgeLabel>4</y:EdgeLabel></y:PolyLineEdge></data></edge>");
  };
  EXPECT_EQ(outcome("g", drawn("Inn"), {.weight = "label"}), "Mill Inn | Mill>Inn:4");
  EXPECT_EQ(outcome("g", drawn("Mill")), "n0 n1 | n0>n1:1");
}

TEST(Graphml, IsKnownAfterMarksCommentsAndPrefixesUnderAnyName) {
  EXPECT_EQ(outcome("g.gml",
                    "\xef\xbb\xbf<?xml version='1.0'?><!-- <gexf> -->\r\n"
                    "<!DOCTYPE graphml SYSTEM 'absent.dtd'><ns0:graphml xmlns:ns0='x'>"
                    "<ns0:graph edgedefault='undirected'><ns0:edge source='a' target='b'/>"
                    "</ns0:graph></ns0:graphml>"),
            "a b | a-b:1");
}

TEST(Graphml, RefusesWhatItCannotRead) {
  const auto refusal = [](std::string_view items) {
    return outcome("g", graphml(kWeightKey, items));
  };
  EXPECT_TRUE(has(refusal("<hyperedge/>"), "g:3: a hyperedge"));
  EXPECT_TRUE(has(refusal("<locator href='other.graphml'/>"), "never fetched"));
  EXPECT_TRUE(has(refusal("<edge source='a'/>"), "g:3: the <edge> has no 'target'"));
  EXPECT_TRUE(has(refusal("<edge source='a' target='b' directed='maybe'/>"), "'maybe'"));
  EXPECT_TRUE(has(refusal("\n<edge source='a' target='b'><data key='w'>far</data></edge>"),
                  "g:4: the weight 'far'"));
  EXPECT_TRUE(has(outcome("g", "<graphml><graph><node id='a'/>"), "ends inside an element"));
  EXPECT_TRUE(has(outcome("g", "<graphml/>"), "no <graph>"));
  EXPECT_TRUE(
      has(outcome("g", "<gexf/>", {.format = Format::kGraphml}), "first element is 'gexf'"));
  EXPECT_TRUE(has(outcome("g.gml", "<?xml version='1.0'?><ogr:FeatureCollection/>"),
                  "XML that starts with 'FeatureCollection'"));
  EXPECT_TRUE(has(outcome("g.graphml", "\n<!DOCTYPE html>\n<html>"), "a web page"));
}

TEST(Graphml, WarnsOfOtherGraphsAndOfEndsThatAreNoNodes) {
  const Graph two = graph_in("g", fmt::format("<graphml><graph>{}</graph><graph><node id='z'/>"
                                              "</graph></graphml>",
                                              kNodesAB));
  EXPECT_EQ(spelt(two), "a b |");
  EXPECT_TRUE(has(warnings(two), "2 graphs"));
  const std::string stray = std::string(kNodesAB) + "<edge source='a' target='B'/>";
  EXPECT_TRUE(has(warnings(graph_in("g", graphml("", stray))), "'B'"));
}

TEST(Xml, TakesTheEncodingThatIsDeclaredOrGiven) {
  const auto declared = [](std::string_view encoding) {
    return fmt::format("<?xml version='1.0' encoding='{}'?>{}", encoding,
                       graphml("", "<node id='M\xfchle'/>"));
  };
  EXPECT_EQ(outcome("g", declared("ISO-8859-1")), "Mühle |");
  std::string wide = "\xff\xfe";
  for (const char c : declared("UTF-16")) wide += {c, '\0'};
  EXPECT_EQ(outcome("g", wide), "Mühle |");
  for (const std::string_view encoding : {"windows-1252", "UTF-8"}) {
    EXPECT_TRUE(has(outcome("g", declared(encoding)), "--encoding"));
    EXPECT_EQ(outcome("g", declared(encoding), {.encoding = "windows-1252"}), "Mühle |");
  }
}

TEST(Xml, ExpandsNoEntity) {
  const TextFile outside("outside.dtd", "<!ENTITY x 'fetched'>");
  const std::string body =
      graphml("<key id='name' for='node'/>", "<node id='a'><data key='name'>&x;</data></node>");
  for (const std::string& doctype :
       {fmt::format("[<!ENTITY x SYSTEM '{}'>]", outside.path().string()),
        fmt::format("[<!ENTITY % p SYSTEM '{}'> %p;]", outside.path().string()),
        fmt::format("SYSTEM '{}'", outside.path().string()),
        std::string("[<!ENTITY y 'ha'><!ENTITY x '&y;&y;'>]")}) {
    EXPECT_TRUE(
        has(outcome("g", fmt::format("<!DOCTYPE graphml {}>{}", doctype, body)), "never expanded"));
  }
}

TEST(Xml, RefusesDeepNestingAndEndlessValues) {
  std::string deep = "<graphml>";
  for (int level = 0; level < 1000; ++level) deep += "<a>";
  EXPECT_TRUE(has(outcome("g", deep), "limit of 100 levels"));
  EXPECT_TRUE(has(outcome("g", "<graphml><graph>" + std::string(65 << 20, 'x')), "64 MiB"));
}

std::string gexf(std::string_view graph, std::string_view attributes, std::string_view edges) {
  return fmt::format(
      "<gexf><graph {}>{}<nodes><node id='0' label='a'><nodes>"
      "<node id='1' label='b'/></nodes></node><node id='2' label='c' pid='0'>"
      "<viz:size value='3'/></node></nodes>\n<edges>{}</edges></graph></gexf>",
      graph, attributes, edges);
}

TEST(Gexf, IsUndirectedWithWeightOneUnlessItSaysOtherwise) {
  EXPECT_EQ(outcome("g", gexf("", "",
                              "<edge source='0' target='1'/>"
                              "<edge source='1' target='2' weight='2.5'/>")),
            "a b c | a-b:1 b-c:2.5");
  EXPECT_EQ(outcome("g", gexf("defaultedgetype='directed'", "",
                              "<edge source='0' target='1'/>"
                              "<edge source='1' target='2' type='mutual'/>")),
            "a b c | a>b:1 b>c:1 c>b:1");
  EXPECT_TRUE(has(outcome("g", gexf("", "", "<edge source='0' target='1' type='up'/>")), "g:2: "));
}

TEST(Gexf, AttributesAreColumnsByTheirTitles) {
  const std::string text =
      gexf("", R"(<attributes class='node'><attribute id='0' title='size'/></attributes>
        <attributes class='edge'><attribute id='0' title='toll'><default>8</default></attribute>
        </attributes>)",
           "<edge source='0' target='1' weight='2'><attvalues><attvalue for='0' value='3'/>"
           "</attvalues></edge><edge source='1' target='2'/>");
  EXPECT_EQ(outcome("g", text, {.weight = "toll"}), "a b c | a-b:3 b-c:8");
  EXPECT_EQ(outcome("g", text, {.weight = "toll * weight"}), "a b c | a-b:6 b-c:8");
}

TEST(Gexf, WarnsOfAWeightThatChangesOverTime) {
  const Graph graph = graph_in(
      "g", gexf("mode='dynamic'",
                "<attributes class='edge'><attribute id='weight' title='Weight'/></attributes>",
                "<edge source='0' target='1'><attvalues><attvalue for='weight' value='3' end='1'/>"
                "<attvalue for='weight' value='4' start='1'/></attvalues></edge>"));
  EXPECT_EQ(spelt(graph), "a b c | a-b:4");
  EXPECT_TRUE(has(warnings(graph), "'weight' changes over time"));
}

}  // namespace
}  // namespace apsp::test
