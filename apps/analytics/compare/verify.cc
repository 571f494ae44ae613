// A table against Boost.Graph, and against itself from run to run.
#include <apsp/compare.h>
#include <apsp/solve.h>
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "analytics/compare/comparer.h"
#include "analytics/table_rows.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/text.h"

namespace apsp {
namespace {

using compare::Exact;

/// The rows that one core checks in about 20 seconds (bench/routes.py). It is estimated, not timed,
/// so that a seed picks the same rows on every machine.
std::size_t affordable_rows(const Graph& graph) {
  constexpr double kSeconds = 20;
  constexpr double kVertexSeconds = 200e-9;
  constexpr double kArcSeconds = 12e-9;
  constexpr std::size_t kLeastRows = 8;
  const double row_seconds = kVertexSeconds * static_cast<double>(graph.vertices() + 1) +
                             kArcSeconds * static_cast<double>(data_of(expanded(graph)).arcs);
  return std::max(kLeastRows, static_cast<std::size_t>(kSeconds / row_seconds));
}

/// In rising order. The first and the last are among them, as blocked methods go wrong at the
/// edges.
std::vector<Vertex> rows_to_check(const Graph& graph, std::size_t rows,
                                  const VerifyOptions& options) {
  const std::size_t count = options.rows.value_or(affordable_rows(graph));
  if (count == 0) throw InputError("a check of 0 rows would check nothing");
  std::vector<Vertex> chosen = first_rows(rows);
  if (count >= rows) return chosen;
  std::swap(chosen[1], chosen.back());
  std::mt19937_64 random(options.seed);
  for (std::size_t i = count > 2 ? 2 : 0; i < count; ++i)
    std::swap(chosen[i], chosen[i + random() % (rows - i)]);
  chosen.resize(count);
  std::ranges::sort(chosen);
  return chosen;
}

/// A copy of every row if that leaves room for another solve, and otherwise of those to check.
Result keep_rows(const Graph& graph, RowSource& source, const VerifyOptions& options) {
  Description table = source.description();
  const auto bytes = [&](std::size_t rows) {
    return static_cast<double>(rows * table.columns.size() * size_of(table.type));
  };
  const std::vector<Vertex> rows = fits_in_memory(source.control(), 2 * bytes(table.rows.size()))
                                       ? first_rows(table.rows.size())
                                       : rows_to_check(graph, table.rows.size(), options);
  require_memory(source.control(), bytes(rows.size()), "the first run's rows");
  DenseMatrix kept(table.type, rows.size(), table.columns.size());
  source.read_rows(rows, kept);
  for (std::size_t i = 0; i < rows.size(); ++i) table.rows[i] = table.rows[rows[i]];
  table.rows.resize(rows.size());
  return {std::move(table), std::move(kept), source.control()};
}

}  // namespace

Comparison verify(const Graph& graph, RowSource& found, const VerifyOptions& options) {
  const Description& table = found.description();
  const Control& control = found.control();
  compare::Matching matching(graph.labels(), table.graph.labels());
  if (!matching.only_found.empty()) {
    throw InputError(
        fmt::format("the result is of another graph: this one has no vertex labelled {}",
                    io::quote_list(matching.only_found, "or")));
  }
  const compare::Scope scope{table, rows_to_check(graph, table.rows.size(), options),
                             first_rows(table.columns.size())};
  const compare::Reference reference(graph, control);
  compare::Comparer comparer(scope,
                             {.tolerance = compare::settle_tolerance(
                                  options.compare, compare::rounding_of(table), reference.depth()),
                              .expects_integers = data_of(expanded(graph)).weights.decimals == 0,
                              .cutoff = compare::cutoff_of(table)},
                             options.compare, control);
  const double worker_bytes = (compare::Reference::kRowBytesPerVertex + 2 * sizeof(Exact)) *
                              static_cast<double>(expanded(graph).vertices());
  const auto threads = static_cast<int>(
      affordable(control, thread_count(control), worker_bytes, kWorkerMemoryFraction));
  visit_rows(found, scope.rows, "verifying", [&](std::size_t first, const DenseMatrix& block) {
    cpu::parallel_for(block.rows(), threads, [&](std::size_t i, int worker) {
      if (worker == 0) report(control, "verifying", fraction(first + i, scope.rows.size()));
      const std::vector<Exact> row =
          reference.row(matching.twin[table.rows[scope.rows[first + i]]]);
      std::vector<Exact> expected(table.columns.size());
      std::ranges::transform(table.columns, expected.begin(),
                             [&](Vertex v) { return row[matching.twin[v]]; });
      comparer.add(first + i, expected, compare::widen(block, i, scope.columns));
    });
  });
  Comparison comparison = comparer.finish();
  comparison.only_expected = std::move(matching.only_expected);
  return comparison;
}

Comparison verify(const Graph& graph, const DenseMatrix& found, const VerifyOptions& options,
                  const Control& control) {
  const std::size_t n = graph.vertices();
  if (found.rows() != n || found.columns() != n) {
    throw InputError(fmt::format("the matrix is {} x {}, but the graph has {} vertices",
                                 found.rows(), found.columns(), n));
  }
  Result table(
      {.graph = graph, .rows = first_rows(n), .columns = first_rows(n), .type = found.type()},
      found, control);
  return verify(graph, table, options);
}

Repetition verify_repeated(const Graph& graph,
                           const std::function<std::unique_ptr<RowSource>()>& solve,
                           std::size_t runs, const VerifyOptions& options) {
  std::unique_ptr<RowSource> source = solve();
  Result first = keep_rows(graph, *source, options);
  const bool kept_all = first.description().rows.size() == source->description().rows.size();
  Repetition repetition{verify(graph, kept_all ? first : *source, options)};
  const CompareOptions exactly{.tolerance = 0,
                               .absolute_tolerance = 0,
                               .listed = options.compare.listed,
                               .tile = options.compare.tile};
  for (std::size_t run = 1; run < runs; ++run) {
    source.reset();  // two solves may not fit at once
    source = solve();
    repetition.later_runs.push_back(diff(first, *source, exactly));
  }
  return repetition;
}

}  // namespace apsp
