// Each row's nearest columns.
#include <fmt/core.h>

#include <algorithm>

#include "analytics/planned.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"

namespace apsp {
namespace {

void check_nearest(std::size_t count, std::size_t rows, std::size_t columns,
                   const Control& control) {
  if (count == 0) throw InputError("\a--count\a must be at least 1");
  count = std::min(count, columns);
  require_memory(control, kBytesPerNearEntry * static_cast<double>(rows * count),
                 fmt::format("the {} nearest of {} rows", count, rows));
}

std::vector<NearPair> near_pairs(const Description& table, const Reduction& reduction) {
  std::vector<NearPair> pairs;
  pairs.reserve(reduction.nearest.size());
  for (const auto& [row, column, distance] : reduction.nearest) {
    pairs.push_back({table.rows[row], table.columns[column], distance});
  }
  return pairs;
}

}  // namespace

std::vector<NearPair> nearest(RowSource& rows, std::size_t count) {
  const Description& table = rows.description();
  check_nearest(count, table.rows.size(), table.columns.size(), rows.control());
  return near_pairs(table, reduce_rows(rows, {.nearest = count}));
}

std::vector<NearPair> planned_nearest(const Graph& graph, std::size_t count, const Options& options,
                                      PlanRequest asked, Account& account) {
  check_nearest(count, options.from ? options.from->size() : graph.vertices(),
                options.to ? options.to->size() : graph.vertices(), options.control);
  asked.question = {.output = Question::Output::kFigures, .nearest = count};
  Solver rows = make_solver(graph, options, asked);
  std::vector<NearPair> pairs =
      near_pairs(rows.description(), reduce_rows(rows, {.nearest = count}));
  if (Problem& problem = state_of(rows).problem; problem.type_is_open) {
    // Only the distances that are listed need fit the type.
    std::int64_t lowest = 0;
    std::int64_t highest = 0;
    for (const NearPair& pair : pairs) {
      lowest = std::min(lowest, std::get<std::int64_t>(pair.distance));
      highest = std::max(highest, std::get<std::int64_t>(pair.distance));
    }
    problem.settle_type(lowest, highest, options.type);
  }
  account = {rows.description(), rows.timings()};
  return pairs;
}

std::vector<NearPair> nearest(const Graph& graph, std::size_t count, const Options& options) {
  Account account;
  return planned_nearest(graph, count, options, {options.device, options.method}, account);
}

}  // namespace apsp
