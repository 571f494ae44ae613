// What count_loads() is asked for, and what it gives. The load of a vertex or an arc is the sum,
// over the table's pairs, of the fraction of their shortest paths that pass through it.
#pragma once

#include <apsp/row_source.h>

namespace apsp {

class BlockReducer;

struct LoadRequest {
  std::vector<Vertex> rows = {};  ///< Indices into Description::rows, rising.
  bool arcs = false;              ///< Of arcs too, and not only of vertices.
  /// May be shown every row of the table, if they pass by on the host. See Loads::reduced.
  BlockReducer* reducer = nullptr;
};

struct Loads {
  /// Two for each vertex, then for each arc in ArcReader's order if asked for.
  std::vector<std::uint64_t> words = {};
  bool reduced = false;  ///< Whether the reducer was shown the rows.

  /// The load at `place`, which counts pairs of words.
  double at(const Description& table, std::size_t place) const;
};

inline Loads count_loads(RowSource& rows, const LoadRequest& request) {
  return rows.loads(request);
}

}  // namespace apsp
