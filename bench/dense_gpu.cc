// Times blocked Floyd-Warshall on the GPU, on complete graphs with random weights, and checks
// sampled rows of each answer.
//
//   dense_gpu [TYPE:N[:VARIANT]]...
//
// TYPE is i16, i32, i64, f32 or f64. VARIANT is `small` or `large` (tiles), `undirected`, or for
// i32 `host` (apsp::solve, from a matrix in pageable memory to another) or `call`
// (floyd_warshall_cuda, by the host's clock).
#include <apsp/floyd_warshall.h>
#include <apsp/solve.h>
#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/parallel.h"
#include "kernels/cuda/array.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/floyd_warshall.h"
#include "kernels/cuda/transfer.h"
#include "score.h"

namespace apsp::bench {
namespace {

constexpr std::size_t kSampledRows = 16;

struct Job {
  std::string type;
  std::size_t n = 0;
  std::string variant;

  bool operator==(const Job&) const = default;
};

/// In T relaxations a second, for an H100 or H200. The first is 0.5 ms.
const std::pair<Job, double> kTargetRates[] = {
    {{"i32", 1024, ""}, 2.15},         {{"i32", 4096, ""}, 13},
    {{"i32", 16384, ""}, 15.5},        {{"i16", 16384, ""}, 28},
    {{"f32", 16384, ""}, 13.5},        {{"i32", 16384, "undirected"}, 27},
    {{"i16", 16384, "undirected"}, 48}};
constexpr double kLeastSymmetryGain = 1.7;
constexpr double kMostHostSeconds = 0.15;  // beyond the kernels
const std::map<std::size_t, double> kMostCallSeconds{{1024, 0.45e-3}, {4096, 5.2e-3}};

/// Weights are a hash of their place, so that checking needs no copy of the matrix.
template <class T>
T weight(const Job& job, bool undirected, std::size_t i, std::size_t j) {
  if (i == j) return 0;
  if (undirected && i > j) std::swap(i, j);
  std::uint64_t bits = (i * job.n + j) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93 >> 32;
  return static_cast<T>(1 + (bits * (sizeof(T) == 2 ? 1000 : 100'000'000) >> 32));
}

template <class T>
void fill(const Job& job, std::size_t first, View<T> rows) {
  const bool undirected = job.variant == "undirected";
  for (std::size_t i = 0; i < rows.rows; ++i) {
    for (std::size_t j = 0; j < job.n; ++j) {
      rows.row(i)[j] = weight<T>(job, undirected, first + i, j);
    }
  }
}

/// With positive weights, a row is right exactly if its source is at 0 and each other entry is the
/// least over its incoming arcs. `d` is host or device memory.
template <class T>
void check_rows(const Job& job, View<T> d, const cuda::Stream& stream) {
  const std::size_t n = job.n;
  const bool undirected = job.variant == "undirected";
  const double tolerance = std::is_same_v<T, float> ? 1e-5 : 0;
  const auto source = [&](std::size_t sample) { return sample * (n - 1) / (kSampledRows - 1); };
  std::vector<T> rows(kSampledRows * n);
  for (std::size_t s = 0; s < kSampledRows; ++s) {
    stream.copy_bytes(&rows[s * n], d.row(source(s)), n * sizeof(T));
  }
  stream.wait();
  std::vector<double> reach(rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at) reach[at % n * kSampledRows + at / n] = rows[at];
  std::atomic<std::size_t> wrong = 0;
  cpu::parallel_for(n, thread_count({}), [&](std::size_t j, int) {
    double least[kSampledRows];
    std::ranges::fill(least, kNoPath<double>);
    for (std::size_t k = 0; k < n; ++k) {
      const double arc = k == j ? kNoPath<double> : weight<T>(job, undirected, k, j);
#pragma omp simd
      for (std::size_t s = 0; s < kSampledRows; ++s) {
        const double through = reach[k * kSampledRows + s] + arc;
        least[s] = through < least[s] ? through : least[s];
      }
    }
    for (std::size_t s = 0; s < kSampledRows; ++s) {
      const double expected = j == source(s) ? 0 : least[s];
      if (!(std::abs(reach[j * kSampledRows + s] - expected) <= tolerance * expected)) ++wrong;
    }
  });
  if (wrong > 0) throw Error(fmt::format("{} sampled entries are wrong", wrong.load()));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];
}

int repeats(const Job& job) { return job.n <= 4096 ? 15 : job.n <= 16384 ? 3 : 1; }

template <class T>
double time_kernels(const Job& job) {
  const cuda::Tiles tiles = job.variant == "small"   ? cuda::Tiles::kSmall
                            : job.variant == "large" ? cuda::Tiles::kLarge
                                                     : cuda::Tiles::kAuto;
  cuda::Stream stream;
  stream.scratch(cuda::floyd_warshall_scratch_bytes(job.n, sizeof(T)));
  cuda::Array<T> memory;
  const View<T> d = memory.as_matrix(job.n, job.n);
  cuda::Transfer transfer(thread_count({}));
  std::vector<double> seconds(repeats(job));
  for (double& taken : seconds) {
    transfer.upload_with(d, stream, [&](auto first, auto rows) { fill(job, first, rows); });
    cuda::Event before;
    cuda::Event after;
    before.record(stream);
    cuda::floyd_warshall(d, stream, [](double) {}, job.variant == "undirected", tiles);
    after.record(stream);
    taken = after.seconds_since(before);
  }
  check_rows(job, d, stream);
  return median(seconds);
}

/// What a user's program does. Each run pays for its own result, device and pinned memory.
double time_from_host(const Job& job) {
  const DenseMatrix weights(ValueType::kI32, job.n, job.n);
  cpu::parallel_for(job.n, thread_count({}), [&](std::size_t i, int) {
    fill(job, i, view_of<std::int32_t>(weights.slice(i, 1)));
  });
  std::vector<double> seconds(repeats(job));
  for (double& taken : seconds) {
    const Stopwatch watch;
    const Result result = solve(Graph::from_matrix(weights), {.device = Device::kCuda});
    taken = watch.seconds();
    if (&taken == &seconds.back()) {
      check_rows(job, view_of<std::int32_t>(result.matrix()), cuda::Stream());
    }
  }
  return median(seconds);
}

double time_call(const Job& job) {
  const cuda::Stream stream;
  cuda::Array<std::int32_t> memory;
  const View<std::int32_t> d = memory.as_matrix(job.n, job.n);
  cuda::Transfer transfer(thread_count({}));
  std::vector<double> seconds(repeats(job));
  for (double& taken : seconds) {
    transfer.upload_with(d, stream, [&](auto first, auto rows) { fill(job, first, rows); });
    const Stopwatch watch;
    floyd_warshall_cuda({d.data, job.n, d.pitch}, stream.handle());
    taken = watch.seconds();
  }
  check_rows(job, d, stream);
  return median(seconds);
}

/// A relaxation takes a minimum, and a multiprocessor issues 64 of those, on 32 bits, in a clock.
double peak_words_per_second() {
  int multiprocessors = 0;
  int kilohertz = 0;
  if (cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0) != cudaSuccess ||
      cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0) != cudaSuccess) {
    throw Error("the card does not give its clock");
  }
  return 64e3 * multiprocessors * kilohertz;
}

