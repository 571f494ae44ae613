// --weight and --where for a source with no columns, whose edges have only their weight.
#pragma once

#include "io/formats/input.h"

namespace apsp::io {

/// Whether the options name a column other than `weight`.
bool needs_columns(const ReadOptions& options);

/// The graph with the options' expressions applied to its weights. Closed edges stay so.
Graph apply_expressions(Input& input, const Graph& graph);

}  // namespace apsp::io
