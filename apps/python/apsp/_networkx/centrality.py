"""Closeness, harmonic centrality and betweenness, and the communities that betweenness finds."""

from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np
from networkx.algorithms.centrality import betweenness as theirs

from .. import _measures
from .._values import Array
from .dispatch import Call, covers
from .network import Load, Network, SumBy, decline_if, network, rule_for, usual


@covers(lambda G, distance, **_: network(G, rule_for(distance), distance, backwards=True))
def closeness_centrality(call: Call, u: Any, wf_improved: Any) -> Any:
    net = call.net
    if u is not None and u not in call.graph:
        return call.by_networkx()
    others = len(net.nodes) - 1

    def closeness(reached: int, total: Any, _: Any) -> Any:
        if not total > 0:
            return 0.0
        value = (reached - 1.0) / total
        return value * ((reached - 1.0) / others) if wf_improved else value

    if u is not None:
        return closeness(*net.rows(net.places([u]))[0])
    return {node: closeness(*row) for node, row in zip(net.nodes, net.rows(), strict=True)}


@covers(lambda G, distance, **_: usual(G, distance))
def harmonic_centrality(call: Call, nbunch: Any, distance: Any, sources: Any) -> dict[Any, Any]:
    graph, net = call.graph, call.net
    # The order of these sets is that of the answer, and of the sums.
    ends, starts = (
        set(graph.nodes if nodes is None else graph.nbunch_iter(nodes))
        for nodes in (nbunch, sources)
    )
    targets, origins = net.places(ends), net.places(starts)
    if len(ends) < len(starts) or (net.is_large(origins) and not callable(distance)):
        backwards = network(graph, net.rule, distance, backwards=True)
        sums = backwards.inverse_sums(SumBy.SOURCE, targets, origins)
    else:
        sums = net.inverse_sums(SumBy.TARGET, origins, targets)
    return {node: sums[net.place_of[node]] for node in ends}


def _for_betweenness(G: Any, weight: Any, targets: Any = (), **_: Any) -> Network:
    decline_if(isinstance(targets, Iterator), "NetworkX would use the targets up on one source")
    net = network(G, rule_for(weight), weight, shows_types=False)
    decline_if(net.hides, "a weight is None")
    return net


def _engine_options(net: Network, sources: Array, targets: Array) -> dict[str, Any] | None:
    """None unless the engine should count the paths."""
    if not net.is_large(sources) or net.lightest == 0 or len(set(sources.tolist())) < len(sources):
        return None
    chosen = {"rows": sources, "columns": np.unique(targets)}
    return {name: places for name, places in chosen.items() if len(places) < len(net.nodes)}


def _vertex_loads(net: Network, load: Load, sources: Array, targets: Array) -> dict[Any, float]:
    if (options := _engine_options(net, sources, targets)) is None:
        marks, n = net.marks(targets), len(net.nodes)
        loads = net.adjacency.loads(net.rule, load, sources, marks, net.places(()), n).tolist()
    else:
        found = _measures.betweenness(
            net.engine, endpoints=load == Load.VERTICES_WITH_ENDS, **options
        )
        loads = [value * (2 if net.symmetric else 1) for value in found.values()]
    return dict(zip(net.nodes, loads, strict=True))


def _edge_loads(call: Call, load: Load, sources: Array, targets: Array) -> dict[Any, float]:
    net = call.net
    edges = list(dict.fromkeys(call.graph.edges()))
    tails, heads = (net.places(edge[end] for edge in edges).tolist() for end in (0, 1))
    number_of = {pair: number for number, pair in enumerate(zip(tails, heads, strict=True))}
    if not call.graph.is_directed():
        number_of |= {(head, tail): number for (tail, head), number in number_of.items()}
    if load == Load.ARCS_OF_SUBSET or (options := _engine_options(net, sources, targets)) is None:
        arcs = zip(net.tails.tolist(), net.heads.tolist(), strict=True)
        edge_of = np.fromiter(map(number_of.__getitem__, arcs), np.uint32)
        marks = net.marks(targets)
        loads = net.adjacency.loads(net.rule, load, sources, marks, edge_of, len(edges))
    else:
        loads = np.zeros(len(edges))
        for arc, value in _measures.edge_betweenness(net.engine, **options).items():
            loads[number_of[arc]] += value * (2 if net.symmetric else 1)
    return dict(zip(edges, loads.tolist(), strict=True))


def _scaled(call: Call, loads: dict[Any, float], normalized: Any, **how: Any) -> Any:
    directed = call.graph.is_directed()
    return theirs._rescale(loads, len(call.graph), normalized=normalized, directed=directed, **how)


def _keyed(call: Call, loads: Any, weight: Any) -> Any:
    return theirs._add_edge_keys(call.graph, loads, weight) if call.graph.is_multigraph() else loads


@covers(_for_betweenness)
def betweenness_centrality(call: Call, k: Any, normalized: Any, endpoints: Any, seed: Any) -> Any:
    net = call.net
    drawn = None if k is None or k == len(net.nodes) else seed.sample(net.nodes, k)
    load = Load.VERTICES_WITH_ENDS if endpoints else Load.VERTICES
    loads = _vertex_loads(net, load, net.places(drawn), net.places())
    return _scaled(call, loads, normalized, endpoints=endpoints, sampled_nodes=drawn)


@covers(_for_betweenness)
def edge_betweenness_centrality(call: Call, k: Any, normalized: Any, weight: Any, seed: Any) -> Any:
    net = call.net
    drawn = None if k is None else seed.sample(net.nodes, k)
    loads = _edge_loads(call, Load.ARCS, net.places(drawn), net.places())
    return _keyed(call, _scaled(call, loads, normalized, sampled_nodes=drawn), weight)


def _subsets(net: Network, sources: Any, targets: Any) -> tuple[Array, Array]:
    """As in NetworkX, an unknown source is a KeyError, and an unknown target is passed over."""
    return net.places(iter(sources)), net.places(net.place_of.keys() & set(targets))


@covers(_for_betweenness)
def betweenness_centrality_subset(call: Call, sources: Any, targets: Any, normalized: Any) -> Any:
    loads = _vertex_loads(call.net, Load.VERTICES, *_subsets(call.net, sources, targets))
    return _scaled(call, loads, normalized, endpoints=False)


@covers(_for_betweenness)
def edge_betweenness_centrality_subset(
    call: Call, sources: Any, targets: Any, normalized: Any, weight: Any
) -> Any:
    loads = _edge_loads(call, Load.ARCS_OF_SUBSET, *_subsets(call.net, sources, targets))
    return _keyed(call, _scaled(call, loads, normalized), weight)


def _busiest_edge(graph: Any) -> Any:
    loads = nx.edge_betweenness_centrality(graph, backend="apsp")
    return max(loads, key=loads.get)


@covers(usual)
def girvan_newman(call: Call, most_valuable_edge: Any) -> Any:
    """Ties between edges go by the last bits of their loads, which are NetworkX's."""
    choose = _busiest_edge if most_valuable_edge is None else most_valuable_edge
    return nx.community.girvan_newman(call.graph, choose, backend="networkx")
