// A graph's weights, prepared for any question. Each part is built when it is first needed, and
// stays with the graph.
#pragma once

#include "engine/metric/digraph.h"
#include "engine/metric/network.h"
#include "engine/runtime/double_double.h"

namespace apsp {

enum class Way { kForward, kBackward };

/// As find_potentials() gives them, for the nodes of Network(graph).
struct Potentials {
  std::vector<DoubleDouble> least;
  DoubleDouble depth = 0;  ///< None lies further below 0.

  double bytes() const { return static_cast<double>(least.size() * sizeof(DoubleDouble)); }
};

/// A handle for one call. What it returns is immutable, and safe to share between threads.
class Metric {
 public:
  /// Throws NegativeCycleError.
  Metric(const Graph& graph, const Control& control);

  /// The expanded one, if the graph has turns.
  const Graph& graph() const { return graph_; }
  const Control& control() const { return control_; }

  /// For other things that depend on the graph and its weights alone.
  Cache& cache() const { return data_of(graph_).prepared; }

  /// The nodes of arcs(), numbered so that neighbours are close in memory.
  Network network() const;

  /// Any pair that has a path has one of at most so many arcs.
  std::size_t most_hops() const;

  /// The arcs with their reduced weights, or the same turned round. Checks the memory that it
  /// takes.
  template <class T>
  std::shared_ptr<const Digraph<T>> arcs(Way way = Way::kForward) const;

  /// The arcs in the length type T, without keeping them.
  template <class T>
  Digraph<T> list_arcs() const;

  /// For each node of `network`: scaled integers for W = int64_t, which must hold them, or doubles.
  /// Empty if no weight is negative.
  template <class W>
  std::vector<W> potentials(const Network& network) const;

  /// No potential lies further below 0. Scaled, if the graph has decimals.
  DoubleDouble depth() const { return potentials_->depth; }

 private:
  Graph graph_;
  Control control_;
  std::shared_ptr<const Potentials> potentials_;
};

}  // namespace apsp
