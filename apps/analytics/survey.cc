#include "analytics/survey.h"

#include <algorithm>

#include "analytics/figures.h"
#include "analytics/local_efficiency.h"
#include "engine/api/table.h"

namespace apsp {
namespace {

/// A reduction that is taken at most once, and only if it is wanted.
struct CommonPass {
  ReductionRequest request;
  bool wanted = false;
  std::optional<Reduction> reduction = {};
};

/// Counts paths, and lets `pass` see the same rows if it can.
Loads count_paths(RowSource& rows, LoadRequest request, CommonPass& pass) {
  std::unique_ptr<BlockReducer> reducer;
  // A GPU reduces the rows again in less time than the host takes to look at them.
  if (pass.wanted && rows.description().device == Device::kCpu) {
    reducer = block_reducer(rows.description(), pass.request, rows.control());
  }
  request.reducer = reducer.get();
  Loads loads = count_loads(rows, request);
  if (loads.reduced) pass.reduction = reducer->finish();
  return loads;
}

}  // namespace

Findings survey(RowSource& rows, const Questions& questions) {
  const Description& table = rows.description();
  const std::vector<Measure>& measures = questions.measures;
  const Direction direction = questions.options.direction;
  const bool symmetric = !table.graph.directed() && table.rows == table.columns;

  Findings findings;
  CommonPass outgoing{{}, questions.stats};
  CommonPass incoming{{.incoming = true}};
  CommonPass& judged = direction == Direction::kIn && !symmetric ? incoming : outgoing;
  if (questions.stats) findings.stats = begin_stats(rows, outgoing.request);
  for (const Measure measure : measures) {
    if (is_betweenness(measure) || measure == Measure::kLocalEfficiency) continue;
    judged.wanted = true;
    add_needs(measure, judged.request);
  }

  LoadRequest paths{.arcs = needs_arcs(measures, questions.options)};
  Loads loads;
  if (std::ranges::any_of(measures, is_betweenness)) {
    paths.rows = drawn_rows(table.rows.size(), questions.options);
    loads = count_paths(rows, paths, incoming.wanted ? incoming : outgoing);
  }
  for (CommonPass* pass : {&outgoing, &incoming}) {
    if (pass->wanted && !pass->reduction) pass->reduction = reduce_rows(rows, pass->request);
  }

  if (findings.stats) finish_stats(*findings.stats, rows, outgoing.reduction.value());
  for (const Measure measure : measures) {
    if (measure == Measure::kLocalEfficiency) {
      auto* const solver = dynamic_cast<Solver*>(&rows);
      Description own = table;
      findings.centralities.push_back(local_efficiency(
          own, direction, rows.control(), solver ? state_of(*solver).asked : PlanRequest()));
    } else if (is_betweenness(measure)) {
      findings.centralities.push_back(
          from_loads(measure, table, loads, questions.options.endpoints, rows.control()));
      scale_up(findings.centralities.back(), paths.rows.size(), table.rows.size());
    } else {
      findings.centralities.push_back(
          from_rows(measure, table, direction, judged.reduction.value()));
    }
  }
  return findings;
}

Stats stats(RowSource& rows) { return survey(rows, {.stats = true}).stats.value(); }

Centrality centrality(RowSource& rows, Measure measure, const CentralityOptions& options) {
  return std::move(centralities(rows, {measure}, options).front());
}

}  // namespace apsp
