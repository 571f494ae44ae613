"""Graphs from lists of edges: tuples, arrays of their ends, and an edge_index."""

from collections import defaultdict
from itertools import islice
from typing import Any

import numpy as np

from ._arrays import Given, from_edges, numbered_ends
from ._errors import InputError, warn
from ._graph import Graph
from ._options import among, refuse

_EDGES_SAMPLED = 1000


def _keys_of_pairs(tails: Any, heads: Any, weights: Any) -> list[list[int]]:
    """Those of the first edges, or none if the weights cannot be keys."""
    keys_of = defaultdict(list)
    for tail, head, key in islice(zip(tails, heads, weights, strict=False), _EDGES_SAMPLED):
        if isinstance(key, bool) or not isinstance(key, int | np.integer) or key < 0:
            return []
        keys_of[tail, head].append(int(key))
    return list(keys_of.values())


def doubt_keys(tails: Any, heads: Any, weights: Any, name: str, given: Given) -> None:
    """NetworkX numbers each pair's edges from 0, and removing some leaves gaps."""
    if among(given, ("zeros", "unweighted")):
        return
    pairs = _keys_of_pairs(tails, heads, weights)
    doubt = (
        f"{name}: the weights look like a multigraph's keys, which G.edges has third; "
        "give the multigraph itself, or pass weight=None, or zeros='edges' if they are weights"
    )
    # Nobody weighs edges like this, since every distance would be 0.
    if all(keys == list(range(len(keys))) for keys in pairs) and any(keys[1:] for keys in pairs):
        raise InputError(doubt)
    differ = all(len(set(keys)) == len(keys) for keys in pairs)
    if differ and 4 * sum(0 in keys for keys in pairs) >= 3 * len(pairs) > 0:
        warn(doubt)


def edge_columns(source: Any) -> list[Any] | None:
    """The tails, heads and perhaps weights, if `source` lists edges."""
    if isinstance(source, list) and source and isinstance(source[0], tuple):
        if len(source[0]) not in (2, 3) or len(set(map(len, source))) > 1:
            raise InputError("each edge must be (tail, head), or each (tail, head, weight)")
        return [list(column) for column in zip(*source, strict=True)]
    if not isinstance(source, tuple):
        return None
    if len(source) not in (2, 3) or any(
        isinstance(column, tuple | str) or not hasattr(column, "__len__") for column in source
    ):
        raise InputError(
            "a tuple must hold the arrays or lists (tails, heads) or (tails, heads, weights); "
            "give single edges in a list"
        )
    return list(source)


def from_columns(columns: list[Any], given: Given) -> Graph:
    name = "the list of edges"
    weights = columns[2] if len(columns) > 2 else None
    tails, heads, labels = numbered_ends(columns[0], columns[1], name, given)
    graph = from_edges(tails, heads, weights, labels, name, given)
    if weights is not None:
        doubt_keys(tails, heads, weights, name, given)
    return graph


def _on_host(array: Any) -> Any:
    """A PyTorch tensor's numbers, wherever it lies."""
    return array.detach().cpu().numpy() if hasattr(array, "detach") else array


def from_edge_index(given: Given) -> Graph:
    """As in PyTorch Geometric, the ends are places, so a number that no edge has is a vertex."""
    name = "edge_index"
    ends = np.asarray(_on_host(given[name]))
    if ends.ndim != 2 or len(ends) != 2:
        raise InputError(f"{name} has shape {ends.shape}; give a row of tails and a row of heads")
    if ends.size > 0 and (ends.dtype.kind not in "iu" or ends.min() < 0):
        raise InputError(f"{name} must hold integers from 0; give labels as a tuple (tails, heads)")
    count = int(ends.max()) + 1 if ends.size > 0 else 0
    labels = given.get("labels", range(min(count, 2**62)))
    if "labels" in given and count > len(labels):
        raise InputError(f"{name} has the vertex {count - 1}, but there are {len(labels)} labels")
    refuse(given, ("format",), name)
    return from_edges(ends[0], ends[1], _on_host(given.get("edge_weight")), labels, name, given)
