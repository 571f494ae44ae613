// Floyd-Warshall in place on the caller's device memory. One matrix is a batch of one.
//
// The matrices that try a length type do so in waves, from the largest down. A wave is many
// matrices with a block each, or one that has the whole card. The host waits twice: for the
// survey, which decides the length type and so the kernels, and for the verdicts.
#include "engine/dense/in_place.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/dense/gpu/bands.h"
#include "engine/dense/gpu/potentials.h"
#include "engine/runtime/gpu.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "kernels/cuda/batch.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/floyd_warshall.h"
#include "kernels/cuda/sharing.h"
#include "kernels/cuda/workspace.h"

namespace apsp {
namespace in_place {
namespace {

using std::size_t;

/// A block to each matrix wins once there is one of a like size for every so many vertices.
constexpr size_t kVerticesPerPeer = 48;

/// A wave's relaxations, 40 ms of an H100, and the bytes of its copies.
constexpr double kWaveWork = 0x1p38;
constexpr size_t kWaveBytes = size_t{1} << 30;

/// The first faulty matrix, if there is one.
struct Fault {
  size_t index = 0;
  std::exception_ptr error = nullptr;

  template <class Cause>
  void note(size_t at, const Cause& cause) {
    if (!error || at < index) *this = {at, std::make_exception_ptr(cause)};
  }
};

/// Consecutive matrices of a list, and what their lengths take.
struct Wave {
  std::span<const size_t> members;
  bool alone = false;
  size_t copy_bytes = 0;
  size_t scratch_bytes = 0;
};

/// What does not depend on the types.
class Schedule {
 public:
  Schedule(std::span<const SquareMatrix> matrices, const cuda::Workspace& space,
           const Control& control)
      : matrices_(matrices), space_(space), control_(control) {
    for (size_t index = 0; index < matrices.size(); ++index) total_work_ += work(index);
  }

  size_t vertices(size_t index) const { return matrices_[index].vertices; }

  void sort_largest_first(std::vector<size_t>& list) const {
    const auto larger = [&](size_t a, size_t b) { return vertices(a) > vertices(b); };
    if (!std::ranges::is_sorted(list, larger)) std::ranges::stable_sort(list, larger);
  }

  /// The wave at the head of a sorted list. It may not fit if it has one member.
  Wave next_wave(std::span<const size_t> list, size_t length_bytes, bool copies) const {
    const auto copy_bytes = [&](size_t index) {
      return copies
                 ? vertices(index) * cuda::fast_pitch(vertices(index), length_bytes) * length_bytes
                 : 0;
    };
    const size_t n = vertices(list[0]);
    const size_t peer = n / kVerticesPerPeer;
    Wave wave{list.first(1), false, copy_bytes(list[0]),
              cuda::batch_scratch_bytes(list.size(), n, length_bytes)};
    if (n > cuda::kMostBatchVertices || peer >= list.size() || vertices(list[peer]) < n / 2 ||
        !fits(wave)) {
      wave.alone = true;
      wave.scratch_bytes = cuda::floyd_warshall_scratch_bytes(n, length_bytes);
      return wave;
    }
    const size_t most_bytes = std::min(kWaveBytes, room_bytes() - wave.scratch_bytes);
    double wave_work = work(list[0]);
    for (const size_t index : list.subspan(1)) {
      if (wave_work >= kWaveWork || wave.copy_bytes + copy_bytes(index) > most_bytes) break;
      wave_work += work(index);
      wave.copy_bytes += copy_bytes(index);
      wave.members = list.first(wave.members.size() + 1);
    }
    return wave;
  }

  bool fits(const Wave& wave) const {
    const bool is_held = wave.alone && wave.copy_bytes <= space_.copies.capacity() &&
                         wave.scratch_bytes <= space_.stream.scratch_bytes();
    return is_held || wave.copy_bytes + wave.scratch_bytes <= room_bytes();
  }

  ResourceError shortage(const Wave& wave) const {
    return ResourceError(fmt::format(
        "not enough GPU memory: solving in place needs {} more, but only {} is left",
        format_bytes(wave.copy_bytes + wave.scratch_bytes), format_bytes(room_bytes())));
  }

  void finish(size_t index) { done_ += work(index); }

  /// After a length type that was too narrow, progress stands still until the next has caught up.
  void report_progress(size_t index, double fraction_of_it) {
    shown_ = std::max(shown_, (done_ + fraction_of_it * work(index)) / total_work_);
    report(control_, "solving", shown_);
  }

  Heartbeat heartbeat_for(size_t index) {
    if (!control_.progress && !control_.stop.stop_possible()) return {};
    return [this, index](double done) { report_progress(index, done); };
  }

