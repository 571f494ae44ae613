// A question about all of a graph's rows, of which bounds leave only a few to be solved.
#pragma once

#include "engine/method/plan.h"
#include "engine/metric/problem.h"
#include "engine/runtime/monitor.h"

namespace apsp {

/// Whether bounds hold for this table and could pay: it has every pair of a sparse graph with no
/// zones, negative weights or cutoff, and no method is asked for.
bool suits_bounds(const Graph& graph, const Options& options);

class Pruning {
 public:
  /// suits_bounds() must hold. Throws what Solver does.
  Pruning(const Graph& graph, const Options& options, const PlanRequest& asked);

  /// Of the whole table, with the device and the method of the last solve.
  const Problem& problem() const { return problem_; }

  /// Solves these rows, as exactly as the whole table would be. Valid until the next call.
  RowSource& solve(std::vector<Vertex> rows);

  /// Closes an open type. Throws InputError if the type asked for is too narrow.
  void settle_type(const Number& diameter);

  /// Single searches that are worth half of what solving `rows` rows takes at best.
  std::size_t searches_worth(std::size_t rows) const;

  void count_searches(std::size_t count) { searches_ += count; }

  /// Single searches, and solved rows.
  std::size_t searches() const { return searches_; }

  Timings timings() const;

 private:
  Stopwatch watch_;
  Problem problem_;
  PlanRequest asked_;
  std::optional<ValueType> wanted_type_;
  std::optional<Solver> solver_;
  Timings earlier_;  ///< Of the solvers before that one.
  std::size_t searches_ = 0;
};

}  // namespace apsp
