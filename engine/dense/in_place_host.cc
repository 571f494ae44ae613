// Floyd-Warshall in place on the caller's host memory, for one matrix or a batch.
#include "engine/dense/in_place.h"

#include <atomic>
#include <mutex>

#include "engine/metric/potentials.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"
#include "kernels/cpu/buffer.h"
#include "kernels/cpu/dense_policy.h"
#include "kernels/cpu/floyd_warshall.h"
#include "kernels/cpu/in_place.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace in_place {
namespace {

using std::size_t;

/// A batch's matrices up to this size take one thread each, and at most 0.1 s of it.
constexpr size_t kMostVerticesAlone = 1024;

/// The work in one task of a batch: about 0.1 ms.
constexpr double kTaskWork = 4e6;

/// In relaxations, with those that the passes and the call itself are worth.
double work_of(const SquareMatrix& matrix) {
  const auto n = static_cast<double>(matrix.vertices);
  return n * n * (n + 40) + 5000;
}

/// Whether it is time for a heartbeat; if so, the watch starts again.
bool is_due(Stopwatch& since_last) {
  if (std::chrono::duration<double>(since_last.seconds()) < cpu::policy::kHeartbeatPeriod) {
    return false;
  }
  since_last = {};
  return true;
}

/// Solves one matrix after another, and keeps the memory of their narrow copies.
class MatrixSolver {
 public:
  /// `beat` is told the fraction of each matrix that is done, and may be empty.
  MatrixSolver(const Control& control, int threads, Heartbeat beat)
      : control_(control), threads_(threads), beat_(std::move(beat)) {}

  void solve(const SquareMatrix& matrix) {
    if (matrix.vertices == 0) return;
    done_ = 0;
    with_type(matrix.type, [&]<class T>(T) { solve(view_of<T>(matrix)); });
  }

 private:
  template <class T>
  void solve(View<T> d) {
    const EntrySurvey<T> survey = surveyed(d);
    Bounds<T> bounds(survey, d.rows);
    std::vector<Wide<T>> potentials;
    if (survey.has(survey.kNegative)) {
      potentials.resize(d.rows);
      bounds.shift_by(least_distances({d.data, d.rows, d.rows, d.pitch}), potentials.data());
    }
    try_length_types<T>([&]<class Length>(Length) {
      return bounds.template is_worth_trying<Length>() && attempt<Length>(d, bounds, potentials);
    });
  }

  /// Throws InputError for NaN and -infinity.
  template <class T>
  EntrySurvey<T> surveyed(View<T> d) {
    EntrySurvey<T> survey;
    std::mutex merging;
    for_each_band(d.rows, [&](size_t first, size_t count) {
      const EntrySurvey<T> band = cpu::survey<T>(d.block(first, 0, count, d.columns));
      const std::scoped_lock lock(merging);
      survey.merge(band);
    });
    for (size_t i = 0; survey.has(survey.kInvalid) && i < d.rows; ++i) {
      for (size_t j = 0; j < d.columns; ++j) {
        if (!(d.row(i)[j] > -kNoPath<T>)) throw invalid_entry(i, j);
      }
    }
    return survey;
  }

  /// Throws NegativeCycleError.
  std::vector<DoubleDouble> least_distances(const DenseMatrix& weights) const {
    const Control control{.threads = threads_, .stop = control_.stop};
    const Network network(Graph::from_matrix(weights, {}, control), first_rows(weights.rows()));
    try {
      std::vector<DoubleDouble> least = find_potentials(network, control);
      const double scale = power_of_ten(data_of(network.graph()).weights.decimals.value_or(0));
      for (DoubleDouble& distance : least) distance = distance / scale;
      return least;
    } catch (const NegativeCycleError& error) {
      throw negative_cycle(error.cycle(), weights.rows());
    }
  }

  /// False, with `d` unchanged, if a narrow length type is too narrow or its copy does not fit in
  /// memory.
  template <class Length, class T>
  bool attempt(View<T> d, const Bounds<T>& bounds, const std::vector<Wide<T>>& potentials) {
    const size_t n = d.rows;
    View<Length> lengths{nullptr, copy_pitch(n, sizeof(Length)), n, n};
    constexpr bool kOwn = std::is_same_v<Length, T>;
    if (!reserve(kOwn ? 0 : n * lengths.pitch * sizeof(Length),
                 cpu::floyd_warshall_scratch_bytes(n, sizeof(Length), threads_),
                 kIsNarrow<T, Length>)) {
      return false;
    }
    if constexpr (kOwn) {
      lengths = d;
    } else {
      lengths.data = reinterpret_cast<Length*>(copy_.get());
    }
    load(d, potentials, lengths);
    close(lengths);
    if (!bounds.template surely_fits<Length>() &&
        hides_path(lengths, bounds.template far<Length>())) {
      if (kIsNarrow<T, Length>) return false;
      throw overflow(value_type_of<T>());
    }
    store(lengths, potentials, d);
    return true;
  }

