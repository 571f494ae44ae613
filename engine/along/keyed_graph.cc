// Ties are broken by a hash of each edge's number. Two sets of edges almost never have the same sum
// of hashes (the isolation lemma of Mulmuley et al. 1987); where they do, either path is shortest.
#include "engine/along/keyed_graph.h"

#include <cmath>

#include "engine/method/rates.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"

namespace apsp {
namespace {

constexpr int kKeyBits = 126;
constexpr int kLeastHashBits = 20;

/// The digits that the lightest weight keeps, at the least, if floats must be rounded.
constexpr int kLeastWeightBits = 44;

/// The finaliser of SplitMix64 (Steele et al. 2014).
std::uint64_t scattered(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

int hop_bits(const KeyedGraph& graph) {
  return static_cast<int>(std::bit_width(graph.heads.size()));
}

/// As fine a unit as the weights need, or as a key has room for. Nothing if that is too coarse.
std::optional<KeyScale> scale_for(const KeyedGraph& graph, std::span<const double> weights) {
  double lightest = kNoPath<double>;
  for (const double weight : weights) lightest = weight > 0 ? std::min(lightest, weight) : lightest;
  const double bound = graph.sum_bound([&](std::size_t a) { return weights[a]; });
  if (bound == 0) return KeyScale{};
  if (bound == kNoPath<double>) return std::nullopt;
  const int top = std::ilogb(bound) + 1;
  const int wanted = top - (std::ilogb(lightest) + 1 - std::numeric_limits<double>::digits);
  const int bits = std::min(wanted, kKeyBits - hop_bits(graph) - kLeastHashBits);
  // Potentials may leave a rounding error in place of a 0, and that needs no digits.
  const double least = std::max(lightest, data_of(graph.network.graph()).weights.least_magnitude);
  if (top - bits > std::ilogb(least) - kLeastWeightBits ||
      top - bits < std::numeric_limits<double>::min_exponent) {
    return std::nullopt;
  }
  return KeyScale{std::min(KeyScale{}.shift, kKeyBits - bits), std::ldexp(1.0, top - bits)};
}

/// No path's hashes add up to a unit of length.
std::vector<PathKey> keys_of(const KeyedGraph& graph, const auto& length) {
  const std::vector<EdgeNumber> numbers = graph.network.graph().edge_numbers();
  const int shift = graph.rule.scale.shift;
  const int hash_bits = std::max(1, shift - hop_bits(graph));
  std::vector<PathKey> keys(graph.arcs());
  for_each_in_parallel(keys.size(), kStepsBetweenStopChecks, graph.control(), [&](std::size_t a) {
    const EdgeNumber edge = graph.edges[a];
    const std::uint64_t hash = edge == kNoEdge ? 0 : scattered(numbers[edge]) >> (64 - hash_bits);
    keys[a] = (length(a) << shift) + hash + 1;
  });
  return keys;
}

Word potential_of(const Problem& problem, Vertex node) {
  return std::visit(
      [&](const auto& all) { return all.empty() ? 0 : std::bit_cast<Word>(all[node]); },
      problem.potentials);
}

}  // namespace

KeyedGraph::KeyedGraph(const Graph& graph, const Options& options)
    : problem(prepare(graph, options)), network(problem.metric.network()) {
  constexpr double kBytesPerArc = 48;
  require_memory(control(), kBytesPerArc * real(problem.arcs()), "the arcs' keys");
  edges = edges_of_arcs(problem.metric);
  for (Vertex column = 0; column < problem.columns(); ++column) {
    targets.push_back(network.destination(problem.description.columns[column]));
    target_potentials.push_back(potential_of(problem, column));
  }
  if (const std::optional<int> decimals = problem.description.decimals) {
    rule = {.kind = decimals == 0 ? DistanceRule::Kind::kIntegers : DistanceRule::Kind::kDecimals,
            .divisor = problem.scale(),
            .exact = problem.restore<std::int64_t>()};
    Digraph<std::int64_t> arcs = problem.metric.list_arcs<std::int64_t>();
    heads = std::move(arcs.heads);
    keys = keys_of(*this, [&](std::size_t a) { return static_cast<PathKey>(arcs.weights[a]); });
    return;
  }
  rule = {.kind = DistanceRule::Kind::kFloats, .inexact = problem.restore<double>()};
  Digraph<double> arcs = problem.metric.list_arcs<double>();
  heads = std::move(arcs.heads);
  if (const std::optional<KeyScale> scale = scale_for(*this, arcs.weights)) {
    rule.scale = *scale;
    keys = keys_of(*this, [&](std::size_t a) {
      return static_cast<PathKey>(std::nearbyint(arcs.weights[a] / scale->unit));
    });
  } else {
    keys = std::move(arcs.weights);
  }
}

Word KeyedGraph::source_potential(std::size_t row) const {
  return potential_of(problem, problem.source(static_cast<Vertex>(row)));
}

}  // namespace apsp
