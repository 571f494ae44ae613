// Paths between given pairs: each origin's row is read once, and its paths make one tree.
#include <apsp/paths.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "analytics/paths/pairs.h"
#include "analytics/paths/whole_rows.h"
#include "analytics/table_rows.h"
#include "engine/api/graph.h"
#include "engine/api/routes.h"
#include "engine/api/runtime.h"
#include "engine/api/turns.h"
#include "io/result/saved_result.h"
#include "io/text.h"

namespace apsp {
namespace paths {
namespace {

/// Throws unless each pair's `end` is in `list`.
void check_ends(const Graph& graph, std::span<const VertexPair> pairs, Vertex VertexPair::* end,
                std::span<const Vertex> list, std::string_view before, std::string_view after) {
  const std::vector<Vertex> place = places_of(list, graph.vertices());
  for (const VertexPair& pair : pairs) {
    if (place[pair.*end] != kNoVertex) continue;
    throw InputError(fmt::format("{}{}{}", before, io::quote(graph.labels()[pair.*end]), after));
  }
}

/// Each origin once, in rising order.
std::vector<Vertex> origins_of(std::span<const VertexPair> pairs) {
  std::vector<Vertex> origins(pairs.size());
  std::ranges::transform(pairs, origins.begin(), &VertexPair::first);
  std::ranges::sort(origins);
  origins.erase(std::ranges::unique(origins).begin(), origins.end());
  return origins;
}

/// The pairs, grouped by the row of a table that they start from.
class Queries {
 public:
  Queries(const Description& table, std::span<const VertexPair> pairs)
      : pairs_(pairs), column_(places_of(table.columns, table.graph.vertices())) {
    const std::vector<Vertex> row = places_of(table.rows, table.graph.vertices());
    by_row_ = counting_sort<std::size_t>(table.rows.size(), [&](auto emit) {
      for (std::size_t q = 0; q < pairs.size(); ++q) emit(row[pairs[q].first], q);
    });
    for (Vertex i = 0; i < by_row_.size(); ++i) {
      if (!by_row_[i].empty()) rows_.push_back(i);
    }
  }

  std::span<const Vertex> rows() const { return rows_; }

  /// The indices of the pairs that start from rows()[k].
  std::span<const std::size_t> of_row(std::size_t k) const { return by_row_[rows_[k]]; }

  Vertex column(std::size_t q) const { return column_[pairs_[q].second]; }

 private:
  std::span<const VertexPair> pairs_;
  std::vector<Vertex> column_;
  Lists<std::size_t> by_row_;
  std::vector<Vertex> rows_;
};

/// The paths' lengths are not known in advance, so their memory is checked as they grow.
class PathMemory {
 public:
  explicit PathMemory(const Control& control) : control_(control) {}

  void take(std::size_t vertices) {
    constexpr std::size_t kStep = 1 << 20;
    const std::size_t before = taken_.fetch_add(vertices);
    if (before / kStep == (before + vertices) / kStep) return;
    require_memory(control_, 2.0 * static_cast<double>((kStep + vertices) * sizeof(Vertex)),
                   "more paths");
  }

