// The whole library. apsp::solve(apsp::read_graph(path)) is a complete program.
#pragma once

#include <apsp/accessibility.h>
#include <apsp/along.h>
#include <apsp/centrality.h>
#include <apsp/compare.h>
#include <apsp/devices.h>
#include <apsp/error.h>
#include <apsp/floyd_warshall.h>
#include <apsp/graph.h>
#include <apsp/heatmap.h>
#include <apsp/labels.h>
#include <apsp/matrix.h>
#include <apsp/options.h>
#include <apsp/paths.h>
#include <apsp/read_demand.h>
#include <apsp/read_graph.h>
#include <apsp/report.h>
#include <apsp/result_file.h>
#include <apsp/row_source.h>
#include <apsp/save_edges.h>
#include <apsp/save_skims.h>
#include <apsp/solve.h>
#include <apsp/solve_cuda.h>
#include <apsp/stats.h>

#include <string_view>

namespace apsp {

/// The library's version, such as "1.2.3".
std::string_view version();

}  // namespace apsp