  /// Small copies are packed, to be converted as one run. The rows of others start cache lines.
  static size_t copy_pitch(size_t n, size_t length_bytes) {
    if (n <= cpu::policy::kDirectVertices) return n;
    return round_up(n, cpu::policy::kCacheLineBytes / length_bytes);
  }

  /// Makes room for a copy. False if there is none and the caller can do without.
  bool reserve(size_t copy_bytes, size_t scratch_bytes, bool optional) {
    const bool grows = copy_bytes > copy_bytes_;
    if (!grows && scratch_bytes <= scratch_bytes_) return true;
    const auto more = static_cast<double>((grows ? copy_bytes - copy_bytes_ : 0) + scratch_bytes);
    if (!fits_in_memory(control_, more)) {
      if (optional) return false;
      throw memory_shortage(control_, more, "solving in place");
    }
    scratch_bytes_ = std::max(scratch_bytes_, scratch_bytes);
    if (grows) {
      copy_.reset();
      copy_bytes_ = 0;
      copy_ = cpu::allocate<std::byte>(copy_bytes);
      copy_bytes_ = copy_bytes;
    }
    return true;
  }

  template <class T, class Length>
  void load(View<T> d, const std::vector<Wide<T>>& potentials, View<Length> lengths) {
    const size_t n = d.rows;
    for_each_band(n, [&](size_t first, size_t count) {
      if (!potentials.empty()) {
        for (size_t i = first; i < first + count; ++i) {
          for (size_t j = 0; j < n; ++j) {
            lengths.row(i)[j] = reduce_weight<Length>(d.row(i)[j], potentials[i] - potentials[j]);
          }
        }
      } else if constexpr (kIsNarrow<T, Length>) {
        cpu::recast_all<T>(d.block(first, 0, count, n), lengths.block(first, 0, count, n));
      }
      for (size_t i = first; i < first + count; ++i) lengths.row(i)[i] = 0;
    });
  }

  template <class Length>
  void close(View<Length> lengths) {
    Heartbeat beat;
    // After a length type that was too narrow, progress stands still until the next has caught up.
    if (beat_) beat = [this](double done) { beat_(done_ = std::max(done_, done)); };
    cpu::floyd_warshall(lengths, threads_, beat);
  }

  template <class Length>
  bool hides_path(View<Length> lengths, Length far) {
    std::atomic<bool> found = false;
    for_each_band(lengths.rows, [&](size_t first, size_t count) {
      for (size_t i = first; i < first + count && !found; ++i) {
        check_stop(control_);
        if (cpu::hides_path<Length>(lengths, i, far)) found = true;
      }
    });
    return found;
  }

  template <class T, class Length>
  void store(View<Length> lengths, const std::vector<Wide<T>>& potentials, View<T> d) {
    const size_t n = d.rows;
    for_each_band(n, [&](size_t first, size_t count) {
      if (!potentials.empty()) {
        for (size_t i = first; i < first + count; ++i) {
          for (size_t j = 0; j < n; ++j) {
            if (!restore_distance(lengths.row(i)[j], potentials[i] - potentials[j], d.row(i)[j])) {
              throw overflow(value_type_of<T>());
            }
          }
        }
      } else if constexpr (kIsNarrow<T, Length>) {
        cpu::recast_all<Length>(lengths.block(first, 0, count, n), d.block(first, 0, count, n));
      }
    });
  }

  /// Calls body(first, count) for bands of the rows of an n x n matrix, on all threads.
  template <class Body>
  void for_each_band(size_t n, const Body& body) {
    if (n <= kOneBandVertices) return body(0, n);
    spread_bands(n, std::cref(body));
  }

  void spread_bands(size_t n, const std::function<void(size_t, size_t)>& body) {
    Stopwatch since_beat;
    cpu::parallel_ranges(n, rows_per_task(n), threads_, [&](size_t first, size_t last, int worker) {
      check_stop(control_);
      if (worker == 0 && beat_ && is_due(since_beat)) beat_(done_);
      body(first, last - first);
    });
  }

