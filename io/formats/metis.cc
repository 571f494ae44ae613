// The graph files of METIS (Karypis, manual of version 5): a header, then a line for each vertex
// that lists its neighbours, so that every edge appears twice.
#include <fmt/core.h>

#include <bit>

#include "io/formats/edge_sink.h"

namespace apsp::io {
namespace {

struct Header {
  std::size_t vertices = 0;
  std::size_t edges = 0;
  std::size_t leading_fields = 0;  ///< A vertex's size and weights, which change no distance.
  bool weighted = false;
};

/// What the lines list, in constant memory.
struct Tally {
  std::size_t neighbours = 0;
  std::size_t loops = 0;
  std::uint64_t imbalance = 0;  ///< Each arc's hash cancels that of its reverse.

  void add(Vertex tail, Vertex head, const Number& weight) {
    ++neighbours;
    loops += tail == head;
    std::uint64_t hash = std::uint64_t{std::min(tail, head)} << 32 | std::max(tail, head);
    const auto bits = std::visit([](auto w) { return std::bit_cast<std::uint64_t>(w); }, weight);
    for (const std::uint64_t more : {std::uint64_t{1}, bits, std::uint64_t{1}}) {
      hash = (hash + more) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 29;
    }
    if (tail != head) imbalance += tail < head ? hash : -hash;
  }
};

/// A blank line is a vertex with no edges, so only comments are skipped.
bool next_vertex_line(LineSource& lines) {
  while (lines.next()) {
    if (!trim(lines.text()).starts_with('%')) return true;
  }
  return false;
}

bool next_filled_line(LineSource& lines) {
  while (next_vertex_line(lines)) {
    if (!trim(lines.text()).empty()) return true;
  }
  return false;
}

Header read_header(Input& input) {
  if (!next_filled_line(input.lines)) input.bytes.fail("there is no line 'VERTICES EDGES'");
  Words words(input.lines.text());
  Header header;
  header.vertices = input.declare_vertices(words.next());
  header.edges = input.count(words.next(), "edges", kMaxEdges);
  const std::string_view code = words.next();
  std::uint64_t digits = 0;
  if (!code.empty() && (code.find_first_not_of("01") != std::string_view::npos ||
                        !parse_digits(code, digits) || digits > 111)) {
    input.lines.fail(fmt::format(
        "a METIS format code has up to three digits 0 or 1, not {}; is the \a--format\a right?",
        quote(code)));
  }
  const std::string_view constraints = words.next();
  const std::size_t weights =
      constraints.empty() ? 0 : input.count(constraints, "vertex weights", kMaxColumns);
  const bool vertex_weights = digits / 10 % 10 == 1;
  if (weights > 0 && !vertex_weights) {
    input.lines.fail("the header counts vertex weights, but its format code has none; correct one");
  }
  header.leading_fields = digits / 100 + (vertex_weights ? std::max<std::size_t>(weights, 1) : 0);
  header.weighted = digits % 10 == 1;
  input.expect_end(words, "VERTICES EDGES [FORMAT [CONSTRAINTS]]");
  return header;
}

void read_vertex(Input& input, const Header& header, Vertex tail, EdgeSink& sink, Tally& tally) {
  Words words(input.lines.text());
  for (std::size_t i = 0; i < header.leading_fields; ++i) {
    if (!is_number(words.next())) {
      input.lines.fail_short(fmt::format("the header's format code wants {} before the neighbours",
                                         counted(header.leading_fields, "number")));
    }
  }
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    const Vertex head = input.vertex(word);
    const Number weight = header.weighted ? sink.weight(words.next()) : Number();
    tally.add(tail, head, weight);
    // With no direction given, the two listings are checked to agree, and one is enough.
    if (head < tail && !input.options.directed) continue;
    header.weighted ? sink.add(tail, head, weight) : sink.add(tail, head);
  }
}

Graph read_metis(Input& input) {
  LineSource& lines = input.lines;
  input.describe("METIS", false);
  const Header header = read_header(input);
  EdgeSink sink(input);
  Tally tally;
  Vertex listed = 0;
  for (; listed < header.vertices && next_vertex_line(lines); ++listed) {
    read_vertex(input, header, listed, sink, tally);
  }
  if (next_filled_line(lines)) {
    lines.fail(fmt::format(
        "there are more lines than the {} vertices declared, and a blank line is a vertex; correct "
        "the file, or pass \a--format edges\a if it is an edge list",
        header.vertices));
  }
  const bool complete =
      tally.neighbours == 2 * header.edges || tally.neighbours + tally.loops == 2 * header.edges;
  // Editors strip the blank lines of the last vertices.
  if (!complete || header.leading_fields > 0)
    input.check_total(listed, header.vertices, "vertex line");
  if (tally.imbalance != 0 && !input.options.directed) {
    input.bytes.fail(
        "some edge is not listed alike at both its ends, as METIS requires; correct the file, or "
        "pass \a--directed\a or \a--undirected\a to take the lines as they are");
  }
  if (!complete && tally.neighbours != header.edges) {
    input.warn(fmt::format("the header declares {}, which needs {} neighbours, but {} are listed",
                           counted(header.edges, "edge"), 2 * header.edges, tally.neighbours));
  }
  return sink.finish("the number after each neighbour");
}

bool is_metis(Input& input) { return input.has_extension({".graph", ".metis"}); }

}  // namespace

extern const FormatReader kMetisReader = {Format::kMetis, "metis", false, is_metis, read_metis};

}  // namespace apsp::io
