#include "io/formats/preamble.h"

#include <fmt/core.h>

namespace apsp::io {
namespace {

/// Those of the input, and then the rest of L1, L2 and so on, and of R1, R2 and so on.
Labels with_both_sides(const Input& input, const Preamble& preamble) {
  const Labels& labels = input.traits.labels;
  constexpr double kBytesEach = 96;
  require_memory(input.options.control, kBytesEach * (preamble.vertices[0] + preamble.vertices[1]),
                 "the table of labels");
  std::vector<std::string> names;
  names.reserve(labels.size());
  for (Vertex v = 0; v < labels.size(); ++v) names.push_back(labels[v]);
  for (std::size_t side = 0; side < 2; ++side) {
    for_each_index(preamble.vertices[side], input.options.control, [&](std::size_t v) {
      std::string name = fmt::format("{}{}", side == 0 ? 'L' : 'R', v + 1);
      if (!labels.find(name)) names.push_back(std::move(name));
    });
  }
  return Labels::named(std::move(names));
}

}  // namespace

Preamble read_preamble(Input& input) {
  LineSource& lines = input.lines;
  const LineSource::LookAhead look_ahead(lines);
  Preamble preamble;
  constexpr std::size_t kMostLines = 10;
  while (lines.number() < kMostLines && lines.next()) {
    const std::string_view line = trim(lines.text());
    if (!line.starts_with('%') && !line.starts_with('#')) break;
    Words words(line.substr(1));
    const std::string_view first = words.next();
    const std::string_view second = words.next();
    if (line[0] == '%' && lines.number() == 1 &&
        (first == "sym" || first == "asym" || first == "bip")) {
      preamble.konect = first;
      preamble.dynamic = second == "dynamic";
      preamble.counts_edges = second == "positive";
    } else if (!preamble.konect.empty() && lines.number() == 2) {
      if (!parse_digits(first, preamble.rows)) continue;
      const std::string_view counts[] = {second, words.next()};
      for (std::size_t side = 0; side < 2; ++side) {
        if (std::uint64_t count = 0; parse_digits(counts[side], count)) {
          preamble.vertices[side] = input.count(counts[side], "vertices", kMaxVertices);
        }
      }
    } else if (first == "Undirected") {
      preamble.undirected = true;
    } else if (first == "Nodes:" && words.next() == "Edges:") {
      parse_digits(words.next(), preamble.rows);
    }
  }
  return preamble;
}

void add_declared_vertices(Input& input, const Preamble& preamble, EdgeSink& sink) {
  const bool bipartite = preamble.konect == "bip";
  const auto [tails, heads] = preamble.vertices;
  const std::size_t count = bipartite ? tails + heads : std::max(tails, heads);
  const std::size_t found = input.traits.labels.size();
  if (count == 0 || count == found) return;
  if (count > kMaxVertices) {
    input.lines.fail_at(2,
                        fmt::format("{} vertices are past the limit of {}", count, kMaxVertices));
  }
  const Labels declared = bipartite ? with_both_sides(input, preamble) : Labels::numbered(count, 1);
  if (declared.size() != count || !sink.widen(declared)) {
    input.warn(
        fmt::format("line 2 declares {} vertices, but the rows have numbers past that; the {} in "
                    "them were read",
                    count, found));
  }
}

}  // namespace apsp::io
