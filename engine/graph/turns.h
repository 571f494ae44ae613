// Bans and penalties on turns, as the edges of an expanded graph, so that no method knows of them.
//
// A junction is a vertex with such turns. In the expanded graph no route may cross it, as with a
// zone. Its incoming edges end at entries instead, and its outgoing ones start at exits; edges with
// the same turns share one. Turn edges lead from the entries to the exits and to the junction, and
// from that to the exits. The graph's vertices and edges come first there, in their own places.
#pragma once

#include "engine/graph/graph_data.h"

namespace apsp {

/// From one edge of a directed graph onto another, by their places in Graph::edge_list().
struct EdgeTurn {
  EdgeNumber in = 0;
  EdgeNumber out = 0;
  double penalty = 0;  ///< Infinity bans it.

  auto operator<=>(const EdgeTurn&) const = default;
};

/// What a graph's turns make of it, whatever its weights.
struct Junctions {
  std::vector<EdgeTurn> turns;    ///< Rising. None is free, comes twice or takes a self-loop.
  std::vector<Vertex> owners;     ///< For each vertex of the expanded graph, that of the graph.
  std::vector<double> penalties;  ///< Of the turn edges.
};

/// Empty if it has none.
std::span<const EdgeTurn> turns_of(const Graph& graph);

/// Graph::with_turns, for a graph from with_listed_ways().
Graph with_edge_turns(const Graph& graph, std::vector<EdgeTurn> turns, const Control& control);

/// The weights of the expanded graph's edges, given those of the graph's.
Weights with_penalties(Weights weights, const Junctions& junctions);

/// A path or a cycle of `graph`, in the user's vertices even if that graph is an expanded one.
std::vector<Vertex> without_turn_edges(const Graph& graph, std::vector<Vertex> vertices);

/// The numbers of the edges that make the lightest route through `vertices`, in a graph with turns.
/// Throws InputError if there is none.
std::vector<EdgeNumber> edges_through(const Graph& graph, std::span<const Vertex> vertices,
                                      const Control& control);

/// Whether some parallel edges have different turns, so that routes may need any of them.
bool turns_part_parallel_edges(const Graph& graph);

}  // namespace apsp
