// Betweenness from the engine's loads, exact or estimated from sources drawn at random (Brandes and
// Pich 2007).
#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "analytics/figures.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "engine/api/turns.h"

namespace apsp {
namespace {

/// Lists the edges, and gives each the loads of its arcs.
std::vector<double> edge_loads(const Description& table, const Loads& loads, Centrality& centrality,
                               const Control& control) {
  const Graph& graph = table.graph;
  constexpr double kBytesPerEdge =
      2 * sizeof(Vertex) + sizeof(double) + sizeof centrality.values[0];
  require_memory(control, kBytesPerEdge * static_cast<double>(graph.edges()), "the list of edges");
  std::vector<double> sums;
  sums.reserve(graph.edges());
  centrality.vertices.reserve(graph.edges());
  centrality.heads.reserve(graph.edges());
  // The arcs back to a lower vertex come in the order in which its edges were listed.
  std::vector<std::size_t> next_edge(graph.vertices());
  std::size_t place = graph.vertices();
  ArcReader<double> read(graph);
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    check_stop(control);
    next_edge[tail] = sums.size();
    for (const Vertex head : read(tail).heads) {
      const double load = loads.at(table, place++);
      if (!graph.directed() && head < tail) {
        sums[next_edge[head]++] += load;
      } else {
        centrality.vertices.push_back(tail);
        centrality.heads.push_back(head);
        sums.push_back(load);
      }
    }
  }
  return sums;
}

std::vector<double> vertex_loads(const Description& table, const Loads& loads,
                                 Centrality& centrality) {
  centrality.vertices = first_rows(table.graph.vertices());
  std::vector<double> sums;
  sums.reserve(centrality.vertices.size());
  for (const Vertex v : centrality.vertices) sums.push_back(loads.at(table, v));
  return sums;
}

/// A path through a vertex is on two of its arcs, and one that starts or ends there on one.
void add_endpoints(const Description& table, const Loads& loads, std::vector<double>& sums,
                   const Control& control) {
  std::vector<DoubleDouble> on_arcs(sums.size());
  std::size_t place = sums.size();
  ArcReader<double> read(table.graph);
  for_each_index(sums.size(), control, [&](Vertex tail) {
    for (const Vertex head : read.heads(tail)) {
      const double load = loads.at(table, place++);
      on_arcs[tail] += load;
      on_arcs[head] += load;
    }
  });
  for (std::size_t v = 0; v < sums.size(); ++v) {
    sums[v] += std::round((on_arcs[v] - 2 * sums[v]).as<double>());
  }
}

}  // namespace

std::vector<Vertex> drawn_rows(std::size_t count, const CentralityOptions& options) {
  std::vector<Vertex> rows = first_rows(count);
  if (options.samples == 0 || options.samples >= rows.size()) return rows;
  // The standard fixes this generator's numbers, but not those of its distributions.
  std::mt19937_64 random(options.seed);
  for (std::size_t i = 0; i < options.samples; ++i) {
    std::swap(rows[i], rows[i + random() % (rows.size() - i)]);
  }
  rows.resize(options.samples);
  std::ranges::sort(rows);
  return rows;
}

bool needs_arcs(const std::vector<Measure>& measures, const CentralityOptions& options) {
  return options.endpoints || std::ranges::count(measures, Measure::kEdgeBetweenness) > 0;
}

Centrality from_loads(Measure measure, const Description& table, const Loads& loads, bool endpoints,
                      const Control& control) {
  const bool of_edges = measure == Measure::kEdgeBetweenness;
  Centrality centrality{.measure = measure};
  std::vector<double> sums = of_edges ? edge_loads(table, loads, centrality, control)
                                      : vertex_loads(table, loads, centrality);
  if (endpoints && !of_edges) add_endpoints(table, loads, sums, control);

  const double ways = table.graph.directed() ? 1 : 2;
  centrality.values.reserve(sums.size());
  for (const double sum : sums) centrality.values.emplace_back(sum / ways);

  const auto n = static_cast<double>(table.graph.vertices());
  centrality.normalizer =
      ways / std::max(1.0, of_edges || endpoints ? n * (n - 1) : (n - 1) * (n - 2));
  return centrality;
}

void scale_up(Centrality& centrality, std::size_t drawn, std::size_t count) {
  if (drawn == count) return;
  centrality.samples = drawn;
  for (std::optional<Number>& value : centrality.values) {
    if (value) value = number_as<double>(*value) / fraction(drawn, count);
  }
}

Column by_edge(const Graph& graph, const Centrality& centrality, const Control& control) {
  std::string heading(name(centrality.measure));
  if (centrality.measure != Measure::kEdgeBetweenness) {
    throw InputError(heading + " is a measure of vertices, not of edges");
  }
  if (turns_part_parallel_edges(graph)) {
    throw InputError(
        "some parallel edges have different turns, and betweenness cannot tell them apart; ask for "
        "it by pairs of vertices, or assign trips instead");
  }
  std::ranges::replace(heading, '-', '_');
  require_memory(control, static_cast<double>(graph.listed_edges() * sizeof(double)),
                 "the list of edges");
  std::vector<double> values(graph.listed_edges());
  EdgeFinder edges(graph, control);
  for_each_index(centrality.heads.size(), control, [&](std::size_t i) {
    values[edges.place(centrality.vertices[i], centrality.heads[i])] =
        number_as<double>(centrality.values[i].value_or(0.0));
  });
  return {std::move(heading), std::move(values)};
}

Graph with_min_weight(const Graph& graph, Number least, const Control& control) {
  const auto floor = number_as<double>(least);
  if (!(floor > 0 && floor < kNoPath<double>)) {
    throw InputError(
        fmt::format("the least weight must be a number above 0, not {}", to_string(least)));
  }
  const WeightProfile& weights = data_of(graph).weights;
  if (number_as<DoubleDouble>(weights.lightest) >= number_as<DoubleDouble>(least)) return graph;
  GraphTraits traits = graph.traits();
  traits.reading.notes.push_back(fmt::format("weights below {} raised to it", to_string(least)));
  return raised(graph, least, std::move(traits), control);
}

}  // namespace apsp
