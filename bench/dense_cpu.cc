// The dense CPU kernels beside the hardware's ceiling and Boost's Floyd-Warshall, on complete
// directed graphs with random weights.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/floyd_warshall_shortest.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "cpu_ceiling.h"
#include "engine/runtime/monitor.h"
#include "kernels/cpu/buffer.h"
#include "kernels/cpu/floyd_warshall.h"
#include "kernels/cpu/min_plus.h"
#include "kernels/cpu/simd.h"
#include "score.h"

namespace apsp::bench {
namespace {

using std::size_t;

struct Settings {
  std::vector<std::string> parts{"ceiling", "boost", "undirected"};
  std::vector<std::string> types{"i16", "i32", "i64", "f32", "f64"};
  std::vector<size_t> sizes;
  std::string simd = cpu::simd_name();
  int threads = thread_count({});
};

/// A matrix of random whole weights up to 10^8, or 1,000 in 16 bits, with a diagonal of zeros.
template <class T>
struct RandomMatrix {
  RandomMatrix(size_t rows, size_t columns)
      : cells(cpu::allocate<T>(rows * columns)), view{cells.get(), columns, rows, columns} {
    std::mt19937_64 random(rows * columns);
    std::generate_n(view.data, rows * columns,
                    [&] { return T(1 + random() % (sizeof(T) == 2 ? 1000 : 100'000'000)); });
    for (size_t i = 0; i < std::min(rows, columns); ++i) view.row(i)[i] = 0;
  }

  void assign(const RandomMatrix& other) {
    std::copy_n(other.view.data, view.rows * view.columns, view.data);
  }

  cpu::Buffer<T> cells;
  View<T> view;
};

/// The time that `work` takes after `reset`.
double seconds_of(const auto& reset, const auto& work) {
  reset();
  const Stopwatch watch;
  work();
  return watch.seconds();
}

/// The least such time in as many runs as fit 0.3 s.
double best_seconds(int least_runs, const auto& reset, const auto& work) {
  double best = std::numeric_limits<double>::infinity();
  const Stopwatch watch;
  for (int run = 0; run < least_runs || watch.seconds() < 0.3; ++run) {
    best = std::min(best, seconds_of(reset, work));
  }
  return best;
}

struct Race {
  double seconds = std::numeric_limits<double>::infinity();
  double ceiling = 0;
};

/// The best time of `work` and the best ceiling. They take turns, for equally long, so that a
/// machine whose speed drifts treats both alike.
template <class T>
Race race_ceiling(int threads, const auto& reset, const auto& work) {
  using Length = std::conditional_t<sizeof(T) == 2, std::uint16_t, T>;
  Race best;
  const Stopwatch watch;
  for (int turn = 0; turn < 4 || watch.seconds() < 0.3; ++turn) {
    const double seconds = seconds_of(reset, work);
    best.seconds = std::min(best.seconds, seconds);
    best.ceiling = std::max(best.ceiling, cpu_ceiling<Length>(cpu::simd_bytes(), threads, seconds));
  }
  return best;
}

/// Integers must be equal. Floats may differ by the rounding of a few dozen additions.
template <class T>
void check_row(size_t i, const T* row, const auto* expected, size_t columns) {
  for (size_t j = 0; j < columns; ++j) {
    const double want = expected[j];
    if (std::abs(row[j] - want) <= 32 * std::numeric_limits<T>::epsilon() * want) continue;
    throw std::runtime_error(fmt::format("entry ({}, {}) is {}, not {}", i, j, row[j], want));
  }
}

template <class T>
std::vector<double> dijkstra(View<T> weights, size_t source) {
  std::vector<double> distance(weights.row(source), weights.row(source) + weights.columns);
  std::vector<size_t> open(weights.rows);
  std::iota(open.begin(), open.end(), 0);
  while (!open.empty()) {
    const auto nearest = std::ranges::min_element(open, {}, [&](size_t v) { return distance[v]; });
    const size_t tail = *nearest;
    open.erase(nearest);
    for (const size_t head : open) {
      distance[head] = std::min(distance[head], distance[tail] + weights.row(tail)[head]);
    }
  }
  return distance;
}

template <class T>
class LengthBenchmark {
 public:
  LengthBenchmark(std::string type, const Settings& settings)
      : type_(std::move(type)), settings_(settings) {}

  void run() {
    if (std::ranges::count(settings_.types, type_) == 0) return;
    for (const size_t n : sizes("ceiling", {4096})) against_ceiling(n);
    // Boost takes seconds at 2,048, so unless sizes are named, one type stands for all.
    if (type_ == "i32" || !settings_.sizes.empty()) {
      for (const size_t n : sizes("boost", {5, 25, 128, 350, 2048})) against_boost(n);
    }
    for (const size_t depth : sizes("product", {30, 300, 2000})) skinny_product(depth);
    if (sizeof(T) <= 4 || !settings_.sizes.empty()) {
      for (const size_t n : sizes("undirected", {4096, 8192})) undirected(n);
    }
  }

 private:
  std::vector<size_t> sizes(const char* part, const std::vector<size_t>& usual) const {
    if (std::ranges::count(settings_.parts, part) == 0) return {};
    return settings_.sizes.empty() ? usual : settings_.sizes;
  }

  std::string title(size_t n) const {
    return fmt::format("{}, n = {}, {}", type_, n, cpu::simd_name());
  }

  static void score_fraction(const std::string& work, double relaxations, Race race,
                             Target target) {
    const double rate = relaxations / race.seconds;
    score(work, race.seconds, fmt::format("the ceiling, {} G/s", rounded(race.ceiling / 1e9)),
          100 * rate / race.ceiling, " %", fmt::format(", {} G/s", rounded(rate / 1e9)), target);
  }

