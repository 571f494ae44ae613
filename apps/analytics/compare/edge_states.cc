#include "analytics/compare/edge_states.h"

#include <algorithm>
#include <map>

#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "engine/api/turns.h"

namespace apsp::compare {

EdgeStates edge_states(const Graph& graph, const Control& control) {
  const Edges own = graph.edge_list(control);
  const std::vector<Vertex>& zones = graph.traits().no_through;
  std::vector<Vertex> owners = first_rows(graph.vertices());
  const auto add_state = [&](Vertex owner) {
    owners.push_back(owner);
    return static_cast<Vertex>(owners.size() - 1);
  };
  // After an edge with no turns listed, a route is as free as one that starts there.
  std::vector<Vertex> state_after = own.heads;
  std::map<std::pair<EdgeNumber, EdgeNumber>, double> penalties;
  for (const auto& [in, out, penalty] : turns_of(graph)) {
    const Vertex via = own.heads[in];
    if (state_after[in] == via && !std::ranges::binary_search(zones, via))
      state_after[in] = add_state(via);
    penalties[{in, out}] = penalty;
  }

  Edges steps;
  const auto add_step = [&](Vertex tail, Vertex head, Number weight) {
    set_weight(steps.weights, steps.tails.size(), weight);
    steps.tails.push_back(tail);
    steps.heads.push_back(head);
  };
  const auto take = [&](Vertex state, EdgeNumber e) {
    std::visit(
        [&]<class W>(const std::vector<W>& weights) {
          if (weights[e] != kNoPath<W>) add_step(state, state_after[e], weights[e]);
        },
        own.weights);
  };
  const Groups leaving = members_of(own.tails, graph.vertices());
  for (EdgeNumber in = 0; in < own.tails.size(); ++in) {
    check_stop(control);
    take(own.tails[in], in);
    const Vertex via = own.heads[in];
    if (state_after[in] == via) continue;
    for (const EdgeNumber out : leaving[via]) {
      const auto listed = penalties.find({in, out});
      if (own.heads[out] == via) continue;
      if (listed == penalties.end()) {
        take(state_after[in], out);
      } else if (listed->second != kNoPath<double>) {
        const Vertex paid = add_state(via);
        add_step(state_after[in], paid, listed->second);
        take(paid, out);
      }
    }
  }
  return {Graph::from_edges(owners.size(), std::move(steps), {.no_through = zones}, control),
          owners};
}

}  // namespace apsp::compare
