#include "engine/graph/turns.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/graph/edge_table.h"
#include "engine/graph/ways.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

/// Checks the turns, and leaves them as Junctions::turns has them.
void settle_turns(std::vector<EdgeTurn>& turns, const EdgeTable& edges) {
  for (const auto& [in, out, penalty] : turns) {
    if (std::max(in, out) >= edges.tails.size() || edges.heads[in] != edges.tails[out])
      throw InputError("a turn joins two edges that do not meet");
    if (!(penalty >= 0))
      throw InputError(fmt::format("a turn's penalty is {}; it must be 0 or more", penalty));
  }
  std::ranges::sort(turns);
  const auto repeats = std::ranges::unique(
      turns, {}, [](const EdgeTurn& turn) { return std::pair(turn.in, turn.out); });
  turns.erase(repeats.begin(), repeats.end());
  std::erase_if(turns, [&](const EdgeTurn& turn) {
    return turn.penalty == 0 || edges.tails[turn.in] == edges.heads[turn.in] ||
           edges.tails[turn.out] == edges.heads[turn.out];
  });
}

class Expansion {
 public:
  Expansion(const Graph& graph, std::vector<EdgeTurn> turns, const Control& control)
      : graph_(graph),
        control_(control),
        own_(*data_of(graph).topology->edges),
        junctions_{std::move(turns), std::vector<Vertex>(graph.vertices()), {}},
        edges_{own_.tails, own_.heads, {}, graph.edge_numbers()},
        next_number_(input_edges(graph)) {
    std::iota(junctions_.owners.begin(), junctions_.owners.end(), 0);
  }

  /// Gives `data`, which is a copy of the graph's, its expansion.
  void attach_to(GraphData& data) && {
    const std::size_t n = graph_.vertices();
    std::vector<bool> is_junction(n);
    for (const EdgeTurn& turn : junctions_.turns) is_junction[own_.heads[turn.in]] = true;
    GraphTraits traits{.no_through = graph_.traits().no_through};
    for (const Vertex zone : traits.no_through) is_junction[zone] = false;
    const Side in{members_of(own_.heads, n), rules_by(&EdgeTurn::in, &EdgeTurn::out)};
    const Side out{members_of(own_.tails, n), rules_by(&EdgeTurn::out, &EdgeTurn::in)};
    for (Vertex v = 0; v < n; ++v) {
      if (!is_junction[v]) continue;
      check_stop(control_);
      traits.no_through.push_back(v);
      expand(v, in, out);
    }
    // Only messages use the labels, so they may repeat.
    std::vector<std::string> names;
    names.reserve(junctions_.owners.size());
    for (const Vertex v : junctions_.owners) names.push_back(graph_.labels()[v]);
    traits.labels = Labels::named(std::move(names));
    const auto junctions = std::make_shared<const Junctions>(std::move(junctions_));
    const Graph plain =
        graph_of_edges(junctions->owners.size(), std::make_shared<EdgeTable>(std::move(edges_)),
                       with_penalties(graph_.edge_list(control_).weights, *junctions),
                       integer_maximum(graph_), std::move(traits), control_);
    auto inner = std::make_shared<GraphData>(data_of(plain));
    data.junctions = inner->junctions = junctions;
    data.expanded = graph_of(std::move(inner));
  }

 private:
  /// The other edge of a turn, and its penalty.
  using Rule = std::pair<EdgeNumber, double>;

  /// The edges into each vertex, or those out of it, and each edge's rules there, rising.
  struct Side {
    Groups edges;
    Lists<Rule> rules;
  };

  /// An entry or an exit, and one of its edges.
  struct Gate {
    Vertex vertex;
    EdgeNumber edge;
  };

  Lists<Rule> rules_by(EdgeNumber EdgeTurn::* own, EdgeNumber EdgeTurn::* other) const {
    return counting_sort<Rule>(own_.tails.size(), [&](auto emit) {
      for (const EdgeTurn& turn : junctions_.turns)
        emit(turn.*own, Rule(turn.*other, turn.penalty));
    });
  }

  /// Moves the `ends` of a side's edges to their gates.
  std::vector<Gate> make_gates(Vertex junction, const Side& side, std::vector<Vertex>& ends) {
    std::vector<Gate> gates;
    std::map<std::vector<Rule>, Vertex> with_rules;
    for (const EdgeNumber e : side.edges[junction]) {
      if (own_.tails[e] == own_.heads[e]) continue;
      const auto [found, is_new] =
          with_rules.try_emplace({side.rules[e].begin(), side.rules[e].end()},
                                 static_cast<Vertex>(junctions_.owners.size()));
      ends[e] = found->second;
      if (!is_new) continue;
      gates.push_back({found->second, e});
      junctions_.owners.push_back(junction);
    }
    return gates;
  }

