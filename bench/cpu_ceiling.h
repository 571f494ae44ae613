// The rate of c = min(c, a + b) with c in registers and a and b in L1: what the CPU's vector units
// allow when the lane's own addition and minimum are used. It shares no code with the kernels,
// which can pass it for floats, as they take the minimum in the integer units.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <latch>
#include <numeric>
#include <thread>
#include <vector>

#include "engine/runtime/monitor.h"

namespace apsp::bench {

/// An outer-product update of 6 rows by kWidth vectors of kBytes, as deep as fits 16 KiB.
template <class T, std::size_t kBytes, std::size_t kWidth>
struct OuterProducts {
  using Vector [[gnu::vector_size(kBytes)]] = T;
  static constexpr std::size_t kHeight = 6;
  static constexpr std::size_t kSteps = (16 << 10) / (kWidth * kBytes);

  /// Returns the number of relaxations done.
  [[gnu::always_inline]] static double run(std::size_t passes) {
    alignas(kBytes) std::array<T, (16 << 10) / sizeof(T)> right;
    std::array<T, kSteps * kHeight> left;
    std::iota(right.begin(), right.end(), T(1));
    std::iota(left.begin(), left.end(), T(1));
    Vector best[kHeight][kWidth];
    for (auto& row : best) {
      for (Vector& lanes : row) lanes = Vector{} + T(20000);
    }
    for (std::size_t pass = 0; pass < passes; ++pass) {
      asm volatile("" : : "r"(left.data()), "r"(right.data()) : "memory");  // may have changed
      for (std::size_t step = 0; step < kSteps; ++step) {
#pragma GCC unroll 6
        for (std::size_t i = 0; i < kHeight; ++i) {
#pragma GCC unroll 4
          for (std::size_t j = 0; j < kWidth; ++j) {
            Vector sum;
            std::memcpy(&sum, &right[(step * kWidth + j) * (kBytes / sizeof(T))], kBytes);
            sum += left[step * kHeight + i];
            const Vector old = best[i][j];
            best[i][j] = sum < old ? sum : old;
          }
        }
      }
    }
#pragma GCC unroll 24
    for (std::size_t x = 0; x < kHeight * kWidth; ++x) {
      [[maybe_unused]] const volatile Vector used = best[x / kWidth][x % kWidth];
    }
    return 1.0 * passes * kHeight * right.size();
  }
};

#ifdef __x86_64__
#define APSP_X86_TARGET(features) [[gnu::target(features)]]
#else
#define APSP_X86_TARGET(features)  // vectors of 16 bytes are then NEON's
#endif

template <class T>
APSP_X86_TARGET("avx512bw,avx512dq")
double relax_with_avx512(std::size_t passes) {
  return OuterProducts<T, 64, 4>::run(passes);
}

template <class T>
APSP_X86_TARGET("avx2")
double relax_with_avx2(std::size_t passes) {
  return OuterProducts<T, 32, 2>::run(passes);
}

template <class T>
APSP_X86_TARGET("sse4.2")
double relax_with_16_bytes(std::size_t passes) {
  return OuterProducts<T, 16, 2>::run(passes);
}

template <class T>
double relax_with_scalars(std::size_t passes) {
  return OuterProducts<T, sizeof(T), 2>::run(passes / 8);
}

/// Relaxations a second with vectors of `vector_bytes` on all `threads` at once, over `seconds`.
template <class T>
double cpu_ceiling(std::size_t vector_bytes, int threads, double seconds) {
  const auto relax = vector_bytes == 64   ? relax_with_avx512<T>
                     : vector_bytes == 32 ? relax_with_avx2<T>
                     : vector_bytes == 16 ? relax_with_16_bytes<T>
                                          : relax_with_scalars<T>;
  // Not a parallel loop, in which one thread could take two turns and be counted twice.
  std::vector<double> rates(threads);
  std::latch all_started(threads);
  const auto measure = [&](int thread) {
    all_started.arrive_and_wait();
    const Stopwatch watch;
    double relaxations = 0;
    do {
      relaxations += relax(2000);
    } while (watch.seconds() < seconds);
    rates[thread] = relaxations / watch.seconds();
  };
  std::vector<std::jthread> others;
  for (int thread = 1; thread < threads; ++thread) others.emplace_back(measure, thread);
  measure(0);
  others.clear();
  return std::reduce(rates.begin(), rates.end());
}

}  // namespace apsp::bench
