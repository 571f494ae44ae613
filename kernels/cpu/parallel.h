// Parallel loops.
#pragma once

#include <algorithm>
#include <cstddef>

namespace apsp::cpu {

/// One worker's state, on cache lines of its own.
template <class T>
struct alignas(128) Private {
  T value;
};

using LoopBody = void (*)(void* closure, std::size_t i, int worker);

/// parallel_for without its template, for two or more workers.
void run_loop(std::size_t count, int workers, LoopBody body, void* closure);

/// Calls body(i, worker) for each i below `count`, handing indices out in rising order to up to
/// `threads` workers. Worker 0 is the calling thread. Any of the others may never come, as in a
/// loop within a loop, so no call may wait for a later one. The first exception ends the loop and
/// is rethrown.
template <class Body>
void parallel_for(std::size_t count, int threads, Body&& body) {
  const int workers = static_cast<int>(std::min<std::size_t>(count, threads));
  if (workers <= 1) {
    for (std::size_t i = 0; i < count; ++i) body(i, 0);
    return;
  }
  auto call = [&body](std::size_t i, int worker) { body(i, worker); };
  const LoopBody erased = [](void* closure, std::size_t i, int worker) {
    (*static_cast<decltype(call)*>(closure))(i, worker);
  };
  run_loop(count, workers, erased, &call);
}

/// Calls body(first, last, worker) for consecutive ranges of up to `grain` indices.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, int threads, Body&& body) {
  grain = std::max<std::size_t>(grain, 1);
  parallel_for((count + grain - 1) / grain, threads, [&](std::size_t i, int worker) {
    body(i * grain, std::min(count, (i + 1) * grain), worker);
  });
}

}  // namespace apsp::cpu
