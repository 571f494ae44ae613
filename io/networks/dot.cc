// Graphviz's DOT (graphviz.org, "DOT Language"). An edge leads where its arrows point.
#include <fmt/core.h>

#include <utility>

#include "engine/api/runtime.h"
#include "io/formats/attribute_edges.h"
#include "io/networks/graphviz.h"
#include "io/networks/opening.h"

namespace apsp::io {
namespace {

void add_dot_graph(Input& input, AttributeEdges& edges) {
  const GraphvizFile file(input);
  const bool directed = agisdirected(file.graph()) != 0;
  input.describe("DOT", directed);
  for (const std::string& name : file.names()) edges.add_vertex(name);

  std::vector<std::pair<Agsym_t*, std::size_t>> columns;
  Agsym_t* arrows = nullptr;
  for (Agsym_t* attribute = nullptr;
       (attribute = agnxtattr(file.graph(), AGEDGE, attribute)) != nullptr;) {
    const std::string_view name = attribute->name;
    columns.emplace_back(attribute, edges.column(name));
    if (name == "weight") edges.set_default(columns.back().second, "1");
    if (name == "dir" && !input.options.directed) arrows = attribute;
  }

  std::size_t redirected = 0;
  for_each_index(file.edges().size(), input.options.control, [&](std::size_t e) {
    Agedge_t* edge = file.edges()[e];
    for (const auto& [attribute, column] : columns) {
      const std::string_view cell = trim(agxget(edge, attribute));
      if (!cell.empty()) edges.set(column, cell);
    }
    std::string_view tail = file.name_of(agtail(edge));
    std::string_view head = file.name_of(aghead(edge));
    const std::string_view dir = arrows == nullptr ? "" : agxget(edge, arrows);
    if (dir == "back") std::swap(tail, head);
    const bool one_way =
        dir == "forward" || dir == "back" || (directed && dir != "both" && dir != "none");
    redirected += one_way != directed || dir == "back";
    edges.add_edge(tail, head, one_way ? Ways::kOne : Ways::kBoth, 0);
  });
  if (redirected > 0) {
    input.note(fmt::format("'dir' changed the direction of {}; \a--{}\a ignores it",
                           counted(redirected, "edge"), directed ? "directed" : "undirected"));
  }
}

Graph read_dot(Input& input) {
  AttributeEdges edges(input);
  add_dot_graph(input, edges);
  return edges.finish();
}

/// "[strict] graph|digraph [NAME] {".
bool is_dot(Input& input) {
  Opening opening(input.bytes);
  const auto next = [&] {
    opening.skip({{"//", "\n"}, {"/*", "*/"}, {"#", "\n"}});
    return lower(opening.word("{\"/"));
  };
  std::string keyword = next();
  if (keyword == "strict") keyword = next();
  if (keyword == "graph" || keyword == "digraph") {
    next();
    if (next().empty() && opening.take("{")) return true;
  }
  return input.has_extension({".dot", ".gv"});
}

}  // namespace

extern const FormatReader kDotReader = {Format::kDot, "dot", true, is_dot, read_dot};

}  // namespace apsp::io
