// Reduces a result's own entries, for sources that hold them, and for consumers that want a
// reduction from the rows that they read anyway.
#pragma once

#include <memory>

#include "engine/table/reduction.h"

namespace apsp {

class BlockReducer {
 public:
  virtual ~BlockReducer() = default;

  /// Takes the rows from `first` on. Each row must be taken once.
  virtual void add(std::size_t first, const DenseMatrix& block) = 0;

  virtual Reduction finish() = 0;
};

/// It refers to all three arguments.
std::unique_ptr<BlockReducer> block_reducer(const Description& description,
                                            const ReductionRequest& request,
                                            const Control& control);

}  // namespace apsp
