// What the solver asks of a method on a device.
#pragma once

#include <apsp/solve.h>

#include "engine/table/reduction.h"
#include "engine/table/row_lists.h"

namespace apsp {

/// One pass over some of a problem's rows.
struct Pass {
  std::span<const Vertex> rows;  ///< Indices into Description::rows, with no repeats.
  Folds folds;
  const DenseMatrix* out;  ///< If given, its row i receives rows[i], in its own type.
  Heartbeat heartbeat;     ///< Never empty. For the calling thread alone.
  /// It has all of the problem's rows, or a Hand of them, and wants only the summary of all. So a
  /// pair may be counted in any row's figures.
  bool only_totals = false;
  /// `out` is in the GPU's memory, and no figures are returned. See Runner::writes_on_device().
  bool out_on_device = false;
  /// Receives the rows that it wants, and only those have figures. See Runner::lists_rows().
  RowLists* lists = nullptr;
};

/// A rank's rows in a pass that wants only totals. It holds only if all ranks have the same key.
struct Hand {
  std::vector<Vertex> rows = {};
  std::uint64_t key = 0;
};

/// A runner does its heavy work, and takes its memory, on the first pass. One that has thrown may
/// be run again.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Computes the rows, and returns the figures of each in the pass's order.
  virtual Reduction run(const Pass& pass) = 0;

  /// The number of rows that keeps the device busy. Multiples of it waste no lanes.
  virtual std::size_t batch_rows() const = 0;

  /// The host memory that it has yet to take.
  virtual double reserved_bytes() const = 0;

  /// Whether it takes a pass whose `out` is on the device.
  virtual bool writes_on_device() const { return false; }

  /// Whether it takes a pass with `lists`.
  virtual bool lists_rows() const { return false; }

  /// The rows that suit a rank, if some suit it better than others.
  virtual Hand deal(int /*rank*/, int /*ranks*/) const { return {}; }

  /// A GPU's `transfer` and `kernels`.
  virtual Timings timings() const { return {}; }
};

}  // namespace apsp
