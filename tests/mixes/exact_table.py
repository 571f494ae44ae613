"""Shortest paths and what follows from them, by the textbook and in Python's exact integers."""

import graphlib
import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

Pair = tuple[str, str]


class Undecided(Exception):
    """Rounding may decide the answer either way."""


@dataclass(frozen=True)
class Edge:
    number: int
    tail: str
    head: str
    weight: Fraction


class Network:
    """Its lengths are whole numbers of 1 / `scale`."""

    def __init__(self, vertices: list[str], edges: list[Edge], directed: bool, zones: set[str]):
        self.vertices = vertices
        self.edges = edges
        self.directed = directed
        self.zones = zones & set(vertices)
        self.scale = math.lcm(*(edge.weight.denominator for edge in edges))
        self.arcs: dict[str, dict[str, int]] = {v: {} for v in vertices}
        self.edge_of: dict[Pair, Edge] = {}
        self.rows: dict[str, dict[str, int]] = {}
        for edge in edges:
            length = int(edge.weight * self.scale)
            for tail, head in [(edge.tail, edge.head), (edge.head, edge.tail)][: 2 - directed]:
                if length < self.arcs[tail].get(head, 0 if tail == head else math.inf):
                    self.arcs[tail][head] = length
                    self.edge_of[tail, head] = edge

    def with_edges(self, edges: Iterable[Edge]) -> "Network":
        return Network(self.vertices, list(edges), self.directed, self.zones)

    def within(self, kept: set[str]) -> "Network":
        edges = [edge for edge in self.edges if edge.tail in kept and edge.head in kept]
        return Network([v for v in self.vertices if v in kept], edges, self.directed, self.zones)

    def each_arc(self) -> Iterator[tuple[str, str, int]]:
        return ((u, v, length) for u, arcs in self.arcs.items() for v, length in arcs.items())

    def components(self, weak: bool = False) -> list[set[str]]:
        """The largest first, and of those the one with the earliest vertex."""
        onward = {v: set(arcs) for v, arcs in self.arcs.items()}
        back: dict[str, set[str]] = {v: set() for v in self.vertices}
        for tail, head, _ in self.each_arc():
            back[head].add(tail)
        if weak:
            onward = back = {v: onward[v] | back[v] for v in self.vertices}
        found: list[set[str]] = []
        for v in self.vertices:
            if not any(v in component for component in found):
                found.append(closure(onward, v) & closure(back, v))
        return sorted(found, key=len, reverse=True)

    @cached_property
    def potentials(self) -> dict[str, int] | None:
        """The least distance to each vertex from any, or None if a cycle is negative."""
        least = dict.fromkeys(self.vertices, 0)
        if any(v in arcs for v, arcs in self.arcs.items()):
            return None
        for _ in range(len(self.vertices) + 1):
            before = dict(least)
            for tail, head, length in self.each_arc():
                least[head] = min(least[head], (0 if tail in self.zones else least[tail]) + length)
            if least == before:
                return least
        return None

    @cached_property
    def depth(self) -> int:
        return -min((self.potentials or {}).values(), default=0)

    def has_zero_cycle(self) -> bool:
        height = self.potentials or {}
        level: dict[str, set[str]] = {v: set() for v in self.vertices}
        for tail, head, length in self.each_arc():
            if tail not in self.zones and height[tail] + length == height[head]:
                level[tail].add(head)
        return any(tail in closure(level, head) for tail in level for head in level[tail])

    def arcs_on_routes(self, source: str, tail: str) -> Iterable[tuple[str, int]]:
        return self.arcs[tail].items() if tail == source or tail not in self.zones else ()

    def row(self, source: str) -> dict[str, int]:
        if source not in self.rows:
            height = self.potentials or {}
            row = self.rows[source] = {}
            queue = [(0, 0, source)]
            while queue:
                _, distance, tail = heapq.heappop(queue)
                if tail in row:
                    continue
                row[tail] = distance
                for head, length in self.arcs_on_routes(source, tail):
                    if head not in row:
                        total = distance + length
                        heapq.heappush(queue, (total - height[head], total, head))
        return self.rows[source]


def closure(onward: dict[str, set[str]], start: str) -> set[str]:
    seen = front = {start}
    while front := {head for tail in front for head in onward[tail]} - seen:
        seen = seen | front
    return seen


