"""floyd_warshall() and its kin."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
from networkx.algorithms.shortest_paths import dense

from .. import _core
from .._solve import solve
from .._values import Array
from .dispatch import VERSION, Call, covers
from .network import Network, Rule, decline_if, network

# As apps/analytics/replay/floyd_warshall.h has it.
_PAIR = np.dtype([("before", np.int32), ("pivot", np.int16), ("is_real", np.int16)])
_NO_PIVOT = -1


def for_matrix(G: Any, weight: Any, **_: Any) -> Network:
    decline_if(callable(weight), "the weight is a function")
    net = network(G, Rule.BELLMAN_FORD, weight, default=1.0 if VERSION < (3, 7) else 1)
    decline_if(not net.is_exact and len(G) > _core.most_pivots, "the graph is too large")
    # NetworkX 3.6 then returns whatever its steps leave.
    has_cycle = net.lightest < 0 and net.adjacency.least_distances() is None
    decline_if(has_cycle, "the graph has a negative cycle")
    return net


def for_dicts(G: Any, weight: Any, **_: Any) -> Network:
    net = for_matrix(G, weight)
    decline_if(net.is_numpys or bool in net.kinds, "the weights are NumPy's, or bool")
    decline_if(len(G) > _core.most_pivots, "the graph is too large")
    return net


def _close(lengths: Array, pairs: Array) -> None:
    closed = _core.close_in_order(lengths, pairs.view(np.uint64))
    decline_if(not closed, "rounding makes a negative cycle")


def matrix(net: Network, order: Array) -> Array:
    """The distances between the nodes at these places, with the pivots in that order."""
    if net.is_exact:
        listed = None if np.array_equal(order, net.places()) else order
        return np.array(solve(net.engine, rows=listed, columns=listed, dtype=float))
    lengths = np.full((len(order), len(order)), math.inf)
    place = np.argsort(order)
    lengths[place[net.tails], place[net.heads]] = net.weights
    np.fill_diagonal(lengths, 0)
    _close(lengths, np.zeros(lengths.shape, _PAIR))
    return lengths


@covers(for_matrix)
def floyd_warshall_numpy(call: Call, nodelist: Any) -> Any:
    net = call.net
    if nodelist is not None and (len(nodelist) != len(net.nodes) or {*nodelist} != {*net.nodes}):
        return call.by_networkx()
    return matrix(net, net.places(nodelist))


def _start(graph: Any, weight: Any) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """The predecessors and lengths that the edges give, whose keys come first in the answer."""
    if VERSION >= (3, 7):
        pred, dist = dense._init_pred_dist(graph, weight)
        return dict(pred), dict(dist)
    before: dict[Any, Any] = {}
    lengths = {node: defaultdict(lambda: math.inf, {node: 0}) for node in graph}
    both_ways = not graph.is_directed()
    for u, v, data in graph.edges(data=True):
        for tail, head in ((u, v), (v, u))[: 1 + both_ways]:
            lengths[tail][head] = min(data.get(weight, 1.0), lengths[tail][head])
            before.setdefault(tail, {})[head] = tail
    return before, lengths


def _as_arrays(net: Network, lengths: dict[Any, Any]) -> tuple[Array, Array]:
    n = len(net.nodes)
    table, pairs = np.full((n, n), math.inf), np.zeros((n, n), _PAIR)
    pairs["pivot"] = _NO_PIVOT
    for place, row in enumerate(map(lengths.__getitem__, net.nodes)):
        heads = net.places(row)
        table[place, heads] = list(row.values())
        pairs["before"][place, heads] = place
        pairs["is_real"][place, heads] = [type(length) is float for length in row.values()]
    return table, pairs


def _fill(row: dict[Any, Any], nodes: list[Any], lengths: Array, is_real: Any) -> None:
    whole = (lengths < math.inf) & np.logical_not(is_real)
    entries = lengths.astype(object)
    entries[whole] = lengths[whole].astype(np.int64)
    row.update(zip(nodes, entries.tolist(), strict=True))


@covers(for_dicts)
def floyd_warshall_predecessor_and_distance(call: Call, weight: Any) -> tuple[Any, Any]:
    nodes = call.net.nodes
    before, lengths = _start(call.graph, weight)
    table, pairs = _as_arrays(call.net, lengths)
    _close(table, pairs)
    node_at = np.fromiter(nodes, object, len(nodes))
    for node, row, about in zip(nodes, table, pairs, strict=True):
        _fill(lengths[node], nodes, row, about["is_real"])
        heads = np.argsort(about["pivot"], kind="stable")
        heads = heads[(row[heads] < math.inf) & (heads != call.net.place_of[node])]
        if len(heads) > 0:
            before[node].update(zip(node_at[heads], node_at[about["before"][heads]], strict=True))
    return before, lengths


@covers(for_dicts)
def floyd_warshall(call: Call, weight: Any) -> Any:
    net = call.net
    # In a multigraph an int may tie with a float, which the network does not show.
    if not net.is_exact or call.graph.is_multigraph():
        return floyd_warshall_predecessor_and_distance(call, weight)[1]
    _, lengths = _start(call.graph, weight)
    for node, row in zip(net.nodes, matrix(net, net.places()), strict=True):
        own = lengths[node][node]
        _fill(lengths[node], net.nodes, row, net.kind is float)
        lengths[node][node] = own
    return lengths
