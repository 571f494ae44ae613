"""Figures of a whole graph, and of each vertex and edge.

Each function takes a result, or anything that solve() takes with its options. A graph is solved a
block at a time, so no matrix need fit in memory. A figure that is undefined is None.
With `top`, a centrality's dict holds only that many, the most central first.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack, overload

from ._by_edge import By, job_for_edges, shaped
from ._errors import InputError, warn
from ._job import OPTIONS, job_for
from ._options import Direction, Options, checked, count, number, one_of, truth
from ._values import Array


@dataclass(frozen=True, kw_only=True)
class Stats:
    """The figures of `apsp stats`. Pairs are ordered, and their two vertices differ."""

    vertices: int
    edges: int
    directed: bool
    exact: bool
    reachable_pairs: int
    unreachable_pairs: int
    distance_sum: float
    mean_distance: float | None
    diameter: float | None
    diameter_ends: tuple[Any, Any] | None
    radius: float | None
    center: list[Any]
    effective_diameter: float | None
    effective_diameter_interpolated: float | None
    efficiency: float | None
    components: int
    weak_components: int
    largest_component: int
    histogram: list[tuple[float, int]] = field(repr=False)
    """Distances in rising order, each with its number of pairs."""
    estimate: bool = False
    samples: int = 0
    mean_distance_error: float | None = None
    """For an estimate, a 95 % bound."""


def stats(
    graph: Any = None, /, *, samples: int | None = None, seed: int = 1, **options: Unpack[Options]
) -> Stats:
    """The diameter and the other figures of a graph or result. See solve() for options.

    `samples` estimates them from that many rows. The diameter, the radius and the components stay
    exact, and `center` is left empty.
    """
    drawn = None if samples is None else count("samples", samples)
    with job_for(graph, options) as (job, labelled):
        figures = job.stats(drawn, count("seed", seed, 2**64 - 1))
    figures["center"] = labelled._labels_of(figures["center"])
    if figures["diameter_ends"]:
        figures["diameter_ends"] = tuple(labelled._labels_of(figures["diameter_ends"]))
    return Stats(
        vertices=labelled.vertices, edges=labelled.edges, directed=labelled.directed, **figures
    )


@dataclass(frozen=True, kw_only=True)
class Diameter:
    """The figures of `apsp diameter`, which mean what those of Stats do."""

    diameter: float | None
    diameter_ends: tuple[Any, Any] | None
    """Any pair that lies so far apart."""
    radius: float | None
    center: list[Any] | None
    """None unless it was asked for."""
    searches: int


def diameter(graph: Any = None, /, *, center: bool = False, **options: Unpack[Options]) -> Diameter:
    """The exact diameter and radius, on most graphs from a few searches.

    `center` also lists the vertices that have the radius, which can cost much more.
    """
    with job_for(graph, options) as (job, labelled):
        longest, ends, radius, central, searches = job.diameter(truth("center", center))
    return Diameter(
        diameter=longest,
        diameter_ends=tuple(labelled._labels_of(ends)) or None,
        radius=radius,
        center=labelled._labels_of(central) if center else None,
        searches=searches,
    )


class Estimate(dict[Any, float]):
    """Betweenness for `samples` or `error`: a dict that says how it was drawn."""

    samples: int
    """The rows or paths that were drawn, or 0 if every path was counted."""
    error: float | None
    """With probability 0.9, every normalized value is within this. None if no bound is known."""


def _top(top: int | None) -> int:
    if top is not None and count("top", top) == 0:
        raise InputError("top must be 1 or more")
    return int(top or 0)


def _sampling(samples: int | None, error: float | None, seed: int) -> tuple[int, float | None, int]:
    bound = None if error is None else float(number("error", error))
    return count("samples", samples or 0), bound, count("seed", seed, 2**64 - 1)


def _marked(
    values: dict[Any, float], is_estimate: bool, drawn: int, bound: float | None
) -> dict[Any, float]:
    if not is_estimate:
        return values
    found = Estimate(values)
    found.samples, found.error = drawn, bound if drawn else 0.0
    return found


def _measure(
    graph: Any, measure: str, options: Mapping[str, object], top: int | None, direction: Direction
) -> dict[Any, float | None]:
    how = one_of("direction", direction, Direction) == "in", _top(top)
    with job_for(graph, options) as (job, labelled):
        if measure == "local-efficiency":
            labelled._doubt_edges()
        vertices, _, values, *_ = job.centrality(measure, *how, 0, None, 1, False, False)
    return dict(zip(labelled._labels_of(vertices), values, strict=True))


def closeness(
    graph: Any = None,
    /,
    *,
    direction: Direction = "out",
    top: int | None = None,
    **options: Unpack[Options],
) -> dict[Any, float | None]:
    """Wasserman and Faust's closeness of each label. NetworkX's is direction="in".

    It is 0 if a vertex's distances sum to 0, and None if one is negative.
    """
    return _measure(graph, "closeness", options, top, direction)


def harmonic(
    graph: Any = None,
    /,
    *,
    direction: Direction = "out",
    top: int | None = None,
    **options: Unpack[Options],
) -> dict[Any, float | None]:
    """For each label, the sum of 1 / d for d > 0, over n - 1; None if a distance is negative."""
    return _measure(graph, "harmonic", options, top, direction)


def eccentricity(
    graph: Any = None,
    /,
    *,
    direction: Direction = "out",
    top: int | None = None,
    **options: Unpack[Options],
) -> dict[Any, float | None]:
    """For each label, the greatest finite distance; None if nothing is reached."""
    return _measure(graph, "eccentricity", options, top, direction)


def local_efficiency(
    graph: Any = None,
    /,
    *,
    direction: Direction = "out",
    top: int | None = None,
    **options: Unpack[Options],
) -> dict[Any, float | None]:
    """For each label, the efficiency of the subgraph on its neighbours, along arcs either way.

    NetworkX's figure is the mean of these, with unweighted=True.
    """
    return _measure(graph, "local-efficiency", options, top, direction)


def betweenness(
    graph: Any = None,
    /,
    *,
    normalized: bool = False,
    endpoints: bool = False,
    top: int | None = None,
    samples: int | None = None,
    error: float | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> dict[Any, float]:
    """For each label, the sum over pairs of the fraction of shortest paths that pass through.

    It is halved if the graph is undirected. `normalized` gives NetworkX's scale, and `endpoints`
    also counts a path for its two ends. A cycle of weight 0 raises InputError; min_weight= removes
    it.

    `samples` gives an Estimate from that many rows. `error` gives one whose normalized values are
    all within that of the truth, with probability 0.9 or more.
    """
    how = _top(top), *_sampling(samples, error, seed), truth("endpoints", endpoints)
    with job_for(graph, options) as (job, labelled):
        labelled._doubt_edges()
        vertices, _, values, normalizer, _, drawn, bound = job.centrality(
            "betweenness", False, *how, False
        )
    if normalized and normalizer is not None:
        values = [value * normalizer for value in values]
    labels = labelled.labels if top is None else labelled._labels_of(vertices)
    found = dict(zip(labels, values, strict=True))
    return _marked(found, bool(samples or error), drawn, bound)


@overload
def edge_betweenness(
    graph: Any = None,
    /,
    *,
    by: Literal["pair"] = "pair",
    top: int | None = None,
    edges_out: str | os.PathLike[str] | None = None,
    normalized: bool = False,
    samples: int | None = None,
    error: float | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> dict[tuple[Any, Any], float]: ...


@overload
def edge_betweenness(
    graph: Any = None,
    /,
    *,
    by: Literal["key"],
    edges_out: str | os.PathLike[str] | None = None,
    normalized: bool = False,
    samples: int | None = None,
    error: float | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> dict[tuple[Any, Any, Any], float]: ...


@overload
def edge_betweenness(
    graph: Any = None,
    /,
    *,
    by: Literal["edge", "way"],
    edges_out: str | os.PathLike[str] | None = None,
    normalized: bool = False,
    samples: int | None = None,
    error: float | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> Array: ...


def edge_betweenness(
    graph: Any = None,
    /,
    *,
    by: By = "pair",
    top: int | None = None,
    edges_out: str | os.PathLike[str] | None = None,
    normalized: bool = False,
    samples: int | None = None,
    error: float | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> dict[Any, float] | Array:
    """betweenness() of the edges. Of parallel ones, the first of the lightest has it all.

    by="pair": a dict from (tail, head), in which an undirected edge appears once.
    by="key": a dict from (tail, head, key), as for a NetworkX multigraph, in the input's order.
    by="edge": an array with a value for each row of the input, nan outside the chosen component.
    by="way": the same in two columns, forward and back; the second is nan with no way back.

    edges_out also saves the input's rows with the values beside them, as CSV.
    """
    one_of("by", by, By)
    if top is not None and by != "pair":
        raise InputError(f"top= does not apply to by={by!r}, which keeps the input's order")
    how = _top(top), *_sampling(samples, error, seed), False
    with job_for_edges(graph, checked(options, OPTIONS), edges_out) as (job, labelled, saved):
        tails, heads, values, normalizer, of_edges, drawn, bound = job.centrality(
            "edge-betweenness", False, *how, by != "pair" or edges_out is not None
        )
        scale = normalizer if normalized and normalizer is not None else 1.0
        saved["edge_betweenness_estimate" if drawn else "edge_betweenness"] = of_edges * scale
    if by == "pair":
        pairs = zip(labelled._labels_of(tails), labelled._labels_of(heads), strict=True)
        found: dict[Any, float] | Array = {
            pair: value * scale for pair, value in zip(pairs, values, strict=True)
        }
    else:
        found = shaped(labelled, of_edges * scale, by)
        if drawn and by != "key":
            warn(f"the array is an estimate, from {drawn:,} samples")
    return (
        _marked(found, bool(samples or error), drawn, bound) if isinstance(found, dict) else found
    )