template <class T>
void measure(const Job& job) {
  const Job directed{job.type, job.n, ""};
  const std::string work =
      fmt::format("{}, n = {}{}{}", job.type, job.n, job.variant.empty() ? "" : ", ", job.variant);
  if (job.variant == "host") {
    const double kernels = time_kernels<T>(directed);
    const double seconds = time_from_host(job);
    return score(work + " to host", seconds, "the kernels, " + duration(kernels),
                 1e3 * (seconds - kernels), " ms", " more", {.most = 1e3 * kMostHostSeconds});
  }
  if (job.variant == "call") {
    const auto most = kMostCallSeconds.find(job.n);
    return takes(work, time_call(job), "the kernels, " + duration(time_kernels<T>(directed)),
                 most == kMostCallSeconds.end() ? std::nullopt : std::optional(most->second));
  }
  Target target;
  for (const auto& [known, rate] : kTargetRates) {
    if (known == job) target.least = rate;
  }
  const double seconds = time_kernels<T>(job);
  const double tera = 1e-12 * std::pow(job.n, 3) / seconds;
  const double ceiling = 1e-12 * peak_words_per_second() * 4 / sizeof(T);
  const bool undirected = job.variant == "undirected";
  if (sizeof(T) <= 4 && !undirected) {
    return score(work, seconds, fmt::format("the ceiling, {} T/s", rounded(ceiling)), tera, " T/s",
                 fmt::format(", {} %", rounded(100 * tera / ceiling)), target);
  }
  score(work, seconds, "", tera, " T/s", "", target);
  if (undirected) faster(work, seconds, "directed", time_kernels<T>(directed), kLeastSymmetryGain);
}

void run_job(std::string text) {
  std::ranges::replace(text, ':', ' ');
  Job job;
  std::istringstream(text) >> job.type >> job.n >> job.variant;
  const std::string variants[] = {"", "small", "large", "undirected"};
  const bool from_host = (job.variant == "host" || job.variant == "call") && job.type == "i32";
  if (job.n > 0 && (from_host || std::ranges::count(variants, job.variant) > 0)) {
    if (job.type == "i16") return measure<std::int16_t>(job);
    if (job.type == "i32") return measure<std::int32_t>(job);
    if (job.type == "i64") return measure<std::int64_t>(job);
    if (job.type == "f32") return measure<float>(job);
    if (job.type == "f64") return measure<double>(job);
  }
  throw InputError(
      "usage: dense_gpu [i16|i32|i64|f32|f64:N[:small|large|undirected|host|call]]...");
}

void run(Arguments jobs) {
  if (jobs.empty()) {
    jobs = {"i32:1024",
            "i32:1024:call",
            "i32:4096",
            "i32:4096:call",
            "i32:16384",
            "i16:16384",
            "f32:16384",
            "i64:16384",
            "f64:16384",
            "i32:46500",
            "i32:16384:host",
            "i32:16384:undirected",
            "i16:16384:undirected"};
  }
  cuda::start();
  std::ranges::for_each(jobs, run_job);
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
