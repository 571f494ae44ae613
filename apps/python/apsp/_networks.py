"""Graphs from those of NetworkX and igraph, whose edges have attributes."""

import contextlib
import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _core
from ._arrays import Given, build, column_options, from_edges, labels_for
from ._errors import InputError, warn
from ._graph import Graph
from ._options import among, limits, refuse
from ._values import cells_of, kept_columns

ValuesOf = Callable[[Any], list[Any]]
"""An attribute for each edge, or None where an edge lacks it."""
_TRUTHS = (bool, np.bool_)
_FORWARD, _BACK = "the function", "the function, backwards"
"""The attributes that stand for a weight function's values."""


def _weights(attributes: Sequence[Any], values_of: ValuesOf, name: str, given: Given) -> list[Any]:
    attribute = given.get("weight", "weight")
    weights = values_of(attribute)
    if "unweighted" in given:  # a weight may still mean no edge
        heeded = numbers.Number if "ignore_weights" not in given else ()
        return [w if isinstance(w, heeded) and not isinstance(w, bool) else 1 for w in weights]
    lacking = sum(weight is None for weight in weights)
    if lacking == len(weights) > 0:
        if "weight" in given:
            has = ", ".join(map(repr, attributes)) or "none"
            raise InputError(f"no edge of {name} has the attribute {attribute!r}; they have {has}")
        _doubt_hops(attributes, name)
    elif lacking > 0:
        warn(f"{lacking} of the {len(weights)} edges lack the attribute {attribute!r}, so weigh 1")
    # In an array False is no edge, but here the edge is there.
    return [1 if w is None else int(w) if type(w) in _TRUTHS else w for w in weights]


def _doubt_hops(attributes: Sequence[Any], name: str) -> None:
    if likely := [each for each in attributes if _core.names_a_weight(str(each))]:
        warn(
            f"no edge of {name} has the attribute 'weight', so each weighs 1; "
            f"pass weight={likely[0]!r}, or weight=None if that is meant"
        )


def _needs_rules(attributes: Sequence[Any], has_edges: bool, given: Given) -> bool:
    """Whether the options ask for more than one attribute as it is."""
    weight = given.get("weight")
    is_expression = has_edges and isinstance(weight, str) and weight not in attributes
    if is_expression and not str(weight).isidentifier():
        return True
    return bool(among(given, ("reverse_weight", "where", "keep_rows")))


def _hidden_if_none(weight: Any) -> Any:
    return math.inf if weight is None else weight


def _differ(one: Any, other: Any) -> bool:
    """By more than the order of a sum explains."""
    if isinstance(one, float) and isinstance(other, float):
        return not math.isclose(one, other, rel_tol=1e-12)
    return bool(one != other)


def _with_function(
    weigh: Callable[[bool], list[Any]], values_of: ValuesOf, directed: bool, given: Given
) -> tuple[list[str], ValuesOf, Given]:
    """The attributes that a weight function adds, all attributes' values, and the options."""
    made = {_FORWARD: list(map(_hidden_if_none, weigh(False)))}
    names = {"weight": _FORWARD}
    if not directed and "reverse_weight" not in given:
        back = list(map(_hidden_if_none, weigh(True)))
        if any(map(_differ, made[_FORWARD], back)):
            if given.get("directed") is False:
                made[_FORWARD] = list(map(min, made[_FORWARD], back))
            else:
                made[_BACK], names["reverse_weight"] = back, _BACK
    return list(made), lambda name: made[name] if name in made else values_of(name), given | names


def _from_network(
    ends: Sequence[tuple[int, int]],
    attributes: Sequence[Any],
    values_of: ValuesOf,
    weigh: Callable[[bool], list[Any]],
    own_labels: Sequence[Any],
    directed: bool,
    name: str,
    given: Given,
) -> Graph:
    """weigh(backwards) gives what the function given["weight"] makes of each edge."""
    refuse(given, ("source", "target", "format"), name)
    if given.get("directed") and not directed:
        raise InputError(f"{name} is undirected, so its edges have no direction to keep")
    tails, heads = np.array(ends, np.uint32).reshape(-1, 2).T.copy()
    labels = labels_for(len(own_labels), given, own_labels)
    kept = kept_columns(attributes, lambda place: values_of(attributes[place]), name, given)
    if callable(given.get("weight")):
        made, values_of, given = _with_function(weigh, values_of, directed, given)
        attributes = [*attributes, *made]
    if not _needs_rules(attributes, len(ends) > 0, given):
        weights = _weights(attributes, values_of, name, given)
        rest = {key: value for key, value in given.items() if key != "weight"}
        return from_edges(tails, heads, weights, labels, name, {"directed": directed} | rest, kept)
    options = column_options(given)
    if "weight" not in attributes and not among(given, ("weight", "unweighted")):
        _doubt_hops(attributes, name)
    cells = {
        str(each): cells_of(values_of(each)) if _core.may_read(str(each), options) else []
        for each in attributes
    }
    return build(
        lambda texts, common: _core.from_attributes(
            tails, heads, directed, cells, kept, name, texts, common | options, limits(given)
        ),
        labels,
        given,
    )


def _weight_by_key(function: Callable[..., Any], graph: Any, u: Any, v: Any, key: Any) -> Any:
    """A function is shown all of a pair's edges. If it takes the least, each keeps its own."""
    parallel = graph._adj[u][v]
    whole = function(u, v, parallel)
    if len(parallel) > 1:
        with contextlib.suppress(KeyError):
            own = {k: _hidden_if_none(function(u, v, {k: data})) for k, data in parallel.items()}
            if min(own.values()) == whole:
                return own[key]
    return whole


def from_networkx(graph: Any, given: Given) -> Graph:
    place_of = {node: place for place, node in enumerate(graph)}
    keyed = graph.is_multigraph()
    edges = list(graph.edges(keys=True, data=True) if keyed else graph.edges(data=True))
    names: dict[Any, Any] = {}
    for edge in edges:
        names.update(edge[-1])
    weight = given.get("weight", "weight")
    weighing = weight, given.get("reverse_weight")

    def values_of(name: Any) -> list[Any]:
        if name not in weighing:
            return [edge[-1].get(name) for edge in edges]
        return [_hidden_if_none(edge[-1][name]) if name in edge[-1] else None for edge in edges]

    def weigh(backwards: bool) -> list[Any]:
        ways = ((v, u, third) if backwards else (u, v, third) for u, v, third, *_ in edges)
        return [_weight_by_key(weight, graph, *way) if keyed else weight(*way) for way in ways]

    read = _from_network(
        [(place_of[edge[0]], place_of[edge[1]]) for edge in edges],
        list(names),
        values_of,
        weigh,
        list(place_of),
        graph.is_directed(),
        "the NetworkX graph",
        given,
    )
    if keyed:
        read._keys = np.fromiter((edge[2] for edge in edges), object, len(edges))
    return read


def from_igraph(graph: Any, given: Given) -> Graph:
    names = graph.es.attributes()
    ends = graph.get_edgelist()
    labels = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())

    def weigh(backwards: bool) -> list[Any]:
        ways = (pair[::-1] if backwards else pair for pair in ends)
        return [
            given["weight"](labels[u], labels[v], edge.attributes())
            for (u, v), edge in zip(ways, graph.es, strict=True)
        ]

    return _from_network(
        ends,
        names,
        lambda name: graph.es[name] if name in names else [None] * graph.ecount(),
        weigh,
        labels,
        graph.is_directed(),
        "the igraph graph",
        given,
    )