@dataclass
class Table:
    """`precision` is the bits of the floats that it is solved in, or None if it is exact."""

    network: Network
    rows: list[str]
    columns: list[str]
    cutoff: Fraction | None
    precision: int | None

    def error(self, length: int) -> int:
        """What rounding may add to a distance, with that of its weights."""
        if self.precision is None:
            return 0
        steps = 2 * len(self.network.vertices) + 4
        least = self.network.scale >> 1074
        return steps * least + -(-steps * (abs(length) + 2 * self.network.depth) >> self.precision)

    def is_within(self, length: int, limit: Fraction | None) -> bool:
        if limit is None:
            return True
        gap = limit.numerator * self.network.scale - length * limit.denominator
        if self.precision and abs(gap) <= self.error(length) * limit.denominator:
            raise Undecided
        return gap >= 0

    @cached_property
    def entries(self) -> dict[Pair, int]:
        """Those that have a path, by rows."""
        found = {}
        for source in self.rows:
            row = self.network.row(source)
            for v in self.columns:
                if v == source or v in row and self.is_within(row[v], self.cutoff):
                    found[source, v] = row[v]
        return found

    @cached_property
    def pairs(self) -> dict[Pair, int]:
        return {pair: length for pair, length in self.entries.items() if pair[0] != pair[1]}

    def lines(self, incoming: bool = False) -> dict[str, dict[str, int]]:
        """The pairs of each row, or of each column."""
        found: dict[str, dict[str, int]] = {v: {} for v in (self.rows, self.columns)[incoming]}
        for pair, length in self.pairs.items():
            found[pair[incoming]][pair[not incoming]] = length
        return found

    def value(self, length: int) -> int | float:
        """As an exact table gives it."""
        return length if self.network.scale == 1 else length / self.network.scale

    def agrees(self, found: int | float | None, length: int | None) -> bool:
        if found is None or length is None:
            return found is None and length is None
        if self.precision is None:
            return found == self.value(length)
        return abs(Fraction(found) * self.network.scale - length) <= self.error(length)

    def is_mean(self, found: float, lengths: list[int]) -> bool:
        largest = max(map(abs, lengths))
        gap = Fraction(found) * self.network.scale - Fraction(sum(lengths), len(lengths))
        return abs(gap) <= self.error(largest) + Fraction(largest, 10**12)

    @cached_property
    def looseness(self) -> float:
        """A relative bound for sums of distances of one sign, or of their inverses."""
        sizes = {abs(length) for length in self.pairs.values()}
        if self.precision is None:
            return 1e-12
        if any(self.error(size) > size / Fraction(100) for size in sizes):
            raise Undecided
        if any(0 < size * 10**300 < self.network.scale for size in sizes):
            raise Undecided
        return 1e-12 + 2 * max((self.error(size) / size for size in sizes if size), default=0)

    def inverse_sum(self, lengths: Iterable[int]) -> float:
        return math.fsum(self.network.scale / length for length in lengths if length)

    def tight_arcs(self, source: str) -> dict[str, list[str]]:
        """For each vertex, those before it on its shortest paths."""
        network = self.network
        row = network.row(source)
        before: dict[str, list[str]] = {v: [] for v in row}
        for tail in row:
            for head, length in network.arcs_on_routes(source, tail):
                slack = row[tail] + length - row[head]
                if head == source and source in network.zones:
                    continue
                if slack == 0:
                    before[head].append(tail)
                elif self.precision and slack << 32 <= abs(row[head]) + 2 * network.depth:
                    raise Undecided
        return before

    def loads(self) -> tuple[dict[str, float], dict[Pair, float]]:
        """The shares of the pairs' shortest paths that cross each vertex, and each arc."""
        vertices = dict.fromkeys(self.network.vertices, 0.0)
        arcs = dict.fromkeys(self.network.edge_of, 0.0)
        for source in self.rows:
            before = self.tight_arcs(source)
            paths: dict[str, int] = {}
            for v in graphlib.TopologicalSorter(before).static_order():
                paths[v] = sum(paths[tail] for tail in before[v]) or 1
            beyond = dict.fromkeys(paths, 0.0)
            for v in reversed(paths):
                for tail in before[v]:
                    share = paths[tail] / paths[v] * (beyond[v] + ((source, v) in self.pairs))
                    arcs[tail, v] += share
                    beyond[tail] += share
                vertices[v] += beyond[v] if v != source else 0
        return vertices, arcs
