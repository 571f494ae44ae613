"""Shortest paths and predecessors."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._job import OPTIONS, job_with_repeats
from ._options import Options, checked, limits
from ._read import open_source


class _Answer(NamedTuple):
    distance: float | None
    """None if there is no path."""
    path: list[Any]
    """The labels in order, with both ends. Empty if there is no path."""


class Route(_Answer):
    """It unpacks as (distance, path)."""

    _steps: tuple[_core.Graph, list[int]]

    @cached_property
    def edges(self) -> list[int]:
        """The number of the edge that each step takes: its row in the input, from 0."""
        graph, vertices = self._steps
        return graph.path_edges(vertices, limits({}))

    def __getstate__(self) -> dict[str, list[int]]:
        """A copy has the edges and not the graph."""
        return {"edges": self.edges} if vars(self) else {}


def paths(
    graph: Any, pairs: Iterable[Iterable[Hashable]], /, **options: Unpack[Options]
) -> list[Route]:
    """A shortest path for each pair of labels, from a result or a graph. See solve() for options.

    Of a graph, only the rows of the pairs' origins are solved.
    """
    given = checked(options, OPTIONS)
    with job_with_repeats(open_source(graph, given), given) as (job, labelled, _):
        ends = [(labelled._find(a, "start"), labelled._find(b, "end")) for a, b in pairs]
        labelled._doubt_edges()
        found = job.paths(ends)
    routes = []
    for distance, vertices in found:
        routes.append(Route(distance, labelled._labels_of(vertices)))
        routes[-1]._steps = labelled._core, vertices
    return routes


def path(graph: Any, start: Hashable, end: Hashable, /, **options: Unpack[Options]) -> Route:
    """A shortest path between two labels. "No path" is an answer, not an error."""
    return paths(graph, [(start, end)], **options)[0]


def predecessors(graph: Any = None, /, **options: Unpack[Options]) -> NDArray[np.int32]:
    """Entry [i, v] is the vertex before v on a shortest path from row i, or -1 if there is none.

    Vertices are places in Graph.labels, and each has a column. For many small graphs at once, see
    solve_in_place().
    """
    given = checked(options, OPTIONS)
    with job_with_repeats(open_source(graph, given), given) as (job, labelled, repeats):
        labelled._doubt_edges()
        before = job.predecessors()
    return before if repeats.rows is None else before[repeats.rows]
