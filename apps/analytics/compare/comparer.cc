#include "analytics/compare/comparer.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <cmath>

#include "analytics/table_rows.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp::compare {
namespace {

/// The side of the square of entries that is kept to tell a transposed table by.
constexpr std::size_t kProbes = 128;

}  // namespace

Matching::Matching(const Labels& expected, const Labels& found) : twin(found.size()) {
  std::vector<bool> matched(expected.size());
  for (Vertex v = 0; v < found.size(); ++v) {
    twin[v] = expected.find(found[v]).value_or(kNoVertex);
    if (twin[v] == kNoVertex) {
      only_found.push_back(found[v]);
    } else {
      matched[twin[v]] = true;
    }
  }
  for (Vertex v = 0; v < expected.size(); ++v) {
    if (!matched[v]) only_expected.push_back(expected[v]);
  }
}

bool holds_integers(ValueType type) { return type == ValueType::kI32 || type == ValueType::kI64; }

double rounding_of(const Description& table) {
  if (table.decimals || holds_integers(table.type)) return 0;
  // A path has fewer than n edges. Rounding them all costs one unit, and so does each addition.
  return static_cast<double>(expanded(table.graph).vertices()) *
         (table.type == ValueType::kF32 ? 0x1p-24 : 0x1p-53);
}

Tolerance settle_tolerance(const CompareOptions& options, double rounding, double depth) {
  const double relative = options.tolerance.value_or(rounding);
  // No part of a shortest path is longer than the whole by more than the depth at either end.
  const double absolute = options.absolute_tolerance.value_or(relative * 2 * depth);
  for (const double each : {relative, absolute}) {
    if (each >= 0 && std::isfinite(each)) continue;
    throw InputError(fmt::format("a tolerance must be a finite number from 0, not {}", each));
  }
  return {relative, absolute};
}

Exact cutoff_of(const Description& table) {
  return table.cutoff ? cutoff_for(table.type, *table.cutoff) : kInfinity;
}

std::vector<Exact> widen(const DenseMatrix& block, std::size_t i, std::span<const Vertex> columns) {
  std::vector<Exact> wide(columns.size());
  with_type(block.type(), [&]<class T>(T) {
    std::ranges::transform(columns, wide.begin(), [row = block.row<T>(i)](Vertex j) {
      return row[j] == kNoPath<T> ? kInfinity : static_cast<Exact>(row[j]);
    });
  });
  return wide;
}

Comparer::Comparer(const Scope& scope, const Rules& rules, const CompareOptions& options,
                   const Control& control)
    : scope_(scope),
      rules_(rules),
      listed_(options.listed),
      finds_integers_(holds_integers(scope.table.type)),
      map_(scope, options.tile, control) {
  std::vector<Vertex> column(scope.table.graph.vertices(), kNoVertex);
  for (Vertex j = 0; j < scope.columns.size(); ++j)
    column[scope.table.columns[scope.columns[j]]] = j;
  const std::size_t step = ceil_div(std::min(scope.rows.size(), scope.columns.size()), kProbes);
  for (std::size_t k = 0, met = 0; k < scope.rows.size(); ++k) {
    const Vertex j = column[scope.table.rows[scope.rows[k]]];
    if (j != kNoVertex && met++ % step == 0) probes_.push_back({k, j});
  }
}

bool Comparer::needs(std::size_t k) const {
  return std::ranges::binary_search(probes_, k, {}, &Probe::row);
}

Exact Comparer::allowance(Exact expected) const {
  return rules_.tolerance.absolute + rules_.tolerance.relative * abs(expected);
}

bool Comparer::agree(Exact expected, Exact found) const {
  return expected == found || (isfinite(expected) && abs(found - expected) <= allowance(expected));
}

bool Comparer::on_diagonal(const Entry& entry) const {
  return scope_.table.rows[entry.row] == scope_.table.columns[entry.column];
}

bool Comparer::is_wrong(Entry& entry) const {
  // A vertex is at 0 from itself even under a negative cutoff.
  if (rules_.cutoff < 0 && on_diagonal(entry)) return !agree(entry.expected, entry.found);
  const bool expected_out = entry.expected > rules_.cutoff;
  const bool found_out =
      entry.found > rules_.cutoff && (rules_.cuts_found || entry.found == kInfinity);
  if (expected_out != found_out) {
    // Rounding decides on which side of the cutoff a distance that close falls.
    const auto [near, far] = std::minmax(entry.expected, entry.found);
    if (abs(near - rules_.cutoff) < allowance(near) && (far == kInfinity || agree(near, far)))
      return false;
  }
  if (expected_out) entry.expected = kInfinity;
  if (expected_out && found_out) return false;
  // Two runs with the same NaN agree.
  return !agree(entry.expected, entry.found) && !(isnan(entry.expected) && isnan(entry.found));
}

