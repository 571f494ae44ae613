"""Draws a graph with awkward weights, writes it to a file, and says how that must be read."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
from exact_table import Edge, Network, Pair, Turn

Ends = list[tuple[int, int]]
Row = tuple[int, int, Decimal]


@dataclass
class Drawn:
    arguments: list[str]
    network: Network
    is_exact: bool  # Its weights are integers or short decimals.
    lanes: list[int]  # A column of the file, if it has columns.


def draw_size(draw: Random) -> int:
    """The large ones lie around the widths of panels."""
    sizes = [(1, 4), (5, 12), (13, 40), (62, 67), (126, 131), (254, 259), (511, 514)]
    return draw.randint(*draw.choices(sizes, [20, 80, 80, 14, 4, 1.5, 0.5])[0])


def draw_ends(draw: Random, n: int) -> Ends:
    def anywhere(count: int) -> Ends:
        return [(draw.randrange(n), draw.randrange(n)) for _ in range(count)]

    side = math.isqrt(n)
    piece = draw.randint(2, 5)
    shapes: list[Callable[[], Ends]] = [
        lambda: anywhere(draw.randint(0, n)),
        lambda: anywhere(draw.randint(n, 4 * n)),
        lambda: anywhere(n * min(n, 1500 // n + 4)),
        lambda: [(v, (v + 1) % n) for v in range(n)],
        lambda: [(v, draw.randrange(v)) for v in range(1, n)],
        lambda: [(v, v + step) for step in (1, side) for v in range(n - step)],
        lambda: [(v, draw.randrange(min(n, 2))) for v in range(n)] + anywhere(n // 2),
        lambda: [(u, min(n - 1, u - u % piece + v % piece)) for u, v in anywhere(2 * n)],
        lambda: [(min(ends), max(ends)) for ends in anywhere(3 * n)],
    ]
    ends = draw.choice(shapes)() + anywhere(draw.choice([0, 0, 2]))
    back = draw.choice([0, 0.5, 1])
    ends += [(v, u) for u, v in ends if draw.random() < back]
    names = draw.sample(range(n), n)
    return [(names[u], names[v]) for u, v in draw.sample(ends, len(ends))]


def draw_weigher(draw: Random, n: int) -> tuple[Callable[[], object], bool]:
    """And whether apsp must solve such weights exactly."""
    limit = 2 ** draw.choice([15, 16, 31, 32, 53, 62]) // draw.choice([1, 2, 3, n])
    same = draw.choice([1, 1, 7, 0.25, limit])
    exact: list[Callable[[], object]] = [
        lambda: same,
        lambda: draw.randint(1, 3),
        lambda: draw.randint(0, 4),
        lambda: draw.randint(1, 1000),
        lambda: draw.choice([1, limit - 1, limit, draw.randint(1, limit)]),
        lambda: draw.randint(1, 8) / 10,
        lambda: draw.randint(0, 99999) / 1000,
    ]
    rounded: list[Callable[[], object]] = [
        draw.random,
        lambda: draw.random() * 10.0 ** draw.randint(-30, 30),
        lambda: draw.choice([1e-300, 1e-9, 1, 1e300]),
        lambda: draw.randint(1, 999) * 1e-320,
        lambda: draw.random() if draw.random() < 0.9 else draw.choice([1e38, 1e308]),
    ]
    return (draw.choice(exact), True) if draw.random() < 0.7 else (draw.choice(rounded), False)


def draw_rows(draw: Random, n: int, directed: bool) -> tuple[list[Row], bool]:
    weigher, is_exact = draw_weigher(draw, n)

    def weigh() -> Decimal:
        return Decimal(repr(weigher()))

    rows = [(u, v, weigh()) for u, v in draw_ends(draw, n)]
    if directed and draw.random() < 0.3:  # Heights make edges negative, and no cycle.
        share = draw.choice([0.1, 1])
        height = [weigh() * (draw.random() < share) for _ in range(n)]
        rows = [(u, v, weight + height[u] - height[v]) for u, v, weight in rows]
    if rows and draw.random() < 0.06:
        rows[0] = (*rows[0][:2], -weigh())
    if is_exact:
        return [row for row in rows if abs(row[2]) < 2**63 - 1], True
    return [(u, v, Decimal(float(w))) for u, v, w in rows if math.isfinite(w)], False


def spelt(weight: Decimal) -> str:
    """A long one is a double."""
    return str(weight) if len(str(weight)) <= 20 and abs(weight) < 2**63 else repr(float(weight))


def edges_of(rows: list[Row], labels: list[str]) -> list[Edge]:
    return [
        Edge(number, labels[u], labels[v], Fraction(weight))
        for number, (u, v, weight) in enumerate(rows)
        if weight.is_finite()
    ]


def write_dimacs(draw: Random, n: int, rows: list[Row]) -> tuple[list[str], list[str], list[Edge]]:
    rows = [(u, v, Decimal("inf") if draw.random() < 0.03 else w) for u, v, w in rows]
    lines = [f"a {u + 1} {v + 1} {spelt(weight)}\n" for u, v, weight in rows]
    Path("g.gr").write_text(f"p sp {n} {len(rows)}\n" + "".join(lines))
    labels = [str(v + 1) for v in range(n)]
    return ["g.gr"], labels, edges_of(rows, labels)


def write_table(
    draw: Random, n: int, rows: list[Row], lanes: list[int]
) -> tuple[list[str], list[str], list[Edge]]:
    """Fills `lanes`."""
    rows = rows + [(v, v, Decimal(1)) for v in range(n) if draw.random() < 0.3 or not rows]
    labels = [f"v{v}" for v in range(n)]
    lanes += [draw.randrange(8) for _ in rows]
    lines = [
        f"v{u},v{v},{spelt(w)},{count}\n" for (u, v, w), count in zip(rows, lanes, strict=True)
    ]
    Path("g.csv").write_text("from,to,weight,lanes\n" + "".join(lines))
    vertices = list(dict.fromkeys(labels[v] for row in rows for v in row[:2]))
    edges = edges_of(rows, labels)
    if draw.random() < 0.2:
        return ["g.csv", "--where=lanes > 0"], vertices, [e for e in edges if lanes[e.number]]
    return ["g.csv"], vertices, edges


def write_matrix(
    n: int, rows: list[Row], directed: bool
) -> tuple[list[str], list[str], list[Edge]]:
    lightest: dict[tuple[int, int], Decimal] = {}
    for u, v, weight in rows:
        ends = (u, v) if directed else (min(u, v), max(u, v))
        if u != v or weight < 0:
            lightest[ends] = min(weight, lightest.get(ends, weight))
    is_whole = all(abs(w) < 2**63 - 1 and w == int(w) for w in lightest.values())
    matrix = np.full((n, n), 2**63 - 1 if is_whole else math.inf)
    np.fill_diagonal(matrix, 0)
    for (u, v), weight in lightest.items():
        matrix[u, v] = int(weight) if is_whole else float(weight)
        matrix[v, u] = matrix[v if directed else u, u if directed else v]
    np.save("g.npy", matrix)
    labels = [str(v) for v in range(n)]
    rows = [(*ends, weight) for ends, weight in sorted(lightest.items())]
    return ["g.npy", "--zeros=edges"], labels, edges_of(rows, labels)


def draw_weight(draw: Random, network: Network) -> Fraction:
    return abs(draw.choice(network.edges).weight)


def text_of(number: Fraction) -> str:
    return str(number) if number.denominator == 1 and abs(number) < 2**63 else repr(float(number))


def change_edges(draw: Random, network: Network, new_ends: list[Pair], number: int) -> Network:
    """Sets and closes some edges, and adds those ends from that number on."""
    key = tuple if network.directed else frozenset
    chosen = draw.choices(network.edges, k=3)
    lines = []
    edges = network.edges
    for ends, (tail, head) in {key([e.tail, e.head]): (e.tail, e.head) for e in chosen}.items():
        weight = draw.choice([None, draw_weight(draw, network)])
        lines.append(f"{tail},{head},{'inf' if weight is None else text_of(weight)}\n")
        kept = [e for e in edges if weight is not None or key([e.tail, e.head]) != ends]
        edges = [
            replace(e, weight=weight or Fraction()) if key([e.tail, e.head]) == ends else e
            for e in kept
        ]
    for k, (tail, head) in enumerate(new_ends):
        edges.append(Edge(number + k, tail, head, draw_weight(draw, network)))
        lines.append(f"{tail},{head},{text_of(edges[-1].weight)}\n")
    Path("change.csv").write_text("from,to,weight\n" + "".join(lines))
    return network.with_edges(edges)


def add_turns(draw: Random, network: Network) -> Network:
    arcs = list(network.edge_of)
    turns: dict[Turn, Fraction | None] = {}
    for tail, via in draw.choices(arcs, k=draw.choice([1, 5, 60])):
        if network.arcs[via]:
            turn = (tail, via, draw.choice(list(network.arcs[via])))
            turns[turn] = draw.choice([None, draw_weight(draw, network) or None])
    if not turns:
        return network
    lines = [f"{','.join(turn)},{text_of(p) if p else 'inf'}\n" for turn, p in turns.items()]
    Path("turns.csv").write_text("from,via,to,penalty\n" + "".join(lines))
    back = [] if network.directed else [replace(e, tail=e.head, head=e.tail) for e in network.edges]
    edges = sorted(network.edges + back, key=lambda edge: edge.number)
    return Network(network.vertices, edges, True, network.zones, turns)


def draw_graph(draw: Random) -> Drawn:
    """Writes it in the current folder."""
    n = draw_size(draw)
    directed = draw.random() < 0.65
    rows, is_exact = draw_rows(draw, n, directed)
    form = draw.choice(["dimacs", "table", "table", "matrix"])
    lanes: list[int] = []
    if form == "matrix":
        arguments, vertices, edges = write_matrix(n, rows, directed)
    elif form == "table":
        arguments, vertices, edges = write_table(draw, n, rows, lanes)
    else:
        arguments, vertices, edges = write_dimacs(draw, n, rows)
    if not directed:
        arguments.append("--undirected")
    if form != "dimacs" and draw.random() < 0.1:
        arguments.append("--unweighted")
        edges = [replace(edge, weight=Fraction(1)) for edge in edges]
        is_exact = True
    zones = []
    if draw.random() < 0.3:
        zones = draw.sample(vertices, draw.randint(1, 1 + len(vertices) // 3))
        arguments.append("--zones=" + ",".join(zones))
    network = Network(vertices, edges, directed, set(zones))
    if draw.random() < 0.12:
        weak = draw.random() < 0.5
        arguments.append("--largest-weak-component" if weak else "--largest-component")
        network = network.within(network.components(weak)[0])
    if form == "matrix":
        edges = [edge for edge in network.edges if edge.tail != edge.head or edge.weight < 0]
        network = network.with_edges(replace(edge, number=k) for k, edge in enumerate(edges))
    if network.edges and draw.random() < 0.15:
        arguments.append("--change=change.csv")
        # A closed edge would be opened, not added.
        is_all_open = len(network.edges) == (len(lanes) or len(rows)) or form == "matrix"
        u, v = draw.choices(network.vertices, k=2)
        adds = is_all_open and u != v and v not in network.arcs[u]
        network = change_edges(draw, network, [(u, v)] * adds, len(network.edges))
        lanes = [] if adds else lanes
    if network.edge_of and network.potentials and draw.random() < 0.2:
        network = add_turns(draw, network)
        arguments += ["--turns=turns.csv"] * bool(network.turns)
    return Drawn(arguments, network, is_exact, lanes)
