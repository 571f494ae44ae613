// Loads in a graph with turns: counted in the expanded graph, and added up in the user's.
#pragma once

#include "engine/table/loads.h"

namespace apsp {

/// `inner` is the same table as `table`, solved in the expanded graph. A path loads a vertex each
/// time that it passes through.
Loads turning_loads(const Description& table, RowSource& inner, const LoadRequest& request);

}  // namespace apsp
