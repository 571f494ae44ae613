"""A NetworkX graph's arcs and weights, and the two ways to search them.

Sums and maxima of whole weights are the same in any order, so the engine finds them. All else
depends on NetworkX's order of steps, which the library's replay keeps.
"""

import math
import sys
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from .. import _core
from .._arrays import from_edges
from .._graph import Graph
from .._job import job_of
from .._values import Array

# From so many arcs in all searches, which take NetworkX a quarter of an hour, the engine also finds
# sums of fractions. It is far quicker there, but adds in another order.
LARGE_JOB = 10**9


# These four are those of apps/analytics/replay.
class Rule(IntEnum):
    BREADTH_FIRST = 0
    DIJKSTRA = 1
    BELLMAN_FORD = 2


class Detail(IntEnum):
    LENGTH = 0
    ONE_PATH = 1
    ALL_PATHS = 2


class Load(IntEnum):
    VERTICES = 0
    VERTICES_WITH_ENDS = 1
    ARCS = 2
    ARCS_OF_SUBSET = 3


class SumBy(IntEnum):
    SOURCE = 0
    TARGET = 1
    ALL = 2


class Row(NamedTuple):
    """Of the distances from a source, in the types that NetworkX's would have."""

    reached: int
    """With the source."""
    total: Any
    farthest: Any


def decline_if(condition: bool, reason: str) -> None:
    if condition:
        raise NotImplementedError(reason)


class Arcs:
    """In the order of NetworkX's adjacency, with the nodes numbered in theirs."""

    def __init__(self, graph: Any, neighbours: list[Any]) -> None:
        self.nodes = list(graph)
        self.place_of = {node: place for place, node in enumerate(self.nodes)}
        heads = map(self.place_of.__getitem__, chain.from_iterable(neighbours))
        self.heads = np.fromiter(heads, np.uint32)
        self.degrees = list(map(len, neighbours))
        self.tails = np.arange(len(graph), dtype=np.uint32).repeat(self.degrees)


class Network:
    """`values` has a weight for each arc, where None hides it; or is None, to count hops."""

    def __init__(self, arcs: Arcs, rule: Rule, values: list[Any] | None, symmetric: bool) -> None:
        self.arcs, self.rule, self.values = arcs, rule, values
        self.nodes, self.place_of = arcs.nodes, arcs.place_of
        self.tails, self.heads = arcs.tails, arcs.heads
        self.symmetric = symmetric
        self.kinds = list(map(type, values or ()))
        kinds = set(self.kinds)
        self.hides = type(None) in kinds
        if values and self.hides:
            decline_if(rule != Rule.DIJKSTRA, "a weight is None")
            shown = [value is not None for value in values]
            self.tails, self.heads = self.tails[shown], self.heads[shown]
            values = [value for value in values if value is not None]
        kinds = {int if kind is bool else kind for kind in kinds - {type(None)}} or {int}
        self.is_numpys = kinds in ({np.int64}, {np.float64})
        decline_if(
            not (self.is_numpys or kinds <= {int, float}),
            "the weights must be int and float, or all numpy.int64, or all numpy.float64",
        )
        self.kind: Any = kinds.pop() if len(kinds) == 1 else None
        """That of every weight, if they have one."""
        self._set_weights(values)

    def _set_weights(self, values: list[Any] | None) -> None:
        try:
            self.weights = np.ones(len(self.tails)) if values is None else np.array(values, float)
        except OverflowError:
            raise NotImplementedError("a weight is too large") from None
        reals = self.kind in (float, np.float64)
        self.is_real = np.full(len(self.tails), reals, np.uint8)
        if values and self.kind is None:
            self.is_real[:] = [type(value) is float for value in values]
        self.lightest = float(self.weights.min(initial=math.inf))
        longest = float(np.abs(self.weights).max(initial=0)) * len(self.nodes)
        decline_if(not longest < (1e300 if reals else 2**52), "a weight is too large, or is nan")
        decline_if(self.lightest < 0 and self.rule == Rule.DIJKSTRA, "a weight is negative")
        self.is_exact = (
            self.kind is not None
            and self.lightest >= 0
            and longest * len(self.nodes) < 2**53
            and bool(np.all(self.weights == np.floor(self.weights)))
        )
        """Whether no row's sum is rounded, so that the engine's is NetworkX's."""

    @cached_property
    def adjacency(self) -> _core.Adjacency:
        return _core.adjacency(len(self.nodes), self.tails, self.heads, self.weights, self.is_real)

    @cached_property
    def engine(self) -> Graph:
        """Its labels are the places of the nodes."""
        kept = self.tails < self.heads if self.symmetric else self.tails != self.heads
        edges = self.tails[kept], self.heads[kept], self.weights[kept]
        given = {"directed": not self.symmetric}
        return from_edges(*edges, range(len(self.nodes)), "the NetworkX graph", given)

    def places(self, nodes: Iterable[Any] | None = None) -> Array:
        """By default, of all."""
        if nodes is None:
            return np.arange(len(self.nodes), dtype=np.uint32)
        return np.fromiter(map(self.place_of.__getitem__, nodes), np.uint32)

    def marks(self, places: Array) -> Array:
        marks = np.zeros(len(self.nodes), np.uint8)
        marks[places] = 1
        return marks

    def is_large(self, sources: Array) -> bool:
        """Whether the engine should take a job whose last bits it would change."""
        return self.is_exact and len(sources) * len(self.tails) >= LARGE_JOB

    def trees(
        self, detail: Detail, sources: Array | None = None, cutoff: float | None = None
    ) -> Iterator[_core.Tree]:
        sources = self.places() if sources is None else sources
        limit = math.inf if cutoff is None else float(cutoff)
        forest = self.adjacency.forest(self.rule, detail, limit, len(sources))
        for first in range(0, len(sources), forest.block()):
            for tree in forest.trees(sources[first : first + forest.block()]):
                if tree.size() == 0:
                    raise nx.NetworkXUnbounded("Negative cycle detected.")
                yield tree

    def lengths(self, tree: _core.Tree) -> list[Any]:
        lengths = tree.lengths()
        return [0, *np.array(lengths[1:], self.kind)] if self.is_numpys else lengths

    def length_of(self, tree: _core.Tree) -> dict[Any, Any]:
        return dict(zip(tree.nodes(self.nodes), self.lengths(tree), strict=True))

    def figures(
        self, sources: Array, targets: Array | None = None, inverses: bool = False
    ) -> tuple[list[int], list[float], list[float], list[float]]:
        """The engine's, for sources that all differ."""
        given = {"rows": sources.tolist()}
        if np.array_equal(sources, self.places()):
            given = {}
        if targets is not None and len(targets) < len(self.nodes):
            given["columns"] = targets.tolist()
        with job_of(self.engine, given) as (job, _):
            return job.row_figures(inverses)

    def rows(self, sources: Array | None = None) -> list[Row]:
        """For sources that all differ."""
        sources = self.places() if sources is None else sources
        kind = self.kind
        if self.is_exact and len(sources) > 1:
            figures = self.figures(sources)[:3]
        elif kind in (float, np.float64):
            compensated = kind is float and sys.version_info >= (3, 12)
            figures = self.adjacency.row_sums(self.rule, sources, compensated)
        else:
            each = map(self.lengths, self.trees(Detail.LENGTH, sources))
            return [Row(len(lengths), sum(lengths), max(lengths)) for lengths in each]
        # A source's own distance is the int 0.
        return [
            Row(others + 1, kind(total) if others else 0, kind(farthest) if farthest else 0)
            for others, total, farthest in zip(*figures, strict=True)
        ]

    def inverse_sums(self, by: SumBy, sources: Array, targets: Array) -> list[Any]:
        """Of 1 / d for d > 0: for each node, or else just one. A sum of nothing is the int 0."""
        sums = np.zeros(len(self.nodes))
        if by == SumBy.TARGET or not self.is_large(sources):
            sums = self.adjacency.inverse_sums(self.rule, by, sources, self.marks(targets))
        elif by == SumBy.SOURCE:
            sums[sources] = self.figures(sources, targets, True)[3]
        else:
            sums = np.array([math.fsum(self.figures(sources, targets, True)[3])])
        return [total or 0 for total in (sums if self.is_numpys else sums.tolist())]


