"""One shortest path for each pair: sums along it, trips on it, and the cost of closing its edges.

Of equally short paths, all three functions take the same one, whatever the threads and the device.
"""

import contextlib
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Unpack

import numpy as np

from . import _core
from ._by_edge import output_name, save_edges
from ._demand import numbered
from ._errors import InputError, warn
from ._graph import Graph
from ._job import OPTIONS, job_of, job_with_repeats
from ._options import Options, checked
from ._read import open_source
from ._repeats import Repeats
from ._result import Result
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
    column = cells_of(values, name)
    rows = graph._core.first_way_back()
    if isinstance(column, list) or len(column) != rows:
        return column
    numbers = graph.edge_numbers
    return np.concatenate([column, column[np.searchsorted(numbers[:rows], numbers[rows:])]])


def _kept(graph: Graph, names: list[str]) -> Columns:
    kept = graph._core.columns()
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
    is_read = isinstance(source, Graph | Result)
    opened = open_source(source, given if is_read else given | {"keep_columns": names})
    with job_with_repeats(opened, given) as (job, graph, repeats):
        is_kept = is_read or isinstance(opened, Result)
        yield (
            job,
            _kept(graph, list(map(str, names))) if is_kept else graph._core.columns(),
            repeats,
        )


def skims(graph: Any, /, along: Along = (), **options: Unpack[Options]) -> dict[str, Array]:
    """The distances, as "distance", and each column's sum along the same path, under its name.

    `along` names columns of the input, or maps names to a number for each edge of edge_list().
    A column called "distance" gives "distance_along". Sums of integers and decimals are exact.
    They are float64, with inf for no path, or int64 for integers whose sums may pass 2**53.
    save(graph, path, along=...) writes the tables without holding them.
    """
    with skimming(graph, along, options) as (job, columns, repeats):
        return {name: repeats.spread(table) for name, table in job.skims(columns).items()}


@contextlib.contextmanager
def _job_for_edges(
    source: Any, demand: Any, edges_out: Any, options: Mapping[str, object]
) -> Iterator[tuple[_core.Job, Any, dict[str, Array]]]:
    """Gives the numbered demand, and saves the results that are put in the dict."""
    given = checked(options, OPTIONS)
    name = None if edges_out is None else output_name(output_name(edges_out, source), demand)
    opened = open_source(source, given if name is None else given | {"keep_rows": True})
    results: dict[str, Array] = {}
    with job_of(opened, given) as (job, graph):
        graph._doubt_edges()
        yield job, None if demand is None else numbered(demand, graph, given), results
    if name is not None:
        save_edges(graph, results, name, given)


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
    with _job_for_edges(graph, demand, edges_out, options) as (job, trips, results):
        results["flow"], total, unassigned = job.assign(trips)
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
    with _job_for_edges(graph, demand, edges_out, options) as (job, trips, results):
        results["criticality"], results["lost"] = job.criticality(trips)
    return Criticality(results["criticality"], results["lost"])
