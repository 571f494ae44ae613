#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/graph/graph_data.h"
#include "graph_text.h"
#include "io/npy.h"
#include "kernels/length.h"

namespace apsp::test {
namespace {

constexpr double kInf = kNoPath<double>;

TEST(MatrixTable, LabelledTablesAreKnownByTheirLabels) {
  for (const char* text : {
           ",A,B,C\nA,0,1,\nB,,0,2.5\nC,4,inf,0\n",
           "from;A;B;C;\nA;-;1;;\nB;;;2,5;\nC;4;;0;\n",
           "Distances,,,\n,,,\n,A,B,C\nC,4,,0\nA,0,1,\nB,,0,2.5",
           "\tA\tB\tC\nA\t0\t1\t\nB\t\t0\t2.5\nC\t4\t\t0\n",
           "\"A\" \"B\" \"C\"\n\"A\" 0 1 Inf\n\"B\" Inf 0 2.5\n\"C\" 4 Inf 0\n",
           ",,A,B,C\n,A,0,1,\n,B,,0,2.5\n,C,4,,0\n",
       }) {
    EXPECT_EQ(outcome("m.csv", text), "A B C | A>B:1 B>C:2.5 C>A:4") << text;
  }
  EXPECT_TRUE(std::holds_alternative<DenseMatrix>(data_of(graph_in("m", ",A\nA,0\n")).form));
  EXPECT_EQ(outcome("m", ",10,9\n10,0,1\n9,2,0\n"), "9 10 | 9>10:2 10>9:1");
  EXPECT_EQ(outcome("m", ",'=x,\"#y\"\n'=x,0,1\n\"#y\",,0\n"), "=x #y | =x>#y:1");
  EXPECT_EQ(outcome("m", ",u,v\nu,0,9007199254740993\nv,,0\n"), "u v | u>v:9007199254740993");
}

TEST(MatrixTable, ColumnsMayHaveTheNamesThatRAndPandasMakeUp) {
  EXPECT_EQ(outcome("m", "\"\",\"V1\",\"V2\"\n\"1\",0,4\n\"2\",Inf,0\n"), "1 2 | 1>2:4");
  EXPECT_EQ(outcome("m", "\"X7\" \"X9\"\n\"7\" 0 4\n\"9\" Inf 0\n"), "7 9 | 7>9:4");
  const char* numbered = "0,1,2,3\n0,5,,\n,0,6,\n,,0,7\n8,,,0\n";
  EXPECT_TRUE(has(outcome("m", numbered), "--format matrix"));
  EXPECT_EQ(outcome("m", numbered, {.format = Format::kMatrix}),
            "0 1 2 3 | 0>1:5 1>2:6 2>3:7 3>0:8");
}

TEST(MatrixTable, OneWithoutRowLabelsNeedsTheFormat) {
  const ReadOptions matrix = {.format = Format::kMatrix};
  EXPECT_EQ(outcome("m", "0 1 2\n1 0 5\n2 6 0\n", matrix),
            "0 1 2 | 0>1:1 0>2:2 1>0:1 1>2:5 2>0:2 2>1:6");
  EXPECT_EQ(outcome("m", ",,\n1,,\n2,3,\n", matrix), "0 1 2 | 1>0:1 2>0:2 2>1:3");
  EXPECT_EQ(outcome("m", ",,\n1,,\n,,\n", matrix), "0 1 2 | 1>0:1");
  EXPECT_EQ(outcome("m", "0,1,\n2,0,\n", matrix), "0 1 | 0>1:1 1>0:2");
  EXPECT_EQ(outcome("m", "A,B\n0,1\n2,0\n", matrix), "A B | A>B:1 B>A:2");
  EXPECT_TRUE(has(outcome("m", "0 1 2 3\n1 0 1 2\n2 1 0 1\n3 2 1 0\n"), "--format matrix"));
  EXPECT_TRUE(has(warnings(graph_in("m", "0 1 2\n1 0 5\n2 6 0\n")), "--format matrix"));
}

TEST(MatrixTable, FlagsSayWhatIsNoEdge) {
  const char* text = ",A,B\nA,0,0\nB,7,0\n";
  EXPECT_TRUE(has(outcome("m", text),
                  "from 'A' to 'B' is 0, which may or may not be an edge; pass --zeros"));
  EXPECT_EQ(outcome("m", text, {.zeros = Zeros::kEdges}), "A B | A>B:0 B>A:7");
  EXPECT_EQ(outcome("m", text, {.zeros = Zeros::kMissing}), "A B | B>A:7");
  EXPECT_EQ(outcome("m", text, {.unweighted = true, .no_path = Number()}), "A B | B>A:1");
  EXPECT_EQ(outcome("m", ",A,B\nA,0,3\nB,2,0\n", {.directed = false}), "A B | A-B:2");
  EXPECT_EQ(outcome("m", ",A,B\nA,0,2147483647\nB,9223372036854775807,0\n"),
            "A B | A>B:2147483647");
  EXPECT_EQ(outcome("m", ",A,B\nA,0,2147483647\nB,5,0\n"), "A B | B>A:5");
}

TEST(MatrixTable, BadTablesAreNamed) {
  EXPECT_TRUE(has(outcome("m", ",A,B\nA,0,1\n"), "m:2: the file ends with no row for 'B'"));
  EXPECT_TRUE(has(outcome("m", ",A,B\nA,0,1\nb,1,0\n"), "m:3: no column is labelled 'b'"));
  EXPECT_TRUE(has(outcome("m", ",A,B\nX,3,1\n"), "m:2: no column is labelled 'X'"));
  EXPECT_TRUE(has(outcome("m", ",A,B\nA,0,1\nA,1,0\n"), "m:3: 'A' has a row already"));
  EXPECT_TRUE(has(outcome("m", ",A,A\nA,0,1\nA,1,0\n"), "m:1: column 3 needs a label"));
  EXPECT_TRUE(has(outcome("m", ",A,B\nA,0,1\nB,1"), "m:3: the file ends within"));
  EXPECT_TRUE(has(outcome("m", ",A,B\nA,0,1\nB,nan,0\n"), "m:3: the weight 'nan'"));
  EXPECT_TRUE(has(outcome("m", ",A,B\nA,0,n/a\nB,1,0\n"), "m:2: the weight 'n/a'"));
}

template <class T>
std::string npy(std::string_view descr, const std::vector<T>& entries,
                std::string_view shape = "(2, 2)", bool fortran = false) {
  std::string bytes = std::string("\x93NUMPY\2\0\x74\0\0\0", 12) +
                      fmt::format("{{'shape': {}, 'fortran_order': {}, 'descr': '{}'}}", shape,
                                  fortran ? "True" : "False", descr);
  bytes.resize(128, ' ');
  for (const T entry : entries) {
    std::string raw(reinterpret_cast<const char*>(&entry), sizeof entry);
    if (descr[0] == '>') std::ranges::reverse(raw);
    bytes += raw;
  }
  return bytes;
}

template <class T>
void expect_dtype(std::string_view code) {
  for (const char order : {'<', '>'}) {
    const std::string descr = fmt::format("{}{}", order, code);
    const std::vector<T> entries = {0, 100, kNoPath<T>, 0};
    EXPECT_EQ(outcome("m", npy(descr, entries)), "0 1 | 0>1:100") << descr;
    EXPECT_EQ(outcome("m", npy(descr, entries, "(2L, 2L,)", true)), "0 1 | 1>0:100") << descr;
  }
}

TEST(Npy, ReadsEveryCommonTypeInEitherOrder) {
  expect_dtype<std::int8_t>("i1");
  expect_dtype<std::uint8_t>("u1");
  expect_dtype<std::int16_t>("i2");
  expect_dtype<std::uint16_t>("u2");
  expect_dtype<std::int32_t>("i4");
  expect_dtype<std::uint32_t>("u4");
  expect_dtype<std::int64_t>("i8");
  expect_dtype<std::uint64_t>("u8");
  expect_dtype<float>("f4");
  expect_dtype<double>("f8");
  EXPECT_EQ(outcome("m", npy<std::uint8_t>("|b1", {0, 1, 0, 1})), "0 1 | 0>1:1");
  EXPECT_EQ(outcome("m", npy<std::uint16_t>("<f2", {0, 0xc100, 0x7c00, 1})), "0 1 | 0>1:-2.5");
}

TEST(Npy, FlagsSayWhatIsNoEdgeAndLeaveTheFileAlone) {
  const TextFile file("m.npy", npy<float>("<f4", {0, 999.9F, 0, 0}));
  EXPECT_EQ(spelt(read_graph(file.path(), {.zeros = Zeros::kEdges, .no_path = Number(999.9)})),
            "0 1 | 1>0:0");
  EXPECT_EQ(read_graph(file.path(), {.zeros = Zeros::kEdges}).edges(), 2);
  EXPECT_EQ(outcome("m", npy<double>("<f8", {0, NAN, 2, 0}), {.no_path = Number(std::nan(""))}),
            "0 1 | 1>0:2");
  EXPECT_EQ(outcome("m", npy<std::int8_t>("|i1", {-1, -1, 2, -1}), {.no_path = Number(-1.0)}),
            "0 1 | 1>0:2");
}

TEST(Npy, BadArraysAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {npy<double>("<f8", {0, 1, NAN, 0}), "from '1' to '0' is nan"},
      {npy<double>("<f8", {0, -kInf, 1, 0}), "is -inf"},
      {npy<double>("<f8", {0, 0, 1, 0}), "--zeros"},
      {npy<double>("<f8", {0, 1, 1}), "cut short"},
      {npy<double>("<f8", {}, "(90000000, 90000000)"), "cut short"},
      {npy<double>("<f8", {}, "(4294967296, 4294967296)"), "past the limit"},
      {npy<double>("<f8", {0, 1}, "(1, 2)"), "1 x 2"},
      {npy<double>("<f8", {0, 1}, "(2,)"), "1 dimension"},
      {npy<double>("<f8", {}, "(2 2)"), "header is damaged"},
      {npy<double>("|O", {}), "type '|O'"},
      {npy<std::uint64_t>("<u8", {0, 1ULL << 63, 1, 0}), "past the largest"},
      {npy<double>("<f8", {}).substr(0, 40), "cut short in its .npy header"},
      {io::npy_header(ValueType::kI32, 1, 1, 4096) + std::string(9, '\0'), "a saved result"},
      {"1 2 3\n", "not a .npy file"},
  };
  for (const auto& [bytes, message] : cases) EXPECT_TRUE(has(outcome("m.npy", bytes), message));
}

TEST(Npy, AWrittenHeaderEndsAtTheChosenOffset) {
  const std::string bytes = io::npy_header(ValueType::kF32, 3, 5, 4096);
  EXPECT_EQ(bytes.size(), 4096);
  EXPECT_EQ(bytes.back(), '\n');
  const io::NpyHeader header = io::parse_npy_header(bytes, "m");
  EXPECT_EQ(header.descr, "<f4");
  EXPECT_EQ(header.shape, (std::vector<std::size_t>{3, 5}));
  EXPECT_EQ(header.data_offset, 4096);
}

}  // namespace
}  // namespace apsp::test
