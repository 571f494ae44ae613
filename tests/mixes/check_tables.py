"""The commands that give distances and paths, or compare them, against the exact table."""

import csv
import math
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from drawn_graph import text_of
from exact_table import Pair, Table, Undecided
from mix import Mix

Found = dict[Pair, Any]


def read_csv(name: str) -> list[list[str]]:
    with open(name, newline="") as file:
        return list(csv.reader(file))


def number_in(cell: str, table: Table) -> int | float | None:
    if cell.lstrip("-").isdigit() and not table.precision:
        return int(cell)
    return float(cell) if cell else None


def cells_of(table: Table) -> list[Pair]:
    return [(u, v) for u in table.rows for v in table.columns]


def entries_in(matrix: Any, table: Table) -> Found:
    assert matrix.shape == (len(table.rows), len(table.columns))
    absent = np.iinfo(matrix.dtype).max if matrix.dtype.kind == "i" else math.inf
    values = [None if value == absent else value for value in matrix.ravel().tolist()]
    return dict(zip(cells_of(table), values, strict=True))


def expect_distances(found: Found, table: Table) -> None:
    for pair in cells_of(table):
        length = table.entries.get(pair)
        assert table.agrees(found.get(pair), length), (pair, found.get(pair), length)


def expect_summary(answer: Any, table: Table) -> None:
    assert answer["reachable_pairs"] == len(table.pairs)
    assert table.agrees(answer["diameter"], max(table.pairs.values(), default=None))


def expect_route(route: list[str], least: int, table: Table) -> None:
    """It crosses no zone, is a shortest one, and is simple unless turns bend it."""
    network = table.network
    assert network.turns or len(set(route)) == len(route), route
    assert not network.zones & set(route[1:-1]), route
    length = sum(network.arcs[tail][head] for tail, head in pairwise(route))
    for turn in zip(route, route[1:], route[2:], strict=False):
        penalty = network.penalty(turn)
        assert penalty is not None, route
        length += penalty
    assert length - least <= 1000 * table.error(least), route


def expect_predecessors(table: Table) -> None:
    vertices = table.network.vertices
    for source, numbers in zip(table.rows, np.load("p.npy").tolist(), strict=True):
        before = {v: vertices[k] for v, k in zip(vertices, numbers, strict=True) if k >= 0}
        crossed = set()
        for v, length in table.network.row(source).items():
            if table.is_within(length, table.cutoff):
                route = [v]
                while route[-1] in before and len(route) <= len(vertices):
                    route.append(before[route[-1]])
                assert route[-1] == source, route
                expect_route(route[::-1], length, table)
                crossed.update(route)
        assert crossed - {source} == set(before), (source, before)


def check_solve(mix: Mix) -> None:
    table = mix.table
    form = mix.draw.choice(["none", "bin", "npz", "csv", "long", "reachable"])
    flags = {
        "none": [],
        "long": ["--out=x.csv", "--long"],
        "reachable": ["--out=x.csv", "--long", "--reachable-only"],
    }.get(form, [f"--out=x.{form}"])
    traced = mix.draw.random() < 0.3 and not table.network.turns
    expect_summary(mix.ask("solve", *flags, *["--predecessors=p.npy"] * traced), table)
    if form == "bin":
        expect_distances(entries_in(np.load("x.bin"), table), table)
    elif form == "npz":
        expect_distances(entries_in(np.load("x.npz")["distance"], table), table)
    elif form == "csv":
        (_, *columns), *rows = read_csv("x.csv")
        assert (columns, [row[0] for row in rows]) == (table.columns, table.rows)
        values = [number_in(cell, table) for row in rows for cell in row[1:]]
        expect_distances(dict(zip(cells_of(table), values, strict=True)), table)
    elif form != "none":
        rows = read_csv("x.csv")[1:]
        listed = cells_of(table) if form == "long" else list(table.entries)
        assert [(u, v) for u, v, _ in rows] == listed
        expect_distances({(u, v): number_in(cell, table) for u, v, cell in rows}, table)
    if traced:
        expect_predecessors(table)


def check_path(mix: Mix) -> None:
    table = mix.table
    pairs = mix.draw.choices(cells_of(table), k=mix.draw.choice([1, 3, 40]))
    Path("pairs.csv").write_text("from,to\n" + "".join(f"{u},{v}\n" for u, v in pairs))
    for pair, found in zip(pairs, mix.ask("path", "--pairs=pairs.csv")["paths"], strict=True):
        assert table.agrees(found["distance"], table.entries.get(pair)), found
        assert (found["path"] is None) == (pair not in table.entries), found
        if route := found["path"]:
            assert (route[0], route[-1]) == pair
            expect_route(route, table.entries[pair], table)
            assert found["edges"] == [table.network.edge_of[arc].number for arc in pairwise(route)]


