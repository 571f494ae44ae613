// Rows of predecessors, from rows of distances as they pass by.
#pragma once

#include <apsp/solve.h>

#include "engine/api/routes.h"
#include "io/output/block_writer.h"

namespace apsp::paths {

/// Makes the rows of apsp::predecessors() in order, from the first on.
class PredecessorRows {
 public:
  /// Gives the i32 matrix to fill with `count` rows from `first` on.
  using Claim = std::function<DenseMatrix(std::size_t first, std::size_t count)>;

  /// `source` must outlive it. No claim is for more than `claim_rows`.
  PredecessorRows(RowSource& source, std::int32_t none, std::size_t claim_rows, Claim claim);

  /// Makes use of these rows of the source, if they are the next ones and are whole.
  void offer(std::span<const Vertex> rows, const DenseMatrix& block);

  /// Reads or solves the rows that are left.
  void finish();

 private:
  void add(RowSource& whole, Tracers& tracers, const DenseMatrix& block);

  RowSource& source_;
  std::int32_t none_;
  std::size_t claim_rows_;
  Claim claim_;
  std::optional<Tracers> tracers_;  ///< If the source has whole rows.
  std::size_t done_ = 0;
};

/// Stands in for a source, and writes its predecessors as a .npy file while another writer reads
/// its rows, so that the two files share one solve.
class PredecessorWriter final : public RowSource {
 public:
  /// Both arguments must outlive it.
  PredecessorWriter(RowSource& source, io::OutputFile& file);
  PredecessorWriter(const PredecessorWriter&) = delete;
  PredecessorWriter& operator=(const PredecessorWriter&) = delete;

  const Description& description() const override { return source_.description(); }
  const Control& control() const override { return source_.control(); }
  std::size_t block_rows() const override { return source_.block_rows(); }
  void read_rows(std::span<const Vertex> rows, const DenseMatrix& out) override;

  /// Writes the rows that have not passed by. The file is then ready to commit.
  void finish();

 private:
  RowSource& source_;
  std::size_t claim_rows_;
  io::BlockWriter out_;
  PredecessorRows rows_;
};

}  // namespace apsp::paths
