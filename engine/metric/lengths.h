// Reduced weights in a length type T, a node at a time or as a matrix.
#pragma once

#include "engine/metric/problem.h"

namespace apsp {

/// Gives a node's arcs with their reduced weights. Each thread needs its own.
template <class T>
class LengthReader {
 public:
  LengthReader(const Network& network, std::span<const Wide<T>> potentials)
      : read_(network), potentials_(potentials) {}
  explicit LengthReader(const Problem& problem)
      : LengthReader(problem.network, problem.potentials_as<T>()) {}

  /// Valid until the next call.
  Arcs<T> operator()(Vertex node);

 private:
  NodeReader<Wide<T>> read_;
  std::span<const Wide<T>> potentials_;
  std::vector<T> weights_;
};

/// Writes the part of the problem's weight matrix that starts at the given node and column, on the
/// problem's threads.
template <class T>
void fill_weights(const Problem& problem, std::size_t first_node, std::size_t first_column,
                  View<T> part);

}  // namespace apsp
