// Johnson's algorithm from Boost.Graph's parts, so that it can give one row at a time.
#include "analytics/compare/reference.h"

#include <apsp/solve.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/property_map/function_property_map.hpp>

#include "analytics/compare/edge_states.h"
#include "engine/api/graph.h"
#include "engine/api/routes.h"
#include "engine/api/runtime.h"

namespace apsp::compare {
namespace {

/// An integer, a decimal times 10^k, or the bits of a double. An Exact would take twice the memory.
struct Weight {
  std::int64_t word;
};

using Csr = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Weight,
                                               boost::no_property, Vertex, std::size_t>;
using Arc = Csr::edge_descriptor;

struct StopWatcher : boost::default_dijkstra_visitor {
  const Control* control;

  void examine_vertex(Vertex, const Csr&) const { check_stop(*control); }
};

/// A cycle of `parents`, in the arcs' direction, or nothing. A root is its own parent.
std::vector<Vertex> cycle_among(const std::vector<Vertex>& parents) {
  std::vector<Vertex> met_from(parents.size(), kNoVertex);
  for (Vertex start = 0; start < parents.size(); ++start) {
    Vertex v = start;
    for (; met_from[v] == kNoVertex; v = parents[v]) met_from[v] = start;
    if (met_from[v] != start || parents[v] == v) continue;
    std::vector<Vertex> cycle = {v};
    for (Vertex u = parents[v]; u != v; u = parents[u]) cycle.push_back(u);
    std::ranges::reverse(cycle);
    return cycle;
  }
  return {};
}

}  // namespace

class Reference::Boost {
 public:
  Boost(const Graph& graph, const Control& control)
      : control_(control), reals_(!data_of(graph).weights.decimals), exit_(graph.vertices()) {
    constexpr std::size_t kBytesPerArc = 2 * sizeof(Vertex) + sizeof(Weight);
    require_memory(control,
                   static_cast<double>(data_of(graph).arcs * kBytesPerArc) +
                       kRowBytesPerVertex * static_cast<double>(graph.vertices()),
                   "Boost.Graph's copy of the graph");
    for (int k = data_of(graph).weights.decimals.value_or(0); k > 0; --k) scale_ *= 10;
    copy_arcs(graph);
    if (number_as<double>(data_of(graph).weights.lightest) < 0) find_potentials(graph);
  }

  double depth() const {
    return potentials_.empty() ? 0 : -std::ranges::min(potentials_).as<double>() / scale_;
  }

  std::vector<Exact> row(Vertex source) const {
    const Vertex start = exit_[source];
    std::vector<Exact> distances(num_vertices(csr_), kInfinity);
    distances[start] = 0;
    const auto reduced = [this](Arc arc) {
      if (potentials_.empty()) return weight(arc);
      return std::max<Exact>(0,
                             weight(arc) + (potentials_[arc.src] - potentials_[target(arc, csr_)]));
    };
    boost::dijkstra_shortest_paths_no_color_map_no_init(
        csr_, start, boost::dummy_property_map(), distances.data(),
        boost::make_function_property_map<Arc>(reduced), get(boost::vertex_index, csr_),
        std::less<>(), std::plus<>(), kInfinity, Exact{0}, StopWatcher{{}, &control_});
    distances.resize(exit_.size());
    for (Vertex v = 0; v < distances.size(); ++v) {
      Exact& distance = distances[v];
      if (distance == kInfinity) continue;
      if (!potentials_.empty()) distance += potentials_[v] - potentials_[start];
      if (scale_ != 1) distance = distance.as<double>() / scale_;
    }
    distances[source] = 0;
    return distances;
  }

  [[noreturn]] static void fail(const Graph& graph, std::vector<Vertex> cycle) {
    throw negative_cycle_error(std::move(cycle), graph.labels(), "no table can be right for it");
  }

 private:
  Exact weight(Arc arc) const {
    const std::int64_t word = csr_[arc].word;
    return reals_ ? Exact{std::bit_cast<double>(word)} : static_cast<Exact>(word);
  }

