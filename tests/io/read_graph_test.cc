// What holds for every format, and the lists of labels that go with a graph.
#include <random>

#include "graph_text.h"
#include "io/input/number.h"
#include "io/label_list.h"
#include "io/text.h"

namespace apsp::test {
namespace {

using Names = std::vector<std::string>;

template <class Call>
std::string error_of(Call call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(ReadGraph, RefusesFlagsThatCannotApply) {
  EXPECT_TRUE(has(outcome("g", "p sp 1 0\n", {.weight = "3"}), "no columns to choose"));
  EXPECT_TRUE(has(outcome("g", "1 2 3\n", {.unweighted = true, .weight = "3"}), "contradict"));
  EXPECT_TRUE(
      has(outcome("g", "1 2 3\n", {.zeros = Zeros::kEdges, .no_path = Number(0.0)}), "contradict"));
}

TEST(ReadGraph, NamesFilesThatAreNoGraph) {
  EXPECT_EQ(outcome("g", ""), "g: the file is empty");
  EXPECT_TRUE(has(outcome("g", "PK\3\4"), "zip archive"));
  EXPECT_TRUE(
      has(outcome("g", "version https://git-lfs.github.com/spec/v1\nsize 9\n"), "git lfs pull"));
  const TextFile file("g", "");
  EXPECT_TRUE(has(error_of([&] { read_graph(file.path().parent_path()); }), "is a folder"));
  EXPECT_TRUE(
      has(error_of([&] { read_graph(file.path().string() + "\n"); }), "g\\x0a: cannot open"));
}

TEST(ReadGraph, ChecksMemoryBeforeTakingIt) {
  const ReadOptions tight = {.control = {.memory_bytes = 600 << 20}};
  EXPECT_THROW(graph_in("g", "p sp 90000000 0\n", tight), ResourceError);
  EXPECT_THROW(graph_in("g", "%%MatrixMarket matrix array real general\n9000000 9000000\n"),
               ResourceError);
}

TEST(ReadGraph, KeepsTheLargestStrongComponentAndItsZones) {
  const Graph graph = graph_in("g", "A B 1\nB C 2\nC B 3\nC D 4\n",
                               {.zones = {{"A", "C"}}, .largest_component = true});
  EXPECT_EQ(spelt(graph), "B C | B>C:2 C>B:3");
  EXPECT_EQ(graph.traits().no_through, std::vector<Vertex>{1});
  EXPECT_TRUE(has(notes(graph), "2 of 4 vertices"));
}

TEST(Number, WholeValuesAreExactIntegers) {
  const std::pair<const char*, std::int64_t> cases[] = {
      {"1.0", 1},
      {"1e3", 1000},
      {"-0.0", 0},
      {"\u22125", -5},
      {"+7.", 7},
      {"1500e-2", 15},
      {"9007199254740993", 9007199254740993},
      {"-9.007199254740993e15", -9007199254740993},
      {"0.0123456789012345678e20", 1234567890123456780},
      {"9223372036854775806.00", 9223372036854775806}};
  for (const auto& [text, value] : cases)
    EXPECT_EQ(io::parse_number(text).value, Number(value)) << text;
  EXPECT_EQ(io::parse_number("1e19").value, Number(1e19));
  for (const char* text :
       {"", "-", "--1", "+-1", "1e", "0x10", "1 ", "1.2.3", "1,2,3", "12,34.5"}) {
    EXPECT_FALSE(io::is_number(text)) << text;
  }
}

TEST(Number, ShortDecimalsAreTheNearestDoubles) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string text = std::to_string(10 + random() % 999'999'999'999'990 / (1 << random() % 30));
    text.insert(1 + random() % (text.size() - 1), ".");
    ASSERT_EQ(io::parse_short_decimal(text), io::narrowed(std::stod(text))) << text;
  }
  for (const char* text : {"", ".", "1.", ".5", "1.2.3", "1e3", "12", "1234567890.123456"}) {
    EXPECT_FALSE(io::parse_short_decimal(text)) << text;
  }
}

TEST(Text, PrintableKeepsLettersAndEscapesTheRest) {
  EXPECT_EQ(io::printable("Z\u00fcrich \U0001f600"), "Z\u00fcrich \U0001f600");
  EXPECT_EQ(io::printable("\x1b\x7f\xc2\x9b\xc0\xaf\xe2\x82"),
            "\\x1b\\x7f\\xc2\\x9b\\xc0\\xaf\\xe2\\x82");
}

TEST(LabelList, AnUnknownLabelGetsSuggestions) {
  const Labels cities = Labels::named({"Paris", "Parma", "New York", "Oslo"});
  const auto miss = [](const Labels& labels, const char* label) {
    return error_of([&] { io::find_vertex(labels, label, "--to"); });
  };
  EXPECT_EQ(io::find_vertex(cities, "Oslo", "--to"), 3);
  EXPECT_EQ(miss(cities, "paris"), "--to: no vertex is labelled 'paris'; did you mean 'Paris'?");
  EXPECT_TRUE(has(miss(cities, "Olso"), "'Oslo'?"));
  EXPECT_TRUE(has(miss(cities, "York"), "'New York'?"));
  EXPECT_TRUE(has(miss(cities, "Kathmandu"), "the first labels are 'Paris'"));
  EXPECT_TRUE(has(miss(Labels::numbered(5, 1), "0"), "the labels are 1 to 5"));
}

TEST(LabelList, ComesFromAnArgumentOrAFile) {
  const Names expected = {"New York", "Dock, north", "7"};
  EXPECT_EQ(io::read_label_list("New York, \"Dock, north\",7"), expected);
  for (const char* text : {"New York\nDock, north\n7\n", "New York,\"Dock, north\",7",
                           "\xef\xbb\xbfNew York,\r\n,\r\n\"Dock, north\",\r\n# x\r\n7,\r\n"}) {
    EXPECT_EQ(io::read_label_list(std::string(1, '@').append(TextFile("l", text).path())), expected)
        << text;
  }
  EXPECT_THROW(io::read_label_list(","), InputError);
}

TEST(LabelList, PairsAreReadLikeEdges) {
  const Labels labels = Labels::named({"A", "u", "v"});
  const auto pairs = [&](const char* text) {
    return io::read_pairs(TextFile("p", text).path(), labels);
  };
  const std::vector<std::pair<Vertex, Vertex>> expected = {{1, 2}, {0, 1}};
  for (const char* text :
       {"u v\nA u", "Trips;\r\nTo;From\r\nv;u\r\n;\r\nu;A\r\n", "u,v,9\nA,u,9\n"}) {
    EXPECT_EQ(pairs(text), expected) << text;
  }
  EXPECT_TRUE(has(error_of([&] { pairs("A u\na v\n"); }),
                  "p:2: no vertex is labelled 'a'; did you mean 'A'"));
  EXPECT_TRUE(has(error_of([&] { pairs("A u\nA\n"); }), "p:2: a pair needs two labels"));
}

}  // namespace
}  // namespace apsp::test