 private:
  /// Asking the driver is slow, so a call that needs no more memory does not.
  size_t room_bytes() const {
    if (!room_bytes_) room_bytes_ = std::min(gpu::room(control_), cuda::free_bytes() / 10 * 9);
    return *room_bytes_;
  }

  double work(size_t index) const {
    const auto n = static_cast<double>(vertices(index));
    return n * n * n;
  }

  std::span<const SquareMatrix> matrices_;
  const cuda::Workspace& space_;
  const Control& control_;
  mutable std::optional<size_t> room_bytes_;
  double total_work_ = 0;
  double done_ = 0;
  double shown_ = 0;
};

template <class T>
class DeviceSolver {
 public:
  DeviceSolver(std::span<const SquareMatrix> matrices, cuda::Workspace& space,
               const Control& control)
      : control_(control),
        space_(space),
        stream_(space.stream),
        schedule_(matrices, space, control) {
    entries_.reserve(matrices.size());
    for (const SquareMatrix& matrix : matrices) entries_.push_back({view_of<T>(matrix), nullptr});
  }

  Fault solve() {
    shift(survey());
    try_length_types<T>([&]<class Length>(Length) {
      // Cards before sm_90 only emulate arithmetic on 16-bit pairs.
      if (sizeof(Length) > 2 || cuda::current_card().compute_capability >= 90) attempt<Length>();
      return open_.empty();
    });
    return fault_;
  }

 private:
  /// Opens the matrices with no negative weight, and returns the other valid ones.
  std::vector<size_t> survey() {
    std::vector<View<T>> views(entries_.size());
    gpu::Bands bands;
    for (size_t index = 0; index < views.size(); ++index) {
      views[index] = entries_[index].matrix;
      bands.add_rows(index, views[index].rows);
    }
    std::vector<cuda::Findings<T>> findings(views.size());
    const auto [device_views, device_bands, device_findings] =
        space_.upload(views, bands.list(), findings);
    cuda::survey(device_views.data(), device_bands, device_findings.data(), stream_);
    space_.download(device_findings, findings);

    std::vector<size_t> negative;
    bounds_.reserve(views.size());
    for (size_t index = 0; index < views.size(); ++index) {
      const EntrySurvey<T>& found = findings[index].survey;
      const size_t n = views[index].rows;
      bounds_.emplace_back(found, n);
      symmetric_.push_back(!findings[index].asymmetric && !found.has(found.kNegative));
      if (found.has(found.kInvalid)) {
        const size_t place = ~findings[index].not_first_invalid;
        fault_.note(index, invalid_entry(place / n, place % n));
      } else if (n > 0) {
        (found.has(found.kNegative) ? negative : open_).push_back(index);
      }
    }
    return negative;
  }

  /// Finds these matrices' potentials, and opens those that have them.
  void shift(const std::vector<size_t>& negative) {
    if (negative.empty()) return;
    std::vector<View<T>> views;
    size_t vertices = 0;
    for (const size_t index : negative) {
      views.push_back(entries_[index].matrix);
      vertices += views.back().rows;
    }
    const auto answers = gpu::find_potentials<T>(views, stream_, control_);
    std::vector<Wide<T>> potentials(vertices);
    potentials_.reserve(vertices);
    for (size_t i = 0, first = 0; i < views.size(); first += views[i++].rows) {
      const size_t index = negative[i];
      if (!answers[i].cycle.empty()) {
        fault_.note(index, negative_cycle(answers[i].cycle, views[i].rows));
        continue;
      }
      try {
        bounds_[index].shift_by(answers[i].least, &potentials[first]);
        entries_[index].potentials = potentials_.data() + first;
        open_.push_back(index);
      } catch (const InputError& error) {
        fault_.note(index, error);
      }
    }
    potentials_.assign(potentials, stream_);
  }

  /// Leaves open the matrices for which this length type is no use.
  template <class Length>
  void attempt() {
    std::vector<size_t> chosen;
    for (const size_t index : std::exchange(open_, {})) {
      (bounds_[index].template is_worth_trying<Length>() ? chosen : open_).push_back(index);
    }
    schedule_.sort_largest_first(chosen);
    for (std::span<const size_t> rest = chosen; !rest.empty();) {
      schedule_.report_progress(rest[0], 0);
      const Wave wave = schedule_.next_wave(rest, sizeof(Length), !std::is_same_v<Length, T>);
      rest = rest.subspan(wave.members.size());
      if (schedule_.fits(wave)) {
        judge(wave, run<Length>(wave), kIsNarrow<T, Length>);
      } else if (kIsNarrow<T, Length>) {
        open_.push_back(wave.members[0]);
      } else {
        throw schedule_.shortage(wave);
      }
    }
  }

