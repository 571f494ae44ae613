// Blocked Floyd-Warshall (Venkataraman, Sahni and Mukhopadhyaya, 2003) with look-ahead.
//
// A round has three phases. (1) The pivot tile P is closed, by this same method. (2) The pivot rows
// R become P x R. (3) Every other row is relaxed by C x R, where C is a copy of the pivot columns
// from before the round; as R contains P, that updates those columns too. The thread that updates
// the next pivot tile does so first and closes it at once, so phase 1 hides under phase 3.
//
// In a symmetric matrix only one of two tiles that mirror each other is kept up to date: that in
// the rows which were pivots last, or else will be first. So phase 3 skips the pivot columns too.
// On the diagonal it is the lower triangle of a tile, and in the end that of the whole matrix.
#include "kernels/cpu/floyd_warshall.h"

#include <algorithm>
#include <chrono>

#include "kernels/cpu/buffer.h"
#include "kernels/cpu/dense_policy.h"
#include "kernels/cpu/mirror.h"
#include "kernels/cpu/parallel.h"
#include "kernels/cpu/tile_kernels.h"

namespace apsp::cpu {
namespace {

using std::size_t;

/// The parts of the scratch memory of a blocked solve, in elements. Each is whole cache lines.
struct ScratchSizes {
  ScratchSizes(size_t n, size_t length_bytes)
      : pivots(policy::pivot_count(n)),
        pivot_tile(pivots * pivots),
        row_panel(pivots * round_up(n, policy::kStripBytes / length_bytes)),
        column_panel(pivots * n) {}

  size_t pivots;
  size_t pivot_tile;
  size_t row_panel;
  size_t column_panel;
};

/// The elements of scratch for n vertices, including what closing the pivot tiles takes.
size_t scratch_elements(size_t n, size_t length_bytes) {
  if (n <= policy::kDirectVertices) return 0;
  const ScratchSizes sizes(n, length_bytes);
  return sizes.pivot_tile + sizes.row_panel + sizes.column_panel +
         scratch_elements(sizes.pivots, length_bytes);
}

template <class T>
void copy(View<T> from, View<T> to) {
  for (size_t i = 0; i < from.rows; ++i) std::copy_n(from.row(i), from.columns, to.row(i));
}

/// Passes progress on to a heartbeat, which may be empty.
class Pulse {
 public:
  explicit Pulse(const Heartbeat& heartbeat) : heartbeat_(heartbeat) {}

  void beat(double done) {
    if (!heartbeat_) return;
    due_ = Clock::now() + policy::kHeartbeatPeriod;
    heartbeat_(done);
  }

  /// Worker 0 is the calling thread.
  void beat_if_due(int worker, double done) {
    if (worker == 0 && heartbeat_ && Clock::now() >= due_) beat(done);
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Heartbeat& heartbeat_;
  Clock::time_point due_;
};

template <class T>
class BlockedSolver {
 public:
  /// `scratch` holds scratch_elements(d.rows) elements.
  static void solve(View<T> d, const TileKernels<T>& kernels, T* scratch, int threads,
                    const Heartbeat& heartbeat, bool symmetric) {
    if (d.rows <= policy::kDirectVertices) return kernels.close(d);
    BlockedSolver solver(d, kernels, scratch, threads, heartbeat, symmetric);
    solver.close_pivot(0);
    for (size_t k = 0; k < d.rows; k += solver.sizes_.pivots) {
      solver.pulse_.beat(solver.fraction_done(k, 0));
      solver.prepare_panels(k);
      solver.relax_other_rows(k);
    }
    if (symmetric) solver.mirror_all();
  }

 private:
  BlockedSolver(View<T> d, const TileKernels<T>& kernels, T* scratch, int threads,
                const Heartbeat& heartbeat, bool symmetric)
      : d_(d),
        n_(d.rows),
        kernels_(kernels),
        threads_(threads),
        symmetric_(symmetric),
        pulse_(heartbeat),
        sizes_(n_, sizeof(T)),
        blocks_(ceil_div(n_, sizes_.pivots)),
        tile_width_(choose_tile_width()),
        pivot_tile_(scratch),
        row_panel_(pivot_tile_ + sizes_.pivot_tile),
        column_panel_(row_panel_ + sizes_.row_panel),
        inner_scratch_(column_panel_ + sizes_.column_panel) {}

  /// A multiple of both the pivot count and the strip width, so that no pivot tile is split.
  size_t choose_tile_width() const {
    size_t width = std::max(sizes_.pivots, kStripLanes<T>);
    const size_t wanted = threads_ == 1 ? 0 : policy::kTasksPerThread * threads_;
    while (width * sizeof(T) < policy::kPanelRowBytes &&
           (blocks_ - 1) * (n_ / width / 2) >= wanted) {
      width *= 2;
    }
    return width;
  }

  /// The vertices in the block that starts at `first`.
  size_t extent(size_t first) const { return std::min(sizes_.pivots, n_ - first); }

  /// The first row of the block that lies `steps` after that of row k, going round at the end.
  size_t block_after(size_t k, size_t steps) const {
    return (k / sizes_.pivots + steps) % blocks_ * sizes_.pivots;
  }

  double fraction_done(size_t k, double fraction_of_round) const {
    return (k + fraction_of_round * extent(k)) / n_;
  }

  View<T> closed_pivot(size_t k) const {
    return {pivot_tile_, sizes_.pivots, extent(k), extent(k)};
  }

  /// The copy of the pivot columns of round k, for so many rows from i on.
  View<T> saved_columns(size_t i, size_t rows, size_t k) const {
    return {column_panel_ + i * sizes_.pivots, sizes_.pivots, rows, extent(k)};
  }

