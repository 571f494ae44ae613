// What the GPU's methods share: each may close a matrix, and then computes panels of lines, which
// are reduced on the device and, if the pass wants them, turned into rows there or on the host.
#pragma once

#include "engine/method/gpu/device_rows.h"
#include "engine/metric/problem.h"
#include "engine/runtime/gpu.h"
#include "kernels/cuda/array.h"
#include "kernels/cuda/panel.h"
#include "kernels/cuda/transfer.h"

namespace apsp::gpu {

/// What decides the memory that a method takes.
struct Footprint {
  std::size_t matrix = 0;  ///< The side of the matrix that it closes.
  std::size_t lines = 0;   ///< In a panel.
  double fixed_bytes = 0;  ///< Whatever else it holds on the GPU.
  double lane_bytes = 0;   ///< And what else it holds for each lane.
};

template <class T>
class PanelRunner : public Runner, public DeviceRows {
 public:
  static Needs needs(const Problem& problem, const Footprint& footprint);

  Reduction run(const Pass& pass) final { return run_and_show(pass, {}); }
  Reduction run_and_show(const Pass& pass, const Visit& visit) override;
  std::size_t batch_rows() const final;
  double reserved_bytes() const override;
  bool writes_on_device() const final { return true; }
  Timings timings() const override { return timings_; }

 protected:
  /// `stage` names the closing of the matrix in progress reports.
  PanelRunner(const Problem& problem, const Footprint& footprint, std::size_t most_lanes,
              std::string_view stage = {});

  /// Writes the rows of the weight matrix from `first` on. Called on several threads at once.
  virtual void fill(std::size_t /*first*/, View<T> /*rows*/) const {}

  /// Copies what compute() reads to the device, and returns Panel::line_of.
  virtual const std::uint32_t* upload(const cuda::Stream& /*stream*/) { return nullptr; }

  /// The indices of `rows`, in the order in which they should share panels.
  virtual std::vector<Vertex> order(std::span<const Vertex> rows) const;

  /// Queues the work that leaves the reduced distances from node sources[l] in lane l.
  virtual void compute(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
                       cuda::Stream& stream) = 0;

  /// Queues the work that sets the counts and maxima of `tallies`, which may leave `lines`
  /// unfinished. The panel needs no restoring, and is 0 in each lane's own column.
  virtual void count(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
                     const cuda::Panel<T>& panel, Tally<Wide<T>>* tallies, cuda::Stream& stream);

  const Problem& problem() const { return problem_; }
  const cuda::Stream& stream() const { return stream_; }
  cuda::Transfer& transfer() { return transfer_; }

 private:
  /// The device's side of Tallies.
  struct Totals {
    cuda::Array<Tally<Wide<T>>> rows;
    cuda::Array<Tally<Wide<T>>> within;
    cuda::Array<CompensatedSum> term_sums;
    cuda::Array<std::uint64_t> histogram;
    cuda::Array<std::uint8_t> marks;
    cuda::Array<double> amounts;
  };

  /// `out` is where the first pass will write, if anywhere.
  void prepare(const DenseMatrix* out);
  void sweep(const Pass& pass, std::span<const Vertex> members, cuda::Panel<T> panel, View<T> lines,
             const Visit& visit);
  View<const T> rows_of(const cuda::Panel<T>& panel);
  void reduce(const Folds& folds, const cuda::Panel<T>& panel);
  void write(const DenseMatrix& out, std::span<const Vertex> members, const cuda::Panel<T>& panel);
  const cuda::Source<T>* upload_sources(const Pass& pass, std::span<const Vertex> members);

  template <class Work>
  void time_kernels(Work&& work);
  template <class Work>
  void time_transfer(Work&& work);

  const Problem& problem_;
  Footprint footprint_;
  std::size_t most_lanes_;
  std::string_view stage_;
  bool prepared_ = false;
  Timings timings_;

  cuda::Stream stream_;
  cuda::Transfer transfer_;
  cuda::Array<T> matrix_;
  cuda::Array<T> lines_;
  cuda::Array<T> rows_;
  cuda::Array<Wide<T>> potentials_;
  cuda::Array<cuda::Source<T>> sources_;
  const std::uint32_t* line_of_ = nullptr;
  Totals totals_;
};

}  // namespace apsp::gpu
