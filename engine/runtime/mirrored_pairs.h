// Walks a square matrix's entries together with their mirror images.
#pragma once

#include <algorithm>

#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "kernels/cpu/parallel.h"

namespace apsp {

/// Calls visit(i, j) once for each i <= j < n, on several threads if that is worth it.
void for_each_mirrored_pair(std::size_t n, const Control& control, const auto& visit) {
  constexpr std::size_t kBand = 32;  // rows whose mirror images share cache lines
  const int threads = n > rows_per_task(n) ? thread_count(control) : 1;
  cpu::parallel_ranges(n, kBand, threads, [&](std::size_t first, std::size_t last, int) {
    check_stop(control);
    for (std::size_t j = first; j < n; ++j) {
      for (std::size_t i = first; i < std::min(last, j + 1); ++i) visit(i, j);
    }
  });
}

}  // namespace apsp
