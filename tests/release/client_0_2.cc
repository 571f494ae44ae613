// A program that uses every public name that version 0.2.0 added, and checks its answers. Its
// argument is the folder of this file.
#include <apsp/apsp.h>

#include <fstream>
#include <iostream>

namespace {

using namespace apsp;
using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;
using Vertices = std::vector<Vertex>;

int failures = 0;

void expect(const char* what, bool holds) {
  if (!holds) std::cout << "wrong: " << what << '\n';
  failures += holds ? 0 : 1;
}

Number whole(std::int64_t value) { return value; }

std::optional<Number> distance(const Graph& graph, Vertex from, Vertex to) {
  return solve(graph).matrix().at(from, to);
}

void reading(const std::filesystem::path& roads) {
  using enum Format;
  int value = 8;
  for (const Format format :
       {kGraphml, kGexf, kGml, kPajek, kDot, kJson, kSif, kAdjacencyList, kSqlite, kOmx}) {
    expect("a format's value", static_cast<int>(format) == value++);
  }
  std::ofstream("release-change.csv") << "from,to,weight\nc,d,5\n";
  std::ofstream("release-turns.csv") << "from,via,to\na,b,c\n";
  const Graph graph = read_graph(roads, {.keep_columns = {"minutes"},
                                         .keep_rows = true,
                                         .reverse_weight = "",
                                         .where = "minutes < 90",
                                         .encoding = "latin1",
                                         .largest_weak_component = true,
                                         .table = "",
                                         .change = "release-change.csv",
                                         .turns = "release-turns.csv"});
  expect("reading", graph.vertices() == 6 && distance(graph, 0, 3) == whole(21));
  const Column& minutes = graph.columns().at(0);
  expect("columns", minutes.name == "minutes" && std::get<Reals>(minutes.values).at(1) == 1.25);
  expect("numbers", graph.edge_numbers().back() == EdgeNumber{9} && graph.listed_edges() == 9);
}

void edges(const Graph& graph) {
  expect("edge_list", graph.edge_list(Control{}).heads == Vertices{1, 2, 3, 0, 2, 4, 1, 5, 6, 1});
  expect("with_weights", distance(graph.with_weights(Integers(10, 3), {}), 0, 6) == whole(15));
  const Turn turn{.from = 0, .via = 1, .to = 2, .penalty = 5};
  expect("with_turns", distance(graph.with_turns({turn}, {}), 0, 2) == whole(8));
  expect("path_edges", path_edges(graph, Vertices{4, 1, 2}, {}) == std::vector<EdgeNumber>{6, 1});
  expect("with_min_weight", distance(with_min_weight(graph, whole(2), {}), 0, 1) == whole(2));
  static_assert(value_type_of<long long>() == ValueType::kI64);
}

void extremes(const Graph& graph, RowSource& rows) {
  for (const Diameter& found : {diameter(graph, {}, true), diameter(rows, true)}) {
    expect("diameter", found.diameter == whole(423) && found.radius == whole(32) &&
                           found.diameter_ends == std::array<Vertex, 2>{0, 6} &&
                           found.center == Vertices{3} && found.searches > 0);
  }
  const Sampling how{.samples = 3, .seed = 7};
  for (const Stats& drawn : {sampled_stats(graph, how, {}), sampled_stats(rows, how)}) {
    expect("sampled_stats", drawn.samples == 3 && drawn.mean_distance_error > 0);
  }
}

void measures(const Graph& graph, RowSource& rows) {
  using enum Measure;
  expect("top", centrality(rows, kLocalEfficiency, {.top = 1}).ranking(1).at(0) == 2);
  const Centrality ends = centrality(rows, kBetweenness, {.error = 1e-3, .endpoints = true});
  expect("endpoints", ends.ranking(1).at(0) == 3 && ends.error.has_value());
  const Column loads = by_edge(graph, centrality(rows, kEdgeBetweenness), {});
  expect("by_edge", std::get<Reals>(loads.values) == Reals{9, 15, 17, 7, 0, 12, 4, 10, 6, 0});
  save_edges(graph, {loads}, "release-edges.csv", {});
  for (const auto& pairs : {nearest(graph, 1, {}), nearest(rows, 1)}) {
    const NearPair last = pairs.back();
    expect("nearest", last.from == 5 && last.to == 6 && last.distance == whole(256));
  }
  const Reals amounts(7, 1);
  const Access near = access(graph, amounts, AccessOptions{.within = {3}}, {});
  expect("within", near.vertices.size() == 7 && near.values.at(0) == Reals{3, 2, 1, 1, 1, 1, 1});
  expect("decay", access(rows, amounts, {.decay = 0}).values.at(0).at(0) == 7);
  Result other = solve(graph.with_weights(Integers(10, 1)));
  std::uint64_t shown = 0;
  const Comparison found = diff(rows, other, {.each = [&](const Mismatch&) { ++shown; }});
  expect("each", shown == 30 && found.mismatches == shown);
}

void transport(const Graph& graph) {
  const std::vector along{Column{.name = "hops", .values = Integers(10, 1)}};
  const Skims sums = skims(graph, along, {});
  expect("skims", sums.names.at(1) == "hops" && sums.tables.at(1).at(0, 6) == Number(6.0) &&
                      sums.description.rows.size() == 7);
  save_skims(graph, along, "release-skims.npz", {});
  std::ofstream("release-trips.csv") << "from,to,cars,bikes\na,d,10,1\ng,a,5,2\n";
  const DemandOptions how{
      .table = "cars", .encoding = "", .warn = [](const std::string&) {}, .control = {}};
  const Demand read = read_demand("release-trips.csv", graph, how);
  const Demand demand{.origins = read.origins, .destinations = {0, 3}, .trips = read.trips};
  const Assignment loaded = assign(graph, demand, {});
  expect("assign", loaded.flows == Reals{10, 10, 10, 0, 0, 0, 0, 0, 0, 0} && loaded.trips == 15 &&
                       loaded.unassigned_trips == 5 && loaded.total_cost == 70 &&
                       loaded.description.rows == Vertices{0, 6});
  const Criticality closed = criticality(graph, demand, {});
  expect("criticality", closed.values.at(0) == 130 && closed.lost.at(2) == 10 &&
                            criticality(graph, Options{}).description.rows.size() == 7);
}

void results(const Graph& graph, const std::filesystem::path& folder) {
  SavedResult saved(folder / "format-2.bin");
  expect("format 2", distance(saved.description().graph, 4, 2) == Number(66.5));
  save_table(saved, "release-table.csv");
  expect("save_table", !is_result_file("release-table.csv"));
  try {
    const CudaResult held = solve_cuda(graph, {});
    expect("solve_cuda", held.entries && held.card >= 0 && held.description.rows.size() == 7);
  } catch (const ResourceError&) {
    expect("solve_cuda", devices().gpus.empty());
  }
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::filesystem::path folder = arguments[1];
  const Graph graph = read_graph(folder / "roads.csv");
  Solver solver(graph);
  reading(folder / "roads.csv");
  edges(graph);
  extremes(graph, solver);
  measures(graph, solver);
  transport(graph);
  results(graph, folder);
  return failures;
}
