"""What the functions do alike: take a graph or a result, and pass the options on."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from . import _core
from ._errors import NegativeCycleError, warn
from ._graph import Graph
from ._options import LIMITS, READING, SOLVING, among, checked, limits
from ._read import open_source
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
    table, graph = opened._parts() if isinstance(opened, Result) else (None, opened)
    solving = among(given, SOLVING)
    for name in among(given, ("rows", "columns")):
        solving[name] = _vertices(graph, given[name], name)
    job = _core.Job(graph._core, table, solving, limits(given))
    try:
        yield job, graph
    except NegativeCycleError as error:
        error.cycle = graph._labels_of(error.cycle)
        raise
    for warning in job.warnings():
        warn(warning)
