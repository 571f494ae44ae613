// The whole matrix of a part of New York, left on the GPU: from a graph that nothing is prepared
// for, with the matrix's allocation, without CUDA's start. Sampled rows are checked against
// Boost.Graph.
//
// Usage: result_gpu DATASETS
#include <apsp/solve_cuda.h>

#include "engine/runtime/monitor.h"
#include "kernels/cpu/parallel.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/stream.h"
#include "score.h"
#include "support/oracle.h"
#include "workloads.h"

namespace apsp::bench {
namespace {

constexpr std::size_t kPartVertices = 126'000;
constexpr std::size_t kSampledRows = 64;
constexpr double kTargetSeconds = 0.25;

/// The vertices that are the fewest edges from the first, numbered in their old order.
test::Sample part_of(const Graph& roads) {
  ArcReader<std::int64_t> read(roads);
  std::vector<Vertex> found = {0};
  std::vector<Vertex> number(roads.vertices(), kNoVertex);
  number[0] = 0;
  for (std::size_t i = 0; found.size() < kPartVertices; ++i) {
    for (const Vertex head : read(found.at(i)).heads) {
      if (found.size() < kPartVertices && std::exchange(number[head], 0) != 0)
        found.push_back(head);
    }
  }
  std::ranges::sort(found);
  for (Vertex v = 0; v < found.size(); ++v) number[found[v]] = v;
  test::Sample part{.vertices = kPartVertices, .traits = {.directed = false}};
  for (const Vertex tail : found) {
    const Arcs<std::int64_t> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      if (arcs.heads[a] < tail || number[arcs.heads[a]] == kNoVertex) continue;
      part.edges.tails.push_back(number[tail]);
      part.edges.heads.push_back(number[arcs.heads[a]]);
      std::get<std::vector<std::int64_t>>(part.edges.weights).push_back(arcs.weights[a]);
    }
  }
  return part;
}

void check_rows(const test::Oracle& oracle, const CudaResult& result) {
  if (result.description.type != ValueType::kI32) throw Error("the entries are not i32");
  cpu::parallel_for(kSampledRows, thread_count({}), [&](std::size_t sample, int) {
    const std::size_t source = sample * (kPartVertices - 1) / (kSampledRows - 1);
    std::vector<std::int32_t> row(kPartVertices);
    const cuda::Stream stream;
    stream.copy_bytes(row.data(),
                      static_cast<std::int32_t*>(result.entries.get()) + source * row.size(),
                      row.size() * sizeof row[0]);
    stream.wait();
    if (!std::ranges::equal(row, oracle.row(static_cast<Vertex>(source)))) {
      throw Error(fmt::format("row {} differs from Boost's", source));
    }
  });
}

void run(const Arguments& arguments) {
  if (arguments.size() != 1) throw InputError("give the folder of datasets");
  const test::Sample part = part_of(new_york(arguments[0]));
  const test::Oracle oracle(part);
  cuda::start();
  const auto seconds_for = [&](const Graph& graph) {
    const Stopwatch watch;
    const CudaResult result = solve_cuda(graph);
    const double seconds = watch.seconds();
    check_rows(oracle, result);
    return seconds;
  };
  double fresh = kNoPath<double>;
  double again = fresh;
  for (int run = 0; run < 3; ++run) {
    const Graph graph = part.graph();
    fresh = std::min(fresh, seconds_for(graph));
    again = std::min(again, seconds_for(graph));
  }
  takes("126,000 vertices of NewYork, matrix left on the GPU", fresh,
        "once the graph is prepared, " + duration(again), kTargetSeconds);
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
