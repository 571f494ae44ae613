// The graphs that the benchmarks solve, by name.
#pragma once

#include <apsp/read_graph.h>

#include <filesystem>
#include <map>
#include <string>

#include "engine/graph/arc_reader.h"
#include "engine/runtime/cache.h"
#include "engine/runtime/monitor.h"
#include "io/generate.h"

namespace apsp::bench {

/// The graph whose arcs `read` gives, each weighing weigh(tail, head, its own weight).
inline Graph collect(std::size_t vertices, bool directed, auto&& read, const auto& weigh) {
  Edges edges;
  auto& weights = std::get<std::vector<std::int64_t>>(edges.weights);
  for (Vertex tail = 0; tail < vertices; ++tail) {
    const Arcs<std::int64_t> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      edges.tails.push_back(tail);
      edges.heads.push_back(arcs.heads[a]);
      weights.push_back(weigh(tail, arcs.heads[a], arcs.weights[a]));
    }
  }
  return Graph::from_edges(vertices, std::move(edges), {.directed = directed});
}

inline Graph collect(const io::ArcStream& arcs) {
  return collect(arcs.vertices, true, std::get<0>(arcs.read),
                 [](Vertex, Vertex, auto w) { return w; });
}

/// The file has no weights, so its edge "u v", with u < v, is given one that looks random.
inline Graph new_york(const std::filesystem::path& datasets) {
  const Graph roads = read_graph(datasets / "NY.gr.gz");
  return collect(roads.vertices(), false, ArcReader<std::int64_t>(roads),
                 [](Vertex a, Vertex b, auto) {
                   const std::int64_t u = std::min(a, b) + 1;
                   const std::int64_t v = std::max(a, b) + 1;
                   return 100 + (7919 * u + 104729 * v) % 2400;
                 });
}

/// side x side copies of a city. Each is joined to the next in its row by 40 roads from the region
/// of its first vertex to that of the other's last, and to the next in its column likewise.
inline Graph country(const Graph& city, std::size_t side) {
  constexpr std::size_t kRoads = 40;
  constexpr std::size_t kApart = 200;
  const std::size_t n = city.vertices();
  const Edges streets = city.edge_list();
  Edges edges;
  const auto add = [&](std::size_t tail, std::size_t head, std::int64_t weight) {
    edges.tails.push_back(static_cast<Vertex>(tail));
    edges.heads.push_back(static_cast<Vertex>(head));
    std::get<0>(edges.weights).push_back(weight);
  };
  for (std::size_t copy = 0; copy < side * side; ++copy) {
    const std::size_t first = copy * n;
    for (std::size_t e = 0; e < streets.tails.size(); ++e) {
      const std::size_t ends = std::size_t{streets.tails[e]} + streets.heads[e];
      add(first + streets.tails[e], first + streets.heads[e],
          static_cast<std::int64_t>(100 + (104729 * (copy + 1) * ends) % 2399));
    }
    for (std::size_t at = 0; at < kRoads * kApart; at += kApart) {
      if (copy % side + 1 < side) add(first + at, first + 2 * n - 1 - at, 5000);
      if (copy + side < side * side)
        add(first + n / 3 + at, first + side * n + 2 * n / 3 + at, 5000);
    }
  }
  return Graph::from_edges(side * side * n, std::move(edges), {.directed = false});
}

/// `name` is one of those below; country-SIDE, grid-SIDE, random-VERTICES (of degree 16) or
/// complete-VERTICES; or else a file in `datasets`.
inline Graph workload(const std::string& name, const std::filesystem::path& datasets) {
  const std::map<std::string, std::pair<const char*, ReadOptions>> files{
      {"Sydney", {"Sydney_net.tntp.gz", {.through_zones = true}}},
      {"ChicagoRegional", {"ChicagoRegional_net.tntp.gz", {.through_zones = true}}},
      {"email-Enron", {"email-Enron.txt.gz", {}}},
      {"facebook_combined", {"facebook_combined.txt.gz", {.directed = false}}},
      {"ca-HepTh", {"ca-HepTh.txt.gz", {.directed = false}}}};
  if (const auto file = files.find(name); file != files.end()) {
    return read_graph(datasets / file->second.first, file->second.second);
  }
  if (name == "NewYork") return new_york(datasets);
  const auto size = [&] { return std::stoul(name.substr(name.find('-') + 1)); };
  if (name.starts_with("country-")) return country(new_york(datasets), size());
  if (name.starts_with("grid-")) return collect(io::grid_graph(size(), size(), {}));
  if (name.starts_with("random-")) return collect(io::random_graph(size(), 16, {}));
  if (name.starts_with("complete-")) {
    return collect(io::complete_graph(size(), {.heaviest = 100'000'000}));
  }
  return read_graph(datasets / name);
}

/// Calls visit(name, graph) for the arguments DATASETS [WORKLOAD...], or else for the usual ones.
inline void for_each_workload(const std::vector<std::string>& arguments,
                              std::vector<std::string> usual, const auto& visit) {
  if (arguments.empty()) throw InputError("give the folder of datasets, and then any workloads");
  if (arguments.size() > 1) usual.assign(arguments.begin() + 1, arguments.end());
  for (const std::string& name : usual) visit(name, workload(name, arguments[0]));
}

/// Starts timing a solve that finds nothing prepared by an earlier one.
inline Stopwatch from_nothing() {
  Cache::release_all();
  return {};
}

}  // namespace apsp::bench