 private:
  const Control& control_;
  std::atomic<std::size_t> taken_ = 0;
};

std::vector<Vertex> path_in(std::span<const Vertex> tree, Vertex to, PathMemory& memory) {
  std::size_t length = 1;
  for (Vertex v = to; tree[v] != v; v = tree[v]) ++length;
  memory.take(length);
  std::vector<Vertex> path(length);
  for (Vertex v = to; length > 0; v = tree[v]) path[--length] = v;
  return path;
}

/// `try_first`, if given, is called on this thread, and returns a path's vertices or none.
std::vector<Path> trace(
    RowSource& whole, std::span<const VertexPair> pairs,
    const std::function<std::vector<Vertex>(Tracer&, Vertex to)>& try_first = {}) {
  const Queries queries(whole.description(), pairs);
  Tracers tracers(whole.description(), try_first ? 1 : pairs.size(), whole.control());
  PathMemory memory(whole.control());
  std::vector<Path> found(pairs.size());
  visit_rows(whole, queries.rows(), "paths", [&](std::size_t first, const DenseMatrix& block) {
    tracers.trace(queries.rows().subspan(first, block.rows()), block,
                  [&](std::size_t i, Tracer& tracer) {
                    for (const std::size_t q : queries.of_row(first + i)) {
                      found[q].distance = block.at(i, queries.column(q));
                      if (!found[q].distance) continue;
                      if (try_first) found[q].vertices = try_first(tracer, pairs[q].second);
                      if (!found[q].vertices.empty()) continue;
                      tracer.reach(pairs[q].second);
                      found[q].vertices = path_in(tracer.tree(), pairs[q].second, memory);
                    }
                  });
  });
  return found;
}

/// Gives paths that were traced in other rows the table's own distances, and so its cutoff.
void take_distances(RowSource& source, std::span<const VertexPair> pairs, std::span<Path> found) {
  const Queries queries(source.description(), pairs);
  visit_rows(source, queries.rows(), "distances", [&](std::size_t first, const DenseMatrix& block) {
    for (std::size_t i = 0; i < block.rows(); ++i) {
      for (const std::size_t q : queries.of_row(first + i)) {
        const std::optional<Number> distance = block.at(i, queries.column(q));
        if (distance && !found[q].distance) {
          fail_to_trace(source.description().graph, pairs[q].first, pairs[q].second);
        }
        found[q].distance = distance;
        if (!distance) found[q].vertices = {};
      }
    }
  });
}

std::vector<Path> in_own_vertices(const Graph& graph, std::vector<Path> found) {
  for (Path& path : found) path.vertices = without_turn_edges(graph, std::move(path.vertices));
  return found;
}

/// For a graph that was saved as a matrix, which is too large to read for a few paths.
std::vector<Path> trace_on_disk(SavedResult& saved, std::span<const VertexPair> pairs) {
  constexpr std::size_t kRowsPerWalk = 512;
  const std::size_t n = saved.description().graph.vertices();
  // This fetches a row in one read, where a page fault would fetch its neighbours too.
  const auto fetch = [&](Vertex tail) { check_weights(saved, {&tail, 1}); };
  const auto by_rows = [&](Tracer& tracer, Vertex to) {
    return tracer.walk_forwards(saved, to, n / 4 / pairs.size(), fetch);
  };
  const bool few = pairs.size() * kRowsPerWalk <= n;
  if (few) std::ranges::for_each(origins_of(pairs), fetch);
  std::vector<Path> found = few ? trace(saved, pairs, by_rows) : trace(saved, pairs);

  // A path whose own weights are intact is right, whatever has happened to the others.
  std::vector<bool> listed(n);
  std::vector<Vertex> tails;
  for (const Path& path : found) {
    for (const Vertex v : path.vertices) {
      if (!listed[v]) tails.push_back(v);
      listed[v] = true;
    }
  }
  check_weights(saved, tails);
  return found;
}

}  // namespace

void check_pairs(const Graph& graph, std::span<const VertexPair> pairs, const Options& options) {
  const auto check = [&](Vertex v) {
    if (v < graph.vertices()) return;
    throw InputError(fmt::format("there is no vertex {} in a graph of {}", v, graph.vertices()));
  };
  for (const auto& [from, to] : pairs) check(std::max(from, to));
  if (options.from) {
    std::ranges::for_each(*options.from, check);
    check_ends(graph, pairs, &VertexPair::first, *options.from, "\a--from\a does not list ", "");
  }
  if (options.to) {
    std::ranges::for_each(*options.to, check);
    check_ends(graph, pairs, &VertexPair::second, *options.to, "\a--to\a does not list ", "");
  }
}

}  // namespace paths

std::vector<Path> shortest_paths(RowSource& source, std::span<const VertexPair> pairs) {
  const Description& table = source.description();
  constexpr std::string_view kRemedy = "; ask the graph instead";
  paths::check_pairs(table.graph, pairs, {});
  paths::check_ends(table.graph, pairs, &VertexPair::first, table.rows,
                    "the result has no row for ", kRemedy);
  paths::check_ends(table.graph, pairs, &VertexPair::second, table.columns,
                    "the result has no column for ", kRemedy);
  if (pairs.empty()) return {};
  require_memory(source.control(), 2.0 * static_cast<double>(pairs.size() * sizeof(Path)),
                 "the paths");
  if (paths::has_whole_rows(table)) {
    auto* saved = dynamic_cast<SavedResult*>(&source);
    const bool on_disk =
        saved != nullptr && std::holds_alternative<DenseMatrix>(data_of(table.graph).form);
    return on_disk ? paths::trace_on_disk(*saved, pairs) : paths::trace(source, pairs);
  }
  Solver whole = paths::solve_whole_rows(source, paths::origins_of(pairs));
  std::vector<Path> found = paths::trace(whole, pairs);
  paths::take_distances(source, pairs, found);
  return paths::in_own_vertices(table.graph, std::move(found));
}

std::vector<Path> shortest_paths(const Graph& graph, std::span<const VertexPair> pairs,
                                 const Options& options) {
  paths::check_pairs(graph, pairs, options);
  if (has_turns(graph))
    return paths::in_own_vertices(graph, shortest_paths(expanded(graph), pairs, options));
  Options narrowed = options;
  narrowed.from = paths::origins_of(pairs);
  narrowed.to.reset();
  if (std::optional<std::vector<Route>> routes = search_pairs(graph, pairs, narrowed)) {
    std::vector<Path> found;
    for (Route& route : *routes) found.push_back({route.distance, std::move(route.vertices)});
    return found;
  }
  Solver solver(graph, narrowed);
  return shortest_paths(solver, pairs);
}

Path shortest_path(RowSource& source, Vertex from, Vertex to) {
  const VertexPair pair(from, to);
  return std::move(shortest_paths(source, {&pair, 1}).front());
}

Path shortest_path(const Graph& graph, Vertex from, Vertex to, const Options& options) {
  const VertexPair pair(from, to);
  return std::move(shortest_paths(graph, {&pair, 1}, options).front());
}

}  // namespace apsp
