// A contraction hierarchy, laid out for sweeps.
#pragma once

#include "engine/method/line_order.h"
#include "engine/sparse/contraction.h"
#include "kernels/shortcut.h"

namespace apsp {

/// Shortcuts by the position that owns them. Shortcut::other is an earlier position.
template <class T>
using Shortcuts = Lists<Shortcut<T>>;

/// Nodes stand in an order in which each is linked to earlier ones alone:
///  - the core, which has no shortcuts and is closed as a matrix;
///  - the trunk, in levels of short runs, each linked to the core, to earlier levels and to itself;
///  - the cells, each linked to the core, the trunk and itself, so that it can be swept on its own;
///  - if it is restricted(), the nodes that panels climb through but never descend to.
/// A shortest path climbs `up` shortcuts, crosses the core or not, and descends `down` shortcuts.
template <class T>
struct Hierarchy {
  std::vector<Vertex> node_at;      ///< Nodes of the metric.
  Digraph<T> core;                  ///< Its arcs, by position.
  std::vector<std::size_t> runs;    ///< Where each starts, and then where the last ends.
  std::vector<std::size_t> levels;  ///< Likewise, as indices into `runs`.
  std::vector<Vertex> preorder;     ///< The runs again, each soon after those that it is linked to.
  std::vector<std::size_t> cells;   ///< Like `runs`. The first starts where the trunk ends.
  Shortcuts<T> up;                  ///< Arcs from the owner.
  Shortcuts<T> down;                ///< Arcs to the owner.
  std::vector<Vertex> tour;         ///< All positions, with those side by side near each other.

  /// What runners have built from it, and from its core alone.
  mutable Cache derived;
  std::shared_ptr<Cache> of_core = std::make_shared<Cache>();

  Hierarchy() = default;

  /// No cell has more than `cell_lines` nodes.
  Hierarchy(const Contraction<T>& contraction, std::size_t cell_lines, int threads);

  std::size_t size() const { return node_at.size(); }
  double bytes() const {
    return core.bytes() + up.bytes() + down.bytes() +
           static_cast<double>(2 * size() * sizeof(Vertex));
  }
  std::size_t trunk_end() const { return cells.front(); }

  std::size_t largest_cell() const {
    std::size_t largest = 0;
    for (std::size_t c = 1; c < cells.size(); ++c)
      largest = std::max(largest, cells[c] - cells[c - 1]);
    return largest;
  }

  /// The indices of `rows`, ordered so that those side by side have sources near each other.
  /// With `cells_first`, the sources of the core and trunk come after all others.
  std::vector<Vertex> by_position(const Problem& problem, const LineOrder& order,
                                  std::span<const Vertex> rows, bool cells_first = false) const;
};

template <class T>
using SharedHierarchy = std::shared_ptr<const Hierarchy<T>>;

/// The part of a hierarchy that a panel's sources can climb to, renumbered as "seeds" from 0.
template <class T>
class Ascent {
 public:
  /// Lane l of the panel starts at positions[l].
  void climb(const Hierarchy<T>& hierarchy, std::span<const Vertex> positions);

  /// Each seed's position, rising, so the core's come first.
  std::span<const Vertex> seeds() const { return seeds_; }
  std::span<const Vertex> entries() const { return seeds().first(entries_); }

  /// Each lane's own seed.
  std::span<const Vertex> starts() const { return starts_; }

  /// The up shortcuts among the seeds.
  const Shortcuts<T>& shortcuts() const { return shortcuts_; }

 private:
  std::vector<Vertex> seeds_;
  std::size_t entries_ = 0;
  std::vector<Vertex> starts_;
  Shortcuts<T> shortcuts_;
  std::vector<Vertex> seed_at_;
};

}  // namespace apsp