  double time_solve(const RandomMatrix<T>& graph, RandomMatrix<T>& d, int least_runs) const {
    return best_seconds(
        least_runs, [&] { d.assign(graph); },
        [&] { cpu::floyd_warshall(d.view, settings_.threads); });
  }

  void against_ceiling(size_t n) {
    const RandomMatrix<T> graph(n, n);
    RandomMatrix<T> d(n, n);
    const Race race = race_ceiling<T>(
        settings_.threads, [&] { d.assign(graph); },
        [&] { cpu::floyd_warshall(d.view, settings_.threads); });
    for (const size_t i : {size_t{0}, n / 3, n - 1}) {
      check_row(i, d.view.row(i), dijkstra(graph.view, i).data(), n);
    }
    Target target;
    if (n == 4096 && cpu::simd_bytes() >= 32) target.least = cpu::simd_bytes() == 64 ? 75 : 70;
    score_fraction(title(n), 1.0 * n * n * n, race, target);
  }

  void against_boost(size_t n) {
    const RandomMatrix<T> graph(n, n);
    RandomMatrix<T> d(n, n);
    const double seconds = time_solve(graph, d, 3);

    RandomMatrix<T> expected(n, n);
    std::vector<T*> rows(n);
    for (size_t i = 0; i < n; ++i) rows[i] = expected.view.row(i);
    const boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS> vertices(n);
    const double boost_seconds = best_seconds(
        1, [&] { expected.assign(graph); },
        [&] {
          boost::floyd_warshall_initialized_all_pairs_shortest_paths(
              vertices, rows, std::less<T>(), boost::closed_plus<T>(kNoPath<T>), kNoPath<T>, T(0));
        });
    for (size_t i = 0; i < n; ++i) check_row(i, d.view.row(i), rows[i], n);

    std::optional<double> target;
    if (n == 128 || n == 350) target = 10;
    if (n == 2048 && type_ == "i32" && settings_.threads >= 2 && cpu::simd_bytes() == 64)
      target = 60;
    faster(title(n), seconds, "Boost's Floyd–Warshall", boost_seconds, target);
  }

  /// A symmetric matrix beside a directed one, in turns.
  void undirected(size_t n) {
    const RandomMatrix<T> directed(n, n);
    const RandomMatrix<T> graph(n, n);
    RandomMatrix<T> d(n, n);
    for (size_t i = 0; i < n; ++i) {
      for (size_t j = 0; j < i; ++j) graph.view.row(i)[j] = graph.view.row(j)[i];
    }
    double full_seconds = kNoPath<double>;
    double seconds = kNoPath<double>;
    for (int turn = 0; turn < 4; ++turn) {
      full_seconds = std::min(full_seconds, time_solve(directed, d, 1));
      seconds = std::min(seconds, time_solve(graph, d, 1));
    }
    for (const size_t i : {size_t{0}, n / 3, n - 1}) {
      check_row(i, d.view.row(i), dijkstra(graph.view, i).data(), n);
    }
    faster(title(n) + ", undirected", seconds, "directed", full_seconds,
           n >= 4096 ? std::optional(1.75) : std::nullopt);
  }

  /// The sparse method's shape, on one thread: a tall matrix times a panel of 256-byte rows.
  void skinny_product(size_t depth) {
    constexpr size_t kRows = 3000;
    constexpr size_t kColumns = 256 / sizeof(T);
    const RandomMatrix<T> a(kRows, depth);
    const RandomMatrix<T> b(depth, kColumns);
    RandomMatrix<T> start(kRows, kColumns);
    RandomMatrix<T> c(kRows, kColumns);
    const Race race = race_ceiling<T>(
        1, [&] { c.assign(start); }, [&] { cpu::min_plus<T>(c.view, a.view, b.view, 1); });
    for (size_t i = kRows - 1; i < kRows; i -= 97) {
      T* row = start.view.row(i);
      for (size_t k = 0; k < depth; ++k) {
        for (size_t j = 0; j < kColumns; ++j) {
          row[j] = std::min<T>(row[j], a.view.row(i)[k] + b.view.row(k)[j]);
        }
      }
      check_row(i, c.view.row(i), row, kColumns);
    }
    score_fraction(fmt::format("{}, product of {} × {} × {}", type_, kRows, kColumns, depth),
                   1.0 * kRows * kColumns * depth, race, {});
  }

  std::string type_;
  const Settings& settings_;
};

void run_all(const Settings& settings) {
  LengthBenchmark<std::int16_t>("i16", settings).run();
  LengthBenchmark<std::int32_t>("i32", settings).run();
  LengthBenchmark<std::int64_t>("i64", settings).run();
  LengthBenchmark<float>("f32", settings).run();
  LengthBenchmark<double>("f64", settings).run();
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) {
  using namespace apsp;
  bench::Settings settings;
  std::vector<std::string> targets;
  cpu::for_each_simd_target([&] { targets.push_back(cpu::simd_name()); });

  CLI::App app("Times the dense CPU kernels.");
  app.add_option("parts", settings.parts)
      ->check(CLI::IsMember({"ceiling", "boost", "product", "undirected"}));
  app.add_option("--type", settings.types)->delimiter(',')->check(CLI::IsMember(settings.types));
  app.add_option("--size", settings.sizes, "Vertices, or the depth of products")
      ->delimiter(',')
      ->check(CLI::PositiveNumber);
  app.add_option("--simd", settings.simd)->check(CLI::IsMember(targets));
  app.add_option("--threads", settings.threads)->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  return bench::benchmark(argc, argv, [&](const bench::Arguments&) {
    cpu::for_each_simd_target([&] {
      if (cpu::simd_name() == settings.simd) bench::run_all(settings);
    });
  });
}