  /// Up to here a pass takes less time than waking a thread.
  static constexpr size_t kOneBandVertices = 384;

  const Control& control_;
  int threads_;
  Heartbeat beat_;
  double done_ = 0;
  cpu::Buffer<std::byte> copy_;
  size_t copy_bytes_ = 0;
  size_t scratch_bytes_ = 0;  ///< The most that the kernel's scratch is known to have room for.
};

/// Gives each small matrix to one thread, and each large one to all.
class BatchSolver {
 public:
  BatchSolver(std::span<const SquareMatrix> matrices, const Control& control)
      : matrices_(matrices), control_(control), threads_(thread_count(control)) {
    for (const SquareMatrix& matrix : matrices) total_work_ += work_of(matrix);
  }

  void solve() {
    solve_small();
    solve_large();
    if (error_) rethrow_in_batch(error_, faulty_);
  }

 private:
  /// Whether one thread alone would be slow to stop, or would keep the others waiting.
  bool is_large(const SquareMatrix& matrix) const {
    return matrix.vertices > kMostVerticesAlone ||
           work_of(matrix) > std::max(kTaskWork, total_work_ / (2 * threads_));
  }

  void solve_small() {
    std::vector<size_t> starts;
    double task_work = kTaskWork;
    for (size_t index = 0; index < matrices_.size(); ++index) {
      if (task_work >= kTaskWork) {
        starts.push_back(index);
        task_work = 0;
      }
      task_work += work_of(matrices_[index]);
    }
    const size_t tasks = starts.size();
    starts.push_back(matrices_.size());

    std::vector<cpu::Private<MatrixSolver>> solvers;
    while (solvers.size() < std::min<size_t>(tasks, threads_)) {
      solvers.push_back({MatrixSolver(control_, 1, {})});
    }
    Stopwatch since_report;
    cpu::parallel_for(tasks, threads_, [&](size_t task, int worker) {
      check_stop(control_);
      if (worker == 0 && is_due(since_report)) report(control_, "solving", done_ / total_work_);
      double work = 0;
      for (size_t index = starts[task]; index < starts[task + 1]; ++index) {
        if (is_large(matrices_[index])) continue;
        solve_one(solvers[worker].value, index);
        work += work_of(matrices_[index]);
      }
      done_ += work;
    });
  }

  void solve_large() {
    double work = 0;
    MatrixSolver solver(control_, threads_, [&](double done) {
      in_callback_ = true;
      report(control_, "solving", (done_ + done * work) / total_work_);
      in_callback_ = false;
    });
    for (size_t index = 0; index < matrices_.size(); ++index) {
      if (!is_large(matrices_[index])) continue;
      work = work_of(matrices_[index]);
      solve_one(solver, index);
      done_ += work;
    }
  }

  void solve_one(MatrixSolver& solver, size_t index) {
    try {
      solver.solve(matrices_[index]);
    } catch (const InputError&) {
      note_fault(index);
    } catch (const NegativeCycleError&) {
      note_fault(index);
    }
  }

  void note_fault(size_t index) {
    if (in_callback_) throw;  // It is the caller's own error, and no fault of the matrix.
    const std::scoped_lock lock(noting_);
    if (error_ && faulty_ < index) return;
    error_ = std::current_exception();
    faulty_ = index;
  }

  std::span<const SquareMatrix> matrices_;
  const Control& control_;
  int threads_;
  double total_work_ = 0;
  std::atomic<double> done_ = 0;
  bool in_callback_ = false;
  std::mutex noting_;
  std::exception_ptr error_;
  size_t faulty_ = 0;
};

}  // namespace
}  // namespace in_place

void floyd_warshall(const SquareMatrix& matrix, const Control& control) {
  in_place::check_layout(matrix);
  check_stop(control);
  const bool watched = control.progress || control.stop.stop_possible();
  in_place::MatrixSolver(control, thread_count(control),
                         watched ? heartbeat(control, "solving") : Heartbeat())
      .solve(matrix);
}

void floyd_warshall_batch(std::span<const SquareMatrix> matrices, const Control& control) {
  in_place::check_layouts(matrices);
  check_stop(control);
  in_place::BatchSolver(matrices, control).solve();
}

}  // namespace apsp
