// Shortest paths and predecessors, found from rows of distances.
//
// Every path is simple, crosses no vertex of GraphTraits::no_through, and weighs its distance:
// exactly for integers and decimals, and to rounding for distances that were solved in floats.
// Zero-weight cycles and negative edges are allowed. Which of several shortest paths is given may
// depend on the other pairs asked for, but never on threads or timing. With turns, a path obeys the
// bans, its distance includes the penalties, and it may pass a vertex twice.
#pragma once

#include <apsp/row_source.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace apsp {

struct Path {
  std::optional<Number> distance = {};  ///< Nothing if there is no path.
  std::vector<Vertex> vertices = {};    ///< In order, with both ends. Empty if there is no path.
};

/// From, then to.
using VertexPair = std::pair<Vertex, Vertex>;

/// A path for each pair, in order. Pairs may repeat. Reads the row of each distinct origin once, or
/// solves it again where the table leaves out vertices that paths may cross. Throws InputError for
/// a pair that the table lacks or distances that are not the graph's, and what `source` throws.
std::vector<Path> shortest_paths(RowSource& source, std::span<const VertexPair> pairs);
Path shortest_path(RowSource& source, Vertex from, Vertex to);

/// The same from a graph. A few pairs are each searched from both ends, in arcs that the graph
/// keeps for the next call; for more, the rows of the origins are solved. Throws what Solver does,
/// and InputError for a pair outside options.from and options.to.
std::vector<Path> shortest_paths(const Graph& graph, std::span<const VertexPair> pairs,
                                 const Options& options = {});
Path shortest_path(const Graph& graph, Vertex from, Vertex to, const Options& options = {});

/// The number of the edge (see Graph::edge_numbers) that each step of a path takes: of parallel
/// ones, the first of the lightest, with their turns. The first call for a graph takes time
/// O(m log n). Throws InputError for a step that is no edge, or is banned.
std::vector<EdgeNumber> path_edges(const Graph& graph, std::span<const Vertex> vertices,
                                   const Control& control = {});

/// An i32 matrix whose entry [i][v] is the vertex before v on a shortest path from the table's
/// rows[i], or `none` if v is that vertex or has no path. It has a column for every vertex of the
/// graph, whatever the table's columns, so that each path can be followed back to its start. With
/// a cutoff and negative edges, vertices past the cutoff have entries if a path within it crosses
/// them. Reads each row once, in time about O(arcs) a row. Throws as shortest_paths() does,
/// and InputError for a graph with turns, whose paths make no tree.
DenseMatrix predecessors(RowSource& source, std::int32_t none = -1);

/// Saves that matrix as a NumPy .npy file, a block at a time, with -1 for none. The file appears
/// whole or not at all.
void save_predecessors(RowSource& source, const std::filesystem::path& path);

}  // namespace apsp
