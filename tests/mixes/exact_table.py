"""Shortest paths and what follows from them, by the textbook and in Python's exact integers."""

import graphlib
import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

Pair = tuple[str, str]
Turn = tuple[str, str, str]
State = tuple[str, str]  # The vertex before, if that can matter, and the vertex.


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

    def __init__(
        self,
        vertices: list[str],
        edges: list[Edge],
        directed: bool,
        zones: set[str],
        turns: dict[Turn, Fraction | None] | None = None,
    ):
        self.vertices = vertices
        self.edges = edges
        self.directed = directed
        self.zones = zones & set(vertices)
        self.turns = turns or {}  # Their penalties, or None for a ban.
        self.junctions = {via for _, via, _ in self.turns}
        weights = [edge.weight for edge in edges] + [p for p in self.turns.values() if p]
        self.scale = math.lcm(*(weight.denominator for weight in weights))
        self.arcs: dict[str, dict[str, int]] = {v: {} for v in vertices}
        self.edge_of: dict[Pair, Edge] = {}
        self.searches: dict[str, dict[State, int]] = {}
        for edge in edges:
            length = int(edge.weight * self.scale)
            for tail, head in [(edge.tail, edge.head), (edge.head, edge.tail)][: 2 - directed]:
                if length < self.arcs[tail].get(head, 0 if tail == head else math.inf):
                    self.arcs[tail][head] = length
                    self.edge_of[tail, head] = edge

    def with_edges(self, edges: Iterable[Edge]) -> "Network":
        return Network(self.vertices, list(edges), self.directed, self.zones, self.turns)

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

    def penalty(self, turn: Turn) -> int | None:
        penalty = self.turns.get(turn, 0)
        return None if penalty is None else int(penalty * self.scale)

    def steps(self, source: str, state: State) -> Iterator[tuple[State, int]]:
        before, tail = state
        if tail in self.zones and tail != source:
            return
        for head, length in self.arcs[tail].items():
            penalty = self.penalty((before, tail, head)) if before else 0
            if head != source and penalty is not None:
                yield (tail if head in self.junctions else "", head), length + penalty

    def search(self, source: str) -> dict[State, int]:
        """The states' distances, the nearest state of each vertex first."""
        if source not in self.searches:
            height = self.potentials or {}
            settled = self.searches[source] = {}
            queue = [(0, 0, ("", source))]
            while queue:
                _, distance, state = heapq.heappop(queue)
                if state in settled:
                    continue
                settled[state] = distance
                for onward, length in self.steps(source, state):
                    if onward not in settled:
                        total = distance + length
                        heapq.heappush(queue, (total - height[onward[1]], total, onward))
        return self.searches[source]

    def row(self, source: str) -> dict[str, int]:
        return {v: distance for (_, v), distance in reversed(self.search(source).items())}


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

    def is_tie(self, length: int, least: int) -> bool:
        if self.precision and 0 < (length - least) << 32 <= abs(least) + 2 * self.network.depth:
            raise Undecided
        return length == least

    def tight_steps(self, source: str) -> dict[State, list[State]]:
        """For each state, those before it on its shortest paths."""
        distances = self.network.search(source)
        before: dict[State, list[State]] = {state: [] for state in distances}
        for state, distance in distances.items():
            for onward, length in self.network.steps(source, state):
                if self.is_tie(distance + length, distances[onward]):
                    before[onward].append(state)
        return before

    def last_states(self, source: str) -> list[State]:
        """Those in which shortest paths end."""
        row = self.network.row(source)
        return [
            state
            for state, d in self.network.search(source).items()
            if self.is_tie(d, row[state[1]])
        ]

    def loads(self) -> tuple[dict[str, float], dict[Pair, float]]:
        """The shares of the pairs' shortest paths that cross each vertex, and each arc."""
        vertices = dict.fromkeys(self.network.vertices, 0.0)
        arcs = dict.fromkeys(self.network.edge_of, 0.0)
        for source in self.rows:
            before = self.tight_steps(source)
            paths: dict[State, int] = {}
            for state in graphlib.TopologicalSorter(before).static_order():
                paths[state] = sum(paths[earlier] for earlier in before[state]) or 1
            last = [state for state in self.last_states(source) if (source, state[1]) in self.pairs]
            to_vertex: Counter[str] = Counter()
            for state in last:
                to_vertex[state[1]] += paths[state]
            ending = {state: paths[state] / to_vertex[state[1]] for state in last}
            beyond = dict.fromkeys(paths, 0.0)
            for state in reversed(paths):
                for earlier in before[state]:
                    share = paths[earlier] / paths[state] * (beyond[state] + ending.get(state, 0))
                    arcs[earlier[1], state[1]] += share
                    beyond[earlier] += share
                vertices[state[1]] += beyond[state] if state[1] != source else 0
        return vertices, arcs
