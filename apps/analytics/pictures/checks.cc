#include "analytics/pictures/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "analytics/pictures/charts.h"
#include "analytics/pictures/wording.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "io/formats/edge_columns.h"

namespace apsp::pictures {
namespace {

/// Such as "a, b, c and 7 more".
Html some_labels(const Graph& graph, std::span<const Vertex> first, std::size_t total) {
  const std::size_t shown = std::min(first.size(), kExamples);
  Html list;
  for (std::size_t i = 0; i < shown; ++i) list.add(i > 0 ? ", {}" : "{}", {label(graph, first[i])});
  if (total > shown) list.add(" and {} more", {count(total - shown)});
  return list;
}

Html pocket_examples(const Pockets& pockets, const Graph& graph) {
  if (pockets.count == pockets.vertices) {
    std::vector<Vertex> vertices;
    for (const auto& pocket : pockets.largest) vertices.push_back(pocket.front());
    return Html::of("<p>{}</p>", {some_labels(graph, vertices, pockets.count)});
  }
  Html rows;
  for (const auto& pocket : pockets.largest) {
    rows.add(R"(<tr><td class="n">{}<td>{})",
             {count(pocket.size()), some_labels(graph, pocket, pocket.size())});
  }
  return Html::of(
      R"(<table><tr><th class="n">Size<th>{}{}</table>)",
      {pockets.count > kExamples ? fmt::format("The {} largest", kExamples) : "Vertices", rows});
}

Html edge_name(const Graph& graph, Vertex tail, Vertex head) {
  return Html::of("{}&nbsp;{} {}",
                  {label(graph, tail), graph.directed() ? "→" : "–", label(graph, head)});
}

Html edge_examples(const EdgeExamples& edges, const Graph& graph) {
  Html list;
  for (const auto& [tail, head] : edges.first)
    list.add(list.empty() ? "{}" : ", {}", {edge_name(graph, tail, head)});
  if (edges.count > kExamples) list.add(" and {} more", {count(edges.count - kExamples)});
  return Html::of("<p>{}</p>", {list});
}

Html long_edge_examples(const LongEdges& edges, const Graph& graph) {
  Html rows;
  for (const LongEdge& edge : edges.worst) {
    rows.add(R"(<tr><td>{}<td class="n">{}<td class="n">{})",
             {edge_name(graph, edge.tail, edge.head), figure(edge.length), figure(edge.way_round)});
  }
  return Html::of(
      R"(<table><tr><th>{}<th class="n">Length<th class="n">Way round{}</table>)",
      {edges.count > kExamples ? fmt::format("The {} worst", kExamples) : "Edge", rows});
}

class CheckList {
 public:
  explicit CheckList(const Graph& graph) : graph_(graph) {}

  void found(const std::string& heading, const std::string& meaning, const Html& examples = {}) {
    checks_.findings.push_back(heading);
    checks_.html.add(R"(<div class="finding"><h3>{}</h3><p class="soft">{}</p>{}</div>)",
                     {heading, prose(meaning), examples});
  }

  void passed(const std::string& what) { passed_.add("<li>{}", {what}); }

  void islands(const Suspects& suspects) {
    if (const Pockets& islands = suspects.islands; islands.count > 0) {
      found(fmt::format("{}, with {}", count(islands.count, "small component", "small components"),
                        vertices(islands)),
            "No edge joins them to the largest component. A link may be missing, or one vertex "
            "may have two labels.",
            pocket_examples(islands, graph_));
    }
    if (const Pockets& isolated = suspects.isolated; isolated.count > 0) {
      found(vertices(isolated) + " with no edge", "No route starts or ends there.",
            pocket_examples(isolated, graph_));
    }
    if (suspects.islands.count + suspects.isolated.count == 0) passed("The graph is in one piece.");
  }

  void one_way(const Pockets& pockets, std::string_view how) {
    if (pockets.count == 0) return passed(fmt::format("No part of it can be {}.", how));
    found(fmt::format("{} can be {}", vertices(pockets), how),
          "An edge may point the wrong way, or the network may have been cut off at a border.",
          pocket_examples(pockets, graph_));
  }

  void fenced(const Pockets& pockets) {
    if (pockets.count == 0) return passed("No zone cuts off a part of it.");
    found(
        count(pockets.vertices, "vertex is", "vertices are") + " cut off by zones",
        "Every route to or from the rest passes through a zone, which only --through-zones allows.",
        pocket_examples(pockets, graph_));
  }

  void lengths(const Suspects& suspects) {
    const EdgeExamples& negative = suspects.negative_edges;
    if (negative.count == 0) {
      long_edges(suspects.long_edges);
    } else {
      found(count(negative.count, "edge has", "edges have") + " a negative length",
            "Distances allow for that. Edges were not compared with the way round.",
            edge_examples(negative, graph_));
    }
    if (const EdgeExamples& zero = suspects.zero_edges; zero.count > 0) {
      found(count(zero.count, "edge has", "edges have") + " length 0",
            "Crossing one costs nothing. That is wrong if 0 stands for a missing value.",
            edge_examples(zero, graph_));
    } else if (negative.count == 0) {
      passed("Every edge is longer than 0.");
    }
  }

  void long_edges(const LongEdges& edges) {
    const std::string limit =
        edges.unchecked
            ? fmt::format(" Only edges longer than {} were all checked.", figure(*edges.unchecked))
            : "";
    if (edges.count == 0) {
      return passed(
          fmt::format("No edge is {} times as long as the way round.{}", kDetourFactor, limit));
    }
    found(fmt::format("{}{} far longer than the way round", edges.unchecked ? "At least " : "",
                      count(edges.count, "edge is", "edges are")),
          fmt::format("Each is at least {} times as long as another route between its ends. A "
                      "weight may be mistyped or in "
                      "other units, or weights may be strengths and not lengths: then pass "
                      "--weight \"1 / {}\".{}",
                      kDetourFactor, weight_name(), limit),
          long_edge_examples(edges, graph_));
  }

  /// As an expression has it.
  std::string weight_name() const {
    const std::string column = io::weight_column_of(graph_);
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !column.empty() && std::ranges::all_of(column, is_plain) ? column : "weight";
  }

  Checks finish() && {
    if (!passed_.empty()) checks_.html.add(R"(<ul class="passed">{}</ul>)", {passed_});
    return std::move(checks_);
  }

 private:
  static std::string vertices(const Pockets& pockets) {
    return count(pockets.vertices, "vertex", "vertices");
  }

  const Graph& graph_;
  Checks checks_;
  Html passed_;
};

}  // namespace

Checks describe_suspects(const Suspects& suspects, const Graph& graph) {
  CheckList list(graph);
  for (const std::string& warning : graph.traits().reading.warnings) {
    list.found("The file may have been misread", warning);
  }
  if (graph.edges() == 0) {
    list.found("The graph has no edges",
               "Check that the file is whole, and that it was read in the right format.");
    return std::move(list).finish();
  }
  if (suspects.acyclic) {
    list.found(
        "No route leads back to where it began",
        "That is so in a hierarchy. If the edges run both ways, read the file with --undirected.");
  }
  list.islands(suspects);
  if (graph.directed()) {
    list.one_way(suspects.traps, "entered but not left");
    list.one_way(suspects.springs, "left but not entered");
  }
  if (!graph.traits().no_through.empty()) list.fenced(suspects.fenced);
  const WeightProfile& weights = data_of(graph).weights;
  const bool unweighted =
      weights.lightest == weights.heaviest && number_as<double>(weights.lightest) > 0;
  if (!unweighted) list.lengths(suspects);
  return std::move(list).finish();
}

}  // namespace apsp::pictures
