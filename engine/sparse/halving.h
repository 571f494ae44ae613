// A summary from half of the pairs, where distances are the same both ways. A source in a cell
// sweeps the cells up to its own, and only the part of the trunk that they are linked to. The few
// sources of the core and trunk sweep everything, in panels of their own. See times_counted().
#pragma once

#include "engine/method/runner.h"
#include "engine/sparse/hierarchy.h"

namespace apsp {

/// Floats would differ from their mirror images in the last bits.
inline bool can_halve(const Problem& problem) {
  return problem.network.is_symmetric() && problem.description.decimals &&
         problem.rows() == problem.nodes() && problem.columns() == problem.nodes() &&
         !problem.needs_restoring();
}

inline bool takes_half(const Problem& problem, const Pass& pass) {
  return pass.only_totals && can_halve(problem);
}

/// The part of a hierarchy that a panel sweeps.
struct SweptPart {
  static constexpr Vertex kAll = kNoVertex;

  /// It takes this many, and the trunk's runs whose first cell is among them.
  Vertex cells = kAll;

  bool is_whole() const { return cells == kAll; }
};

/// For the panel whose sources are at `positions`.
template <class T>
SweptPart half_for(const Hierarchy<T>& hierarchy, std::span<const Vertex> positions) {
  const auto [least, most] = std::ranges::minmax(positions);
  if (least < hierarchy.trunk_end()) return {};
  return {static_cast<Vertex>(std::ranges::upper_bound(hierarchy.cells, most) -
                              hierarchy.cells.begin())};
}

/// For each run of the trunk, the first cell that depends on it, or else the number of cells.
template <class T>
std::vector<Vertex> first_cells(const Hierarchy<T>& hierarchy) {
  const auto count = static_cast<Vertex>(hierarchy.cells.size() - 1);
  std::vector<Vertex> of_line(hierarchy.trunk_end() + 1, count);  // the last is for the cells' own
  const auto depend = [&](std::size_t begin, std::size_t end, Vertex cell) {
    for (std::size_t s = hierarchy.down.first[begin]; s < hierarchy.down.first[end]; ++s) {
      Vertex& first =
          of_line[std::min<std::size_t>(hierarchy.down.all[s].other, of_line.size() - 1)];
      first = std::min(first, cell);
    }
  };
  for (Vertex cell = 0; cell < count; ++cell)
    depend(hierarchy.cells[cell], hierarchy.cells[cell + 1], cell);
  const std::vector<std::size_t>& runs = hierarchy.runs;
  std::vector<Vertex> of_run(runs.size() - 1);
  for (std::size_t run = of_run.size(); run-- > 0;) {
    of_run[run] =
        std::ranges::min(std::span(of_line).subspan(runs[run], runs[run + 1] - runs[run]));
    depend(runs[run], runs[run + 1], of_run[run]);
  }
  return of_run;
}

}  // namespace apsp
