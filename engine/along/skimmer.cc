#include "engine/along/skimmer.h"

#include <apsp/solve.h>
#include <fmt/core.h>

#include "engine/along/router.h"
#include "engine/graph/weight_profiler.h"
#include "engine/method/rates.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// Doubles hold every integer below this.
constexpr double kExactSum = 0x1p53;

/// Integers whose sums may pass that are summed in two parts: these low bits, and the rest.
constexpr int kLowBits = 24;

/// What is summed for one column.
struct Summands {
  std::vector<std::vector<double>> parts;  ///< A value for each arc.
  double divisor = 1;
  bool may_round = false;
};

template <class T>
std::vector<T> by_arc(const KeyedGraph& graph, const std::vector<T>& by_edge,
                      const std::string& name) {
  const std::size_t edges = graph.problem.description.graph.listed_edges();
  if (by_edge.size() != edges)
    throw InputError(fmt::format("{} has {} values for {} edges", name, by_edge.size(), edges));
  std::vector<T> values(graph.arcs());
  for (std::size_t a = 0; a < values.size(); ++a)
    values[a] = graph.edges[a] == kNoEdge ? 0 : by_edge[graph.edges[a]];
  return values;
}

Summands summands_of(const KeyedGraph& graph, const std::vector<std::int64_t>& by_edge,
                     const std::string& name) {
  const std::vector<std::int64_t> values = by_arc(graph, by_edge, name);
  const double bound =
      graph.sum_bound([&](std::size_t a) { return static_cast<double>(values[a]); });
  if (bound < kExactSum) return {{std::vector<double>(values.begin(), values.end())}};
  if (bound >= std::ldexp(kExactSum, kLowBits - 1))
    throw InputError(fmt::format("the values of {} are too large to sum; scale them down", name));
  Summands summands{{2, std::vector<double>(values.size())}};
  for (std::size_t a = 0; a < values.size(); ++a) {
    summands.parts[0][a] = static_cast<double>(values[a] >> kLowBits);
    summands.parts[1][a] = static_cast<double>(values[a] & ((1 << kLowBits) - 1));
  }
  return summands;
}

Summands summands_of(const KeyedGraph& graph, const std::vector<double>& by_edge,
                     const std::string& name) {
  std::vector<double> values = by_arc(graph, by_edge, name);
  const auto finite = [&](std::size_t a) { return std::isfinite(values[a]) ? values[a] : 0; };
  WeightProfiler<double> profiler;
  for (std::size_t a = 0; a < values.size(); ++a) profiler.add(finite(a));
  const std::optional<int> decimals = profiler.profile().decimals;
  const double scale = power_of_ten(decimals.value_or(0));
  // The bound is far above most sums, which are still exact.
  const bool may_round = !decimals || graph.sum_bound(finite) * scale >= kExactSum;
  for (double& value : values) value = scale > 1 ? std::nearbyint(value * scale) : value;
  return {{std::move(values)}, scale, may_round};
}

Summands summands_of(const KeyedGraph& /*graph*/, const std::vector<std::string>& /*by_edge*/,
                     const std::string& name) {
  throw InputError(fmt::format("{} holds text, which \a--along\a cannot sum", name));
}

void join_parts(const DenseMatrix& high, const DenseMatrix& low, const DenseMatrix& out,
                const std::string& name) {
  using Limits = std::numeric_limits<std::int64_t>;
  for (std::size_t i = 0; i < out.rows(); ++i) {
    const auto join_entry = [&](double upper, double lower) {
      if (upper == kNoPath<double>) return kNoPath<std::int64_t>;
      const Int128 sum = Int128{static_cast<std::int64_t>(upper)} * (1 << kLowBits) +
                         static_cast<std::int64_t>(lower);
      if (sum < Limits::min() || sum >= Limits::max())
        throw InputError(fmt::format("a sum of {} is too large for i64; scale it down", name));
      return static_cast<std::int64_t>(sum);
    };
    std::transform(high.row<double>(i), high.row<double>(i) + out.columns(), low.row<double>(i),
                   out.row<std::int64_t>(i), join_entry);
  }
}

}  // namespace

struct Skimmer::State {
  KeyedGraph graph;
  std::vector<std::string> names = {"distance"};
  std::vector<ValueType> types = {};
  ArcValues values = {};
  std::unique_ptr<Router> router = {};
  double seconds = 0;

  bool is_in_parts(std::size_t table) const { return table > 0 && types[table] == ValueType::kI64; }

