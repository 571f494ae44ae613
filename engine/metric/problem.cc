#include "engine/metric/problem.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>

#include "engine/metric/distance_bound.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

std::vector<Vertex> chosen_vertices(const std::optional<std::vector<Vertex>>& list,
                                    const Graph& graph, std::string_view flag) {
  if (!list) return first_rows(graph.vertices());
  std::vector<bool> listed(graph.vertices());
  for (const Vertex v : *list) {
    if (v >= graph.vertices()) {
      throw InputError(fmt::format("{} lists vertex {}, but the graph has only {} vertices", flag,
                                   v, graph.vertices()));
    }
    if (listed[v]) {
      throw InputError(fmt::format("{} lists {} twice; list each once", flag, graph.labels()[v]));
    }
    listed[v] = true;
  }
  return *list;
}

std::optional<Number> finite_cutoff(const std::optional<Number>& cutoff) {
  if (!cutoff || number_as<double>(*cutoff) == kNoPath<double>) return std::nullopt;
  if (!std::isfinite(number_as<double>(*cutoff))) {
    throw InputError(fmt::format("the cutoff must be a number, not {}", to_string(*cutoff)));
  }
  return cutoff;
}

/// The greatest scaled distance that is saved as at most `cutoff`.
std::int64_t scaled_cutoff(const Number& cutoff, double scale) {
  const DoubleDouble product = number_as<DoubleDouble>(cutoff) * scale;
  if (scale != 1 && abs(product) < kDecimalLimit) {
    const std::int64_t nearest = std::llround(product.as<double>());
    return nearest - (static_cast<double>(nearest) / scale > number_as<double>(cutoff));
  }
  return product.as<std::int64_t>();
}

/// Picks the narrowest integer length type. False if distances outgrow the widest, or a double's
/// digits.
bool use_integers(Problem& problem, std::optional<ValueType> type) {
  Description& description = problem.description;
  const bool whole = description.decimals == 0;
  const std::int64_t ceiling = whole ? kNoPath<std::int64_t> : kDecimalLimit;
  if (problem.metric.depth() > ceiling) return false;
  const auto depth = problem.metric.depth().as<std::int64_t>();
  problem.potentials = problem.metric.potentials<std::int64_t>(problem.network);

  // A reduced distance and its true one differ by at most `depth`.
  Int128 reach = reduced_distance_bound(problem, depth, ceiling);
  if (description.cutoff) {
    const std::int64_t limit = scaled_cutoff(*description.cutoff, problem.scale());
    problem.limit = limit;
    reach = std::clamp<Int128>(Int128{limit} + depth, 0, reach);
  }
  reach += depth;
  if (reach >= ceiling) {
    // Decimals have floats to fall back on, so they get the exact answer only where it is cheap.
    constexpr double kCheapWork = 1e8;
    const auto arcs = static_cast<double>(problem.arcs());
    if (!whole && arcs * static_cast<double>(problem.rows()) > kCheapWork) return false;
    if (!distances_stay_below<std::int64_t>(problem, ceiling)) return false;
  }
  if (reach < kNoPath<std::int16_t>) {
    problem.length = std::int16_t{};
  } else if (reach < kNoPath<std::int32_t>) {
    problem.length = std::int32_t{};
  } else {
    problem.length = std::int64_t{};
  }
  problem.type_is_open = whole && type != ValueType::kI64 && reach >= kNoPath<std::int32_t>;
  description.type = !whole                 ? ValueType::kF64
                     : problem.type_is_open ? ValueType::kI64
                                            : type.value_or(ValueType::kI32);
  return true;
}

template <class Entry>
void use_floats(Problem& problem) {
  Description& description = problem.description;
  const WeightProfile& weights = data_of(problem.metric.graph()).weights;
  const DoubleDouble depth = problem.metric.depth() / problem.scale();
  problem.potentials = problem.metric.potentials<double>(problem.network);
  description.decimals.reset();
  description.type = value_type_of<Entry>();
  problem.limit.reset();
  if (description.cutoff) problem.limit = double{number_as<Entry>(*description.cutoff)};
  // In floats, one large negative weight would cost unrelated pairs most of their digits.
  problem.length = depth == 0 ? Length(Entry{}) : Length(double{});

  constexpr bool kSingle = std::is_same_v<Entry, float>;
  if (kSingle && weights.least_magnitude < std::numeric_limits<float>::min()) {
    throw InputError(
        fmt::format("a weight of magnitude {} is too small for f32; use \a--type f64\a",
                    weights.least_magnitude));
  }
  const double ceiling = std::numeric_limits<Entry>::max() * 0.999;  // room for rounding
  const DoubleDouble reach = (number_as<DoubleDouble>(weights.heaviest) + depth) * problem.nodes();
  if (depth >= ceiling ||
      (reach + depth >= ceiling && !distances_stay_below<double>(problem, ceiling))) {
    throw InputError(fmt::format("distances are too large for {}; {}", name(description.type),
                                 kSingle ? "use \a--type f64\a" : "scale the weights down"));
  }
}

}  // namespace

double Problem::scale() const { return power_of_ten(description.decimals.value_or(0)); }

void Problem::settle_type(std::int64_t lowest, std::int64_t highest,
                          std::optional<ValueType> wanted) {
  type_is_open = false;
  if (lowest >= std::numeric_limits<std::int32_t>::min() && highest < kNoPath<std::int32_t>) {
    description.type = ValueType::kI32;
  } else if (wanted == ValueType::kI32) {
    throw InputError(
        fmt::format("a distance of {} does not fit i32; use \a--type i64\a, or leave it out",
                    highest >= kNoPath<std::int32_t> ? highest : lowest));
  }
}

bool Problem::needs_restoring() const {
  return limit || std::visit([](const auto& values) { return !values.empty(); }, potentials);
}

Problem prepare(const Graph& graph, const Options& options) {
  // Row lists, the network, potentials, the bound's searches, and the figures of each row.
  constexpr double kBytesPerVertex = 256;
  require_memory(options.control, kBytesPerVertex * static_cast<double>(expanded(graph).vertices()),
                 fmt::format("preparing {} vertices", graph.vertices()));
  Description description{.graph = graph,
                          .rows = chosen_vertices(options.from, graph, "\a--from\a"),
                          .columns = chosen_vertices(options.to, graph, "\a--to\a"),
                          .decimals = data_of(expanded(graph)).weights.decimals,
                          .cutoff = finite_cutoff(options.cutoff)};

  const std::optional<int> decimals = description.decimals;
  const bool wants_integers = options.type == ValueType::kI32 || options.type == ValueType::kI64;
  if (wants_integers && decimals != 0) {
    throw InputError(fmt::format("\a--type {}\a needs integer weights; leave it out, or use f64",
                                 name(*options.type)));
  }
  Network network(expanded(graph), description.columns);
  Problem problem{
      std::move(description), options.control, {graph, options.control}, std::move(network)};
  if (decimals && (wants_integers || !options.type)) {
    if (use_integers(problem, options.type)) return problem;
    if (decimals == 0) {
      throw InputError(fmt::format("distances{} are too large for i64; \a--type f64\a rounds them",
                                   problem.metric.depth() == 0 ? "" : ", counted from the least,"));
    }
  }
  if (options.type == ValueType::kF32) {
    use_floats<float>(problem);
  } else {
    use_floats<double>(problem);
  }
  return problem;
}

}  // namespace apsp
