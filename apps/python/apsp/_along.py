"""One shortest path for each pair: sums along it, trips on it, and the cost of closing its edges.

Of equally short paths, all three functions take the same one, whatever the threads and the device.
"""

import contextlib
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Unpack

import numpy as np

from . import _core
from ._by_edge import job_for_edges
from ._demand import numbered
from ._errors import InputError, warn
from ._graph import Graph
from ._job import OPTIONS, job_with_repeats
from ._options import Options, checked
from ._read import is_read, open_source
from ._repeats import Repeats
from ._values import Array, Columns, cells_of

Along = str | Iterable[Hashable] | Mapping[str, Any]


class Criticality(NamedTuple):
    """For each edge of Graph.edge_list(), what changes if it alone is closed."""

    values: Array
    """The rise in the sum of trips times distance, over the pairs that keep a path."""
    lost: Array
    """The trips that lose theirs."""


def _for_each_edge(graph: Graph, name: str, values: Any) -> Array | list[str]:
    if np.ndim(values) != 1:
        raise InputError(f"{name} must have one number for each edge")
    column = cells_of(values)
    rows = graph._core.first_way_back()
    if isinstance(column, list) or len(column) != rows:
        return column
    numbers = graph.edge_numbers
    return column[np.searchsorted(numbers[:rows], numbers)]  # A way back has its row's number.


def _kept(graph: Graph, wanted: list[Any]) -> Columns:
    kept, names = graph._core.columns(), list(map(str, wanted))
    for name in names:
        if name not in kept:
            has = ", ".join(map(repr, kept)) or "none"
            raise InputError(f"read the graph with keep_columns={name!r}; it has kept {has}")
    return {name: kept[name] for name in names}


@contextlib.contextmanager
def skimming(
    source: Any, along: Along, options: Mapping[str, object]
) -> Iterator[tuple[_core.Job, Columns, Repeats]]:
    given = checked(options, OPTIONS)
    if isinstance(along, Mapping):
        with job_with_repeats(open_source(source, given), given) as (job, graph, repeats):
            if along:
                graph._doubt_edges()
            yield job, {str(k): _for_each_edge(graph, str(k), v) for k, v in along.items()}, repeats
        return
    names = [along] if isinstance(along, str) else list(along)
    has_columns = is_read(source)
    opened = open_source(source, given if has_columns else given | {"keep_columns": names})
    with job_with_repeats(opened, given) as (job, graph, repeats):
        yield job, _kept(graph, names) if has_columns else graph._core.columns(), repeats


def skims(graph: Any, /, along: Along = (), **options: Unpack[Options]) -> dict[str, Array]:
    """The distances, as "distance", and each column's sum along the same path, under its name.

    `along` names columns of the input, or maps names to a number for each edge of edge_list().
    A column called "distance" gives "distance_along". Sums of integers and decimals are exact.
    They are float64, with inf for no path, or int64 for integers whose sums may pass 2**53.
    save(graph, path, along=...) writes the tables without holding them.
    """
    with skimming(graph, along, options) as (job, columns, repeats):
        return {name: repeats.spread(table) for name, table in job.skims(columns).items()}


def assign(
    graph: Any,
    /,
    demand: Any,
    *,
    edges_out: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Array:
    """Puts each pair's trips on one shortest path, and gives the flow on each edge of edge_list().

    `demand` is a file that read_demand() takes; a Demand; a matrix over the graph's zones, or over
    all its vertices; a dict by (from, to); a frame of from, to and trips; or a labelled pandas
    frame. Trips that have no path are counted in a warning. edges_out also saves the input's rows
    with their flows, as CSV.
    """
    if demand is None:
        raise TypeError("assign() needs the trips")
    given = checked(options, OPTIONS)
    with job_for_edges(graph, given, edges_out, demand) as (job, labelled, results):
        results["flow"], total, unassigned = job.assign(numbered(demand, labelled, given))
    if unassigned:
        warn(f"{unassigned:,.15g} of {total:,.15g} trips have no path, and are on no edge")
    return results["flow"]


def criticality(
    graph: Any,
    /,
    demand: Any = None,
    *,
    edges_out: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Criticality:
    """What closing each edge would cost. `demand` and edges_out are as for assign().

    With no demand, each pair of `rows` and `columns` has one trip.
    """
    given = checked(options, OPTIONS)
    with job_for_edges(graph, given, edges_out, demand) as (job, labelled, results):
        trips = None if demand is None else numbered(demand, labelled, given)
        results["criticality"], results["lost"] = job.criticality(trips)
    return Criticality(results["criticality"], results["lost"])
