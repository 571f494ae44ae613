// What the bindings that make graphs from memory have in common.
#pragma once

#include <apsp/read_graph.h>

#include "call.h"
#include "convert.h"
#include "io/formats/input.h"

namespace apsp::python {

/// From the checked options that the package passes.
ReadOptions read_options(const nb::dict& given);

/// Runs `build` without the GIL. `labels` is a range with step 1, or a list of str.
Graph from_memory(const std::string& name, nb::handle labels, const nb::dict& given,
                  const Limits& limits, const std::function<Graph(io::Input&)>& build);

/// Each of `columns` is an array of int64 or float64, or a list of str.
std::vector<Column> to_columns(const nb::dict& columns);

}  // namespace apsp::python
