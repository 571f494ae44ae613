// Progress reports and cancellation.
#pragma once

#include <apsp/error.h>
#include <apsp/options.h>

#include <algorithm>
#include <chrono>

#include "kernels/cpu/parallel.h"
#include "kernels/length.h"

namespace apsp {

/// The number of threads that `control` allows.
int thread_count(const Control& control);

/// Throws Interrupted if the caller has asked to stop. Any thread may call it.
inline void check_stop(const Control& control) {
  if (control.stop.stop_requested()) throw Interrupted();
}

/// For steps of a few nanoseconds to a cache miss each.
inline constexpr std::size_t kStepsBetweenStopChecks = 1 << 16;

/// Calls body(i) for each i below `count`, looking out for a stop.
template <class Body>
void for_each_index(std::size_t count, const Control& control, Body body) {
  for (std::size_t first = 0; first < count; first += kStepsBetweenStopChecks) {
    check_stop(control);
    const std::size_t last = std::min(count, first + kStepsBetweenStopChecks);
    for (std::size_t i = first; i < last; ++i) body(i);
  }
}

/// The same on the control's threads, which take `grain` indices at a time.
template <class Body>
void for_each_in_parallel(std::size_t count, std::size_t grain, const Control& control, Body body) {
  const auto task = [&](std::size_t first, std::size_t last, int) {
    check_stop(control);
    for (std::size_t i = first; i < last; ++i) body(i);
  };
  cpu::parallel_ranges(count, grain, thread_count(control), task);
}

/// Reports progress, then checks for a stop. For the calling thread alone.
inline void report(const Control& control, std::string_view stage, double done) {
  if (control.progress) control.progress(stage, done);
  check_stop(control);
}

inline double fraction(std::size_t done, std::size_t total) {
  return static_cast<double>(done) / static_cast<double>(total);
}

/// A heartbeat that reports `stage`. Both arguments must outlive it.
inline Heartbeat heartbeat(const Control& control, std::string_view stage) {
  return [&control, stage](double done) { report(control, stage, done); };
}

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace apsp
