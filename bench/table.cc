// A table of 10,000 x 10,000 random vertices of a road network that has answered one before, on the
// CPU, with the matrix's allocation. Sampled rows are checked against Boost.Graph.
//
// Usage: table DATASETS [WORKLOAD...]
#include <apsp/solve.h>

#include <random>

#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"
#include "kernels/cpu/parallel.h"
#include "score.h"
#include "support/oracle.h"
#include "workloads.h"

namespace apsp::bench {
namespace {

constexpr std::size_t kSide = 10'000;
constexpr std::size_t kSampledRows = 4;
constexpr int kTargetCores = 16;
const std::map<std::string, double> kTargetSeconds{{"NewYork", 0.09}, {"country-4", 0.9}};

std::vector<Vertex> drawn(const Graph& graph, std::mt19937_64& random) {
  std::vector<Vertex> vertices = first_rows(graph.vertices());
  std::ranges::shuffle(vertices, random);
  vertices.resize(std::min(kSide, vertices.size()));
  return vertices;
}

void check_rows(const Result& result) {
  const Description& table = result.description();
  const test::Oracle oracle(test::sample_of(table.graph));
  cpu::parallel_for(kSampledRows, thread_count({}), [&](std::size_t sample, int) {
    const std::size_t i = sample * table.rows.size() / kSampledRows;
    const std::vector<test::Exact> row = oracle.row(table.rows[i]);
    for (std::size_t j = 0; j < table.columns.size(); ++j) {
      const std::optional<Number> entry = result.matrix().at(i, j);
      if ((entry ? number_as<test::Exact>(*entry) : kNoPath<test::Exact>) != row[table.columns[j]])
        throw Error(fmt::format("entry {}, {} differs from Boost's", i, j));
    }
  });
}

void measure(const std::string& name, const Graph& graph) {
  constexpr int kTables = 6;
  std::mt19937_64 random(1);
  std::vector<double> seconds;
  for (int table = 1; table <= kTables; ++table) {
    const Options options{
        .device = Device::kCpu, .from = drawn(graph, random), .to = drawn(graph, random)};
    const Stopwatch watch;
    const Result result = solve(graph, options);
    seconds.push_back(watch.seconds());
    if (table == kTables) check_rows(result);
  }
  const bool is_held = kTargetSeconds.contains(name) && thread_count({}) >= kTargetCores;
  takes(name + ", a table of 10,000 x 10,000, prepared", std::ranges::min(seconds),
        "the first, which prepares it, " + duration(seconds.front()),
        is_held ? std::optional(kTargetSeconds.at(name)) : std::nullopt);
}

void run(const Arguments& arguments) {
  for_each_workload(arguments, {"NewYork", "country-4"}, measure);
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
