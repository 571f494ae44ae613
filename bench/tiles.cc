// The dense method in tiles against the same in memory, on a seeded complete graph with int32
// weights. Rates are n^3 over the seconds of a summary.
//
//   tiles cpu N FOLDER   --memory is a quarter of the matrix, which is read from a file in FOLDER
//   tiles cuda N         --device-memory is a quarter of the matrix
#include <apsp/read_graph.h>
#include <apsp/solve.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <filesystem>
#include <string>

#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/table/reduction.h"
#include "io/generate.h"
#include "io/output/graph_writers.h"
#include "score.h"

namespace apsp::bench {
namespace {

constexpr io::RandomWeights kWeights{.heaviest = 100'000'000};

/// Past the limit on the edges of a generated graph too.
Graph complete_in_memory(std::size_t n) {
  const DenseMatrix weights(ValueType::kI32, n, n);
  cpu::parallel_for(n, thread_count({}), [&](std::size_t i, int) {
    auto* row = weights.row<std::int32_t>(i);
    for (std::size_t j = 0; j < n; ++j) {
      std::uint64_t mixed = (i * n + j + 1) * 0x9e3779b97f4a7c15;
      mixed = (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9;
      row[j] = static_cast<std::int32_t>(1 + ((mixed >> 32) * kWeights.heaviest >> 32));
    }
  });
  return Graph::from_matrix(weights);
}

struct Measured {
  double seconds;
  std::vector<Int128> sums;
};

Measured measure(const Graph& graph, Device device, Control control) {
  control.log = [](std::string_view figures) {
    if (figures.starts_with("chose") || figures.starts_with("tiles"))
      fmt::print(stderr, "{}\n", figures);
  };
  Solver solver(graph, {.device = device, .method = Method::kDense, .control = control});
  Measured measured{};
  for (const RowFigures& figures : reduce_rows(solver, {.sums = true}).rows)
    measured.sums.push_back(figures.scaled_sum);
  measured.seconds = solver.timings().solve;
  return measured;
}

void compare(std::size_t n, const Measured& tiled, const Measured& whole, double target) {
  if (tiled.sums != whole.sums) throw Error("the rows' sums differ from those in memory");
  score(fmt::format("i32, n = {}, held to a quarter of the matrix", n), tiled.seconds,
        "in memory, " + duration(whole.seconds), 100 * whole.seconds / tiled.seconds, " %",
        " as fast", {.least = target});
}

void on_gpu(std::size_t n) {
  const Graph graph = complete_in_memory(n);
  const Measured tiled = measure(graph, Device::kCuda, {.device_memory_bytes = n * n});
  compare(n, tiled, measure(graph, Device::kCuda, {}), 85);
}

void on_cpu(std::size_t n, const std::filesystem::path& folder) {
  const Control quarter{.memory_bytes = n * n, .scratch = folder};
  const std::filesystem::path path = folder / "apsp-bench-tiles.npy";
  io::OutputFile file(path);
  io::write_weight_matrix(io::complete_graph(n, kWeights), ValueType::kI32, file, quarter);
  file.commit();
  const Measured tiled = measure(read_graph(path, {.control = quarter}), Device::kCpu, quarter);
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  score(fmt::format("i32, n = {}, peak resident memory", n), tiled.seconds,
        "the limit, " + format_bytes(1.0 * n * n), 102400.0 * usage.ru_maxrss / n / n, " %",
        " of it", {.most = 100});
  const Measured whole = measure(read_graph(path), Device::kCpu, {});
  std::filesystem::remove(path);
  compare(n, tiled, whole, 80);
}

void run(const Arguments& words) {
  if (words.size() == 2 && words[0] == "cuda") return on_gpu(std::stoul(words[1]));
  if (words.size() == 3 && words[0] == "cpu") return on_cpu(std::stoul(words[1]), words[2]);
  throw InputError("usage: tiles cpu N FOLDER, or tiles cuda N");
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
