// --weight and --where as expressions.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "graph_text.h"

namespace apsp::test {
namespace {

constexpr const char* kOneRow =
    "from,to,length,x,y,Free Time,big,modes,none,flag,zip,a-b,a,b\n"
    "1,2,8,0.1,0.2,3,9007199254740993,\"c,w\",,True,007,70,5,2\n";

/// The weight of that row, "none" if it is no edge, or the message.
std::string weighed(const std::string& expression) {
  const std::string text = outcome("g", kOneRow, {.weight = expression});
  return text == "1 2 |" ? "none" : text.starts_with("1 2 | 1>2:") ? text.substr(10) : text;
}

TEST(Expression, HasTheValueOnPaper) {
  const std::pair<const char*, const char*> cases[] = {{"x + y", "0.3"},
                                                       {"3*x", "0.3"},
                                                       {"(x + y) / x", "3"},
                                                       {"x^2", "0.01"},
                                                       {"x - y", "-0.1"},
                                                       {"1 / weight", "0.125"},
                                                       {"weight", "8"},
                                                       {"-length", "-8"},
                                                       {"-2**2", "-4"},
                                                       {"2^3^2", "512"},
                                                       {"a - b - 1", "2"},
                                                       {"a-b", "70"},
                                                       {"b - -a", "7"},
                                                       {"a / b * 4", "10"},
                                                       {"big + 2", "9007199254740995"},
                                                       {"free_time * 2", "6"},
                                                       {"`Free Time` + $3", "11"},
                                                       {"free time", "3"},
                                                       {"-log(1 * 1)", "0"},
                                                       {"log2 (length)", "3"},
                                                       {"MAX(x, y, -a)", "0.2"},
                                                       {"min(a, b) + abs(-1.5e0)", "3.5"},
                                                       {"round(1.015, 2) + round(2.5)", "3.02"},
                                                       {"flag ? a : none", "5"},
                                                       {"a < b ? 1 : b < 1 ? 2 : 3", "3"},
                                                       {"a > b or none ? 1 + 1 : 0", "2"},
                                                       {"1 / (a - 5)", "none"},
                                                       {"inf", "none"},
                                                       {"2.5", "2.5"}};
  for (const auto& [expression, value] : cases) EXPECT_EQ(weighed(expression), value) << expression;
}

TEST(Expression, DecimalsAgreeWithIntegers) {
  std::mt19937_64 random(1);
  std::string text = "from,to,time,toll,length\n";
  std::vector<double> expected;
  for (int row = 0; row < 500; ++row) {
    const std::int64_t time = random() % 10'000'000, toll = random() % 1000,
                       length = random() % 100'000'000;
    text += fmt::format("{},{},{}e-3,{}e-1,{}e-5\n", row, row + 1, time, toll, length);
    expected.push_back(static_cast<double>(time * 10'000 - toll * 20'000 + length * 4) / 1e7);
  }
  const Graph graph = graph_in("g", text, {.weight = "time - 0.02 * toll + 0.04 * length"});
  EXPECT_EQ(std::get<std::vector<double>>(graph.edge_list().weights), expected);
}

TEST(Expression, ChoosesEdgesAndKeepsAllVertices) {
  for (const char* condition :
       {"a != 3 and b > 0", "contains(modes, \"c\")", "modes = 'c,w'", "flag", "flag == 'true'",
        "not a == 3", "NOT (a < b) && b <= 2", "none == ''", "none != 1", "zip == '007'",
        "zip == 7", "x + y == 0.3", "a >= 5 | modes > 1", "weight == 8", "modes <> 3",
        "from == 1"}) {
    EXPECT_EQ(outcome("g", kOneRow, {.where = condition}), "1 2 | 1>2:8") << condition;
    EXPECT_EQ(outcome("g", kOneRow, {.where = fmt::format("not ({})", condition)}), "1 2 |")
        << condition;
  }
  const Graph graph =
      graph_in("g", "from,to,cost,lanes\n1,2,x,0\n2,3,4,1\n3,4,,\n", {.where = "lanes >= 1"});
  EXPECT_EQ(spelt(graph), "1 2 3 4 | 2>3:4");
  EXPECT_TRUE(has(notes(graph), "kept 1 of 3 edges; 1 of the others had an empty cell"));
  EXPECT_FALSE(has(notes(graph), "dropped"));
  EXPECT_TRUE(has(warnings(graph_in("g", kOneRow, {.where = "modes == 'C'"})), "kept 0 of 1"));
}

TEST(Expression, FaultsAreNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"lenght * 2", "'lenght' is not a column; the header has 'from', 'to', 'length'"},
      {"a + none",
       "g:2: --weight 'a + none' is no number, where column 'a' is '5' and column 'none' is empty"},
      {"log(-a)", "is no number"},
      {"modes * 2", "'modes' is 'c,w'"},
      {"modes ? 1 : 2", "is no number"},
      {"log(0 * a)", "cannot be a length"},
      {"a +", "ends too soon"},
      {"(a + b", "not closed"},
      {"a * * b", "'*' is out of place"},
      {"2 a", "out of place"},
      {"0,5 * a", "like 0.5"},
      {"a % b", "'%' cannot be read"},
      {"sin(a)", "not a function"},
      {"abs(a, b)", "number of arguments"},
      {"a ? round(a, 1, 2) : 0", "number of arguments"},
      {"1 < a < 3", "do not chain"},
      {"\"modes\" = 'c'", "is text"},
      {"a + 'x", "cannot be read"},
      {"99", "not a column"}};
  for (const auto& [expression, message] : cases) EXPECT_TRUE(has(weighed(expression), message));
  EXPECT_TRUE(has(weighed(std::string(5000, '(')), "past the limit"));
  EXPECT_TRUE(has(outcome("g", kOneRow, {.where = "modes > 1"}), "g:2: --where"));
  EXPECT_EQ(outcome("g", kOneRow, {.weight = "a + none", .no_path = std::nan("")}), "1 2 |");
  EXPECT_TRUE(has(warnings(graph_in("g", kOneRow, {.weight = "a + b", .no_path = 5.0})),
                  "looks at the expression's"));
}

