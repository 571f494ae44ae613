// NIST's Matrix Market exchange format (Boisvert, Pozo and Remington 1996). Entry (i, j) is the
// edge from i to j.
#include <fmt/core.h>

#include <algorithm>

#include "engine/api/runtime.h"
#include "io/formats/edge_sink.h"
#include "io/formats/integer_edges.h"
#include "io/formats/matrix_sink.h"

namespace apsp::io {
namespace {

struct Banner {
  std::string layout;
  std::string field;
  std::string symmetry;

  bool general() const { return symmetry == "general"; }
  bool has_weights() const { return field != "pattern" && field != "complex"; }
  bool skew() const { return symmetry == "skew-symmetric"; }
};

/// Some collections write one % where the format has two.
bool is_banner(std::string_view line) {
  const std::string first = lower(Words(line).next());
  return first == "%%matrixmarket" || first == "%matrixmarket";
}

/// Moves past blank lines and, unless `comments` are wanted, past those too.
bool next_line(LineSource& lines, bool comments = false) {
  while (lines.next()) {
    const std::string_view line = trim(lines.text());
    if (!line.empty() && (comments || line[0] != '%')) return true;
  }
  return false;
}

bool is_matrix_market(Input& input) {
  const LineSource::LookAhead look_ahead(input.lines);
  return input.has_extension({".mtx"}) ||
         (next_line(input.lines, true) && is_banner(input.lines.text()));
}

Banner read_banner(Input& input) {
  LineSource& lines = input.lines;
  if (!next_line(lines, true) || !is_banner(lines.text())) {
    lines.fail(
        "expected a line like '%%MatrixMarket matrix coordinate real general'; add it, or pass "
        "another \a--format\a");
  }
  Words words(lines.text());
  words.next();
  const auto one_of = [&](const std::vector<std::string>& known) {
    std::string word = lower(words.next());
    if (std::ranges::count(known, word) == 0) {
      lines.fail(
          fmt::format("the banner has {} where it needs {}", quote(word), quote_list(known, "or")));
    }
    return word;
  };
  one_of({"matrix"});
  Banner banner = {one_of({"coordinate", "array"}),
                   one_of({"real", "double", "integer", "unsigned-integer", "pattern", "complex"}),
                   one_of({"general", "symmetric", "skew-symmetric", "hermitian"})};
  if (banner.layout == "array" && !banner.has_weights()) {
    lines.fail(
        fmt::format("a {} array has no weights; save real or integer entries", banner.field));
  }
  if (banner.field == "complex" && !input.options.unweighted) {
    lines.fail("complex entries are not weights; pass \a--unweighted\a to take each as an edge");
  }
  return banner;
}

/// The entry across the diagonal.
Number mirrored(const Number& weight, const Banner& banner) {
  if (!banner.skew() || weight == Number(kNoEdge) || weight == Number(kNoPath<double>))
    return weight;
  return std::visit([](auto w) { return Number(0 - w); }, weight);
}

/// They follow the file's own entries, which so keep their numbers.
void add_mirror_images(EdgeSink& sink, const Banner& banner, bool unweighted) {
  const Edges& edges = sink.edges();
  for (std::size_t e = 0, listed = sink.size(); e < listed; ++e) {
    const Vertex row = edges.tails[e];
    const Vertex column = edges.heads[e];
    if (row == column) continue;
    if (!banner.has_weights()) {
      sink.add(column, row);
      continue;
    }
    const Number weight =
        std::visit([e](const auto& list) { return Number(list[e]); }, edges.weights);
    sink.add(column, row, unweighted ? weight : mirrored(weight, banner));
  }
}

Graph read_coordinates(Input& input, const Banner& banner, std::size_t declared) {
  const bool mirror = !banner.general() && (input.traits.directed || banner.skew());
  if (mirror) input.note("each entry also stands for the one across the diagonal");
  const bool pattern = banner.field == "pattern";
  const bool complex = banner.field == "complex";
  EdgeSink sink(input);
  IntegerEdges plain(input, sink, nullptr, IntegerEdges::spaced(!pattern));
  std::size_t found = 0;
  for (; next_line(input.lines); ++found) {
    Words words(input.lines.text());
    const Vertex row = input.vertex(words.next());
    const Vertex column = input.vertex(words.next());
    pattern || complex ? sink.add(row, column) : sink.add(row, column, sink.weight(words.next()));
    if (!complex) input.expect_end(words, pattern ? "ROW COLUMN" : "ROW COLUMN VALUE");
    if (!complex) found += plain.take();
  }
  input.check_total(found, declared, "entry line");
  if (mirror) add_mirror_images(sink, banner, input.options.unweighted);
  return sink.finish("the entries");
}

/// Entries come by columns; unless the matrix is general, only those of the lower triangle.
Graph read_array(Input& input, const Banner& banner, std::size_t n) {
  MatrixSink sink(input, n);
  LineSource& lines = input.lines;
  // Filling by rows touches memory only as fast as the file delivers, so the transpose is stored.
  for (std::size_t column = 0; column < n; ++column) {
    if (banner.skew()) sink.set(column, column, std::int64_t{0});
    const std::size_t first = banner.general() ? 0 : column + banner.skew();
    for (std::size_t row = 0; row < n; ++row) {
      if (row < std::min(first, column))
        sink.set(column, row, mirrored(sink.get(row, column), banner));
      if (row < first) continue;
      if (!next_line(lines)) {
        lines.fail(fmt::format("the file ends before row {} of column {}; get the whole file",
                               row + 1, column + 1));
      }
      Words words(lines.text());
      sink.set(column, row, sink.parser().parse(words.next()));
      input.expect_end(words, "VALUE");
    }
  }
  if (next_line(lines)) lines.fail("the matrix is already full; correct its size, or its symmetry");
  return sink.finish(Order::kByColumns);
}

Graph read_matrix_market(Input& input) {
  const Banner banner = read_banner(input);
  input.describe(fmt::format("Matrix Market {} {}", banner.field, banner.symmetry),
                 banner.general() || banner.skew());
  if (!next_line(input.lines)) input.lines.fail("the file ends before the line with the size");
  Words words(input.lines.text());
  const std::size_t n = input.declare_vertices(words.next());
  if (const std::size_t columns = input.count(words.next(), "columns", kMaxVertices);
      columns != n) {
    input.lines.fail(fmt::format("a graph's matrix is square, but this is {} x {}", n, columns));
  }
  if (banner.layout == "array") {
    input.expect_end(words, "ROWS COLUMNS");
    return read_array(input, banner, n);
  }
  const std::size_t entries = input.count(words.next(), "entries", kMaxEdges);
  input.expect_end(words, "ROWS COLUMNS ENTRIES");
  return read_coordinates(input, banner, entries);
}

}  // namespace

extern const FormatReader kMatrixMarketReader = {Format::kMatrixMarket, "mtx", false,
                                                 is_matrix_market, read_matrix_market};

}  // namespace apsp::io