  /// Phase 1, on a compact copy: at a power-of-two pitch the tile's rows would evict one another.
  void close_pivot(size_t k) {
    const View<T> tile = d_.block(k, k, extent(k), extent(k));
    copy(tile, closed_pivot(k));
    if (symmetric_) mirror(closed_pivot(k));
    solve(closed_pivot(k), kernels_, inner_scratch_, 1, {}, false);
    copy(closed_pivot(k), tile);
  }

  void mirror_all() {
    parallel_for(blocks_, threads_, [&](size_t task, int worker) {
      const size_t i = task * sizes_.pivots;
      mirror(d_.block(i, i, extent(i), extent(i)));
      for (size_t j = i + extent(i); j < n_; j += extent(j)) {
        transpose(d_.block(j, i, extent(j), extent(i)), d_.block(i, j, extent(i), extent(j)));
      }
      pulse_.beat_if_due(worker, 1);
    });
  }

  /// Phase 2, and the copies that phase 3 reads in place of the matrix it is changing.
  void prepare_panels(size_t k) {
    parallel_ranges(n_, kStripLanes<T>, threads_, [&](size_t first, size_t last, int worker) {
      save_columns(k, first, std::min(last, k));
      save_columns(k, std::max(first, k + extent(k)), last);
      update_pivot_rows(k, first, last);
      pulse_.beat_if_due(worker, fraction_done(k, 0));
    });
  }

  /// Copies the pivot columns of the rows from `first` to `last`, which lie on one side of the
  /// pivots. In a symmetric matrix, it brings their mirror image in the pivot rows up to date.
  void save_columns(size_t k, size_t first, size_t last) {
    if (first >= last) return;
    const View<T> saved = saved_columns(first, last - first, k);
    const View<T> image = d_.block(k, first, extent(k), saved.rows);
    if (symmetric_ && first > k) return transpose(image, saved);
    copy(d_.block(first, k, saved.rows, extent(k)), saved);
    if (symmetric_) transpose(saved, image);
  }

  /// Updates and packs a strip of the pivot rows.
  void update_pivot_rows(size_t k, size_t first, size_t last) {
    const View<T> strip = d_.block(k, first, extent(k), last - first);
    T* packed = row_panel_ + first * strip.rows;
    kernels_.pack(strip, packed);
    if (first >= k && last <= k + strip.rows) return;  // inside the closed pivot tile
    kernels_.relax(strip, closed_pivot(k), packed);
    kernels_.pack(strip, packed);
  }

  /// Phase 3. Each tile has one owner, which reads only the two panels. Tasks start at the next
  /// pivot tile and run down the columns, so a thread finds its part of the row panel in L2.
  void relax_other_rows(size_t k) {
    const size_t next = k + extent(k);
    const size_t down = blocks_ - 1;
    const size_t across = ceil_div(n_, tile_width_);
    parallel_for(down * across, threads_, [&](size_t task, int worker) {
      relax_tile(k, block_after(k, 1 + task % down),
                 (next / tile_width_ + task / down) % across * tile_width_);
      if (task == 0 && next < n_) close_pivot(next);
      pulse_.beat_if_due(worker, fraction_done(k, 1.0 * task / (down * across)));
    });
  }

  /// Relaxes what is kept up to date of the tile at (i, j), in whole strips.
  void relax_tile(size_t k, size_t i, size_t j) {
    constexpr size_t kStrip = kStripLanes<T>;
    const auto relax = [&](size_t top, size_t bottom, size_t left, size_t right) {
      const size_t first = std::max(left, j);
      const size_t last = std::min({right, j + tile_width_, n_});
      if (first >= last) return;
      kernels_.relax(d_.block(top, first, bottom - top, last - first),
                     saved_columns(top, bottom - top, k), row_panel_ + first * extent(k));
    };
    const size_t end = i + extent(i);
    if (!symmetric_) return relax(i, end, 0, n_);
    const size_t diagonal = i / kStrip * kStrip;
    if (i < k) relax(i, end, 0, diagonal);
    for (size_t top = i; top < end; top += kStrip) {
      const size_t bottom = std::min(top + kStrip, end);
      relax(top, bottom, diagonal, round_up(bottom, kStrip));
    }
    const size_t next = k + extent(k);
    if (next < n_) relax(i, end, std::max(round_up(end, kStrip), next / kStrip * kStrip), n_);
  }

  const View<T> d_;
  const size_t n_;
  const TileKernels<T>& kernels_;
  const int threads_;
  const bool symmetric_;
  Pulse pulse_;
  const ScratchSizes sizes_;
  const size_t blocks_;
  const size_t tile_width_;
  T* const pivot_tile_;
  T* const row_panel_;
  T* const column_panel_;
  T* const inner_scratch_;
};

}  // namespace

template <class T>
void floyd_warshall(View<T> d, int threads, const Heartbeat& heartbeat) {
  const size_t n = d.rows;
  const size_t elements = scratch_elements(n, sizeof(T));
  const Buffer<T> scratch = elements == 0 ? nullptr : allocate<T>(elements);
  threads = policy::useful_threads(1.0 * n * n * n, sizeof(T), threads);
  BlockedSolver<T>::solve(d, tile_kernels<T>(), scratch.get(), threads, heartbeat,
                          n >= policy::kSymmetricVertices && is_symmetric(d, threads));
}

size_t floyd_warshall_scratch_bytes(size_t n, size_t length_bytes, int /*threads*/) {
  return scratch_elements(n, length_bytes) * length_bytes;
}

#define APSP_INSTANTIATE(T) template void floyd_warshall<T>(View<T>, int, const Heartbeat&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cpu