TEST(Expression, RandomWordsAreReadOrRefused) {
  constexpr std::string_view kWords[] = {"a",   "none", "modes",  "big",      "0", "0.5", "1e300",
                                         "'c'", "+",    "-",      "*",        "/", "^",   "(",
                                         ")",   ",",    "?",      ":",        "<", "==",  "and",
                                         "not", "min(", "round(", "contains("};
  std::mt19937 random(2);
  const TextFile file("g", kOneRow);
  int read = 0;
  for (int round = 0; round < 600; ++round) {
    std::string expression = "a ";
    for (unsigned k = random() % 7; k > 0; --k)
      (expression += kWords[random() % std::size(kWords)]) += ' ';
    try {
      read += read_graph(file.path(), {.weight = expression + "+ 1"}).vertices() == 2;
    } catch (const InputError& error) {
      EXPECT_TRUE(has(error.what(), "--weight"));
    }
  }
  EXPECT_GT(read, 50);
}

TEST(Expression, AppliesToFormatsThatHaveOnlyWeights) {
  const char* dimacs = "p sp 4 3\na 1 2 4\na 2 3 inf\na 3 4 10\n";
  EXPECT_EQ(outcome("g", dimacs, {.weight = "1 / weight"}), "1 2 3 4 | 1>2:0.25 3>4:0.1");
  EXPECT_EQ(outcome("g", dimacs, {.where = "weight < 5"}), "1 2 3 4 | 1>2:4");
  EXPECT_EQ(outcome("g", dimacs, {.where = "weight > 5", .largest_weak_component = true}),
            "3 4 | 3>4:10");
  EXPECT_EQ(outcome("g", ",a,b\na,0,2\nb,,0\n", {.weight = "1/weight"}), "a b | a>b:0.5");
  EXPECT_TRUE(has(outcome("g", dimacs, {.weight = "sqrt(5 - weight)"}), "g: edge 2: --weight"));
  EXPECT_TRUE(has(outcome("g", dimacs, {.where = "lanes > 0"}), "no columns"));
}

}  // namespace
}  // namespace apsp::test
