// Progress within a block of rows. A caller that reads block by block knows how far it has come,
// and only the solver behind it, however many sources lie between them, how far the block has.
#pragma once

#include <apsp/options.h>

#include "kernels/length.h"

namespace apsp {

/// While it lasts, the rows that this thread reads are `count` of the `total` that `stage` takes,
/// with `before` done already.
class BlockProgress {
 public:
  BlockProgress(std::string_view stage, std::size_t before, std::size_t count, std::size_t total);
  BlockProgress(const BlockProgress&) = delete;
  BlockProgress& operator=(const BlockProgress&) = delete;
  ~BlockProgress();

  /// For the work on this thread's block. If it has none, the heartbeat only checks for a stop.
  static Heartbeat heartbeat(const Control& control);

 private:
  std::string_view stage_;
  double start_;
  double length_;
  const BlockProgress* outer_;
};

}  // namespace apsp
