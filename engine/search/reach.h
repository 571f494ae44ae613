// How much of the graph a table's rows reach.
#pragma once

#include "engine/metric/dijkstra.h"

namespace apsp {

/// The mean nodes and arcs that a row's search meets, from a few that are tried. They are the whole
/// graph's if that mean is over a quarter of the nodes, or if the rows are too few or the graph too
/// dense for trying to pay. It depends on the problem alone.
SearchWork usual_reach(const Problem& problem);

}  // namespace apsp
