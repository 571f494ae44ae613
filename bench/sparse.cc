// Sparse graphs on the CPU, beside Boost's Dijkstra from every source on the same cores.
//
// Usage: sparse DATASETS [WORKLOAD...]
#include <apsp/solve.h>
#include <fmt/core.h>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

#include "engine/runtime/monitor.h"
#include "score.h"
#include "workloads.h"

namespace apsp::bench {
namespace {

/// The least ratios to Boost. The whole matrix is timed only where it has one.
struct Targets {
  std::optional<double> summary = {};
  std::optional<double> matrix = {};
};

const std::map<std::string, Targets> kTargets{
    {"Sydney", {50, 15}}, {"ChicagoRegional", {50, 15}}, {"NewYork", {150}}, {"random-20000", {1}}};

/// Boost gets the same exact integers as the solver, and its fastest graph type.
class Peer {
 public:
  explicit Peer(const Graph& graph) {
    std::vector<std::pair<Vertex, Vertex>> ends;
    std::vector<Arc> arcs;
    ArcReader<std::int64_t> read(graph);
    for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
      const Arcs<std::int64_t> out = read(tail);
      for (const Vertex head : out.heads) ends.emplace_back(tail, head);
      for (const std::int64_t weight : out.weights) arcs.push_back({weight});
    }
    graph_ = Boost(boost::edges_are_sorted, ends.begin(), ends.end(), arcs.begin(),
                   static_cast<Vertex>(graph.vertices()));
  }

  void search(Vertex source, std::vector<std::int64_t>& row) const {
    row.resize(num_vertices(graph_));
    boost::dijkstra_shortest_paths_no_color_map(
        graph_, source, boost::weight_map(get(&Arc::weight, graph_)).distance_map(row.data()));
  }

  /// The time for every source, from that of an evenly spread sample.
  double seconds(std::size_t samples) const {
    const std::size_t n = num_vertices(graph_);
    const Stopwatch watch;
    const int threads = thread_count({});
    std::vector<cpu::Private<std::vector<std::int64_t>>> rows(threads);
    cpu::parallel_for(samples, threads, [&](std::size_t i, int worker) {
      search(static_cast<Vertex>(i * n / samples), rows[worker].value);
    });
    return watch.seconds() / fraction(samples, n);
  }

 private:
  struct Arc {
    std::int64_t weight;
  };
  using Boost = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc,
                                                   boost::no_property, Vertex, Vertex>;
  Boost graph_;
};

void check_rows(RowSource& ours, const Peer& peer) {
  const Description& table = ours.description();
  const std::size_t n = table.columns.size();
  const double scale = std::pow(10, table.decimals.value());
  std::vector<Vertex> rows;
  for (Vertex v = 0; v < n; v += n / 16 + 1) rows.push_back(v);
  const DenseMatrix found(table.type, rows.size(), n);
  ours.read_rows(rows, found);
  const auto scaled = [&](auto distance) { return std::llround(distance * scale); };
  std::vector<std::int64_t> expected;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    peer.search(rows[i], expected);
    for (std::size_t j = 0; j < n; ++j) {
      const std::optional<Number> entry = found.at(i, j);
      if ((entry ? std::visit(scaled, *entry) : kNoPath<std::int64_t>) != expected[j]) {
        throw Error(fmt::format("the distance from {} to {} differs from Boost's", rows[i], j));
      }
    }
  }
}

/// The best of two to five runs, as many as fit two seconds. The last run's rows are checked.
double best_seconds(const Peer& peer, const auto& solve) {
  double best = kNoPath<double>;
  const Stopwatch all;
  for (int run = 1;; ++run) {
    const Stopwatch watch = from_nothing();
    auto rows = solve();
    best = std::min(best, watch.seconds());
    if (run == 5 || (run > 1 && all.seconds() > 2)) {
      check_rows(rows, peer);
      return best;
    }
  }
}

void race(const std::string& name, const Graph& graph) {
  const Targets targets = kTargets.contains(name) ? kTargets.at(name) : Targets();
  const Peer peer(graph);
  const std::size_t samples =
      std::min(graph.vertices(), round_up(100'000'000 / (data_of(graph).arcs + 1) + 1,
                                          static_cast<std::size_t>(thread_count({}))));
  const double boost = peer.seconds(samples);
  const std::string boost_name = fmt::format("Boost's Dijkstra from {} sources", samples);
  const auto summary = [&] {
    Solver solver(graph, {.device = Device::kCpu});
    solver.summary();
    return solver;
  };
  const auto matrix = [&] { return solve(graph, {.device = Device::kCpu}); };
  faster(name + ", summary", best_seconds(peer, summary), boost_name, boost, targets.summary);
  if (targets.matrix) {
    faster(name + ", whole matrix", best_seconds(peer, matrix), boost_name, boost, targets.matrix);
  }
}

void run(const Arguments& arguments) {
  for_each_workload(arguments, {"ChicagoRegional", "Sydney", "NewYork", "random-20000"}, race);
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
