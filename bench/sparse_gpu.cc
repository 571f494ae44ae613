// The summary of sparse graphs on the GPU, stage by stage, without CUDA's start. It is checked
// against the diameter that the CPU finds by bounds, and sampled rows against Boost.Graph.
//
// Usage: sparse_gpu DATASETS [WORKLOAD...]
#include <apsp/solve.h>
#include <apsp/stats.h>
#include <fmt/core.h>

#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "engine/table/reduction.h"
#include "kernels/cpu/parallel.h"
#include "kernels/cuda/device.h"
#include "score.h"
#include "support/oracle.h"
#include "workloads.h"

namespace apsp::bench {
namespace {

constexpr std::size_t kSampledRows = 8;
constexpr std::size_t kMostSweptAgain = 1'000'000;
const std::map<std::string, double> kTargetSeconds{
    {"NewYork", 0.3}, {"country-4", 45}, {"grid-1000", 30}};

/// When each stage ended.
struct Timeline {
  double prepared = 0;
  double contracted = 0;
  double planned = 0;
  double solved = kNoPath<double>;
};

/// A summary keeps no row's figures, so this sweeps again.
void check_rows(const Graph& graph, Solver& solver, const Summary& summary) {
  const Reduction found = reduce_rows(solver, {});
  std::uint64_t pairs = 0;
  for (const RowFigures& row : found.rows) pairs += row.reached;
  if (pairs != summary.reachable_pairs) throw Error("the rows do not add up to the summary");
  const test::Oracle oracle(test::sample_of(graph));
  cpu::parallel_for(kSampledRows, thread_count({}), [&](std::size_t sample, int) {
    const auto source = static_cast<Vertex>(sample * (graph.vertices() - 1) / (kSampledRows - 1));
    std::vector<test::Exact> row = oracle.row(source);
    std::erase(row, kNoPath<test::Exact>);
    const RowFigures& figures = found.rows[source];
    const auto farthest = number_as<test::Exact>(figures.farthest.value_or(Number()));
    if (figures.reached + 1 != row.size() ||
        std::abs(farthest - std::ranges::max(row)) > 1e-12 * farthest) {
      throw Error(fmt::format("the figures of row {} differ from Boost's", source));
    }
  });
}

Timeline summarise(const std::string& name, const Graph& graph, bool checked) {
  Timeline ends;
  const Stopwatch watch = from_nothing();
  const auto progress = [&](std::string_view stage, double) {
    if (stage == "contracting") ends.contracted = watch.seconds();
  };
  const auto log = [&](std::string_view) {
    if (ends.prepared == 0) ends.prepared = watch.seconds();
  };
  Solver solver(graph, {.device = Device::kCuda,
                        .method = Method::kSparse,
                        .control = {.progress = progress, .log = log}});
  ends.planned = watch.seconds();
  const Summary summary = solver.summary();
  ends.solved = watch.seconds();
  if (!checked) return ends;
  if (summary.diameter != diameter(graph, {.device = Device::kCpu}).diameter) {
    throw Error("the diameter of " + name + " is wrong");
  }
  if (graph.vertices() <= kMostSweptAgain) check_rows(graph, solver, summary);
  return ends;
}

/// Shows the best of up to three runs within five seconds.
void measure(const std::string& name, const Graph& graph) {
  Timeline best;
  const Stopwatch all;
  for (int run = 0; run < 3 && all.seconds() < 5; ++run) {
    const Timeline ends = summarise(name, graph, run == 0);
    if (ends.solved < best.solved) best = ends;
  }
  const auto target = kTargetSeconds.find(name);
  takes(name + ", summary", best.solved,
        fmt::format("of which prepare {}, contract {}, lay out {}, GPU {}", duration(best.prepared),
                    duration(best.contracted - best.prepared),
                    duration(best.planned - best.contracted), duration(best.solved - best.planned)),
        target == kTargetSeconds.end() ? std::nullopt : std::optional(target->second));
}

void run(const Arguments& arguments) {
  cuda::start();
  for_each_workload(
      arguments, {"ChicagoRegional", "Sydney", "email-Enron", "NewYork", "grid-1000", "country-4"},
      measure);
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