  void add_columns(const std::vector<Column>& along) {
    require_memory(graph.control(), real(4 * along.size() * graph.arcs() * sizeof(double)),
                   "the columns to sum");
    std::vector<std::vector<double>> parts;
    for (const Column& column : along) {
      const std::string name = column.name == names[0] ? "distance_along" : column.name;
      if (std::ranges::count(names, name) > 0)
        throw InputError(fmt::format("\a--along\a lists {} twice; list each once", name));
      Summands summands =
          std::visit([&](const auto& by_edge) { return summands_of(graph, by_edge, column.name); },
                     column.values);
      names.push_back(name);
      types.push_back(summands.parts.size() == 1 ? ValueType::kF64 : ValueType::kI64);
      std::ranges::move(summands.parts, std::back_inserter(parts));
      values.divisors.resize(parts.size(), summands.divisor);
      values.may_round |= summands.may_round;
    }
    values.values.reserve(graph.arcs() * parts.size());
    for (std::size_t a = 0; a < graph.arcs(); ++a) {
      for (const std::vector<double>& part : parts) values.values.push_back(part[a]);
    }
  }

  /// A vertex is at 0 from itself, also where routes may not cross it.
  void write_own_entries(std::size_t first_row, std::span<const DenseMatrix> tables) const {
    const Word distance = graph.rule(0, 0, 0, 0);
    const Word sum = distance == graph.rule.no_path() ? std::bit_cast<Word>(kNoPath<double>) : 0;
    for (std::size_t i = 0; i < tables[0].rows(); ++i) {
      const Vertex own = graph.own_column(first_row + i);
      for (std::size_t t = 0; t < tables.size() && own != kNoVertex; ++t)
        write_words(t == 0 ? &distance : &sum, 1, 1, tables[t], i, own);
    }
  }
};

Skimmer::Skimmer(const Graph& graph, const std::vector<Column>& along, const Options& options) {
  const Stopwatch watch;
  state_ = std::make_unique<State>(State{KeyedGraph(graph, options)});
  Problem& problem = state_->graph.problem;
  // Blocks leave before all distances are known, so a solve must settle their type.
  if (problem.type_is_open) problem.description.type = Solver(graph, options).description().type;
  state_->types = {problem.description.type};
  state_->add_columns(along);
  state_->router = plan_router(state_->graph, state_->values, options);
  state_->seconds = watch.seconds();
}

Skimmer::~Skimmer() = default;

const Description& Skimmer::description() const { return state_->graph.problem.description; }
const Control& Skimmer::control() const { return state_->graph.control(); }
double Skimmer::seconds() const { return state_->seconds; }
const std::vector<std::string>& Skimmer::names() const { return state_->names; }
const std::vector<ValueType>& Skimmer::types() const { return state_->types; }

std::size_t Skimmer::block_rows() const {
  const Problem& problem = state_->graph.problem;
  const std::size_t row_bytes =
      (problem.columns() + 1) * (1 + state_->values.width()) * sizeof(Word);
  const std::size_t wanted =
      round_up(ceil_div(kBlockBytes, row_bytes), state_->router->batch_rows());
  return affordable(problem.control, std::min(wanted, problem.rows()), real(row_bytes),
                    kBlockMemoryFraction);
}

void Skimmer::read_rows(std::size_t first_row, std::span<const DenseMatrix> blocks) {
  State& state = *state_;
  const std::size_t rows = blocks[0].rows();
  if (rows == 0 || blocks[0].columns() == 0) return;
  const Stopwatch watch;
  std::vector<DenseMatrix> tables;
  for (std::size_t t = 0; t < blocks.size(); ++t) {
    if (!state.is_in_parts(t)) tables.push_back(blocks[t]);
    for (int part = 0; part < 2 && state.is_in_parts(t); ++part)
      tables.emplace_back(ValueType::kF64, rows, blocks[t].columns());
  }
  state.router->sum(first_row, tables, [&](double done) {
    report(state.graph.control(), "skimming",
           (real(first_row) + done * real(rows)) / real(state.graph.problem.rows()));
  });
  state.write_own_entries(first_row, tables);
  for (std::size_t t = 0, at = 0; t < blocks.size(); at += 1 + state.is_in_parts(t), ++t) {
    if (state.is_in_parts(t)) join_parts(tables[at], tables[at + 1], blocks[t], state.names[t]);
  }
  state.seconds += watch.seconds();
}

Skims skims(const Graph& graph, const std::vector<Column>& along, const Options& options) {
  Skimmer skimmer(graph, along, options);
  Skims all{skimmer.description(), skimmer.names(), {}};
  const std::size_t rows = all.description.rows.size();
  const std::size_t columns = all.description.columns.size();
  double entry_bytes = 0;
  for (const ValueType type : skimmer.types()) {
    const bool is_in_parts = entry_bytes > 0 && type == ValueType::kI64;
    entry_bytes += real(size_of(type) * (is_in_parts ? 3 : 1));
  }
  require_memory(options.control, real(rows) * real(columns) * entry_bytes,
                 fmt::format("{} tables of {} x {}", all.names.size(), rows, columns));
  for (const ValueType type : skimmer.types()) all.tables.emplace_back(type, rows, columns);
  skimmer.read_rows(0, all.tables);
  return all;
}

}  // namespace apsp
