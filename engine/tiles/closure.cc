#include "engine/tiles/closure.h"

#include <fmt/core.h>

#include "engine/runtime/gpu.h"
#include "engine/runtime/monitor.h"
#include "engine/tiles/schedule.h"
#include "engine/tiles/snapshots.h"
#include "engine/tiles/tuning.h"
#include "kernels/cpu/buffer.h"
#include "kernels/cpu/parallel.h"

namespace apsp::tiles {
namespace {

std::unique_ptr<TileDevice> device_for(const Problem& problem, const Tiling& tiling) {
  const int threads = thread_count(problem.control);
  return std::visit(
      [&]<class T>(T) {
        if constexpr (gpu::kBuilt) {
          if (tiling.job.device == Device::kCuda) {
            return gpu::tile_device<T>(tiling.job.side, tiling.slots, problem.control);
          }
        }
        return cpu_device<T>(tiling.job.side, tiling.slots, threads);
      },
      problem.length);
}

}  // namespace

Closure::Closure(const Problem& problem, const Tiling& tiling, const RowFiller& fill,
                 std::string_view stage)
    : layout_(tiling.job.n, tiling.job.side, tiling.job.team->size(), tiling.job.team->rank()),
      matrix_(layout_.rows.length(), layout_.columns.length(), tiling.job.side,
              problem.length_bytes(), tiling.job.on_disk, problem.control) {
  const Control& control = problem.control;
  Team& team = *tiling.job.team;
  const std::unique_ptr<Team> across = team.split(layout_.rows.own);
  const std::unique_ptr<Team> down = team.split(layout_.columns.own);
  Snapshots snapshots(tiling.job.checkpoint, team, matrix_, control);
  const Stopwatch watch;
  const std::size_t first_round = snapshots.restore();
  if (first_round == 0) fill_tiles(fill, control);
  check_unchanged(problem.description.graph);  // before any snapshot holds its weights
  const double filled = watch.seconds();
  {
    const auto rounds = static_cast<double>(layout_.rows.tiles());
    const auto steps = static_cast<double>(ceil_div(matrix_.rows(), matrix_.side()) *
                                           ceil_div(matrix_.columns(), matrix_.side()));
    const std::unique_ptr<TileDevice> device = device_for(problem, tiling);
    Pipeline pipeline(*device, tiling.slots, [&](double done) {
      report(control, stage,
             std::min(1.0, (static_cast<double>(first_round) + done / steps) / rounds));
    });
    Schedule schedule(layout_, matrix_, pipeline, *across, *down, first_round);
    while (!schedule.is_done()) {
      const std::function<bool()> is_due = snapshots.ask_if_due();
      schedule.run_round();
      if (!is_due()) continue;
      pipeline.finish();
      snapshots.save(schedule.rounds_done());
    }
    pipeline.finish();
    timings_ = device->timings();
  }
  if (across->size() > 1) regroup(*across, tiling.job.on_disk, control);
  if (!control.log) return;
  control.log(fmt::format("tiles took {:.3g} s to fill and {:.3g} s to close{}", filled,
                          watch.seconds() - filled,
                          tiling.job.device == Device::kCuda
                              ? fmt::format(", with {:.3g} s of kernels and {:.3g} s of transfers",
                                            timings_.kernels, timings_.transfer)
                              : ""));
}

void Closure::fill_tiles(const RowFiller& fill, const Control& control) const {
  const auto& [rows, columns] = layout_;
  const std::size_t side = matrix_.side();
  const std::size_t entry = matrix_.entry_bytes();
  const std::size_t row_bytes = columns.n * entry;
  const std::size_t grain = std::max<std::size_t>(1, kRowBufferBytes / (row_bytes + 1));
  const std::size_t per_tile = ceil_div(side, grain);
  const std::size_t tasks = ceil_div(matrix_.rows(), side) * per_tile;
  std::vector<cpu::Buffer<std::byte>> buffers(thread_count(control));
  cpu::parallel_for(tasks, thread_count(control), [&](std::size_t task, int worker) {
    if (worker == 0) report(control, "making tiles", fraction(task, tasks));
    // Tasks that follow one another lie in different tile rows, so threads fault in different
    // pages.
    const std::size_t local = task % (tasks / per_tile);
    const std::size_t first = task / (tasks / per_tile) * grain;
    const std::size_t i = local * rows.parts + rows.own;
    if (first >= rows.extent(i)) return;
    if (!buffers[worker]) buffers[worker] = cpu::allocate<std::byte>(grain * row_bytes);
    const Bytes made{buffers[worker].get(), row_bytes, std::min(grain, rows.extent(i) - first),
                     row_bytes};
    fill(i * side + first, made);
    for (std::size_t j = columns.own; j < columns.tiles(); j += columns.parts) {
      matrix_.tile(local, columns.local(j))
          .write(first, made.block(0, j * side * entry, made.rows, columns.extent(j) * entry));
    }
  });
}

/// The ranks of a grid row trade slices of their tiles, until each has whole rows.
void Closure::regroup(Team& across, bool on_disk, const Control& control) {
  const auto& [rows, columns] = layout_;
  const std::size_t entry = matrix_.entry_bytes();
  std::size_t height = 0;
  for (std::size_t i = rows.own; i < rows.tiles(); i += rows.parts) {
    height += layout_.slice_length(i, columns.own);
  }
  const TiledMatrix whole(height, columns.n, matrix_.side(), entry, on_disk, control);
  // A slice of tile row i across the tiles of one rank, and the place in it of tile column j.
  const auto slice = [&](const Message& message, std::size_t count, std::size_t j) {
    const std::size_t width = columns.extent(j) * entry;
    return Bytes{message.data.get() + columns.local(j) * columns.side * entry * count, width, count,
                 width};
  };
  std::size_t placed = 0;
  for (std::size_t i = rows.own; i < rows.tiles(); i += rows.parts) {
    report(control, "regrouping rows", fraction(i, rows.tiles()));
    const std::size_t kept = layout_.slice_length(i, columns.own);
    for (int shift = 0; shift < columns.parts; ++shift) {
      const int to = (columns.own + shift) % columns.parts;
      Axis from = columns;
      from.own = (columns.own + columns.parts - shift) % columns.parts;
      const std::size_t given = layout_.slice_length(i, to);
      const Message out(given * columns.length() * entry);
      for (std::size_t j = columns.own; j < columns.tiles(); j += columns.parts) {
        matrix_.tile(rows.local(i), columns.local(j))
            .read(layout_.slice_start(i, to), slice(out, given, j));
      }
      const Message in = shift == 0 ? out : Message(kept * from.length() * entry);
      if (shift > 0) across.pass(out, to, in, from.own);
      for (std::size_t j = from.own; j < columns.tiles(); j += columns.parts) {
        whole.write(placed, j, slice(in, kept, j));
      }
    }
    placed += kept;
    matrix_.store().release((rows.local(i) * rows.side + rows.extent(i)) * columns.length() *
                            entry);
  }
  matrix_ = whole;
}

void Closure::read(std::span<const Vertex> rows, Bytes to) const {
  std::vector<Vertex> places;
  places.reserve(rows.size());
  for (const Vertex row : rows) places.push_back(static_cast<Vertex>(layout_.row_place(row)));
  matrix_.gather(places, to);
}

}  // namespace apsp::tiles
