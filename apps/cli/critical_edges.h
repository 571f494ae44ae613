// Edges in order of criticality: as JSON, as text and as a file.
#pragma once

#include <apsp/along.h>

#include "cli/figures_file.h"

namespace apsp::cli {

inline constexpr std::string_view kCriticality = "criticality";

/// Those that lose the most trips come first, and then those with the greatest rise.
class CriticalEdges {
 public:
  CriticalEdges(Criticality found, const Control& control);

  // Each lists up to `top` edges.
  Json json(std::size_t top) const;
  std::string text(std::size_t top) const;
  void write(std::size_t top, FiguresFile& file) const;

  /// For --edges-out.
  std::vector<Column> columns() const;

 private:
  std::span<const EdgeNumber> first(std::size_t top) const;
  std::string label(Vertex v) const { return found_.description.graph.labels()[v]; }

  Criticality found_;
  Edges edges_;
  std::vector<EdgeNumber> numbers_;
  std::vector<EdgeNumber> ranking_;  ///< Places in `edges_`.
};

}  // namespace apsp::cli
