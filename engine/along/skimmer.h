// Distances, and the sums of columns along their paths, a block of rows at a time.
#pragma once

#include <apsp/along.h>

#include <memory>
#include <span>

namespace apsp {

class Skimmer {
 public:
  /// Throws what skims() does. It plans, and sums nothing yet.
  Skimmer(const Graph& graph, const std::vector<Column>& along, const Options& options);
  ~Skimmer();

  const Description& description() const;
  const Control& control() const;

  /// Of planning and summing so far.
  double seconds() const;

  /// Of the tables, as in Skims.
  const std::vector<std::string>& names() const;
  const std::vector<ValueType>& types() const;

  std::size_t block_rows() const;

  /// Fills a block of each table with the rows from `first_row` on.
  void read_rows(std::size_t first_row, std::span<const DenseMatrix> blocks);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace apsp
