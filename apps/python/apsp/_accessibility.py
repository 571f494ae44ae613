"""What lies near each vertex. Each function takes a result, or what solve() takes."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np

from . import _options
from ._errors import InputError, warn
from ._files import input_name, is_path
from ._graph import Graph
from ._job import job_for
from ._options import Options


def nearest(graph: Any, /, count: int, **options: Unpack[Options]) -> list[tuple[Any, Any, float]]:
    """(from, to, distance) for the `count` nearest columns of each row, never the row itself.

    They come by row, then by distance, then in the columns' order, which also decides a tie for the
    last place. A row that reaches fewer lists those.
    """
    count = _options.count("count", count)
    with job_for(graph, options) as (job, labelled):
        tails, heads, distances = job.nearest(count)
    return list(zip(labelled._labels_of(tails), labelled._labels_of(heads), distances, strict=True))


def _real(name: str, value: Any) -> float:
    return float(_options.number(name, value))


def _by_vertex(amounts: Any, graph: Graph, is_part: bool) -> list[float]:
    if not hasattr(amounts, "items"):
        values = np.asarray(amounts)
        if values.ndim != 1 or values.dtype.kind not in "biuf":
            raise TypeError("amounts must be a file, a mapping or a number for each vertex")
        return list(values.astype(float).tolist())
    given: dict[int, float] = {}
    outside = 0
    for label, amount in amounts.items():
        try:
            vertex = graph._find(label, "amounts")
        except InputError:
            if not is_part:
                raise
            outside += 1
            continue
        if vertex in given:
            raise InputError(f"amounts lists {label!r} twice; add them up")
        given[vertex] = _real(f"the amount at {label!r}", amount)
    if outside:
        warn(f"amounts whose label is not in the component were left out: {outside:,}")
    return [given.get(vertex, 0.0) for vertex in range(graph.vertices)]


def access(
    graph: Any,
    /,
    amounts: Any,
    *,
    within: float | Iterable[float] | None = None,
    decay: float | None = None,
    **options: Unpack[Options],
) -> dict[Any, list[float]]:
    """For each label, the sum of the amounts at d <= D for each D of `within`, its own included;
    or, in a list of one, the sum of amount * exp(-decay * d).

    `amounts` is a dict or a pandas Series by label, a file with a label and an amount on each row,
    or a number for each vertex in the graph's order. A label that is left out has 0.
    """
    listed = [] if within is None else within if isinstance(within, Iterable) else [within]
    radii = [_real("within", radius) for radius in listed]
    rate = None if decay is None else _real("decay", decay)
    is_part = bool(options.get("largest_component") or options.get("largest_weak_component"))
    with job_for(graph, options) as (job, labelled):
        if is_path(amounts):
            by_vertex = job.read_amounts(input_name(amounts), is_part)
        else:
            by_vertex = _by_vertex(amounts, labelled, is_part)
        vertices, values = job.access(by_vertex, radii, rate)
    rows = map(list, zip(*values, strict=True))
    return dict(zip(labelled._labels_of(vertices), rows, strict=True))
