// What the comments at the top of a KONECT or SNAP file declare.
#pragma once

#include "io/formats/edge_sink.h"

namespace apsp::io {

struct Preamble {
  std::string konect;  ///< "sym", "asym" or "bip".
  bool dynamic = false;
  bool counts_edges = false;  ///< KONECT's "positive": the third column counts parallel edges.
  bool undirected = false;    ///< SNAP's remark, which some files follow with each edge both ways.
  std::uint64_t rows = 0;
  std::array<std::size_t, 2> vertices = {};  ///< KONECT's, among the tails and among the heads.
};

/// It consumes nothing.
Preamble read_preamble(Input& input);

/// Adds those that no edge touches, once the sink's ends are vertices.
void add_declared_vertices(Input& input, const Preamble& preamble, EdgeSink& sink);

}  // namespace apsp::io
