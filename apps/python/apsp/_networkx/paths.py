"""Lengths and paths from every source."""

import numbers
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np

from .dispatch import Call, covers
from .network import Detail, Network, Rule, decline_if, network

Pairs = Iterator[tuple[Any, Any]]

RULES = {"dijkstra": Rule.DIJKSTRA, "bellman-ford": Rule.BELLMAN_FORD}


def _check_cutoff(cutoff: Any) -> None:
    plain = cutoff is None or isinstance(cutoff, numbers.Integral | float)
    decline_if(not plain, "the cutoff is no int or float")


def _by_hops(G: Any, cutoff: Any) -> Network:
    _check_cutoff(cutoff)
    return network(G, Rule.BREADTH_FIRST)


def _by_dijkstra(G: Any, cutoff: Any, weight: Any) -> Network:
    _check_cutoff(cutoff)
    return network(G, Rule.DIJKSTRA, weight)


def _by_bellman_ford(G: Any, weight: Any) -> Network:
    return network(G, Rule.BELLMAN_FORD, weight)


def _by_method(G: Any, weight: Any, method: Any, source: Any = None, target: Any = None) -> Network:
    rule = Rule.BREADTH_FIRST if weight is None else RULES.get(method, Rule.BREADTH_FIRST)
    return network(G, rule, weight, backwards=source is None and target is not None)


def _lengths(net: Network, cutoff: Any = None) -> Pairs:
    for node, tree in zip(net.nodes, net.trees(Detail.LENGTH, cutoff=cutoff), strict=True):
        yield node, net.length_of(tree)


def _paths(net: Network, cutoff: Any = None) -> Pairs:
    for node, tree in zip(net.nodes, net.trees(Detail.ONE_PATH, cutoff=cutoff), strict=True):
        yield node, tree.paths(net.nodes, False)


@covers(_by_hops)
def all_pairs_shortest_path_length(call: Call, cutoff: Any) -> Pairs:
    return _lengths(call.net, cutoff)


@covers(_by_hops)
def all_pairs_shortest_path(call: Call, cutoff: Any) -> Pairs:
    return _paths(call.net, cutoff)


@covers(_by_dijkstra)
def all_pairs_dijkstra_path_length(call: Call, cutoff: Any) -> Pairs:
    return _lengths(call.net, cutoff)


@covers(_by_dijkstra)
def all_pairs_dijkstra_path(call: Call, cutoff: Any) -> Pairs:
    return _paths(call.net, cutoff)


@covers(_by_dijkstra)
def all_pairs_dijkstra(call: Call, cutoff: Any) -> Pairs:
    net = call.net
    for node, tree in zip(net.nodes, net.trees(Detail.ONE_PATH, cutoff=cutoff), strict=True):
        yield node, (net.length_of(tree), tree.paths(net.nodes, False))


@covers(_by_bellman_ford)
def all_pairs_bellman_ford_path_length(call: Call) -> Pairs:
    return _lengths(call.net)


@covers(_by_bellman_ford)
def all_pairs_bellman_ford_path(call: Call) -> Pairs:
    return _paths(call.net)


@covers(_by_method)
def all_pairs_all_shortest_paths(call: Call, weight: Any, method: Any) -> Pairs:
    net = call.net
    if method not in RULES or np.any(net.weights[net.tails == net.heads] < 0):
        yield from call.by_networkx()
        return
    for node, tree in zip(net.nodes, net.trees(Detail.ALL_PATHS), strict=True):
        if tree.returns_to_source():  # NetworkX repeats paths then, as often as its version has it
            each = nx.single_source_all_shortest_paths(
                call.graph, node, weight, method, backend="networkx"
            )
            yield node, dict(each)
        else:
            yield node, tree.paths(net.nodes, True)


@covers(_by_bellman_ford)
def johnson(call: Call) -> dict[Any, Any]:
    net = call.net
    least = net.adjacency.least_distances()
    if least is None:
        raise nx.NetworkXUnbounded("Negative cycle detected.")
    potentials = np.array(least)
    reduced = net.weights + potentials[net.tails] - potentials[net.heads]
    return dict(_paths(Network(net.arcs, Rule.DIJKSTRA, reduced.tolist(), False)))


@covers(_by_method)
def shortest_path_length(call: Call, source: Any, target: Any, method: Any) -> Any:
    net = call.net
    ends = [end for end in (source, target) if end is not None]
    if method not in RULES or any(end not in call.graph for end in ends) or ends[1:] == [source]:
        return call.by_networkx()
    if not ends:
        return _lengths(net)
    lengths = net.length_of(next(net.trees(Detail.LENGTH, net.places(ends[:1]))))
    if len(ends) == 1:
        return lengths
    return lengths[target] if target in lengths else call.by_networkx()
