#include "analytics/pictures/suspects.h"

#include <algorithm>

#include "analytics/pictures/tail_tasks.h"
#include "analytics/table_rows.h"
#include "engine/api/graph.h"
#include "engine/api/routes.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"

namespace apsp::pictures {
namespace {

/// The arcs that the searches for long edges may scan in all: so many times the graph's, and so
/// many besides. Searches on roads are short, and use a small part of it.
constexpr std::size_t kScansPerArc = 8;
constexpr std::size_t kFreeScans = 1'000'000;

/// Inserts `item` after all that are no worse, and keeps the first few.
template <class T>
void keep_example(std::vector<T>& examples, T item, auto badness) {
  if (examples.size() == kExamples && badness(item) <= badness(examples.back())) return;
  const auto place = std::ranges::upper_bound(examples, badness(item), std::greater(), badness);
  examples.insert(place, std::move(item));
  if (examples.size() > kExamples) examples.pop_back();
}

/// Shows `visit` each component's number and vertices, in the order of their first vertices, and
/// whether it is the one largest component, with several vertices.
void for_each_component(const Components& components, auto visit) {
  const Groups members = members_of(components.of, components.count);
  const std::vector<Vertex> largest = components.largest();
  for (Vertex v = 0; v < components.of.size(); ++v) {
    const auto own = members[components.of[v]];
    if (own.front() == v) visit(components.of[v], own, own.size() > 1 && v == largest.front());
  }
}

void add_pocket(Pockets& pockets, std::span<const Vertex> vertices) {
  ++pockets.count;
  pockets.vertices += vertices.size();
  keep_example(pockets.largest, std::vector(vertices.begin(), vertices.end()),
               [](const std::vector<Vertex>& pocket) { return pocket.size(); });
}

void find_islands(const Graph& graph, const Control& control, Suspects& suspects) {
  for_each_component(weak_components(graph, control), [&](Vertex, auto vertices, bool is_main) {
    if (!is_main) add_pocket(vertices.size() == 1 ? suspects.isolated : suspects.islands, vertices);
  });
}

void find_one_way_pockets(const Graph& graph, const Control& control, Suspects& suspects) {
  const Components strong = strong_components(graph, control);
  if (strong.count <= 1) return;
  suspects.acyclic = strong.count == graph.vertices();
  std::vector<bool> entered(strong.count);
  std::vector<bool> left(strong.count);
  ArcReader<double> read(graph);
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    check_stop(control);
    for (const Vertex head : read(tail).heads) {
      if (strong.of[head] == strong.of[tail]) continue;
      entered[strong.of[head]] = true;
      left[strong.of[tail]] = true;
    }
  }
  for_each_component(strong, [&](Vertex c, auto vertices, bool is_main) {
    if (is_main || entered[c] == left[c]) return;
    add_pocket(entered[c] ? suspects.traps : suspects.springs, vertices);
  });
}

void find_fenced_pockets(const Graph& graph, const Control& control, Suspects& suspects) {
  require_memory(control, static_cast<double>(data_of(graph).arcs * sizeof(Vertex)),
                 "checking the zones");
  std::vector<bool> open(graph.vertices());
  for (const Vertex v : strong_components(graph, control).largest()) open[v] = true;
  for (const Vertex zone : graph.traits().no_through) open[zone] = false;
  Lists<Vertex> heads;
  heads.all.reserve(data_of(graph).arcs);
  ArcReader<double> read(graph);
  for_each_index(graph.vertices(), control, [&](Vertex tail) {
    if (open[tail]) std::ranges::copy(read.heads(tail), std::back_inserter(heads.all));
    heads.close();
  });
  if (std::ranges::count(open, true) < 2) return;
  for_each_component(strong_components(heads.first, heads.all, control),
                     [&](Vertex, auto vertices, bool is_main) {
                       if (!is_main && open[vertices.front()])
                         add_pocket(suspects.fenced, vertices);
                     });
}

/// The longest way round that makes an edge suspect. Sums of decimals are taken in doubles, which
/// must not lose a tie.
double far_shorter_than(double length) { return length / (kDetourFactor - 1e-11); }

/// The lightest arc out of and into each vertex. A way round starts and ends with no less.
struct Lightest {
  std::vector<double> out;
  std::vector<double> in;
};

Lightest lightest_arcs(const Graph& graph, const Control& control) {
  const std::vector<double> none(graph.vertices(), kNoPath<double>);
  Lightest lightest{none, none};
  ArcReader<double> read(graph);
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    check_stop(control);
    const Arcs<double> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      lightest.out[tail] = std::min(lightest.out[tail], arcs.weights[a]);
      lightest.in[arcs.heads[a]] = std::min(lightest.in[arcs.heads[a]], arcs.weights[a]);
    }
  }
  return lightest;
}

bool is_suspect(const LongEdge& edge, bool directed) {
  return edge.way_round <= far_shorter_than(edge.length) && edge.length > 0 &&
         (directed || edge.tail < edge.head);
}

void keep_if_worst(LongEdges& found, const LongEdge& edge) {
  keep_example(found.worst, edge, [](const LongEdge& e) { return e.length - e.way_round; });
}

