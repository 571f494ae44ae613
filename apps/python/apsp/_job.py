"""What the functions do alike: take a graph or a result, and pass the options on."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from . import _core
from ._errors import NegativeCycleError, warn
from ._graph import Graph
from ._options import LIMITS, READING, SOLVING, among, checked, limits
from ._progress import finish
from ._read import open_source
from ._repeats import Repeats, distinct
from ._result import Result

OPTIONS = READING | SOLVING | LIMITS


def _vertices(graph: Graph, labels: Any, name: str) -> list[int]:
    option = "--from" if name == "rows" else "--to"
    if labels == ["zones"] and (zones := _core.zones_meant(graph._core, option)):
        return zones
    return [graph._find(label, name) for label in labels]


@contextlib.contextmanager
def job_for(source: Any, options: Mapping[str, object]) -> Iterator[tuple[_core.Job, Graph]]:
    given = checked(options, OPTIONS)
    with job_of(open_source(source, given), given) as started:
        yield started


@contextlib.contextmanager
def job_of(opened: Graph | Result, given: Mapping[str, Any]) -> Iterator[tuple[_core.Job, Graph]]:
    """For a question about a set of rows and a set of columns."""
    with job_with_repeats(opened, given) as (job, graph, repeats):
        yield job, graph
    if any(repeats):
        warn("a vertex that the rows or the columns list more than once counts once")


@contextlib.contextmanager
def job_with_repeats(
    opened: Graph | Result, given: Mapping[str, Any]
) -> Iterator[tuple[_core.Job, Graph, Repeats]]:
    """The job has each row and column once."""
    table, graph = opened._parts() if isinstance(opened, Result) else (None, opened)
    repeats = opened._known().repeats if isinstance(opened, Result) else Repeats()
    solving = among(given, SOLVING)
    for name in among(given, ("rows", "columns")):
        solving[name], places = distinct(_vertices(graph, given[name], name))
        repeats = repeats._replace(**{name: places})
    job = _core.Job(graph._core, table, solving, limits(given))
    try:
        yield job, graph, repeats
    except NegativeCycleError as error:
        error.cycle = graph._labels_of(error.cycle)
        raise
    finish(given)
    for warning in job.warnings():
        warn(warning)
