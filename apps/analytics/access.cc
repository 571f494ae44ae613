// The amounts that each row reaches, within radii or with a decay (Hansen 1959).
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analytics/planned.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/input/number.h"

namespace apsp {
namespace {

void check_amounts(const Graph& graph, std::span<const double> amounts) {
  if (amounts.size() != graph.vertices()) {
    throw InputError(fmt::format("there are {} amounts for {} vertices; give one for each",
                                 amounts.size(), graph.vertices()));
  }
  for (Vertex v = 0; v < amounts.size(); ++v) {
    if (!std::isfinite(amounts[v])) {
      throw InputError(fmt::format("the amount at {} is {}; give a finite number, or 0 for none",
                                   graph.labels()[v], amounts[v]));
    }
  }
}

std::vector<Term> access_terms(const AccessOptions& how, ValueType type) {
  if (how.decay) return {DecayedAmount{*how.decay}};
  std::vector<Term> terms;
  for (const double radius : how.within) {
    // Like a cutoff, a radius is rounded as the entries are.
    terms.emplace_back(AmountWithin{type == ValueType::kF32 ? static_cast<float>(radius) : radius});
  }
  return terms;
}

/// If few columns have an amount, the others are left out, and searches can start from those few.
void drop_idle_columns(const Graph& graph, std::span<const double> amounts, Options& options) {
  if (options.to) return;
  std::vector<Vertex> columns = first_rows(graph.vertices());
  std::erase_if(columns, [&](Vertex v) { return amounts[v] == 0; });
  if (!columns.empty() && is_scant(columns.size(), graph.vertices())) options.to = columns;
}

}  // namespace

void check_access(const AccessOptions& how) {
  if (how.within.empty() && !how.decay) {
    throw InputError("say how far amounts count, with \a--within\a or \a--decay\a");
  }
  if (!how.within.empty() && how.decay) {
    throw InputError("give \a--within\a or \a--decay\a, not both; \a--cutoff\a ends a decay");
  }
  for (const double radius : how.within) {
    if (!(radius >= 0)) {
      throw InputError(fmt::format("\a--within\a needs distances of 0 or more, not {}", radius));
    }
  }
  if (how.decay && !(*how.decay >= 0 && std::isfinite(*how.decay))) {
    throw InputError(
        fmt::format("\a--decay\a is B in exp(-B d), so give 0 or more, not {}", *how.decay));
  }
}

std::optional<Number> access_cutoff(const AccessOptions& how, const std::optional<Number>& cutoff) {
  check_access(how);
  if (how.within.empty()) return cutoff;
  const double largest = std::ranges::max(how.within);
  if (cutoff && !(number_as<double>(*cutoff) > largest)) return cutoff;
  return io::narrowed(largest);
}

Access access(RowSource& rows, std::span<const double> amounts, const AccessOptions& how) {
  const Description& table = rows.description();
  check_access(how);
  check_amounts(table.graph, amounts);
  const std::vector<Term> terms = access_terms(how, table.type);
  // The kernels' sums, the reduction's and the answer's.
  constexpr double kBytesPerSum = sizeof(CompensatedSum) + 2 * sizeof(double);
  require_memory(rows.control(),
                 kBytesPerSum * static_cast<double>(terms.size() * table.rows.size()),
                 "the sums of amounts");
  ReductionRequest request{.terms = {terms.begin(), terms.end()}};
  std::vector<double> own(amounts.size());
  for (const Vertex v : table.columns) request.amounts.push_back(own[v] = amounts[v]);
  const Reduction reduction = reduce_rows(rows, request);

  Access found{.vertices = table.rows};
  for (const Term& term : terms) {
    std::vector<double>& sums = found.values.emplace_back(reduction.term_sums.at(term));
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] += own[table.rows[i]];
      if (!std::isfinite(sums[i])) {
        throw InputError(fmt::format("the sum for {} is too large for a double; scale the {} down",
                                     table.graph.labels()[table.rows[i]],
                                     how.decay ? "amounts or the decay" : "amounts"));
      }
    }
  }
  return found;
}

Access planned_access(const Graph& graph, std::span<const double> amounts, const AccessOptions& how,
                      Options options, PlanRequest asked, Account& account) {
  options.cutoff = access_cutoff(how, options.cutoff);
  check_amounts(graph, amounts);
  drop_idle_columns(graph, amounts, options);
  asked.question = {Question::Output::kFigures};
  Solver rows = make_solver(graph, options, asked);
  Access found = access(rows, amounts, how);
  account = {rows.description(), rows.timings()};
  return found;
}

Access access(const Graph& graph, std::span<const double> amounts, const AccessOptions& how,
              const Options& options) {
  Account account;
  return planned_access(graph, amounts, how, options, {options.device, options.method}, account);
}

}  // namespace apsp
