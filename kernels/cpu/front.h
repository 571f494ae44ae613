// The kernels that contract the nodes of a dense front, a row at a time.
#pragma once

#include <span>
#include <vector>

#include "kernels/length.h"
#include "kernels/shortcut.h"

namespace apsp::cpu {

/// Lowers row[j] to via.weight + rows[via.other][j], for each of `vias` and each column of `rows`.
template <class T>
void relax_row(T* row, std::span<const Shortcut<T>> vias, View<const T> rows);

/// prune_row() takes rows that go on with kNoPath to a multiple of this.
inline constexpr std::size_t kFrontRowBytes = 64;

/// `weights` are those of a node's arcs to the nodes of `closed`, a matrix of distances. Lowers
/// `distances`, all kNoPath, to the node's own, and sets `kept` to the fewest arcs that give those,
/// shortest first.
template <class T>
void prune_row(const T* weights, View<const T> closed, T* distances,
               std::vector<Shortcut<T>>& kept);

}  // namespace apsp::cpu
