#include "engine/method/rates.h"

#include <algorithm>
#include <cmath>

#include "engine/method/tuning.h"
#include "engine/runtime/gpu.h"
#include "engine/runtime/tuning.h"
#include "kernels/cpu/simd.h"

namespace apsp {
namespace {

/// Relaxations a second on one multiprocessor of an H200 (bench/dense_gpu).
template <class T>
constexpr double relaxation_rate() {
  if constexpr (std::is_integral_v<T>) {
    return sizeof(T) == 2 ? 235e9 : sizeof(T) == 4 ? 122e9 : 29e9;
  } else {
    return sizeof(T) == 4 ? 110e9 : 34e9;
  }
}

/// How much slower another card's multiprocessor is, judged by its instruction set.
template <class T>
double slowness(int compute_capability) {
  // Cards for data centres do 32 or 64 operations on doubles a cycle, and all others two.
  const bool has_fast_doubles =
      compute_capability == 80 || compute_capability == 90 || compute_capability == 100;
  if (std::is_same_v<T, double> && !has_fast_doubles) return 16;
  const int generation = compute_capability / 10;
  if (generation == 9 || generation == 10) return 1;  // DPX adds and takes the minimum at once
  // The others take two instructions for that, but before sm_120 about nine for a pair of 16 bits.
  return sizeof(T) == 2 && generation < 12 ? 6 : 1.5;
}

template <class T>
Rates card_rates(const Gpu& card) {
  // Memory bandwidth goes roughly with the number of multiprocessors.
  const double length_bytes_each = static_cast<double>(sizeof(T)) / card.multiprocessors;
  const double relaxation =
      slowness<T>(card.compute_capability) / (relaxation_rate<T>() * card.multiprocessors);
  // A sweep waits for memory, unless its arithmetic is slower still.
  return {.start = gpu::started() ? gpu::kSetupSeconds : gpu::kStartSeconds,
          .relaxation = relaxation,
          .pivot = gpu::kPivotSeconds,
          .entry = gpu::kUploadByteSeconds * sizeof(T),
          .pair = std::max(gpu::kPairByteSeconds * length_bytes_each, relaxation),
          .shortcut = std::max(gpu::kShortcutByteSeconds * length_bytes_each, relaxation),
          .cell_shortcut = std::max(gpu::kCellShortcutByteSeconds * length_bytes_each, relaxation),
          .panel = gpu::kPanelSeconds,
          .panel_lanes = gpu::kSparsePanelLanes,
          .cell_lines = gpu::kCellLines};
}

/// One core's costs. `vectors` is how many of its vectors make 64 bytes.
template <class T>
constexpr Rates core_rates(double vectors) {
  constexpr double kLanes = 64.0 / sizeof(T);
  // AVX-512 runs twice as many integer additions and minima a cycle as float ones.
  constexpr double kVectorRelaxation = std::is_integral_v<T> ? 0.2e-9 : 0.36e-9;
  return {.relaxation = kVectorRelaxation * vectors / kLanes,
          .entry = 0.12e-9 * sizeof(T),
          .pair = 1.6e-9 * vectors / kLanes,
          .shortcut = 0.35e-9 * vectors / kLanes,
          .panel_lanes = 512 / sizeof(T),
          .cell_lines = kCachedLines};
}

template <class T>
Rates cpu_rates(int threads) {
  static const double vectors = 64 / real(cpu::simd_bytes());
  Rates rates = core_rates<T>(vectors);
  for (double* rate : {&rates.relaxation, &rates.entry, &rates.pair, &rates.shortcut})
    *rate /= threads;
  rates.cell_shortcut = rates.shortcut;
  return rates;
}

}  // namespace

Rates rates_of(const Length& length, const Gpu* card, int threads) {
  return std::visit(
      [&]<class T>(T) { return card != nullptr ? card_rates<T>(*card) : cpu_rates<T>(threads); },
      length);
}

double cache_misses(Device device, std::size_t lines) {
  if (device == Device::kCuda) return 1;
  return std::clamp(1 + kMissesPerDoubling * std::log2(real(lines + 1) / kCachedLines), 1.0,
                    kMostMisses);
}

double closure_seconds(std::size_t n, const Rates& rates) {
  return std::pow(real(n), 3) * rates.relaxation + real(n) * rates.pivot;
}

}  // namespace apsp
