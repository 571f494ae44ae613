// Reads a table of trips.
#pragma once

#include <apsp/demand.h>
#include <apsp/error.h>
#include <apsp/graph.h>

#include <filesystem>
#include <functional>
#include <string>

namespace apsp {

struct DemandOptions {
  /// Which matrix of an OMX or .npz file, or which column of a list of rows, holds the trips.
  std::string table = {};
  std::string encoding = {};  ///< Of text: a name that iconv knows. By default, UTF-8.
  /// Told what may be a misreading.
  std::function<void(const std::string& warning)> warn = {};
  Control control = {};
};

/// Reads `path`, or standard input for "-", unpacking it as read_graph() does: TNTP trips, OMX,
/// .npy, .npz, a labelled matrix in text, or rows of from, to and trips. Rows give the origins and
/// destinations that they name, in the graph's order, and repeated pairs add up. A matrix with no
/// labels is of the graph's zones, or else of all its vertices. Throws InputError, with the file
/// and line, for an unknown zone or a count that is negative or not finite; and ResourceError.
Demand read_demand(const std::filesystem::path& path, const Graph& graph,
                   const DemandOptions& options = {});

}  // namespace apsp
