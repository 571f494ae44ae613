// A heatmap in two steps, so that its sums can share a pass with other figures.
#pragma once

#include <apsp/heatmap.h>

#include "engine/api/table.h"

namespace apsp::pictures {

/// The bytes that the heatmap of such a table takes while it is summed. Throws ResourceError if
/// they are not free.
double room_for_heatmap(const HeatmapOptions& options, std::size_t rows, std::size_t columns,
                        const Control& control);

class HeatmapPlan {
 public:
  /// Orders the vertices. It refers to the source.
  HeatmapPlan(const RowSource& source, const HeatmapOptions& options);

  const ReductionRequest& request() const { return request_; }

  /// `reduction` answers a request with the same pixels.
  Heatmap finish(const Reduction& reduction) &&;

 private:
  const Description& table_;
  const Control& control_;
  Heatmap heatmap_;
  ReductionRequest request_;
};

}  // namespace apsp::pictures
