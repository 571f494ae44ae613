#include "engine/tiles/tiling.h"

#include <fmt/core.h>

#include <numeric>

#include "engine/runtime/gpu.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/tiles/layout.h"
#include "engine/tiles/pipeline.h"
#include "engine/tiles/tile_device.h"
#include "engine/tiles/tuning.h"

namespace apsp::tiles {
namespace {

double real(std::size_t count) { return static_cast<double>(count); }

bool fits(const Tiling& tiling) {
  return tiling.host_bytes <= tiling.job.host_bytes &&
         tiling.device_bytes <= tiling.job.device_bytes;
}

bool in_place(const TileJob& job) { return job.device == Device::kCpu && !job.on_disk; }

/// As the first rank sees it, which holds the most.
Layout layout_of(const TileJob& job) { return {job.n, job.side, job.team->size(), 0}; }

Tiling weigh(const Problem& problem, const TileJob& job, std::size_t slots) {
  const std::size_t length_bytes = problem.length_bytes();
  const int threads = job.threads;
  const auto [rows, columns] = layout_of(job);
  const double own = real(rows.length()) * real(columns.length() * length_bytes);
  // Two crosses with their pivots. Regrouping the rows afterwards takes no more.
  const std::size_t shared = (columns.parts > 1 ? rows.length() + job.side : 0) +
                             (rows.parts > 1 ? columns.length() + job.side : 0);
  const std::size_t messages = 2 * shared * job.side * length_bytes;
  // A thread's buffer, and the arcs of a row that it reads.
  constexpr std::size_t kBytesPerArc = 32;
  const std::size_t buffers = threads * (kRowBufferBytes + job.n * kBytesPerArc);

  Tiling tiling{.job = job, .slots = slots, .kept_bytes = job.on_disk ? 0 : own};
  tiling.disk_bytes = !job.on_disk ? 0 : columns.parts > 1 ? 2 * own : own;
  tiling.host_bytes = tiling.kept_bytes + real(messages + buffers);
  if (job.device == Device::kCpu) {
    tiling.host_bytes += cpu_device_bytes(job.side, slots, length_bytes, threads);
  } else if constexpr (gpu::kBuilt) {
    const gpu::Needs needs = gpu::tile_device_needs(job.side, slots, length_bytes, threads);
    tiling.host_bytes += needs.host_bytes;
    tiling.device_bytes = needs.device_bytes;
  }
  return tiling;
}

/// With as many slots as fit and are of use.
Tiling with_slots(const Problem& problem, const TileJob& job) {
  if (in_place(job)) return weigh(problem, job, 1);
  Tiling best = weigh(problem, job, Pipeline::kLeastSlots);
  const std::size_t across = ceil_div(layout_of(job).columns.length(), job.side);
  for (std::size_t slots = best.slots + 1; slots < across + Pipeline::kLeastSlots - 2; ++slots) {
    const Tiling more = weigh(problem, job, slots);
    if (!fits(more)) break;
    best = more;
  }
  return best;
}

/// Tries ever more tiles, in counts that the grid of ranks divides.
Tiling with_side(const Problem& problem, TileJob job, std::size_t least_side) {
  if (job.side > 0) return with_slots(problem, job);
  const bool on_gpu = job.device == Device::kCuda;
  const std::size_t step = side_step(on_gpu);
  const int ranks = job.team->size();
  const std::size_t across = Layout::grid_columns(ranks);
  const std::size_t down = ranks / across;
  const std::size_t turn = std::lcm(across, down);
  const std::size_t n = std::max<std::size_t>(job.n, 1);
  std::size_t count = ceil_div(n, in_place(job) ? kMostSideInPlace : most_side(on_gpu));
  if (ranks > 1) count = round_up(std::max(count, kLeastTileRowsPerRank * down), turn);
  for (;; count += std::max(turn, count / 64 / turn * turn)) {
    job.side = round_up(ceil_div(n, count), step);
    const Tiling tiling = with_slots(problem, job);
    if (fits(tiling) || job.side <= std::max(step, least_side)) return tiling;
  }
}

}  // namespace

Tiling plan_tiling(const Problem& problem, const TileJob& job,
                   const std::function<double(const Tiling&)>& after) {
  TileJob within = job;
  within.host_bytes *= kTileMemoryFraction;
  if (!job.on_disk) {
    const Tiling tiling =
        with_side(problem, within, job.device == Device::kCpu ? kLeastSideInMemory : 0);
    if (std::max(tiling.host_bytes, after(tiling)) <= within.host_bytes) return tiling;
  }
  within.on_disk = true;
  return with_side(problem, within, 0);
}

std::string disk_shortage(const Tiling& tiling, const Control& control) {
  if (!tiling.job.on_disk) return {};
  const std::filesystem::path folder = scratch_folder(control);
  const double free = free_disk_bytes(folder, tiling.host_bytes);
  if (tiling.disk_bytes <= free) return {};
  return fmt::format(
      "its tiles need {} in {}, where only {} is free; name a larger disk with \a--scratch\a",
      format_bytes(tiling.disk_bytes), folder.string(), format_bytes(free));
}

double moving_seconds(const Problem& problem, const Tiling& tiling, double seconds) {
  const TileJob& job = tiling.job;
  if (in_place(job)) return 0;
  const double matrix = real(job.n) * real(job.n * problem.length_bytes()) / job.team->size();
  const double rate = job.on_disk ? kDiskBytesPerSecond : kBusBytesPerSecond;
  const double rounds = kTilesMovedPerStep * real(ceil_div(job.n, job.side)) * matrix / rate;
  // The rounds' traffic hides behind their work. Filling the matrix and reading it back do not.
  return std::max(0.0, rounds - seconds) + 2 * matrix / rate;
}

std::string describe(const Tiling& tiling) {
  const TileJob& job = tiling.job;
  const auto [rows, columns] = layout_of(job);
  std::string text = fmt::format("{0} x {0} tiles of side {1}", rows.tiles(), job.side);
  if (job.team->size() > 1) text += fmt::format(" on {} x {} ranks", rows.parts, columns.parts);
  return text + (job.on_disk ? " in a file of " + format_bytes(tiling.disk_bytes) : " in memory");
}

}  // namespace apsp::tiles
