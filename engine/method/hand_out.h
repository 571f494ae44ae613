// How a method serves a pass from finished rows that the host can read, such as a closed matrix.
#pragma once

#include "engine/method/consumer.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"

namespace apsp {

/// copy(nodes, rows) must write the closed rows of `nodes` to `rows`, which has `width` columns. It
/// is called on several threads at once, for up to `batch` rows.
template <class T, class Copy>
Reduction hand_out(const Problem& problem, const Pass& pass, std::size_t batch, std::size_t width,
                   Copy&& copy) {
  const int threads = thread_count(problem.control);
  Consumer<T> consumer(problem, pass, threads);
  const auto serve = [&](std::size_t first, std::size_t last, int worker) {
    check_stop(problem.control);
    const std::size_t most = std::min(batch, last - first);
    const cpu::Buffer<T> buffer = cpu::allocate<T>(most * width);
    std::vector<Vertex> nodes;
    for (; first < last; first += nodes.size()) {
      nodes.resize(std::min(most, last - first));
      for (std::size_t i = 0; i < nodes.size(); ++i)
        nodes[i] = problem.source(pass.rows[first + i]);
      const View<T> rows{buffer.get(), width, nodes.size(), width};
      copy(std::span<const Vertex>(nodes), rows);
      for (std::size_t i = 0; i < nodes.size(); ++i)
        consumer.take_row(first + i, rows.row(i), worker);
    }
  };
  cpu::parallel_ranges(pass.rows.size(), rows_per_task(width), threads, serve);
  return std::move(consumer).reduction();
}

}  // namespace apsp
