// Times the in-place and batch calls, and checks some of each answer against Boost.Graph.
//
//   batch [--cuda]
#include <apsp/floyd_warshall.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/graph/graph_data.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "score.h"
#include "support/families.h"

#ifdef APSP_HAS_CUDA
#include "kernels/cuda/array.h"
#endif

namespace apsp::bench {
namespace {

using std::size_t;
using test::Shape;

struct Job {
  Device device;
  ValueType type;
  size_t count;
  size_t fewest_vertices;
  size_t most_vertices;
  Shape shape;
  std::int64_t heaviest;
  bool whole = true;
  Target target = {};  ///< Microseconds a graph on the CPU; T relaxations a second on the GPU.
};

/// A few different graphs, repeated to make the batch.
struct Pattern {
  explicit Pattern(const Job& job) {
    test::Random random(1);
    while (samples.size() < std::min<size_t>(job.count, 32)) {
      const size_t n = test::draw(random, job.fewest_vertices, job.most_vertices);
      test::Sample sample = test::make_sample(job.shape, n, true, random);
      test::weigh(sample, [&] { return test::draw(random, 1, job.heaviest); });
      samples.push_back(test::divided(std::move(sample), job.whole ? 1 : 7));
      const auto matrix = std::get<DenseMatrix>(data_of(as_matrix(samples.back(), job.type)).form);
      offsets.push_back(bytes.size());
      bytes.append(static_cast<const char*>(matrix.data()), n * n * size_of(job.type));
    }
  }

  bool is_solved_in(char* entries, ValueType type) const {
    const double tolerance = type == ValueType::kF32 ? 1e-5 : type == ValueType::kF64 ? 1e-12 : 0;
    for (size_t g = 0; g < samples.size(); ++g) {
      const size_t n = samples[g].vertices;
      const DenseMatrix found(type, n, n, entries + offsets[g], n);
      const test::Oracle oracle(samples[g]);
      for (const size_t i : {size_t{0}, n / 2, n - 1}) {
        const std::vector<test::Exact> row = oracle.row(i);
        for (size_t j = 0; j < n; ++j) {
          const auto entry = number_as<test::Exact>(found.at(i, j).value_or(kNoPath<double>));
          if (entry != row[j] && !(std::abs(entry / row[j] - 1) <= tolerance)) return false;
        }
      }
    }
    return true;
  }

  std::vector<test::Sample> samples;
  std::vector<size_t> offsets;
  std::string bytes;
};

/// Room for the batch on the job's device.
class Memory {
 public:
  Memory(Device device, size_t bytes) {
    if (device == Device::kCpu) host_.resize(bytes);
    start_ = host_.data();
#ifdef APSP_HAS_CUDA
    if (device == Device::kCuda) start_ = device_.reserve(bytes);
#endif
  }

  char* start() const { return start_; }

  void copy(char* to, const char* from, size_t bytes) const {
    if (!host_.empty()) std::memcpy(to, from, bytes);
#ifdef APSP_HAS_CUDA
    if (host_.empty()) {
      const cuda::Stream stream(nullptr);
      stream.copy_bytes(to, from, bytes);
      stream.wait();
    }
#endif
  }

 private:
  std::string host_;
#ifdef APSP_HAS_CUDA
  cuda::Array<char> device_;
#endif
  char* start_;
};

void measure(const Job& job) {
  Pattern pattern(job);
  const size_t period = pattern.bytes.size();
  const size_t repeats = job.count / pattern.samples.size();
  const Memory memory(job.device, repeats * period);
  std::vector<SquareMatrix> matrices;
  double relaxations = 0;
  for (size_t g = 0; g < job.count; ++g) {
    const size_t kind = g % pattern.samples.size();
    const size_t n = pattern.samples[kind].vertices;
    char* const first = memory.start() + g / pattern.samples.size() * period;
    matrices.emplace_back(job.type, first + pattern.offsets[kind], n, n);
    relaxations += 1.0 * n * n * n;
  }

  double seconds = kNoPath<double>;
  for (int trial = 0; trial < 5; ++trial) {
    memory.copy(memory.start(), pattern.bytes.data(), period);
    for (size_t done = 1; done < repeats; done *= 2) {
      memory.copy(memory.start() + done * period, memory.start(),
                  std::min(done, repeats - done) * period);
    }
    const Stopwatch watch;
    if (job.device == Device::kCuda) {
      floyd_warshall_batch_cuda(matrices);
    } else {
      floyd_warshall_batch(matrices);
    }
    seconds = std::min(seconds, watch.seconds());
  }
  memory.copy(pattern.bytes.data(), memory.start() + (repeats - 1) * period, period);
  if (!pattern.is_solved_in(pattern.bytes.data(), job.type)) throw Error("a distance is wrong");

  std::string sizes = std::to_string(job.fewest_vertices);
  if (job.most_vertices > job.fewest_vertices) sizes += fmt::format(" to {}", job.most_vertices);
  const std::string work =
      fmt::format("{} graphs of {} vertices, {}, {} up to {}", job.count, sizes, name(job.type),
                  job.whole ? "whole" : "sevenths", job.heaviest);
  if (job.device == Device::kCuda) {
    score(work, seconds, "", relaxations / seconds / 1e12, " T/s", "", job.target);
  } else {
    score(work, seconds, "", seconds * 1e6 / job.count, " µs", " a graph", job.target);
  }
}

void run(const Arguments& arguments) {
  using enum Device;
  using enum ValueType;
  using enum test::Shape;
  const std::vector<Job> jobs = {
      {kCpu, kI32, 100'000, 15, 35, kGrid, 9, true, {.most = 5}},
      {kCpu, kF64, 100'000, 15, 35, kGrid, 1000, false, {.most = 5}},
      {kCpu, kI32, 512, 10, 350, kGrid, 9},
      {kCuda, kI32, 4096, 350, 350, kComplete, 100, true, {.least = 5}},
      {kCuda, kI32, 4096, 350, 350, kComplete, 1'000'000, true, {.least = 5}},
      {kCuda, kF32, 4096, 350, 350, kComplete, 1'000'000, false, {.least = 5}},
      {kCuda, kF64, 4096, 350, 350, kComplete, 1'000'000, false},
      {kCuda, kI32, 16'384, 10, 350, kGrid, 9}};
  for (const Job& job : jobs) {
    if (job.device == (arguments == Arguments{"--cuda"} ? kCuda : kCpu)) measure(job);
  }
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