  /// A zone's arcs leave from a spare vertex, which only a search from that zone starts at.
  void copy_arcs(const Graph& graph) {
    std::iota(exit_.begin(), exit_.end(), 0);
    auto size = static_cast<Vertex>(exit_.size());
    for (const Vertex zone : graph.traits().no_through) exit_[zone] = size++;
    std::vector<Vertex> tails;
    std::vector<Vertex> heads;
    std::vector<Weight> weights;
    tails.reserve(data_of(graph).arcs);
    heads.reserve(data_of(graph).arcs);
    weights.reserve(data_of(graph).arcs);
    const auto copy = [&](auto read, auto to_word) {
      for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
        check_stop(control_);
        const auto arcs = read(tail);
        tails.insert(tails.end(), arcs.size(), exit_[tail]);
        heads.insert(heads.end(), arcs.heads.begin(), arcs.heads.end());
        for (const auto each : arcs.weights) weights.push_back({to_word(each)});
      }
    };
    if (data_of(graph).weights.decimals == 0) {
      copy(ArcReader<std::int64_t>(graph), std::identity());
    } else {
      copy(ArcReader<double>(graph), [this](double real) -> std::int64_t {
        return reals_ ? std::bit_cast<std::int64_t>(real)
                      : (Exact{real} * scale_ + 0.5).as<std::int64_t>();
      });
    }
    csr_ = Csr(boost::construct_inplace_from_sources_and_targets, tails, heads, weights, size);
  }

  /// Bellman-Ford, a pass at a time so that a cycle or a stop need not wait for n of them.
  void find_potentials(const Graph& graph) {
    for (Vertex v = 0; v < graph.vertices(); ++v) {
      if (edge(v, v, csr_).second) fail(graph, {v});  // the only loops are negative
    }
    // A real may stand for a decimal just above it, so a cycle must stay negative with that added.
    std::vector<Vertex> cycle = bellman_ford(0);
    if (reals_ && !cycle.empty()) cycle = bellman_ford(0x1p-53);
    if (!cycle.empty()) fail(graph, std::move(cycle));
  }

  /// With each weight raised by `doubt` of its size. Returns a negative cycle, if there is one.
  std::vector<Vertex> bellman_ford(double doubt) {
    potentials_.assign(num_vertices(csr_), 0);
    std::vector<Vertex> parents(potentials_.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto raised = [&](Arc arc) { return weight(arc) + abs(weight(arc)) * doubt; };
    // Sums of reals are nudged up, lest rounding make a cycle of weight 0 negative.
    const auto add = [nudge = reals_ ? 0x1p-100 : 0](Exact a, Exact b) {
      return a + b + std::abs((a + b).as<double>()) * nudge;
    };
    while (!boost::bellman_ford_shortest_paths(
        csr_, 1, boost::make_function_property_map<Arc>(raised), parents.data(), potentials_.data(),
        add, std::less<>(), boost::bellman_visitor<>())) {
      check_stop(control_);
      if (std::vector<Vertex> cycle = cycle_among(parents); !cycle.empty()) return cycle;
    }
    return {};
  }

  const Control& control_;
  bool reals_;
  double scale_ = 1;
  std::vector<Vertex> exit_;
  Csr csr_;
  std::vector<Exact> potentials_;  ///< Empty if no weight is negative.
};

Reference::Reference(const Graph& graph, const Control& control) : vertices_(graph.vertices()) {
  if (!has_turns(graph)) {
    boost_ = std::make_unique<Boost>(graph, control);
    return;
  }
  EdgeStates states = edge_states(graph, control);
  owners_ = std::move(states.owners);
  try {
    boost_ = std::make_unique<Boost>(states.graph, control);
  } catch (const NegativeCycleError& error) {
    std::vector<Vertex> cycle;
    for (const Vertex state : error.cycle()) {
      if (cycle.empty() || cycle.back() != owners_[state]) cycle.push_back(owners_[state]);
    }
    if (cycle.size() > 1 && cycle.front() == cycle.back()) cycle.pop_back();
    Boost::fail(graph, std::move(cycle));
  }
}

Reference::~Reference() = default;

double Reference::depth() const { return boost_->depth(); }

std::vector<Exact> Reference::row(Vertex source) const {
  std::vector<Exact> distances = boost_->row(source);
  for (std::size_t state = vertices_; state < distances.size(); ++state)
    distances[owners_[state]] = std::min(distances[owners_[state]], distances[state]);
  distances.resize(vertices_);
  distances[source] = 0;
  return distances;
}

}  // namespace apsp::compare
