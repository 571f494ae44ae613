// What a heatmap and a report cost, as multiples of the plain summary. Each time runs from the
// graph in memory to the file's bytes.
//
// Usage: pictures DATASETS [--cuda] [WORKLOAD...]
#include <apsp/apsp.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <functional>

#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "score.h"
#include "workloads.h"

namespace apsp::bench {
namespace {

/// Adds up one row of blocks from the rows themselves.
void check_means(RowSource& source, const Heatmap& map) {
  const std::size_t n = map.rows.size();
  const std::size_t size = map.means.rows();
  const std::size_t block = size / 3;
  const std::size_t first = ceil_div(block * n, size);
  const auto rows = std::span(map.rows).subspan(first, ceil_div((block + 1) * n, size) - first);
  std::vector<long double> sums(size);
  std::vector<long double> counts(size);
  const DenseMatrix entries(source.description().type, rows.size(), n);
  source.read_rows(rows, entries);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      const std::optional<Number> entry = entries.at(i, map.columns[j]);
      sums[j * size / n] += entry ? number_as<long double>(*entry) : 0;
      counts[j * size / n] += entry ? 1 : 0;
    }
  }
  for (std::size_t j = 0; j < size; ++j) {
    const double mean = map.means.row<double>(block)[j];
    if (counts[j] == 0 ? !std::isinf(mean)
                       : !(std::abs(sums[j] / counts[j] - mean) <= 1e-12 * mean)) {
      throw Error(fmt::format("the mean of block {}, {} is wrong", block, j));
    }
  }
}

struct Job {
  const char* title;
  double target;
  std::function<void(Solver&)> work;
  double seconds = kNoPath<double>;
};

void race_pictures(const std::string& name, const Graph& graph, Device device) {
  Heatmap map;
  const auto draw = [&](Order order) {
    return [&map, order](Solver& solver) { to_png(map = heatmap(solver, {.order = order})); };
  };
  std::array<Job, 4> jobs = {Job{"the summary", 1, [](Solver& solver) { solver.summary(); }},
                             Job{"heatmap", 2, draw(Order::kFile)},
                             Job{"clustered heatmap", 2, draw(Order::kCluster)},
                             Job{"report", 8, [](Solver& solver) { html_report(solver); }}};
  // In turns, and the best of up to seven within two seconds.
  const Stopwatch all;
  for (int turn = 0; turn < 7 && all.seconds() < 2; ++turn) {
    for (Job& job : jobs) {
      map = {};
      const Stopwatch watch = from_nothing();
      Solver solver(graph, {.device = device});
      job.work(solver);
      job.seconds = std::min(job.seconds, watch.seconds() - solver.timings().start);
      if (turn == 0 && !map.rows.empty()) check_means(solver, map);
    }
  }
  for (const Job& job : std::span(jobs).subspan(1)) {
    costs(name + ", " + job.title, job.seconds, jobs[0].title, jobs[0].seconds, job.target);
  }
}

void run(Arguments arguments) {
  const Device device = std::erase(arguments, "--cuda") > 0 ? Device::kCuda : Device::kCpu;
  Solver(workload("grid-8", ""), {.device = device}).summary();
  const Arguments on_gpu = {"Sydney", "email-Enron", "NewYork"};
  const Arguments on_cpu = {"rome99.gr", "Sydney", "email-Enron", "complete-4096"};
  for_each_workload(
      arguments, device == Device::kCuda ? on_gpu : on_cpu,
      [&](const auto& name, const Graph& graph) { race_pictures(name, graph, device); });
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