class _Cache(dict[bool, Network]):
    """A graph's last conversion, forwards and backwards. NetworkX drops it when edges change."""

    def __reduce__(self) -> Any:
        """Copies and pickles of the graph leave it behind."""
        return type(None), ()


def _cache_of(graph: Any) -> _Cache:
    store = getattr(graph, "__networkx_cache__", None)
    is_view = hasattr(graph, "_graph")  # which is not told when its graph changes
    if store is None or is_view or not nx.config.cache_converted_graphs:
        return _Cache()
    if store.get("apsp") is None:
        store["apsp"] = _Cache()
    cache: _Cache = store["apsp"]
    return cache


def _values(graph: Any, neighbours: list[Any], weight: Any, default: Any) -> list[Any]:
    try:
        if callable(weight):
            rows = zip(graph, neighbours, strict=True)
            return [weight(u, v, data) for u, row in rows for v, data in row.items()]
        if graph.is_multigraph():
            edges = (keyed.values() for row in neighbours for keyed in row.values())
            return [min([data.get(weight, default) for data in each]) for each in edges]
        return [data.get(weight, default) for row in neighbours for data in row.values()]
    except Exception as error:  # NetworkX raises it too, if its search gets that far.
        raise NotImplementedError(f"reading a weight raised {error!r}") from error


def network(
    graph: Any,
    rule: Rule,
    weight: Any = None,
    backwards: bool = False,
    default: Any = 1,
    shows_types: bool = True,
) -> Network:
    """`backwards` turns each arc round. A breadth-first search ignores the weights.

    `shows_types` is false for an answer that is the same for NumPy's weights as for Python's.
    """
    decline_if(
        not isinstance(graph, nx.Graph) or type(graph).__getitem__ is not nx.Graph.__getitem__,
        "the graph's class has its own idea of neighbours",
    )
    backwards = backwards and graph.is_directed()
    neighbours = list(map((graph._pred if backwards else graph._adj).__getitem__, graph))
    values = None if rule == Rule.BREADTH_FIRST else _values(graph, neighbours, weight, default)
    if values and not shows_types:
        values = [each.item() if type(each) in (np.int64, np.float64) else each for each in values]
    symmetric = not graph.is_directed() and not (values and callable(weight))
    cache = _cache_of(graph)
    last = cache.get(backwards)
    if last is not None and last.arcs.degrees != list(map(len, neighbours)):
        last = None  # NetworkX keeps its cache if add_edges_from() fails half way.
    if (
        last is not None
        and (last.rule, last.symmetric) == (rule, symmetric)
        and last.kinds == list(map(type, values or ()))
        and last.values == values
    ):
        return last
    arcs = Arcs(graph, neighbours) if last is None else last.arcs
    cache[backwards] = made = Network(arcs, rule, values, symmetric)
    return made


def rule_for(weight: Any) -> Rule:
    """That of most functions."""
    return Rule.BREADTH_FIRST if weight is None else Rule.DIJKSTRA


def usual(G: Any, weight: Any = None, **_: Any) -> Network:
    return network(G, rule_for(weight), weight)
