"""Eccentricities, and figures of all distances."""

import math
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from .. import _measures
from . import floyd
from .dispatch import Call, covers
from .network import Detail, Network, Rule, SumBy, decline_if, network, usual
from .paths import RULES


def _is_connected(graph: Any) -> bool:
    test = nx.is_strongly_connected if graph.is_directed() else nx.is_connected
    return bool(test(graph, backend="networkx"))


def _total(net: Network) -> Any:
    if net.is_exact:
        return sum(row.total for row in net.rows())
    return sum(chain.from_iterable(map(net.lengths, net.trees(Detail.LENGTH))))


def _for_average(G: Any, weight: Any, method: Any) -> Network:
    if method == "floyd-warshall":
        return floyd.for_dicts(G, weight)
    if method == "floyd-warshall-numpy":
        return floyd.for_matrix(G, weight)
    if method is None:
        return usual(G, weight)
    return network(G, RULES.get(method, Rule.BREADTH_FIRST), weight)


@covers(_for_average)
def average_shortest_path_length(call: Call, weight: Any, method: Any) -> Any:
    net, n = call.net, len(call.graph)
    known = (None, "unweighted", "floyd-warshall", "floyd-warshall-numpy", *RULES)
    if method not in known or n < 2 or not _is_connected(call.graph):
        return call.by_networkx()
    if method == "floyd-warshall":
        total = sum(sum(row.values()) for row in floyd.floyd_warshall(call, weight).values())
    elif method == "floyd-warshall-numpy":
        total = float(floyd.matrix(net, net.places()).sum())
    else:
        total = _total(net)
    return total / (n * (n - 1))


@covers(usual)
def wiener_index(call: Call) -> Any:
    if not _is_connected(call.graph):
        return math.inf
    return _total(call.net) if call.graph.is_directed() else _total(call.net) / 2


def _eccentricities(call: Call, nodes: list[Any]) -> dict[Any, Any]:
    net = call.net
    # One search finds most graphs that are in pieces.
    for sources in nodes[:1], nodes:
        rows = net.rows(net.places(sources))
        if any(row.reached < len(net.nodes) for row in rows):
            pieces = "digraph is not strongly" if call.graph.is_directed() else "graph is not"
            raise nx.NetworkXError(f"Found infinite path length because the {pieces} connected")
    return {node: row.farthest for node, row in zip(nodes, rows, strict=True)}


@covers(usual)
def eccentricity(call: Call, v: Any, sp: Any) -> Any:
    if sp is not None or len(call.graph) == 0:
        return call.by_networkx()
    found = _eccentricities(call, list(dict.fromkeys(call.graph.nbunch_iter(v))))
    return found[v] if v in call.graph else found


def _for_extremes(G: Any, weight: Any, usebounds: Any, **_: Any) -> Network:
    net = usual(G, weight)
    bounded = usebounds is True and not G.is_directed()
    plain = net.symmetric and _can_prune(net)
    decline_if(bounded and not plain, "NetworkX's bounds depend on rounding for these weights")
    return net


def _is_networkxs(call: Call, e: Any) -> bool:
    """Whether it has nothing to solve, or an error to raise."""
    return e is not None or len(call.graph) < 2 or not _is_connected(call.graph)


def _can_prune(net: Network) -> bool:
    return net.is_exact and not net.hides and net.lightest > 0


@covers(_for_extremes)
def diameter(call: Call, e: Any, usebounds: Any) -> Any:
    if _is_networkxs(call, e):
        return call.by_networkx()
    if _can_prune(call.net):
        return call.net.kind(_measures.diameter(call.net.engine).diameter)
    return max(_eccentricities(call, call.net.nodes).values())


@covers(_for_extremes)
def radius(call: Call, e: Any, usebounds: Any) -> Any:
    if _is_networkxs(call, e):
        return call.by_networkx()
    if _can_prune(call.net):
        return call.net.kind(_measures.diameter(call.net.engine).radius)
    return min(_eccentricities(call, call.net.nodes).values())


def _nodes_at(extreme: Any, values: dict[Any, Any]) -> list[Any]:
    best = extreme(values.values())
    return [node for node, value in values.items() if value == best]


@covers(_for_extremes)
def center(call: Call, e: Any, usebounds: Any) -> Any:
    net = call.net
    if _is_networkxs(call, e):
        return call.by_networkx()
    if _can_prune(net):
        places = _measures.diameter(net.engine, center=True).center or []
        return [net.nodes[place] for place in sorted(places)]
    return _nodes_at(min, _eccentricities(call, net.nodes))


@covers(_for_extremes)
def periphery(call: Call, e: Any, usebounds: Any) -> Any:
    if _is_networkxs(call, e):
        return call.by_networkx()
    return _nodes_at(max, _eccentricities(call, call.net.nodes))


@covers(usual)
def barycenter(call: Call, weight: Any, attr: Any, sp: Any) -> Any:
    graph, net = call.graph, call.net
    if _is_networkxs(call, sp):
        return call.by_networkx()
    # NetworkX finds a tree's in linear time, and lists it in another order.
    if weight is None and attr is None and not graph.is_directed() and nx.is_tree(graph):
        return call.by_networkx()
    rows = net.rows()
    if any(row.reached < len(graph) for row in rows):
        return call.by_networkx()
    totals = {node: row.total for node, row in zip(net.nodes, rows, strict=True)}
    if attr is not None:
        nx.set_node_attributes(graph, totals, attr, backend="networkx")
    return _nodes_at(min, totals)


def _sum_of_inverses(net: Network) -> Any:
    return net.inverse_sums(SumBy.ALL, net.places(), net.places())[0]


@covers(lambda G, weight, **_: network(G, Rule.DIJKSTRA, weight))
def harmonic_diameter(call: Call, sp: Any) -> Any:
    n = len(call.graph)
    if sp is not None or n < 2:
        return call.by_networkx()
    total = _sum_of_inverses(call.net)
    return n * (n - 1) / total if total else math.inf


@covers(usual)
def global_efficiency(call: Call) -> Any:
    n = len(call.graph)
    return _sum_of_inverses(call.net) / (n * (n - 1)) if n > 1 else 0


@covers(usual)
def local_efficiency(call: Call) -> Any:
    graph, net = call.graph, call.net

    def efficiency(node: Any) -> float:
        if (count := len(graph[node])) < 2:
            return 0
        # The view's order of nodes is the order of the sum.
        part = net.adjacency.induced(net.places(graph.subgraph(graph[node])).tolist())
        everyone = np.arange(count, dtype=np.uint32), np.ones(count, np.uint8)
        return float(part.inverse_sums(net.rule, SumBy.ALL, *everyone)[0]) / (count * (count - 1))

    return sum(map(efficiency, graph)) / len(graph)
