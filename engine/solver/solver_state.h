// What a Solver holds.
#pragma once

#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/solver/make_plan.h"

namespace apsp {

struct SolverState {
  Problem problem;
  PlanRequest asked;
  Plan plan;
  Reservation reservation;  ///< Between passes, of the memory that the runner has yet to take.
  double seconds = 0;

  struct Totals {
    Summary summary;
    Number least = {};
  };
  /// Of the rows that this rank has computed so far.
  Totals totals;
  std::vector<bool> summarised;

  /// If the whole matrix is wanted, a type that the bounds leave open stays so.
  SolverState(const Graph& graph, const Options& options, const PlanRequest& how);

  Team& team() const { return *asked.team; }
  void renew_reservation() { reservation.set(plan.runner->reserved_bytes()); }

  /// Those of `rows` that `rank` computes.
  std::vector<Vertex> owned_by(int rank, std::span<const Vertex> rows) const;

  /// These are this rank's own business, and take only its rows.
  Reduction run(std::span<const Vertex> rows, const ReductionRequest& request,
                const DenseMatrix* out, bool only_totals = false);
  std::size_t block_rows() const;
  void summarise(Vertex row, const RowFigures& figures);

  /// All ranks call these together, with the same arguments, and get the same answer.
  void summarise_the_rest();
  Totals team_totals() const;
  Reduction reduce_together(const ReductionRequest& request);
  void read_together(std::span<const Vertex> rows, const DenseMatrix& out);

  /// Closes an open type, once all rows are summarised. Throws InputError if `wanted` is too
  /// narrow.
  void settle_type(std::optional<ValueType> wanted);

 private:
  SolverState(const Stopwatch& watch, const Graph& graph, const Options& options,
              const PlanRequest& how);
};

inline Solver solver_of(std::unique_ptr<SolverState> state) { return Solver(std::move(state)); }
inline SolverState& state_of(Solver& solver) { return *solver.state_; }

/// A Solver that is planned for `asked`.
inline Solver make_solver(const Graph& graph, const Options& options, const PlanRequest& asked) {
  return solver_of(std::make_unique<SolverState>(graph, options, asked));
}

}  // namespace apsp
