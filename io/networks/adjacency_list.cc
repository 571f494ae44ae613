// Adjacency lists, as NetworkX's write_adjlist saves them: a row has a vertex and its neighbours.
#include <fmt/core.h>

#include "io/formats/attribute_edges.h"
#include "io/networks/conventions.h"

namespace apsp::io {
namespace {

Graph read_adjacency_list(Input& input) {
  describe_without_direction(input, "adjacency list");
  const char separator = input.table().separator;
  input.note(fmt::format("a row is a vertex and its neighbours, separated by {}",
                         separator_name(separator)));
  AttributeEdges edges(input, {.edges_declare_ends = true});
  for (RowReader rows(input.lines, separator); rows.next();) {
    std::string_view tail = rows.cells()[0];
    if (rows.line() == 1 && tail.starts_with("sep=")) continue;
    if (tail.ends_with(':')) tail.remove_suffix(1);
    if (tail.empty()) input.lines.fail("the row has neighbours but no vertex; put that first");
    edges.add_vertex(tail);
    for (const std::string_view head : rows.cells().subspan(1)) {
      if (separator == kBlanks && head.starts_with('#')) break;
      if (head.empty() || head == ":") continue;
      if (is_attribute_dictionary(head)) {
        input.lines.fail(
            "this is a multiline adjacency list, or an edge list with dictionaries; "
            "save the graph with write_graphml");
      }
      edges.add_vertex(head);
      edges.add_edge(tail, head, Ways::kOne, rows.line());
    }
  }
  return edges.finish();
}

/// Rows alone cannot tell it from an edge list, but the second comment that NetworkX writes can.
bool is_adjacency_list(Input& input) {
  if (input.has_extension({".adjlist"})) return true;
  LineSource& lines = input.lines;
  const LineSource::LookAhead look_ahead(lines);
  return lines.next() && lines.text().starts_with('#') && lines.next() &&
         lines.text().starts_with("# GMT ");
}

}  // namespace

extern const FormatReader kAdjacencyListReader = {Format::kAdjacencyList, "adjlist", true,
                                                  is_adjacency_list, read_adjacency_list};

}  // namespace apsp::io
