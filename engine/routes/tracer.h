// Shortest paths from a table with whole rows, which hold every vertex that a path may cross.
#pragma once

#include <apsp/row_source.h>

#include <functional>
#include <memory>
#include <span>

namespace apsp {

/// Throws an InputError that says that the table's distances are not the graph's.
[[noreturn]] void fail_to_trace(const Graph& graph, Vertex from, Vertex to);

/// Grows a tree of shortest paths from one row. It throws that error for a distance that no path
/// has. No two arcs have the same ends, so a vertex and its predecessor name one.
class Tracer {
 public:
  virtual ~Tracer() = default;

  /// Forgets the tree, and takes row i of `block` as the distances from `origin`.
  virtual void start(Vertex origin, const DenseMatrix& block, std::size_t i) = 0;

  /// Adds a shortest path to `vertex`, if there is one, to the tree.
  virtual void reach(Vertex vertex) = 0;

  /// Does so for every vertex, faster than one by one.
  virtual void reach_all() = 0;

  /// Each vertex's predecessor. The origin's is itself, and outside the tree it is kNoVertex.
  virtual std::span<const Vertex> tree() const = 0;

  /// One path from the origin, found forwards by the rows of the vertices near it, so that no
  /// column of weights is read. Each vertex is shown to `before_reading` before its arcs are read.
  /// Empty if that would take more than `most_rows` rows of `source`, or one that it lacks.
  virtual std::vector<Vertex> walk_forwards(RowSource& source, Vertex to, std::size_t most_rows,
                                            const std::function<void(Vertex)>& before_reading) = 0;
};

/// A tracer for each thread.
class Tracers {
 public:
  /// For about `walks` paths; for one, there is one tracer. `table` and `control` must outlive it.
  Tracers(const Description& table, std::size_t walks, const Control& control);

  /// Calls body(i, tracer) with a tracer started on row i of `block`, which is the table's row
  /// rows[i]. The first tracer's thread is the caller's.
  void trace(std::span<const Vertex> rows, const DenseMatrix& block,
             const std::function<void(std::size_t i, Tracer& tracer)>& body);

 private:
  const Description* table_;
  const Control* control_;
  std::vector<std::unique_ptr<Tracer>> tracers_;
};

}  // namespace apsp