def check_nearest(mix: Mix) -> None:
    table = mix.table
    count = mix.draw.choice([1, 2, 5, 1000])
    found = mix.ask("nearest", f"--count={count}")["nearest"]
    expected = [
        (source, v, line[v])
        for source, line in table.lines().items()
        for v in sorted(line, key=line.__getitem__)[:count]
    ]
    assert len({(each["from"], each["to"]) for each in found}) == len(found)
    for each, (source, v, length) in zip(found, expected, strict=True):
        assert each["from"] == source and (table.precision or each["to"] == v), (each, v)
        assert table.agrees(each["distance"], length), (each, length)
        assert table.agrees(each["distance"], table.pairs[source, each["to"]]), each


def write_foreign_table(mix: Mix, as_text: bool) -> tuple[str, int]:
    """Another program's answer, and how many of its entries are wrong."""
    table = mix.table
    if any(abs(length) >= 2**53 * table.network.scale for length in table.entries.values()):
        raise Undecided
    values: Found = {pair: table.value(length) for pair, length in table.entries.items()}
    wrong = mix.draw.sample(cells_of(table), mix.draw.randrange(2))
    for pair in wrong:
        far = 1 + 3 * table.value(abs(table.entries.get(pair, 0)) + table.network.depth)
        far *= 1 if table.cutoff is None else -1
        values[pair] = mix.draw.choice([far, -math.inf, math.nan][: 1 if as_text else 3])
    matrix = [[values.get((u, v), math.inf) for v in table.columns] for u in table.rows]
    if not as_text:
        np.save("theirs.npy", np.array(matrix, dtype=float))
        return "theirs.npy", len(wrong)
    with open("theirs.csv", "w", newline="") as file:
        rows = [[u, *row] for u, row in zip(table.rows, matrix, strict=True)]
        csv.writer(file).writerows([["from", *table.columns], *rows])
    return "theirs.csv", len(wrong)


def check_verify(mix: Mix) -> None:
    if mix.draw.random() < 0.5 or mix.table.network.potentials is None:
        assert mix.ask("verify", "--all")["mismatches"] == 0
        return
    name, wrong = write_foreign_table(mix, as_text=mix.draw.random() < 0.5)
    graph, *reading = mix.graph.arguments
    answer = mix.run("verify", graph, name, *reading, *mix.part, "--all", status=wrong)
    assert answer["mismatches"] == wrong


def check_diff(mix: Mix) -> None:
    mix.run("solve", *mix.from_graph(), "--out=d.bin")
    name, wrong = write_foreign_table(mix, as_text=False)
    names = mix.draw.sample(["d.bin", name], 2) if mix.table.cutoff is None else ["d.bin", name]
    assert mix.run("diff", *names, status=wrong)["mismatches"] == wrong


def check_heatmap(mix: Mix) -> None:
    table = mix.table
    size = mix.draw.choice([1, 2, 7, 512])
    order = mix.draw.choice(["file", "cluster"])
    lists = ["--labels=rows.csv", "--column-labels=columns.csv"]
    mix.ask("heatmap", f"--size={size}", f"--order={order}", "--out=x.npy", *lists)
    block = []
    for name, expected in ("rows.csv", table.rows), ("columns.csv", table.columns):
        drawn = [label for (label,) in read_csv(name)]
        assert drawn == expected if order == "file" else sorted(drawn) == sorted(expected)
        block.append({v: i * min(size, len(drawn)) // len(drawn) for i, v in enumerate(drawn)})
    blocks: dict[tuple[int, ...], list[int]] = {}
    for (u, v), length in table.entries.items():
        blocks.setdefault((block[0][u], block[1][v]), []).append(length)
    for place, mean in np.ndenumerate(np.load("x.npy")):
        if lengths := blocks.get(place):
            assert table.is_mean(mean, lengths), (place, mean, lengths)
        else:
            assert mean == math.inf, place


def check_report(mix: Mix) -> None:
    expect_summary(mix.ask("report", "--size=16", "--out=x.html"), mix.table)
    assert Path("x.html").read_text().rstrip().endswith("</html>")


def check_convert(mix: Mix) -> None:
    network = mix.table.network
    reading = [flag for flag in mix.graph.arguments if not flag.startswith("--zones")]
    if network.turns:
        assert "turns" in mix.run("convert", *reading, "--out=x.gr", status=2)["error"]
        return
    mix.run("convert", *reading, "--out=x.gr", "--labels=labels.csv")
    assert [label for (label,) in read_csv("labels.csv")] == network.vertices
    arcs = [line.split()[1:] for line in Path("x.gr").read_text().splitlines() if line[0] == "a"]
    found = {(network.vertices[int(u) - 1], network.vertices[int(v) - 1]): w for u, v, w in arcs}
    read = Fraction if mix.graph.is_exact else float
    assert {arc: read(weight) for arc, weight in found.items()} == {
        arc: read(text_of(edge.weight)) for arc, edge in network.edge_of.items()
    }
