"""A result for each edge, in the shapes that join back to the input."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from . import _core
from ._files import output_name
from ._graph import Graph
from ._job import job_of
from ._options import limits
from ._read import open_source
from ._scenario import SCENARIO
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


@contextlib.contextmanager
def job_for_edges(
    source: Any, given: dict[str, Any], edges_out: Any, demand: Any = None
) -> Iterator[tuple[_core.Job, Graph, dict[str, Array]]]:
    """Saves the input's rows to `edges_out`, if any, with the results that are put in the dict."""
    name = None
    if edges_out is not None:
        name = output_name(edges_out, source, demand, *map(given.get, SCENARIO))
    opened = open_source(source, given if name is None else given | {"keep_rows": True})
    results: dict[str, Array] = {}
    with job_of(opened, given) as (job, graph):
        graph._doubt_edges()
        yield job, graph, results
    if name is not None:
        graph._core.save_edges(results, name, limits(given))