  void expand(Vertex junction, const Side& in, const Side& out) {
    const std::vector<Gate> entries = make_gates(junction, in, edges_.heads);
    const std::vector<Gate> exits = make_gates(junction, out, edges_.tails);
    make_room((entries.size() + 1) * (exits.size() + 1));
    // At the junction itself, a negative self-loop would be no cycle.
    for (const EdgeNumber e : in.edges[junction]) {
      if (own_.tails[e] == junction) edges_.tails[e] = edges_.heads[e] = entries[0].vertex;
    }
    for (const Gate& exit : exits) add_turn_edge(junction, exit.vertex, 0);
    for (const Gate& entry : entries) {
      add_turn_edge(entry.vertex, junction, 0);
      const std::span<const Rule> rules = in.rules[entry.edge];
      for (const Gate& exit : exits) {
        const auto rule = std::ranges::lower_bound(rules, exit.edge, {}, &Rule::first);
        const double penalty = rule != rules.end() && rule->first == exit.edge ? rule->second : 0;
        if (penalty != kNoPath<double>) add_turn_edge(entry.vertex, exit.vertex, penalty);
      }
    }
  }

  void make_room(std::size_t more) {
    constexpr double kBytesPerEdge = 64;  // with its arc, and a share of its vertices
    if (edges_.tails.size() + more <= room_) return;
    check_edge_count(next_number_ + more);
    room_ = (edges_.tails.size() + more) / 4 * 5;
    require_memory(control_, kBytesPerEdge * static_cast<double>(room_),
                   "the graph with its turns");
  }

  void add_turn_edge(Vertex tail, Vertex head, double penalty) {
    edges_.tails.push_back(tail);
    edges_.heads.push_back(head);
    edges_.numbers.push_back(static_cast<EdgeNumber>(next_number_++));
    junctions_.penalties.push_back(penalty);
  }

  const Graph& graph_;
  const Control& control_;
  const EdgeTable& own_;
  Junctions junctions_;
  EdgeTable edges_;
  std::size_t next_number_;
  std::size_t room_ = 0;
};

}  // namespace

std::span<const EdgeTurn> turns_of(const Graph& graph) {
  if (!has_turns(graph)) return {};
  return data_of(graph).junctions->turns;
}

Graph with_edge_turns(const Graph& graph, std::vector<EdgeTurn> turns, const Control& control) {
  settle_turns(turns, *data_of(graph).topology->edges);
  auto data = std::make_shared<GraphData>(data_of(graph));
  data->prepared.clear();
  data->expanded.reset();
  data->junctions.reset();
  if (!turns.empty()) Expansion(graph, std::move(turns), control).attach_to(*data);
  return graph_of(std::move(data));
}

Graph Graph::with_turns(const std::vector<Turn>& turns, const Control& control) const {
  const Graph ways = with_listed_ways(*this, control);
  const EdgesByEnds edges(*data_of(ways).topology->edges, vertices(), control);
  const auto between = [&](Vertex tail, Vertex head) {
    if (std::max(tail, head) >= vertices()) throw InputError("a turn's vertex is not in the graph");
    if (const auto found = edges.between(tail, head); !found.empty()) return found;
    throw InputError(fmt::format("a turn needs an edge from {} to {}, but there is none",
                                 labels()[tail], labels()[head]));
  };
  std::vector<EdgeTurn> of_edges;
  for (const Turn& turn : turns) {
    for (const EdgeNumber in : between(turn.from, turn.via)) {
      for (const EdgeNumber out : between(turn.via, turn.to))
        of_edges.push_back({in, out, turn.penalty});
    }
  }
  return with_edge_turns(ways, std::move(of_edges), control);
}

Weights with_penalties(Weights weights, const Junctions& junctions) {
  std::size_t place = std::visit([](const auto& list) { return list.size(); }, weights);
  for (const double penalty : junctions.penalties) set_weight(weights, place++, penalty);
  return weights;
}

std::vector<Vertex> without_turn_edges(const Graph& graph, std::vector<Vertex> vertices) {
  const Junctions* junctions = data_of(graph).junctions.get();
  if (junctions == nullptr) return vertices;
  for (Vertex& v : vertices) v = junctions->owners[v];
  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
  return vertices;
}

bool turns_part_parallel_edges(const Graph& graph) {
  return has_turns(graph) && data_of(expanded(graph)).arcs >
                                 data_of(graph).arcs + data_of(graph).junctions->penalties.size();
}

}  // namespace apsp