/// Searches from the tails of the longest edges first, for as long as the budget lasts.
LongEdges long_edges_by_search(const Graph& graph, const Control& control) {
  const Lightest lightest = lightest_arcs(graph, control);
  ArcReader<double> read(graph);
  const auto for_each_candidate = [&](Vertex tail, auto visit) {
    check_stop(control);
    const Arcs<double> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const LongEdge edge{tail, arcs.heads[a], arcs.weights[a],
                          lightest.out[tail] + lightest.in[arcs.heads[a]]};
      if (is_suspect(edge, graph.directed())) visit(edge);
    }
  };
  std::vector<std::pair<double, Vertex>> tails;
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    double longest = 0;
    for_each_candidate(tail,
                       [&](const LongEdge& edge) { longest = std::max(longest, edge.length); });
    if (longest > 0) tails.emplace_back(longest, tail);
  }
  std::ranges::sort(tails, std::greater());

  LongEdges found;
  std::optional<NearSearch> search;
  if (!tails.empty() && fits_in_memory(control, NearSearch::bytes(graph)))
    search.emplace(graph, control);
  for (const auto& [longest, tail] : tails) {
    if (!search || search->scanned_arcs() > kScansPerArc * data_of(graph).arcs + kFreeScans) {
      found.unchecked = longest;
      break;
    }
    search->start(tail, far_shorter_than(longest));
    for_each_candidate(tail, [&](LongEdge edge) {
      edge.way_round = search->distance(edge.head, far_shorter_than(edge.length));
      if (!is_suspect(edge, graph.directed())) return;
      ++found.count;
      keep_if_worst(found, edge);
    });
  }
  return found;
}

/// Where arcs are nearly as many as pairs, each search would read most of the graph, and the table
/// holds every way round.
bool is_whole_and_dense(const Description& table) {
  const std::size_t n = table.graph.vertices();
  return table.rows.size() == n && table.columns.size() == n && !table.cutoff &&
         data_of(table.graph).arcs >= n * n / 16;
}

LongEdges long_edges_from_rows(RowSource& source) {
  const Description& table = source.description();
  const bool directed = table.graph.directed();
  const std::vector<Vertex> column_of = places_of(table.columns, table.graph.vertices());
  LongEdges found;
  source.visit_rows([&](std::size_t first, const DenseMatrix& block) {
    const auto tails = std::span(table.rows).subspan(first, block.rows());
    const auto compare = [&](std::size_t i, Arcs<double> arcs, LongEdges& run) {
      with_type(block.type(), [&]<class T>(T) {
        const T* const distances = block.row<T>(i);
        for (std::size_t a = 0; a < arcs.size(); ++a) {
          const LongEdge edge{tails[i], arcs.heads[a], arcs.weights[a],
                              static_cast<double>(distances[column_of[arcs.heads[a]]])};
          if (!is_suspect(edge, directed)) continue;
          ++run.count;
          keep_if_worst(run, edge);
        }
      });
    };
    for (const auto& [run] : read_tails<LongEdges>(table.graph, tails, source.control(), compare)) {
      found.count += run.count;
      for (const LongEdge& edge : run.worst) keep_if_worst(found, edge);
    }
  });
  return found;
}

void add_edges(EdgeExamples& edges, std::size_t count,
               std::span<const std::pair<Vertex, Vertex>> first) {
  edges.count += count;
  std::copy_n(first.begin(), std::min(first.size(), kExamples - edges.first.size()),
              std::back_inserter(edges.first));
}

void count_light_edges(const Graph& graph, const Control& control, Suspects& suspects) {
  if (number_as<double>(data_of(graph).weights.lightest) > 0) return;
  using Counts = std::pair<EdgeExamples, EdgeExamples>;
  const auto count = [&](Vertex tail, Arcs<double> arcs, Counts& run) {
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      if (arcs.weights[a] <= 0 && (graph.directed() || tail < arcs.heads[a])) {
        const std::pair edge(tail, arcs.heads[a]);
        add_edges(arcs.weights[a] == 0 ? run.first : run.second, 1, {&edge, 1});
      }
    }
  };
  for (const auto& [run] :
       read_tails<Counts>(graph, first_rows(graph.vertices()), control, count)) {
    add_edges(suspects.zero_edges, run.first.count, run.first.first);
    add_edges(suspects.negative_edges, run.second.count, run.second.first);
  }
}

}  // namespace

Suspects find_suspects(RowSource& source) {
  const Graph& graph = source.description().graph;
  const Control& control = source.control();
  require_memory(control, 80.0 * static_cast<double>(graph.vertices()), "checking the data");
  report(control, "checking the data", 0);
  Suspects suspects;
  if (graph.edges() == 0) return suspects;
  find_islands(graph, control, suspects);
  if (graph.directed()) find_one_way_pockets(graph, control, suspects);
  if (!graph.traits().no_through.empty()) find_fenced_pockets(graph, control, suspects);
  count_light_edges(graph, control, suspects);
  if (suspects.negative_edges.count == 0) {
    suspects.long_edges = is_whole_and_dense(source.description())
                              ? long_edges_from_rows(source)
                              : long_edges_by_search(graph, control);
  }
  return suspects;
}

}  // namespace apsp::pictures
