#include <apsp/along.h>

#include "engine/along/router.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// The sum of loads times weights, which are scaled integers for W = int64_t.
template <class W>
DoubleDouble cost_of(const KeyedGraph& graph, std::span<const Load> flows, double unit) {
  NodeReader<W> read(graph.network);
  DoubleDouble cost;
  for (Vertex node = 0; node < graph.heads.size(); ++node) {
    const Arcs<W> arcs = read(node);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const auto flow = static_cast<std::int64_t>(flows[graph.heads.first[node] + a]);
      if (flow != 0) cost += DoubleDouble(flow) * unit * arcs.weights[a];
    }
  }
  return cost;
}

}  // namespace

Assignment assign(const Graph& graph, const Demand& demand, const Options& options) {
  if (options.cutoff) throw InputError("assignment takes every trip, so leave out \a--cutoff\a");
  KeyedGraph keyed(graph, options_for(graph, demand, options));
  const Trips trips(keyed, &demand.trips);
  const ArcValues none;
  const ArcLoads loads =
      plan_router(keyed, none, options)->load(trips, heartbeat(options.control, "loading"));

  std::vector<Load> by_edge(graph.listed_edges());
  for (std::size_t a = 0; a < keyed.arcs(); ++a) {
    if (keyed.edges[a] != kNoEdge) by_edge[keyed.edges[a]] += loads.flows[a];
  }
  Assignment assignment{keyed.problem.description, std::vector<double>(by_edge.size())};
  std::ranges::transform(by_edge, assignment.flows.begin(),
                         [&](Load load) { return trips.count(load); });
  assignment.trips = trips.count(loads.sent + trips.staying());
  assignment.unassigned_trips = trips.count(loads.sent - loads.arrived);
  const DoubleDouble cost = assignment.description.decimals
                                ? cost_of<std::int64_t>(keyed, loads.flows, trips.unit())
                                : cost_of<double>(keyed, loads.flows, trips.unit());
  assignment.total_cost = (cost / trips.divisor() / keyed.problem.scale()).as<double>();
  return assignment;
}

}  // namespace apsp