void Comparer::count(const Entry& wrong, Findings& findings) const {
  ++findings.mismatches;
  if (findings.first.size() < listed_) findings.first.push_back(wrong);
  findings.symptoms.diagonal += on_diagonal(wrong);
  if (isnan(wrong.expected) || isnan(wrong.found)) return;
  findings.symptoms.misread += is_misread(scope_.table.type, wrong.found, wrong.expected);
  findings.symptoms.negative += wrong.found < 0;
  if (wrong.expected == kInfinity) {
    ++findings.false_paths;
    findings.symptoms.false_paths.include({wrong.found, wrong.found});
  } else if (wrong.found == kInfinity) {
    ++findings.missing_paths;
  } else {
    ++(wrong.found > wrong.expected ? findings.too_long : findings.too_short);
  }
}

void Comparer::add(std::size_t k, std::span<const Exact> expected, std::span<const Exact> found,
                   std::vector<Mismatch>* listing) {
  const Vertex row = scope_.rows[k];
  Findings findings;
  std::vector<Vertex> wrong_columns;
  for (std::size_t j = 0; j < expected.size(); ++j) {
    if (expected[j] == found[j] && !(expected[j] > rules_.cutoff)) continue;
    Entry entry{row, scope_.columns[j], expected[j], found[j]};
    if (is_wrong(entry)) {
      count(entry, findings);
      wrong_columns.push_back(entry.column);
      if (listing != nullptr) listing->push_back(to_mismatch(entry));
    }
    if (!isfinite(entry.expected) || !isfinite(entry.found)) continue;
    const Exact error = abs(entry.found - entry.expected);
    findings.absolute.offer(error, entry);
    if (entry.expected != 0) findings.relative.offer(error / abs(entry.expected), entry);
  }
  for (std::size_t j = 0; j < expected.size() && findings.mismatches > 0; ++j) {
    if (isfinite(expected[j])) findings.symptoms.expected.include({expected[j], expected[j]});
    findings.symptoms.true_no_paths += found[j] == kInfinity;
  }
  if (const auto probe = std::ranges::lower_bound(probes_, k, {}, &Probe::row);
      probe != probes_.end() && probe->row == k) {
    for (const Probe& other : probes_) {
      probe->entries.push_back(
          {row, scope_.columns[other.column], expected[other.column], found[other.column]});
    }
  }
  const std::lock_guard lock(mutex_);
  merge(findings);
  map_.add(row, wrong_columns);
}

void Comparer::merge(const Findings& row) {
  all_.mismatches += row.mismatches;
  all_.too_long += row.too_long;
  all_.too_short += row.too_short;
  all_.missing_paths += row.missing_paths;
  all_.false_paths += row.false_paths;
  all_.absolute.offer(row.absolute.error, row.absolute.entry);
  all_.relative.offer(row.relative.error, row.relative.entry);
  all_.symptoms.include(row.symptoms);
  if (row.first.empty()) return;
  all_.first.insert(std::lower_bound(all_.first.begin(), all_.first.end(), row.first[0]),
                    row.first.begin(), row.first.end());
  all_.first.resize(std::min(all_.first.size(), listed_));
}

bool Comparer::is_transposed() const {
  std::size_t wrong = 0;
  for (std::size_t a = 0; a < probes_.size(); ++a) {
    for (std::size_t b = 0; b < probes_.size(); ++b) {
      Entry straight = probes_[a].entries[b];
      Entry turned = straight;
      turned.found = probes_[b].entries[a].found;
      if (is_wrong(turned)) return false;
      wrong += is_wrong(straight);
    }
  }
  return wrong > 0;
}

Mismatch Comparer::to_mismatch(const Entry& entry) const {
  return {scope_.table.rows[entry.row], scope_.table.columns[entry.column],
          to_distance(entry.expected, rules_.expects_integers),
          to_distance(entry.found, finds_integers_)};
}

Comparison Comparer::finish() {
  Comparison comparison{.tolerance = rules_.tolerance,
                        .checked_rows = scope_.rows.size(),
                        .checked_pairs = scope_.rows.size() * scope_.columns.size(),
                        .mismatches = all_.mismatches,
                        .too_long = all_.too_long,
                        .too_short = all_.too_short,
                        .missing_paths = all_.missing_paths,
                        .false_paths = all_.false_paths};
  for (const Entry& entry : all_.first) comparison.first.push_back(to_mismatch(entry));
  const auto worst = [this](const Largest& largest) -> std::optional<Comparison::Worst> {
    if (largest.error == 0) return std::nullopt;
    return Comparison::Worst{largest.error.as<double>(), to_mismatch(largest.entry)};
  };
  comparison.largest_absolute = worst(all_.absolute);
  comparison.largest_relative = worst(all_.relative);
  if (all_.mismatches == 0) return comparison;

  const std::vector<std::string> clusters = map_.describe(comparison);
  if (is_transposed()) {
    comparison.patterns = {fmt::format(
        "The table is transposed: for {} vertices tried, [i][j] is the distance from j to i.",
        probes_.size())};
    return comparison;
  }
  comparison.patterns = all_.symptoms.describe(comparison, finds_integers_);
  comparison.patterns.insert(comparison.patterns.end(), clusters.begin(), clusters.end());
  return comparison;
}

}  // namespace apsp::compare
