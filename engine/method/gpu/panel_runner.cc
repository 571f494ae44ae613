#include "engine/method/gpu/panel_runner.h"

#include <algorithm>
#include <numeric>

#include "engine/method/line_order.h"
#include "engine/method/tuning.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "engine/table/gpu/pixel_summer.h"
#include "kernels/cpu/convert.h"
#include "kernels/cuda/arrange.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/floyd_warshall.h"
#include "kernels/cuda/fold.h"
#include "kernels/cuda/nearest.h"

namespace apsp::gpu {
namespace {

/// Rows of a panel are padded to this many lanes anyway.
template <class T>
constexpr std::size_t kLaneStep = cuda::fast_pitch(1, sizeof(T));

/// Its lines, its share of the reduction's scratch, and a row on its way to the host.
template <class T>
double bytes_per_lane(const Problem& problem, const Footprint& footprint) {
  const std::size_t entries = footprint.lines + cuda::fast_pitch(problem.columns(), sizeof(T));
  return footprint.lane_bytes +
         static_cast<double>(entries * sizeof(T) + cuda::fold_scratch_bytes(1, problem.columns()));
}

/// Tallies, two terms' sums, their sources and the columns' marks.
double pass_bytes(const Problem& problem) {
  constexpr std::size_t kPerRow =
      2 * (sizeof(Tally<std::int64_t>) + sizeof(CompensatedSum)) + sizeof(cuda::Source<double>);
  return static_cast<double>(problem.rows() * kPerRow + problem.columns());
}

double pinned_bytes(const Problem& problem) {
  return static_cast<double>(cuda::Transfer::pinned_bytes(
      thread_count(problem.control), problem.nodes() * problem.length_bytes()));
}

/// A zone that routes may not cross is two nodes.
bool has_split_zones(const Problem& problem) {
  return problem.nodes() != problem.network.graph().vertices();
}

/// Whether PanelRunner::count() gives all that a pass asks for.
bool only_counts(const Problem& problem, const Pass& pass) {
  return pass.out == nullptr && pass.folds.only_counts() && !problem.needs_restoring() &&
         !has_split_zones(problem);
}

}  // namespace

template <class T>
Needs PanelRunner<T>::needs(const Problem& problem, const Footprint& footprint) {
  const std::size_t side = footprint.matrix;
  const double matrix_bytes = static_cast<double>(side) *
                              static_cast<double>(cuda::fast_pitch(side, sizeof(T)) * sizeof(T));
  const std::size_t others =
      cuda::floyd_warshall_scratch_bytes(side, sizeof(T)) + problem.potentials_as<T>().size_bytes();
  return {.device_bytes = matrix_bytes + static_cast<double>(others) + footprint.fixed_bytes +
                          pass_bytes(problem) + kDeviceSlackBytes +
                          kLaneStep<T> * bytes_per_lane<T>(problem, footprint),
          .host_bytes = pinned_bytes(problem) + (cuda::started() ? 0 : kContextHostBytes)};
}

template <class T>
PanelRunner<T>::PanelRunner(const Problem& problem, const Footprint& footprint,
                            std::size_t most_lanes, std::string_view stage)
    : problem_(problem),
      footprint_(footprint),
      most_lanes_(most_lanes),
      stage_(stage),
      transfer_(thread_count(problem.control)) {}

template <class T>
std::size_t PanelRunner<T>::batch_rows() const {
  return std::min(most_lanes_, kBatchRows);
}

template <class T>
double PanelRunner<T>::reserved_bytes() const {
  return prepared_ ? 0 : pinned_bytes(problem_);
}

template <class T>
std::vector<Vertex> PanelRunner<T>::order(std::span<const Vertex> rows) const {
  std::vector<Vertex> indices(rows.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Transfers may be part of the work, and are not counted twice.
template <class T>
template <class Work>
void PanelRunner<T>::time_kernels(Work&& work) {
  const double transfer_before = timings_.transfer;
  cuda::Event before;
  cuda::Event after;
  before.record(stream_);
  work();
  after.record(stream_);
  timings_.kernels += after.seconds_since(before) - (timings_.transfer - transfer_before);
}

template <class T>
template <class Work>
void PanelRunner<T>::time_transfer(Work&& work) {
  stream_.wait();
  const Stopwatch stopwatch;
  work();
  timings_.transfer += stopwatch.seconds();
}

template <class T>
void PanelRunner<T>::prepare(const DenseMatrix* out) {
  const std::size_t side = footprint_.matrix;
  const View<T> matrix = matrix_.as_matrix(side, side);
  stream_.scratch(cuda::floyd_warshall_scratch_bytes(side, sizeof(T)));
  time_transfer([&] {
    potentials_.assign(problem_.potentials_as<T>(), stream_);
    line_of_ = upload(stream_);
    transfer_.upload_with(matrix, stream_, [&](std::size_t first, View<T> rows) {
      check_stop(problem_.control);
      fill(first, rows);
    });
  });
  const bool symmetric = problem_.network.is_symmetric();
  std::jthread pager;  // The host has nothing else to do meanwhile.
  if (out != nullptr && out->pitch() == out->columns()) {
    pager = make_pages_ahead(out->data(), out->rows() * out->columns() * size_of(out->type()));
  }
  time_kernels([&] {
    cuda::floyd_warshall(matrix, stream_, heartbeat(problem_.control, stage_), symmetric);
  });

  const double spare =
      static_cast<double>(room(problem_.control)) - pass_bytes(problem_) - kDeviceSlackBytes;
  const double lanes =
      std::min(std::max(spare, 0.0) / bytes_per_lane<T>(problem_, footprint_),
               kMostPanelBytes / static_cast<double>((footprint_.lines + 1) * sizeof(T)));
  const std::size_t steps =
      std::max<std::size_t>(1, static_cast<std::size_t>(lanes) / kLaneStep<T>);
  most_lanes_ = std::min(most_lanes_, steps * kLaneStep<T>);
  prepared_ = true;
}

template <class T>
const cuda::Source<T>* PanelRunner<T>::upload_sources(const Pass& pass,
                                                      std::span<const Vertex> members) {
  const auto potentials = problem_.potentials_as<T>();
  std::vector<cuda::Source<T>> sources;
  sources.reserve(members.size());
  for (const Vertex member : members) {
    const Vertex row = pass.rows[member];
    sources.push_back(
        {problem_.self(row), member, potentials.empty() ? 0 : potentials[problem_.source(row)]});
  }
  return sources_.assign(sources, stream_);
}

template <class T>
void PanelRunner<T>::count(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
                           const cuda::Panel<T>& panel, Tally<Wide<T>>* tallies,
                           cuda::Stream& stream) {
  compute(sources, closed, lines, stream);
  cuda::fold(panel, {.tallies = tallies}, stream);
}

template <class T>
void PanelRunner<T>::reduce(const Folds& folds, const cuda::Panel<T>& panel) {
  const double* amounts = folds.amounts.empty() ? nullptr : totals_.amounts.data();
  cuda::fold(panel,
             {totals_.rows.data(),
              folds.figures,
              folds.bins,
              totals_.histogram.data(),
              nullptr,
              {folds.terms, amounts, totals_.term_sums.data()}},
             stream_);
  if (!folds.within.empty()) {
    cuda::fold(panel, {.tallies = totals_.within.data(), .marks = totals_.marks.data()}, stream_);
  }
}

template <class T>
View<const T> PanelRunner<T>::rows_of(const cuda::Panel<T>& panel) {
  const View<T> rows = rows_.as_matrix(panel.lanes(), problem_.columns());
  cuda::write_rows(rows, panel, stream_);
  return rows;
}

/// Rows cross the bus in their length type, which is never much wider than the result's.
template <class T>
void PanelRunner<T>::write(const DenseMatrix& out, std::span<const Vertex> members,
                           const cuda::Panel<T>& panel) {
  const View<const T> rows = rows_of(panel);
  const double scale = problem_.scale();
  const auto take = [&](std::size_t first, View<const T> arrived) {
    check_stop(problem_.control);
    with_type(out.type(), [&]<class Out>(Out) {
      if constexpr (kConverts<T, Out>) {
        for (std::size_t i = 0; i < arrived.rows; ++i) {
          cpu::convert_row(std::span(arrived.row(i), arrived.columns), scale,
                           out.row<Out>(members[first + i]));
        }
      }
    });
  };
  time_transfer([&] { transfer_.download_with<T>(rows, stream_, take); });
}

template <class T>
void PanelRunner<T>::sweep(const Pass& pass, std::span<const Vertex> members, cuda::Panel<T> panel,
                           View<T> lines, const Visit& visit) {
  const std::vector<Vertex> sources = sources_of(problem_, pass.rows, members);
  lines.columns = members.size();
  const View<const T> closed = matrix_.as_matrix(footprint_.matrix, footprint_.matrix);
  if (!visit && only_counts(problem_, pass)) {
    count(sources, closed, lines, panel, totals_.rows.data(), stream_);
    return;
  }
  compute(sources, closed, lines, stream_);
  if (pass.out_on_device) {
    with_type(pass.out->type(), [&]<class Out>(Out) {
      if constexpr (kConverts<T, Out>) {
        cuda::write_entries(view_of<Out>(*pass.out), panel, problem_.scale(), stream_);
      }
    });
    return;
  }
  reduce(pass.folds, panel);
  if (pass.out != nullptr) write(*pass.out, members, panel);
  if (visit) visit(members, rows_of(panel), stream_);
}

template <class T>
Reduction PanelRunner<T>::run_and_show(const Pass& pass, const Visit& visit) {
  if (!prepared_) prepare(pass.out_on_device ? nullptr : pass.out);
  const Folds& folds = pass.folds;
  const std::vector<Vertex> members = order(pass.rows);
  // Half a panel leaves memory for the visitor.
  const std::size_t lanes =
      std::min(visit ? ceil_div(most_lanes_, 2) : most_lanes_, members.size());
  Tallies<Wide<T>> tallies(folds, members.size());
  totals_.rows.reserve(tallies.rows.size());
  totals_.within.reserve(tallies.within.size());
  totals_.term_sums.reserve(tallies.term_sums.size());
  totals_.amounts.assign(folds.amounts, stream_);
  totals_.histogram.assign_zeros(tallies.histogram.size(), stream_);
  totals_.marks.assign(folds.within, stream_);
  stream_.scratch(cuda::fold_scratch_bytes(lanes, problem_.columns()));
  const View<T> lines = lines_.as_matrix(footprint_.lines, lanes);
  cuda::Panel<T> panel{.lines = lines,
                       .columns = problem_.columns(),
                       .line_of = line_of_,
                       .needs_restoring = problem_.needs_restoring(),
                       .restore = problem_.restore<T>(),
                       .potentials = potentials_.data()};
  const cuda::Source<T>* const sources = upload_sources(pass, members);
  PixelSummer pixels(*folds.pixels, stream_);

  time_kernels([&] {
    cuda::Pacer pacer(stream_, pass.heartbeat);
    for (std::size_t first = 0; first < members.size(); first += lanes) {
      panel.lines.columns = std::min(lanes, members.size() - first);
      panel.sources = sources + first;
      sweep(pass, std::span(members).subspan(first, panel.lanes()), panel, lines, visit);
      pixels.add(panel, pass.rows, std::span(members).subspan(first, panel.lanes()));
      cuda::find_nearest(panel, std::span(members).subspan(first), tallies.heaps(), stream_);
      pacer.step(fraction(first + panel.lanes(), members.size()));
    }
  });
  if (pass.out_on_device) return {};
  time_transfer([&] {
    totals_.rows.read(tallies.rows, stream_);
    totals_.within.read(tallies.within, stream_);
    totals_.term_sums.read(tallies.term_sums, stream_);
    totals_.histogram.read(tallies.histogram, stream_);
    tallies.pixels = pixels.pixels();
  });
  return std::move(tallies).reduction(problem_.description, folds);
}

#define APSP_INSTANTIATE(T) template class PanelRunner<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
