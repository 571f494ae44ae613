#include "engine/solver/rank_rows.h"

#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"

namespace apsp {

RankRows::RankRows(RowSource& source) : source_(source), solver_(dynamic_cast<Solver*>(&source)) {}

Team& RankRows::team() const {
  return solver_ != nullptr ? state_of(*solver_).team() : Team::solo();
}

std::vector<Vertex> RankRows::rows() const {
  std::vector<Vertex> all = first_rows(description().rows.size());
  return solver_ != nullptr ? state_of(*solver_).owned_by(team().rank(), all) : all;
}

void RankRows::read_rows(std::span<const Vertex> rows, const DenseMatrix& out) {
  if (team().size() == 1) return source_.read_rows(rows, out);
  check_rows(description(), rows, out);
  state_of(*solver_).run(rows, {}, &out);
}

std::size_t RankRows::block_rows() const {
  return solver_ != nullptr ? state_of(*solver_).block_rows() : source_.block_rows();
}

void RankRows::count_as_read(Vertex row, const RowFigures& figures) {
  if (solver_ != nullptr) state_of(*solver_).summarise(row, figures);
}

}  // namespace apsp
