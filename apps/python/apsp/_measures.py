"""Figures of a whole graph, and of each vertex and edge.

Each function takes a result, or anything that solve() takes with its options. A graph is solved a
block at a time, so no matrix need fit in memory. A figure that is undefined is None.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack, overload

from ._by_edge import By, output_name, save_edges, shaped
from ._job import OPTIONS, job_for, job_of
from ._options import Direction, Options, checked, count, one_of
from ._read import open_source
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
    graph: Any, /, *, samples: int | None = None, seed: int = 1, **options: Unpack[Options]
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


def _measure(
    graph: Any,
    measure: str,
    options: Mapping[str, object],
    direction: Direction = "out",
    normalized: bool = False,
    samples: int | None = None,
    seed: int = 1,
) -> dict[Any, Any]:
    incoming = one_of("direction", direction, Direction) == "in"
    sampling = count("samples", samples or 0), count("seed", seed, 2**64 - 1)
    with job_for(graph, options) as (job, labelled):
        vertices, _, values, normalizer, _ = job.centrality(measure, incoming, *sampling, False)
    if normalized and normalizer is not None:
        values = [value * normalizer for value in values]
    return dict(zip(labelled._labels_of(vertices), values, strict=True))


def closeness(
    graph: Any, /, *, direction: Direction = "out", **options: Unpack[Options]
) -> dict[Any, float | None]:
    """Wasserman and Faust's closeness of each label. NetworkX's is direction="in".

    It is 0 if a vertex's distances sum to 0, and None if one is negative.
    """
    return _measure(graph, "closeness", options, direction)


def harmonic(
    graph: Any, /, *, direction: Direction = "out", **options: Unpack[Options]
) -> dict[Any, float | None]:
    """For each label, the sum of 1 / d for d > 0, over n - 1; None if a distance is negative."""
    return _measure(graph, "harmonic", options, direction)


def eccentricity(
    graph: Any, /, *, direction: Direction = "out", **options: Unpack[Options]
) -> dict[Any, float | None]:
    """For each label, the greatest finite distance; None if nothing is reached."""
    return _measure(graph, "eccentricity", options, direction)


def local_efficiency(
    graph: Any, /, *, direction: Direction = "out", **options: Unpack[Options]
) -> dict[Any, float | None]:
    """For each label, the efficiency of the subgraph on its neighbours, along arcs either way.

    NetworkX's figure is the mean of these, with unweighted=True.
    """
    return _measure(graph, "local-efficiency", options, direction)


def betweenness(
    graph: Any,
    /,
    *,
    normalized: bool = False,
    samples: int | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> dict[Any, float]:
    """For each label, the sum over pairs of the fraction of shortest paths that pass through.

    It is halved if the graph is undirected. `normalized` gives NetworkX's scale, and `samples` an
    estimate from that many rows. A cycle of weight 0 raises InputError; min_weight= removes it.
    """
    return _measure(graph, "betweenness", options, "out", normalized, samples, seed)


@overload
def edge_betweenness(
    graph: Any,
    /,
    *,
    by: Literal["pair"] = "pair",
    edges_out: str | os.PathLike[str] | None = None,
    normalized: bool = False,
    samples: int | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> dict[tuple[Any, Any], float]: ...


@overload
def edge_betweenness(
    graph: Any,
    /,
    *,
    by: Literal["key"],
    edges_out: str | os.PathLike[str] | None = None,
    normalized: bool = False,
    samples: int | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> dict[tuple[Any, Any, Any], float]: ...


@overload
def edge_betweenness(
    graph: Any,
    /,
    *,
    by: Literal["edge", "way"],
    edges_out: str | os.PathLike[str] | None = None,
    normalized: bool = False,
    samples: int | None = None,
    seed: int = 1,
    **options: Unpack[Options],
) -> Array: ...


def edge_betweenness(
    graph: Any,
    /,
    *,
    by: By = "pair",
    edges_out: str | os.PathLike[str] | None = None,
    normalized: bool = False,
    samples: int | None = None,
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
    sampling = count("samples", samples or 0), count("seed", seed, 2**64 - 1)
    given = checked(options, OPTIONS)
    name = None if edges_out is None else output_name(edges_out, graph)
    opened = open_source(graph, given if name is None else given | {"keep_rows": True})
    with job_of(opened, given) as (job, labelled):
        tails, heads, values, normalizer, of_edges = job.centrality(
            "edge-betweenness", False, *sampling, by != "pair" or name is not None
        )
    scale = normalizer if normalized and normalizer is not None else 1.0
    if name is not None:
        save_edges(labelled, {"edge_betweenness": of_edges * scale}, name, given)
    if by != "pair":
        return shaped(labelled, of_edges * scale, by)
    pairs = zip(labelled._labels_of(tails), labelled._labels_of(heads), strict=True)
    return {pair: value * scale for pair, value in zip(pairs, values, strict=True)}
