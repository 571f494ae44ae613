#include "engine/bounds/pruning.h"

#include "engine/bounds/tuning.h"
#include "engine/runtime/value_type.h"
#include "engine/solver/solver_state.h"

namespace apsp {
namespace {

Timings operator+(const Timings& a, const Timings& b) {
  return {a.solve + b.solve, a.start + b.start, a.transfer + b.transfer, a.kernels + b.kernels};
}

}  // namespace

bool suits_bounds(const Graph& graph, const Options& options) {
  const GraphData& data = data_of(graph);
  const std::size_t n = graph.vertices();
  return !options.from && !options.to && !options.cutoff && options.method == Method::kAuto &&
         expanded(graph).traits().no_through.empty() &&
         number_as<double>(data.weights.lightest) >= 0 && data.arcs > 0 &&
         data.arcs <= n * std::max(kBoundedDegree, n / kBoundedSparsity);
}

Pruning::Pruning(const Graph& graph, const Options& options, const PlanRequest& asked)
    : problem_(prepare(graph, options)), asked_(asked), wanted_type_(options.type) {
  asked_.question = {Question::Output::kFigures};
}

RowSource& Pruning::solve(std::vector<Vertex> rows) {
  Description& whole = problem_.description;
  searches_ += rows.size();
  if (solver_) earlier_ = earlier_ + solver_->timings();
  solver_.reset();
  // Decimals take no type, and an open one is i64 meanwhile.
  const Options some{.type = whole.decimals > 0 ? std::nullopt : std::optional(whole.type),
                     .from = std::move(rows),
                     .control = problem_.control};
  solver_ = make_solver(whole.graph, some, asked_);
  whole.device = solver_->description().device;
  whole.method = solver_->description().method;
  return *solver_;
}

void Pruning::settle_type(const Number& diameter) {
  if (problem_.type_is_open)
    problem_.settle_type(0, std::get<std::int64_t>(diameter), wanted_type_);
}

std::size_t Pruning::searches_worth(std::size_t rows) const {
  return kLeastSearches + rows / (2 * kRowsPerSearch);
}

Timings Pruning::timings() const {
  Timings all = solver_ ? earlier_ + solver_->timings() : earlier_;
  all.solve = watch_.seconds() - all.start;
  return all;
}

}  // namespace apsp
