// One rank's part of a table of distances.
#pragma once

#include <apsp/row_source.h>

#include "engine/runtime/team.h"

namespace apsp {

class Solver;
struct RowFigures;

/// Reads the rows that this rank owns, with no other rank taking part. Of a source that ranks do
/// not share, it owns all. Consumers that split their work use rows(), and merge through
/// team().
class RankRows final : public RowSource {
 public:
  /// It refers to `source`.
  explicit RankRows(RowSource& source);

  Team& team() const;

  /// In rising order.
  std::vector<Vertex> rows() const;

  const Description& description() const override { return source_.description(); }
  const Control& control() const override { return source_.control(); }
  void read_rows(std::span<const Vertex> rows, const DenseMatrix& out) override;
  std::size_t block_rows() const override;

  /// Spares the source's summary a row that is known from elsewhere.
  void count_as_read(Vertex row, const RowFigures& figures);

 private:
  RowSource& source_;
  Solver* solver_;
};

}  // namespace apsp
