#include "engine/solver/listing.h"

#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

using ListVisitor = std::function<void(std::size_t, std::span<const RowList>)>;

/// A pass takes a little time for each row that it is offered, also if it ends early.
constexpr std::size_t kOfferedRows = 1 << 13;

/// Each rank lists every row, which is cheaper than sending it.
void visit_searched_lists(SolverState& state, std::size_t entries, const ListVisitor& visit) {
  const Problem& problem = state.problem;
  const std::vector<Vertex> all = first_rows(problem.rows());
  const ReductionRequest nothing;
  for (std::size_t first = 0; first < all.size();) {
    const auto rows = std::span(all).subspan(first, std::min(kOfferedRows, all.size() - first));
    const Stopwatch watch;
    RowLists lists(rows.size(), entries);
    const Heartbeat progress = [&](double) {
      report(problem.control, "rows", fraction(first, all.size()));
    };
    state.reservation.set(0);
    const Reduction figures = state.plan.runner->run({.rows = rows,
                                                      .folds = Folds(problem.description, nothing),
                                                      .out = nullptr,
                                                      .heartbeat = progress,
                                                      .lists = &lists});
    state.renew_reservation();
    const std::vector<RowList> found = std::move(lists).leading();
    for (const Vertex row : state.owned_by(state.team().rank(), rows.first(found.size()))) {
      state.summarise(row, figures.rows[row - first]);
    }
    state.seconds += watch.seconds();
    visit(first, found);
    first += found.size();
    report(problem.control, "rows", fraction(first, all.size()));
  }
}

template <class T>
void list_entries(std::span<const T> row, RowList& list) {
  list.clear();
  for (Vertex j = 0; j < row.size(); ++j) {
    if (row[j] != kNoPath<T>) list.push_back({j, Wide<T>{row[j]}});
  }
}

void visit_read_lists(RowSource& source, std::size_t entries, const ListVisitor& visit) {
  const std::size_t columns = source.description().columns.size();
  const Control& control = source.control();
  std::vector<RowList> lists(std::min(source.block_rows(), ceil_div(entries, columns + 1)));
  source.visit_rows([&](std::size_t first, const DenseMatrix& block) {
    for (std::size_t done = 0; done < block.rows(); done += lists.size()) {
      const std::size_t count = std::min(lists.size(), block.rows() - done);
      with_type(block.type(), [&]<class T>(T) {
        for_each_in_parallel(count, rows_per_task(4 * columns), control, [&](std::size_t i) {
          list_entries<T>({block.row<T>(done + i), columns}, lists[i]);
        });
      });
      visit(first + done, std::span(lists).first(count));
    }
  });
}

template <class T>
DenseMatrix as_row(std::vector<T> entries) {
  const auto owner = std::make_shared<std::vector<T>>(std::move(entries));
  return {value_type_of<T>(), 1, owner->size(), owner->data(), owner->size(), owner};
}

}  // namespace

void visit_lists(RowSource& source, const ListVisitor& visit) {
  // A list may have room for twice its entries.
  const std::size_t entries = affordable(source.control(), kBlockBytes / sizeof(ListedEntry),
                                         2 * sizeof(ListedEntry), kBlockMemoryFraction);
  if (auto* const solver = dynamic_cast<Solver*>(&source)) {
    SolverState& state = state_of(*solver);
    if (state.team().least(state.plan.runner->lists_rows() ? 1 : 0) == 1) {
      return visit_searched_lists(state, entries, visit);
    }
  }
  visit_read_lists(source, entries, visit);
}

SparseTable sparse_table(RowSource& source) {
  return with_type(source.description().type, [&]<class T>(T) {
    std::vector<std::int64_t> first = {0};
    std::vector<std::int32_t> columns;
    std::vector<T> distances;
    visit_lists(source, [&](std::size_t, std::span<const RowList> lists) {
      for (const RowList& list : lists) first.push_back(first.back() + std::ssize(list));
      if (const auto size = static_cast<std::size_t>(first.back()); size > columns.capacity()) {
        const std::size_t room = size + size / 2;
        require_memory(source.control(),
                       static_cast<double>(room * (sizeof columns[0] + sizeof(T))),
                       "the pairs that have a path");
        columns.reserve(room);
        distances.reserve(room);
      }
      for (const RowList& list : lists) {
        for (const auto& [column, distance] : list) {
          columns.push_back(column);
          distances.push_back(number_as<T>(distance));
        }
      }
    });
    return SparseTable{as_row(std::move(first)), as_row(std::move(columns)),
                       as_row(std::move(distances))};
  });
}

}  // namespace apsp
