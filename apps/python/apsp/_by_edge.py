"""A result for each edge, in the shapes that join back to the input."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from ._errors import InputError
from ._graph import Graph
from ._options import limits
from ._read import file_name
from ._values import Array

By = Literal["pair", "key", "edge", "way"]


def _by_way(graph: Graph, values: Array) -> Array:
    table = np.full((graph._core.input_edges(), 2), np.nan)
    is_back = np.arange(len(values)) >= graph._core.first_way_back()
    table[graph.edge_numbers, is_back.astype(np.intp)] = values
    return table


def _by_key(graph: Graph, values: Array) -> dict[tuple[Any, Any, Any], float]:
    tails, heads, _ = (ends.tolist() for ends in graph.edge_list())
    if graph._keys is not None and graph._core.first_way_back() == len(values):
        keys = graph._keys[graph.edge_numbers].tolist()
        keyed = dict(zip(zip(tails, heads, keys, strict=True), values.tolist(), strict=True))
        if len(keyed) == len(values):
            return keyed
    seen: Counter[Any] = Counter()
    keyed = {}
    for tail, head, value in zip(tails, heads, values.tolist(), strict=True):
        pair = (tail, head) if graph.directed else frozenset((tail, head))
        keyed[tail, head, seen[pair]] = value
        seen[pair] += 1
    return keyed


def shaped(graph: Graph, values: Array, by: str) -> Array | dict[Any, float]:
    """`values` has one for each edge of edge_list(), and `by` is not "pair"."""
    if by == "key":
        return _by_key(graph, values)
    table = _by_way(graph, values)
    return table if by == "way" else table[:, 0] + np.nan_to_num(table[:, 1])


def output_name(path: Any, source: Any) -> str:
    name = file_name(path)
    is_file = isinstance(source, str | bytes | os.PathLike) and os.path.exists(source)
    if is_file and os.path.exists(name) and os.path.samefile(name, source):
        raise InputError(f"writing {name} would destroy an input; choose another name")
    return name


def save_edges(
    graph: Graph, results: dict[str, Array], name: str, given: Mapping[str, Any]
) -> None:
    graph._core.save_edges(results, name, limits(given))