  template <class Length>
  std::vector<cuda::Verdict> run(const Wave& wave) {
    const size_t count = wave.members.size();
    std::vector<cuda::Entries<T>> entries(count);
    std::vector<View<Length>> lengths(count);
    std::vector<Length> far(count);
    gpu::Bands cut;
    auto* copy = reinterpret_cast<Length*>(space_.copies.reserve(wave.copy_bytes));
    for (size_t i = 0; i < count; ++i) {
      entries[i] = entries_[wave.members[i]];
      const size_t n = entries[i].matrix.rows;
      if constexpr (std::is_same_v<Length, T>) {
        lengths[i] = entries[i].matrix;
      } else {
        lengths[i] = {copy, cuda::fast_pitch(n, sizeof(Length)), n, n};
        copy = lengths[i].row(n);
      }
      const Bounds<T>& bounds = bounds_[wave.members[i]];
      far[i] =
          bounds.template surely_fits<Length>() ? kNoPath<Length> : bounds.template far<Length>();
      cut.add_rows(i, n);
    }
    std::vector<cuda::Verdict> verdicts(count);
    const auto [device_entries, device_lengths, device_far, bands, device_verdicts] =
        space_.upload(entries, lengths, far, cut.list(), verdicts);

    cuda::load_lengths(device_entries.data(), device_lengths.data(), bands, stream_);
    if (wave.alone) {
      cuda::floyd_warshall(lengths[0], stream_, schedule_.heartbeat_for(wave.members[0]),
                           symmetric_[wave.members[0]]);
    } else {
      cuda::floyd_warshall_batch<Length>(device_lengths, lengths.back().rows, lengths[0].rows,
                                         stream_);
    }
    cuda::find_hidden_paths(device_lengths.data(), device_far.data(), bands, device_verdicts.data(),
                            stream_);
    cuda::store_lengths(device_lengths.data(), device_entries.data(), bands, device_verdicts.data(),
                        stream_);
    space_.download(device_verdicts, verdicts);
    return verdicts;
  }

  void judge(const Wave& wave, const std::vector<cuda::Verdict>& verdicts, bool narrow) {
    for (size_t i = 0; i < verdicts.size(); ++i) {
      const size_t index = wave.members[i];
      if (verdicts[i].hides_path && narrow) {
        open_.push_back(index);
        continue;
      }
      schedule_.finish(index);
      if (verdicts[i].hides_path || verdicts[i].overflows) {
        fault_.note(index, overflow(value_type_of<T>()));
      }
    }
  }

  const Control& control_;
  cuda::Workspace& space_;
  cuda::Stream& stream_;
  Schedule schedule_;
  std::vector<cuda::Entries<T>> entries_;
  std::vector<Bounds<T>> bounds_;
  std::vector<bool> symmetric_;
  std::vector<size_t> open_;  ///< The matrices that wait for a length.
  Fault fault_;
  cuda::Array<Wide<T>> potentials_;
};

Fault solve_on_device(std::span<const SquareMatrix> matrices, CUstream_st* stream,
                      const Control& control) {
  check_stop(control);
  cuda::start();
  cuda::AddressCheck addresses;
  for (size_t index = 0; index < matrices.size(); ++index) {
    if (matrices[index].vertices > 0 && !addresses.is_reachable(matrices[index].entries)) {
      return {index, std::make_exception_ptr(InputError(
                         "the matrix is not in the current GPU's memory; make its GPU the current "
                         "one, or use floyd_warshall() for host memory"))};
    }
  }
  if (matrices.empty()) return {};
  const bool is_limited = control.device_memory_bytes > 0;
  if (is_limited) cuda::free_kept_workspace();
  cuda::Workspace space = cuda::Workspace::take();
  space.stream.borrow(stream);
  Fault fault = with_type(matrices[0].type, [&]<class T>(T) {
    return DeviceSolver<T>(matrices, space, control).solve();
  });
  if (!is_limited && !fault.error) cuda::Workspace::keep_if_small(std::move(space));
  return fault;
}

}  // namespace
}  // namespace in_place

void floyd_warshall_cuda(const SquareMatrix& matrix, CUstream_st* stream, const Control& control) {
  in_place::check_layout(matrix);
  const in_place::Fault fault = in_place::solve_on_device({&matrix, 1}, stream, control);
  if (fault.error) std::rethrow_exception(fault.error);
}

void floyd_warshall_batch_cuda(std::span<const SquareMatrix> matrices, CUstream_st* stream,
                               const Control& control) {
  in_place::check_layouts(matrices);
  const in_place::Fault fault = in_place::solve_on_device(matrices, stream, control);
  if (fault.error) in_place::rethrow_in_batch(fault.error, fault.index);
}

}  // namespace apsp
