// Cytoscape's simple interaction format (its user manual, "Supported Network File Formats"): a line
// has a vertex, a kind of interaction and any number of other vertices, or a vertex alone.
#include <fmt/core.h>

#include <algorithm>

#include "io/formats/attribute_edges.h"
#include "io/input/heading.h"
#include "io/networks/conventions.h"

namespace apsp::io {
namespace {

/// Without the blanks at its ends. Empty for a comment.
std::string_view sif_line(const LineSource& lines) {
  const std::string_view line = trim(lines.text());
  return line.starts_with('#') ? std::string_view() : line;
}

bool has_tab(std::string_view line) { return line.find('\t') != std::string_view::npos; }

/// In a file with tabs, spaces are parts of names.
bool has_tabs_ahead(LineSource& lines) {
  constexpr std::size_t kTellingBytes = 1 << 20;
  const LineSource::LookAhead look_ahead(lines);
  for (std::size_t seen = 0; seen < kTellingBytes && lines.next();
       seen += lines.text().size() + 1) {
    if (has_tab(sif_line(lines))) return true;
  }
  return false;
}

void split_sif(std::string_view line, bool tabs, std::vector<std::string_view>& fields) {
  fields.clear();
  for (; !line.empty(); line = trim(line)) {
    const std::string_view field = line.substr(0, line.find_first_of(tabs ? "\t" : " \t"));
    line.remove_prefix(field.size());
    fields.push_back(trim(field));
  }
}

/// The format has no header, but tables that were saved under its name do.
bool is_sif_header(std::span<const std::string_view> fields) {
  if (fields.size() < 3) return false;
  const std::string kind = column_key(fields[1]);
  return (kind.starts_with("interaction") || kind.starts_with("relation") || kind == "type") &&
         (names_an_end(fields[0]) || column_key(fields[0]) == "participanta");
}

Graph read_sif(Input& input) {
  LineSource& lines = input.lines;
  describe_without_direction(input, "SIF");
  AttributeEdges edges(input, {.edges_declare_ends = true});
  const std::size_t interaction = edges.column("interaction");
  const bool tabs = has_tabs_ahead(lines);
  std::vector<std::string_view> fields;
  while (lines.next()) {
    const std::string_view line = sif_line(lines);
    if (!tabs && has_tab(line)) {
      lines.fail("this line has a tab, but those above have only spaces; separate all alike");
    }
    split_sif(line, tabs, fields);
    if (fields.empty()) continue;
    if (edges.size() == 0 && is_sif_header(fields)) {
      if (fields.size() > 3) {
        lines.fail(
            "this is a table with more columns than SIF has; pass \a--format edges\a with "
            "\a--source 1\a and \a--target 3\a");
      }
      input.note(fmt::format("line {} was taken as a header", lines.number()));
      continue;
    }
    if (fields.size() == 2) {
      lines.fail_short(
          "the line has two fields, but should be 'SOURCE INTERACTION TARGET...'; "
          "complete it, or pass \a--format edges\a if this is an edge list");
    }
    if (fields.size() == 1 && input.traits.reading.warnings.empty() &&
        (std::ranges::count(line, ' ') > 1 || line.find_first_of(",;") != std::string_view::npos)) {
      input.warn(
          fmt::format("line {}: {} was read as one vertex; if it is an edge, put {} between "
                      "its fields",
                      lines.number(), quote(line), tabs ? "tabs" : "spaces"));
    }
    edges.add_vertex(fields[0]);
    for (std::size_t i = 2; i < fields.size(); ++i) {
      edges.add_vertex(fields[i]);
      edges.set(interaction, fields[1]);
      edges.add_edge(fields[0], fields[i], Ways::kOne, lines.number());
    }
  }
  return edges.finish();
}

/// By content, if the first interactions are all of the two kinds that most files have.
bool is_sif(Input& input) {
  if (input.has_extension({".sif"})) return true;
  constexpr std::size_t kTellingLines = 20;
  const LineSource::LookAhead look_ahead(input.lines);
  bool any = false;
  while (input.lines.number() < kTellingLines && input.lines.next()) {
    Words words(sif_line(input.lines));
    words.next();
    const std::string_view kind = words.next();
    if (kind.empty()) continue;
    if ((kind != "pp" && kind != "pd") || words.next().empty()) return false;
    any = true;
  }
  return any;
}

}  // namespace

extern const FormatReader kSifReader = {Format::kSif, "sif", true, is_sif, read_sif};

}  // namespace apsp::io
