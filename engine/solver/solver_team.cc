// What a Solver does when ranks share it: each computes its own rows, and all get the answer.
#include <algorithm>
#include <utility>

#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

/// Ranks that ask for different things would otherwise read past a message's end.
void expect_size(std::size_t found, std::size_t expected) {
  if (found != expected)
    throw InputError("the ranks have different graphs or options; give all the same");
}

}  // namespace

std::vector<Vertex> SolverState::owned_by(int rank, std::span<const Vertex> rows) const {
  std::vector<Vertex> own(rows.begin(), rows.end());
  if (team().size() > 1) std::erase_if(own, [&](Vertex row) { return plan.owners[row] != rank; });
  return own;
}

SolverState::Totals SolverState::team_totals() const {
  Totals all;
  team().visit_each(std::span(&totals, 1), [&](int, std::span<const Totals> theirs) {
    all.summary.reachable_pairs += theirs[0].summary.reachable_pairs;
    all.summary.diameter = std::max(all.summary.diameter, theirs[0].summary.diameter);
    all.least = std::min(all.least, theirs[0].least);
  });
  return all;
}

Reduction SolverState::reduce_together(const ReductionRequest& request) {
  const std::vector<Vertex> rows = first_rows(problem.rows());
  if (team().size() == 1) return run(rows, request, nullptr);
  Reduction merged = run(owned_by(team().rank(), rows), request, nullptr);
  const Stopwatch watch;
  const auto gather = [&]<class Item>(std::vector<Item>& items) {
    const std::vector own = std::exchange(items, std::vector<Item>(rows.size()));
    team().visit_each<Item>(own, [&](int rank, std::span<const Item> theirs) {
      const std::vector<Vertex> places = owned_by(rank, rows);
      expect_size(theirs.size(), places.size());
      for (std::size_t i = 0; i < places.size(); ++i) items[places[i]] = theirs[i];
    });
  };
  gather(merged.rows);
  for (auto& [term, sums] : merged.term_sums) gather(sums);
  if (request.nearest > 0) {
    const std::vector own = std::exchange(merged.nearest, {});
    team().visit_each<NearEntry>(own, [&](int rank, std::span<const NearEntry> theirs) {
      const std::vector<Vertex> places = owned_by(rank, rows);
      for (const NearEntry& entry : theirs) {
        merged.nearest.push_back({places.at(entry.row), entry.column, entry.distance});
      }
    });
    std::ranges::stable_sort(merged.nearest, {}, &NearEntry::row);
  }
  team().add_up(merged.histogram);
  const std::vector pixels =
      std::exchange(merged.pixels, std::vector<PixelSum>(request.pixels.size()));
  team().visit_each<PixelSum>(pixels, [&](int, std::span<const PixelSum> sums) {
    if (!sums.empty()) expect_size(sums.size(), merged.pixels.size());
    for (std::size_t i = 0; i < sums.size(); ++i) merged.pixels[i] += sums[i];
  });
  seconds += watch.seconds();
  return merged;
}

void SolverState::read_together(std::span<const Vertex> rows, const DenseMatrix& out) {
  if (team().size() == 1) {
    run(rows, {}, &out);
    return;
  }
  const std::vector<Vertex> own = owned_by(team().rank(), rows);
  const DenseMatrix computed(out.type(), own.size(), out.columns());
  run(own, {}, &computed);
  const std::size_t row_bytes = out.columns() * size_of(out.type());
  team().visit_each<char>({static_cast<const char*>(computed.data()), own.size() * row_bytes},
                          [&](int rank, std::span<const char> theirs) {
                            expect_size(theirs.size(), owned_by(rank, rows).size() * row_bytes);
                            for (std::size_t i = 0; i < rows.size(); ++i) {
                              if (plan.owners[rows[i]] != rank) continue;
                              std::copy_n(theirs.data(), row_bytes,
                                          static_cast<char*>(out.slice(i, 1).data()));
                              theirs = theirs.subspan(row_bytes);
                            }
                          });
}

}  // namespace apsp
