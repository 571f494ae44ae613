#include <apsp/result_file.h>
#include <apsp/solve.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "engine/graph/arc_reader.h"
#include "engine/runtime/value_type.h"
#include "io/npy.h"
#include "io/result/layout.h"
#include "io/result/saved_result.h"
#include "support/output_folder.h"

namespace apsp {
namespace {

/// Saving never looks at the entries, so they need not be distances.
Result table_of(Description description, Control control = {}) {
  DenseMatrix matrix(description.type, description.rows.size(), description.columns.size());
  with_type(matrix.type(),
            [&]<class T>(T) { std::iota(matrix.row<T>(0), matrix.row<T>(matrix.rows()), T{-2}); });
  return {std::move(description), matrix, std::move(control)};
}

/// Every field has a value other than its default. data/format-1-edges.bin holds this.
Description with_edges() {
  GraphTraits traits{.directed = false,
                     .labels = Labels::named({"a", "b,\n", "\xff", "é"}),
                     .zones = {2, 0},
                     .no_through = {2},
                     .reading = {"g.csv", "CSV", "column 3", {"a note"}, {"one", "two"}}};
  Edges edges{{0, 1, 3}, {1, 2, 1}, std::vector{0.5, 1.25, 0.0}};
  return {.graph = Graph::from_edges(4, edges, traits),
          .rows = {3, 0},
          .columns = {1, 2, 0},
          .type = ValueType::kF64,
          .decimals = 2,
          .cutoff = 7.5,
          .device = Device::kCuda,
          .method = Method::kSparse};
}

/// With all that format 1 lacks. data/format-2-edges.bin holds this.
Description with_columns() {
  Description description = with_edges();
  const auto edges = std::make_shared<EdgeTable>(
      EdgeTable{{3, 1, 2, 1, 0},
                {1, 0, 2, 3, 2},
                {{"lanes", std::vector<std::int64_t>{1, 2, 3, 4, 5}},
                 {"toll", std::vector{0.5, 0.0, 0.0, 2.0, 1.0}},
                 {"name", std::vector<std::string>{"A1", "", "ring", "A2", "ford"}}},
                {0, 2, 3, 4, 9}});
  description.graph =
      graph_of_edges(4, edges, std::vector<std::int64_t>{7, 1, 2, 6, kNoPath<std::int64_t>},
                     IntegerMaximum::kCloses, description.graph.traits(), {});
  return description;
}

/// The weights have a pitch, and the checksums end off an 8-byte boundary. data/format-*-matrix.bin
/// hold this.
Description with_matrix() {
  static std::int32_t weights[] = {0, 5, -1, 99, kNoPath<std::int32_t>, 0, 2, 99, 4, 3, 0, 99};
  return {.graph = Graph::from_matrix({weights, 3, 3, 4}, {.labels = Labels::numbered(3, -1)}),
          .rows = {0, 1, 2},
          .columns = {0, 1, 2},
          .cutoff = std::int64_t{9}};
}

void expect_same_graph(const Graph& a, const Graph& b) {
  const auto facts = [](const Graph& graph) {
    const auto& [directed, labels, zones, no_through, reading] = graph.traits();
    const auto& [file, format, weights, notes, warnings, marked] = reading;
    const auto& [decimals, lightest, heaviest, least] = data_of(graph).weights;
    return std::tuple(graph.vertices(), graph.edges(), directed, zones, no_through, file, format,
                      weights, notes, warnings, decimals, lightest, heaviest, least);
  };
  ASSERT_TRUE(facts(a) == facts(b));
  ArcReader<double> read_a(a), read_b(b);
  for (Vertex v = 0; v < a.vertices(); ++v) {
    EXPECT_EQ(a.labels()[v], b.labels()[v]);
    EXPECT_TRUE(std::ranges::equal(read_a(v).heads, read_b(v).heads)) << "vertex " << v;
    EXPECT_TRUE(std::ranges::equal(read_a(v).weights, read_b(v).weights)) << "vertex " << v;
  }
}

void expect_same_edges(const Graph& a, const Graph& b) {
  const auto facts = [](const Graph& graph) {
    const auto [tails, heads, weights] = graph.edge_list();
    std::vector<std::pair<std::string, decltype(Column::values)>> columns;
    for (const auto& [name, values] : graph.columns()) columns.emplace_back(name, values);
    return std::tuple(tails, heads, weights, graph.edge_numbers(), columns,
                      arc_edges(graph, {})->of);
  };
  EXPECT_TRUE(facts(a) == facts(b));
}

void expect_holds(SavedResult saved, const Result& original) {
  const auto facts = [](const Description& description) {
    const auto& [graph, rows, columns, type, decimals, cutoff, device, method] = description;
    return std::tuple(rows, columns, type, decimals, cutoff, device, method);
  };
  ASSERT_TRUE(facts(saved.description()) == facts(original.description()));
  expect_same_graph(saved.description().graph, original.description().graph);
  const DenseMatrix& matrix = original.matrix();
  std::vector<Vertex> rows(matrix.rows());
  std::iota(rows.rbegin(), rows.rend(), 0);
  const DenseMatrix read(matrix.type(), matrix.rows(), matrix.columns());
  saved.read_rows(rows, read);
  const DenseMatrix mapped = saved.map();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ASSERT_TRUE(io::row_bytes(read, i) == io::row_bytes(matrix, rows[i])) << "row " << rows[i];
    ASSERT_TRUE(io::row_bytes(mapped, i) == io::row_bytes(matrix, i)) << "row " << i;
  }
}

/// With a checksum to match its description, so that only the decoder's checks can find damage.
std::string resealed(std::string bytes) {
  io::Footer footer;
  std::memcpy(&footer, &bytes[bytes.size() - sizeof footer], sizeof footer);
  bytes.resize(bytes.size() - sizeof footer);
  footer.description_checksum = checksum(bytes.substr(footer.description_offset));
  return bytes.append(io::bytes_of_value(footer));
}

std::string words(std::initializer_list<std::uint64_t> values) {
  return std::string(io::bytes_of(std::span(values)));
}

class ResultFile : public test::OutputFolder {
 protected:
  std::string saved_bytes(const Description& description) {
    Result table = table_of(description);
    save_result(table, path);
    return contents(path);
  }

