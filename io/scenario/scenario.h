// Tables that alter a graph once it is read: changes to its edges, and its turns. What they did is
// added to the graph's notes. If the graph is a part of its input, rows about the rest are left
// out.
#pragma once

#include <apsp/read_graph.h>

#include "io/input/byte_source.h"

namespace apsp::io {

/// The column by which a GMNS movement table names edges.
inline constexpr std::string_view kLinkId = "link_id";
inline constexpr std::string_view kNoLinkIds =
    "a movement table names edges by their link_id, but the graph has no such column; add it, or "
    "give \a--turns\a rows of from, via and to";

/// Rows of from, to and weight. Other columns set those of the graph that have their names.
Graph apply_changes(const Graph& graph, ByteSource& bytes, const ReadOptions& options);

/// Whether this seems to be a movement table. It consumes nothing.
bool lists_movements(ByteSource& bytes);

/// Rows of from, via, to and penalty, or a movement table.
Graph apply_turns(const Graph& graph, ByteSource& bytes, const ReadOptions& options);

}  // namespace apsp::io
