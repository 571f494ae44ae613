// Two tables against each other.
#include <apsp/compare.h>
#include <apsp/error.h>

#include <algorithm>
#include <cstring>

#include "analytics/compare/comparer.h"
#include "analytics/table_rows.h"
#include "engine/api/routes.h"
#include "engine/api/runtime.h"

namespace apsp {
namespace {

/// The rows, or the columns, that two tables share, by their indices in each.
struct Shared {
  Shared(const compare::Matching& matching, std::span<const Vertex> in_expected,
         std::size_t vertices, std::span<const Vertex> in_found) {
    const std::vector<Vertex> place = places_of(in_expected, vertices);
    for (Vertex i = 0; i < in_found.size(); ++i) {
      const Vertex twin = matching.twin[in_found[i]];
      if (twin == kNoVertex || place[twin] == kNoVertex) continue;
      expected.push_back(place[twin]);
      found.push_back(i);
    }
  }

  std::vector<Vertex> expected;
  std::vector<Vertex> found;
};

compare::Rules rules_for(const Description& expected, const Description& found,
                         const CompareOptions& options, const Control& control) {
  const double rounding = compare::rounding_of(expected) + compare::rounding_of(found);
  const bool needs_depth = !options.absolute_tolerance && options.tolerance.value_or(rounding) > 0;
  const compare::Exact cutoff = std::min(compare::cutoff_of(expected), compare::cutoff_of(found));
  return {.tolerance = compare::settle_tolerance(
              options, rounding, needs_depth ? depth_of(expected.graph, control) : 0),
          .expects_integers = compare::holds_integers(expected.type),
          .cutoff = cutoff,
          .cuts_found = true};
}

}  // namespace

Comparison diff(RowSource& expected, RowSource& found, const CompareOptions& options) {
  const Description& a = expected.description();
  const Description& b = found.description();
  const Control& control = found.control();
  compare::Matching matching(a.graph.labels(), b.graph.labels());
  const Shared rows(matching, a.rows, a.graph.vertices(), b.rows);
  const Shared columns(matching, a.columns, a.graph.vertices(), b.columns);
  const bool both_empty = a.rows.size() * a.columns.size() + b.rows.size() * b.columns.size() == 0;
  if ((rows.found.empty() || columns.found.empty()) && !both_empty) {
    throw InputError(
        "the two results have no pair in common; their rows and columns are matched by label");
  }
  const compare::Scope scope{b, rows.found, columns.found};
  compare::Comparer comparer(scope, rules_for(a, b, options, control), options, control);

  const bool alike =
      a.type == b.type && a.columns.size() == b.columns.size() && columns.expected == columns.found;
  const std::size_t row_bytes = b.columns.size() * size_of(b.type);
  const std::size_t step = std::min({expected.block_rows(), found.block_rows(), scope.rows.size()});
  const DenseMatrix left(a.type, step, a.columns.size());
  const DenseMatrix right(b.type, step, b.columns.size());
  // A listed pair takes far more room than its entries, so only a few rows are listed at once.
  constexpr std::size_t kListedAtOnce = 1 << 18;
  std::vector<std::vector<Mismatch>> listings(
      options.each ? std::min(step, ceil_div(kListedAtOnce, b.columns.size() + 1)) : 0);
  for (std::size_t first = 0; first < scope.rows.size(); first += step) {
    const std::size_t count = std::min(step, scope.rows.size() - first);
    expected.read_rows(std::span(rows.expected).subspan(first, count), left.slice(0, count));
    found.read_rows(std::span(rows.found).subspan(first, count), right.slice(0, count));
    const std::size_t run = options.each ? listings.size() : count;
    for (std::size_t done = 0; done < count; done += run) {
      const auto compare_row = [&](std::size_t k) {
        const std::size_t i = done + k;
        if (alike && !comparer.needs(first + i) && row_bytes > 0 &&
            std::memcmp(left.slice(i, 1).data(), right.slice(i, 1).data(), row_bytes) == 0)
          return;
        comparer.add(first + i, compare::widen(left, i, columns.expected),
                     compare::widen(right, i, columns.found),
                     options.each ? &listings[k] : nullptr);
      };
      for_each_in_parallel(std::min(run, count - done), rows_per_task(b.columns.size()), control,
                           compare_row);
      for (std::vector<Mismatch>& listing : listings) {
        for (const Mismatch& pair : listing) options.each(pair);
        listing.clear();
      }
    }
    report(control, "comparing", fraction(first + count, scope.rows.size()));
  }
  Comparison comparison = comparer.finish();
  comparison.only_expected = std::move(matching.only_expected);
  comparison.only_found = std::move(matching.only_found);
  return comparison;
}

}  // namespace apsp