  /// What reading all of a file with these bytes throws.
  std::string fault(std::string_view bytes) {
    put(path, bytes);
    try {
      SavedResult(path).visit_rows([](std::size_t, const DenseMatrix&) {});
    } catch (const InputError& error) {
      return is_result_file(path) ? error.what() : "not a result";
    }
    return "none";
  }
};

TEST_F(ResultFile, HoldsEveryTypeAndShape) {
  for (const auto type : {ValueType::kI32, ValueType::kI64, ValueType::kF32, ValueType::kF64}) {
    for (const auto& [rows, columns] : {std::pair{0, 0}, {0, 3}, {3, 0}, {1, 1}, {701, 1023}}) {
      Description description{.graph = Graph::from_edges(std::max(rows, columns), {}),
                              .rows = std::vector<Vertex>(rows),
                              .columns = std::vector<Vertex>(columns),
                              .type = type};
      std::iota(description.rows.begin(), description.rows.end(), 0);
      std::iota(description.columns.rbegin(), description.columns.rend(), 0);
      saved_bytes(description);
      expect_holds(SavedResult(path, {.threads = 3}), table_of(description));
    }
  }
}

std::filesystem::path kept_file(const char* name) {
  return std::filesystem::path(APSP_TEST_SOURCES) / "io/data" / name;
}

TEST_F(ResultFile, FormatOneStaysReadableWithItsArcsForEdges) {
  expect_holds(SavedResult(kept_file("format-1-matrix.bin")), table_of(with_matrix()));
  expect_holds(SavedResult(kept_file("format-1-edges.bin")), table_of(with_edges()));
  SavedResult old(kept_file("format-1-edges.bin"));
  const Graph arcs = Graph::from_edges(4, {{0, 1, 1}, {1, 2, 3}, std::vector{0.5, 1.25, 0.0}},
                                       {.directed = false});
  expect_same_edges(old.description().graph, arcs);
  saved_bytes(old.description());
  const Graph again = SavedResult(path).description().graph;
  expect_same_edges(again, arcs);
  for (const std::vector<double>& weights : {std::vector{1.0, 2.0, 3.0}, {1, kNoPath<double>, 3}}) {
    expect_same_edges(again.with_weights(weights), arcs.with_weights(weights));
  }
}

TEST_F(ResultFile, FormatTwoStaysReadableAndIsStillWhatIsWritten) {
  for (const auto& [name, description] : {std::pair{"format-2-edges.bin", with_columns()},
                                          std::pair{"format-2-matrix.bin", with_matrix()}}) {
    EXPECT_TRUE(saved_bytes(description) == contents(kept_file(name))) << name;
    expect_holds(SavedResult(kept_file(name)), table_of(description));
    expect_same_edges(SavedResult(kept_file(name)).description().graph, description.graph);
  }
}

TEST_F(ResultFile, AnUnknownSectionIsSkippedUnlessItIsRequired) {
  const auto with_section = [&](const std::string& name, bool required) {
    std::string bytes = saved_bytes({.graph = with_columns().graph});
    bytes.insert(bytes.size() - sizeof(io::Footer),
                 words({name.size()}) + name + words({required, 8, 0}));
    return fault(resealed(bytes));
  };
  EXPECT_EQ(with_section("tolls", false), "none");
  expect_same_edges(SavedResult(path).description().graph, with_columns().graph);
  EXPECT_NE(with_section("tolls", true).find("section 'tolls', from a newer version"),
            std::string::npos);
  EXPECT_NE(with_section("columns", false).find("list of sections"), std::string::npos);
}

TEST_F(ResultFile, ALaterSectionMayKeepBytesBeforeTheWeights) {
  std::string bytes = saved_bytes(with_matrix());
  const io::ResultLayout layout(with_matrix());
  bytes.insert(layout.weights, 16, 'x');
  bytes.replace(bytes.size() - sizeof(io::Footer), 8, words({layout.description + 16}));
  put(path, bytes);
  expect_holds(SavedResult(path), table_of(with_matrix()));
}

TEST_F(ResultFile, AForgedGraphIsRefusedOrSound) {
  const std::string whole = saved_bytes({.graph = with_columns().graph});
  for (std::size_t i = whole.find("arcs"); i < whole.size() - sizeof(io::Footer); ++i) {
    std::string bytes = whole;
    bytes[i] ^= static_cast<char>(1 << i % 3);
    if (fault(resealed(bytes)) != "none") continue;
    const Graph graph = SavedResult(path).description().graph;
    // Every arc of this graph has a reverse, so none can change alone.
    expect_same_graph(graph, with_columns().graph);
    const Edges edges = graph.edge_list();
    EXPECT_NO_THROW(Graph::from_edges(4, {edges.tails, edges.heads})) << i;
  }
}

TEST_F(ResultFile, BytesDoNotDependOnTheBlockSize) {
  struct RowByRow final : RowSource {
    Result whole = table_of(with_edges());
    const Description& description() const override { return whole.description(); }
    const Control& control() const override { return whole.control(); }
    std::size_t block_rows() const override { return 1; }
    void read_rows(std::span<const Vertex> rows, const DenseMatrix& out) override {
      EXPECT_EQ(rows.size(), 1);
      whole.read_rows(rows, out);
    }
  } source;
  save_result(source, folder / "by-rows.bin");
  EXPECT_TRUE(contents(folder / "by-rows.bin") == saved_bytes(with_edges()));
}

TEST_F(ResultFile, EveryAlteredByteIsFound) {
  for (const Description& description : {with_columns(), with_matrix()}) {
    const std::string whole = saved_bytes(description);
    // The header's padding is all alike, so a sample of it will do.
    for (std::size_t i = 0; i < whole.size(); i += i > 80 && i < 4000 ? 97 : 1) {
      std::string bytes = whole;
      bytes[i] ^= static_cast<char>(1 << i % 8);
      ASSERT_NE(fault(bytes).find("altered"), std::string::npos) << i << ": " << fault(bytes);
    }
  }
}

TEST_F(ResultFile, EveryCutIsNamed) {
  const std::string whole = saved_bytes(with_edges());
  const std::size_t matrix_end = io::ResultLayout(with_edges()).checksums;
  for (std::size_t size = 10; size < whole.size(); size += size < 4000 ? 97 : 1) {
    // With its whole trailer gone, a result is a sound .npy matrix.
    const char* expected = size == matrix_end ? "not a result" : "cut short";
    ASSERT_NE(fault(whole.substr(0, size)).find(expected), std::string::npos) << size;
  }
}

TEST_F(ResultFile, SwappedRowsAreFound) {
  std::string bytes = saved_bytes(with_edges());
  const io::ResultLayout layout(with_edges());
  std::swap_ranges(&bytes[layout.row(0)], &bytes[layout.row(1)], &bytes[layout.row(1)]);
  std::swap_ranges(&bytes[layout.checksum(0)], &bytes[layout.checksum(1)],
                   &bytes[layout.checksum(1)]);
  EXPECT_NE(fault(bytes).find("altered"), std::string::npos);
}

TEST_F(ResultFile, TheLabelsOfAnEdgeWithAnAlteredWeightCannotSteerATerminal) {
  const Edges edges{{0}, {1}, std::vector{1.25}};
  std::string bytes = saved_bytes(
      {.graph = Graph::from_edges(2, edges, {.labels = Labels::named({"\x1b[2J", "\xff"})}),
       .rows = {0},
       .columns = {1}});
  bytes.replace(bytes.rfind(io::bytes_of_value(1.25)), sizeof(double),
                io::bytes_of_value(std::nan("")));
  const std::string message = fault(resealed(bytes));
  EXPECT_NE(message.find("from \\x1b[2J to \\xff weighs nan"), std::string::npos) << message;
}

TEST_F(ResultFile, ALabelThatIsThereTwiceIsFound) {
  const Graph graph = Graph::from_edges(2, {}, {.labels = Labels::named({"first", "other"})});
  std::string bytes = saved_bytes({.graph = graph, .rows = {0}, .columns = {1}});
  bytes.replace(bytes.rfind("other"), 5, "first");
  const std::string message = fault(resealed(bytes));
  EXPECT_NE(message.find("list of labels"), std::string::npos) << message;
}

TEST_F(ResultFile, ANewerFormatIsNamed) {
  const std::uint64_t format = 3;
  const io::Footer footer{.format_checksum = checksum(io::bytes_of_value(format)),
                          .format = format};
  const std::string message = fault(saved_bytes(with_edges()) += io::bytes_of_value(footer));
  EXPECT_NE(message.find("format 3, from a newer version"), std::string::npos) << message;
}

TEST_F(ResultFile, OtherFilesAreNotResults) {
  for (const std::size_t offset : {128, 4096}) {
    EXPECT_EQ(fault(io::npy_header(ValueType::kI32, 1, 1, offset) + "1234"), "not a result");
  }
  EXPECT_EQ(fault(""), "not a result");
  EXPECT_FALSE(is_result_file(folder));
  EXPECT_THROW(SavedResult(folder / "absent"), InputError);
}

TEST_F(ResultFile, ARowIsReadAndCheckedWithoutTheRest) {
  std::string bytes = saved_bytes(with_matrix());
  const io::ResultLayout layout(with_matrix());
  ++bytes[layout.row(0)];
  ++bytes[layout.weights];
  put(path, bytes);
  SavedResult saved = open_unchecked(path, {});
  const DenseMatrix row(ValueType::kI32, 1, 3);
  const std::vector<Vertex> damaged = {0}, sound = {2};
  saved.read_rows(sound, row);
  check_weights(saved, sound);
  EXPECT_EQ(row.row<std::int32_t>(0)[0], 4);
  EXPECT_THROW(saved.read_rows(damaged, row), InputError);
  EXPECT_THROW(check_weights(saved, damaged), InputError);
}

TEST_F(ResultFile, AMappingOutlivesItsSourceAndCannotChangeTheFile) {
  const std::string bytes = saved_bytes(with_matrix());
  const DenseMatrix mapped = SavedResult(path).map();
  EXPECT_EQ(std::exchange(mapped.row<std::int32_t>(2)[2], 0), 6);
  EXPECT_TRUE(contents(path) == bytes);
}

TEST_F(ResultFile, AnInterruptedSaveKeepsTheOldFile) {
  put(path, "old");
  std::stop_source stop;
  Result table =
      table_of(with_edges(), {.progress = [&](std::string_view, double) { stop.request_stop(); },
                              .stop = stop.get_token()});
  EXPECT_THROW(save_result(table, path), Interrupted);
  EXPECT_EQ(contents(path), "old");
  EXPECT_EQ(files(), 1);
}

}  // namespace
}  // namespace apsp
