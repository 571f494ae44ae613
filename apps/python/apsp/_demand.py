"""Trips between places, from whatever holds them."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np

from . import _arrow, _core
from ._errors import InputError
from ._files import input_name, is_path
from ._foreign import is_instance
from ._graph import Graph
from ._job import job_of
from ._options import LIMITS, Limits, among, as_list, checked
from ._values import Array

Numbered = tuple[list[int], list[int], Array]
"""The origins' vertices, the destinations', and contiguous float64."""


class Demand(NamedTuple):
    """trips[i, j] go from origins[i] to destinations[j], which are labels."""

    origins: Sequence[Any]
    destinations: Sequence[Any]
    trips: Array


def _counts(values: Any) -> Array:
    """A masked entry is no trips."""
    try:
        held = values.filled(0) if isinstance(values, np.ma.MaskedArray) else values
        return np.ascontiguousarray(held, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"the trips must be numbers: {error}") from None


def _vertices(graph: Graph, labels: Any) -> list[int]:
    return [graph._find(label, "demand") for label in as_list(labels)]


def _of_rows(graph: Graph, origins: Any, destinations: Any, counts: Any) -> Numbered:
    """Repeated pairs add up."""
    ends = []
    for labels in map(as_list, (origins, destinations)):
        known = {label: graph._find(label, "demand") for label in dict.fromkeys(labels)}
        ends.append(np.unique(np.array([known[v] for v in labels], np.int64), return_inverse=True))
    (rows, i), (columns, j) = ends
    values = _counts(counts)
    trips = np.zeros((len(rows), len(columns)))
    np.add.at(trips, (i, j), values)
    negative = values < 0  # Each stays for the library to refuse, whatever it was added to.
    trips[i[negative], j[negative]] = values[negative]
    return rows.tolist(), columns.tolist(), trips


def _places(names: Sequence[Any]) -> tuple[int, int, int]:
    """Of from, to and trips among a frame's columns: by their names, or else in that order."""
    if len(names) != 3:
        raise InputError(
            "a frame of trips has three columns (from, to, trips), or zones as both its index and "
            "its columns; for another matrix, pass apsp.Demand(origins, destinations, trips)"
        )
    texts = [str(name).lower() for name in names]
    trips = texts.index("trips") if "trips" in texts else 2
    tail, head = _core.named_ends(texts) or [k for k in range(3) if k != trips]
    return tail, head, 3 - tail - head


def _is_matrix(graph: Graph, frame: Any) -> bool:
    if list(frame.columns) == [0, 1, 2] and frame.columns.name is None:
        raise InputError(
            "a frame with the columns 0, 1 and 2 may be rows or a matrix; name them 'from', 'to' "
            "and 'trips', or pass apsp.Demand(origins, destinations, trips)"
        )
    with contextlib.suppress(InputError):
        return bool(_vertices(graph, frame.columns))
    return bool(set(map(str, frame.index)) & set(map(str, frame.columns)))


def _of_frame(graph: Graph, frame: Any) -> Numbered:
    if _is_matrix(graph, frame):
        return _vertices(graph, frame.index), _vertices(graph, frame.columns), _counts(frame)
    return _of_rows(graph, *(frame.iloc[:, k] for k in _places(frame.columns)))


def _of_matrix(graph: Graph, matrix: Any) -> Numbered:
    trips = _counts(matrix.toarray() if hasattr(matrix, "toarray") else matrix)
    for places in (graph._core.zones(), list(range(graph.vertices))):
        if trips.shape == (len(places), len(places)):
            return places, places, trips
    raise InputError(
        f"trips of shape {trips.shape} are for neither the {len(graph._core.zones())} zones nor "
        f"the {graph.vertices} vertices; pass apsp.Demand(origins, destinations, trips)"
    )


def numbered(demand: Any, graph: Graph, given: Mapping[str, Any], table: str = "") -> Numbered:
    if is_path(demand):
        name = input_name(demand)
        with job_of(graph, among(given, LIMITS)) as (job, _):
            return job.read_demand(name, table, given.get("encoding", ""))
    if isinstance(demand, Demand):
        trips = _counts(demand.trips)
        if trips.ndim != 2:
            raise InputError(f"the trips must be a matrix, not of shape {trips.shape}")
        return _vertices(graph, demand.origins), _vertices(graph, demand.destinations), trips
    if isinstance(demand, Mapping) or is_instance(demand, "pandas", "Series"):
        pairs = list(demand.keys())
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
            raise InputError("each key of the trips must be a pair (from, to)")
        counts = [count for _, count in demand.items()]
        return _of_rows(graph, [a for a, _ in pairs], [b for _, b in pairs], counts)
    if is_instance(demand, "pandas", "DataFrame"):
        return _of_frame(graph, demand)
    if hasattr(demand, "__arrow_c_stream__"):
        with _arrow.opened(demand, "the frame of trips") as frame:
            return _of_rows(graph, *map(frame.column, _places(frame.names)))
    if hasattr(demand, "columns"):
        raise TypeError("give the trips as a pandas frame, a dict by pair, a matrix or a file")
    return _of_matrix(graph, demand)


def read_demand(
    path: str | os.PathLike[str],
    graph: Graph,
    /,
    *,
    table: str | None = None,
    encoding: str | None = None,
    **options: Unpack[Limits],
) -> Demand:
    """Reads TNTP trips, OMX, .npy, .npz, a labelled matrix, or rows of from, to and trips.

    `table` names the matrix, or the column of trips, where there are several. Raises InputError
    for a zone that the graph lacks, and for a count that is negative or not finite.
    """
    if not isinstance(graph, Graph):
        raise TypeError("read_demand() takes the trips' file, and then a graph from apsp.read()")
    given = checked({**options, "encoding": encoding}, LIMITS | {"encoding"})
    origins, destinations, trips = numbered(os.fspath(path), graph, given, table or "")
    return Demand(graph._labels_of(origins), graph._labels_of(destinations), trips)
