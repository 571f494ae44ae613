"""--turns, against a brute force on the graph whose vertices are the edges."""

import csv
import itertools
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from math import inf
from pathlib import Path

import numpy as np
import pytest


def write(name, header, rows):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows] if header else rows)
    return name


def read(name):
    with open(name, newline="") as file:
        return list(csv.DictReader(file))


class Town:
    """Random edges with ties, twins and loops, some zones, and turns by vertices or by links."""

    def __init__(self, seed, least=0):
        rng = random.Random(seed)
        self.n, self.directed, self.by_link = rng.randint(4, 9), seed % 3 > 0, seed % 2 == 1
        self.zones = rng.sample(range(self.n), rng.choice([0, 0, 2]))
        ends = [(v, (v + 1) % self.n) for v in range(self.n)]
        ends += [tuple(rng.choices(range(self.n), k=2)) for _ in range(self.n + 3)]
        ends += rng.choices(ends, k=2) + [(b, a) for a, b in rng.choices(ends, k=3)]
        self.rows = [(a, b, rng.randint(least, 3)) for a, b in ends]
        if seed % 4 == 2 and self.directed:  # negative edges, but no negative cycle
            height = [rng.randint(0, 4) for _ in range(self.n)]
            self.rows = [(a, b, w + height[b] - height[a]) for a, b, w in self.rows]
        self.ways = [(a, b, w, row) for row, (a, b, w) in enumerate(self.rows) if a != b]
        if not self.directed:
            self.ways += [(b, a, w, row) for a, b, w, row in self.ways]
        self.unit = 0.25 if seed % 5 < 2 else 1
        drawn, self.turns = {}, {}
        for e, f in itertools.product(self.ways, repeat=2):
            if e[1] == f[0]:
                key = (e[1], e[3], f[3]) if self.by_link else (e[0], e[1], f[1])
                penalty = rng.choice([0, 0, 0, 0, self.unit, 2, inf, inf])
                self.turns[e, f] = drawn.setdefault(key, penalty)
        write(
            "town.csv",
            "link_id,from,to,weight,bit",
            [(f"L{k}", *r, 3**k) for k, r in enumerate(self.rows)],
        )
        if self.by_link:
            listed = [(v, f"L{e}", f"L{f}", p or "") for (v, e, f), p in drawn.items() if p < inf]
            write("turns.csv", "node_id,ib_link_id,ob_link_id,penalty", listed)
        else:
            listed = [
                (*key, p if p < inf else rng.choice(["", p])) for key, p in drawn.items() if p
            ]
            write("turns.csv", "from,via,to,penalty" if seed % 4 else "", listed)
        self.flags = ["town.csv", "--turns", "turns.csv"]
        self.flags += ["--directed" if self.directed else "--undirected"]
        self.flags += ["--zones", ",".join(map(str, self.zones))] if self.zones else []

    def steps(self, ways):
        return [
            (e, f, p + f[2])
            for (e, f), p in self.turns.items()
            if p < inf and e[1] not in self.zones and e in ways and f in ways
        ]

    def distances(self, without=None):
        ways = {way for way in self.ways if way != without}
        steps = self.steps(ways)
        table = np.full((self.n, self.n), inf)
        for start in range(self.n):
            after = {way: way[2] if way[0] == start else inf for way in ways}
            while better := [(f, after[e] + w) for e, f, w in steps if after[e] + w < after[f]]:
                after.update(sorted(better, key=lambda each: -each[1]))
            for way, distance in after.items():
                table[start, way[1]] = min(table[start, way[1]], distance)
        np.fill_diagonal(table, 0)
        return table

    def cost(self, vertices, rows):
        by_row = {(a, b, row): (a, b, w, row) for a, b, w, row in self.ways}
        ways = [
            by_row[a, b, row]
            for (a, b), row in zip(itertools.pairwise(vertices), rows, strict=True)
        ]
        assert not set(vertices[1:-1]) & set(self.zones)
        return sum(way[2] for way in ways) + sum(self.turns[t] for t in itertools.pairwise(ways))

    def shortest_walks(self):
        """For each pair, all of them as their vertices. Weights must be above 0."""
        table, steps, walks = self.distances(), self.steps(set(self.ways)), {}
        for start in range(self.n):
            open_walks = [((way[0], way[1]), way, way[2]) for way in self.ways if way[0] == start]
            while open_walks:
                vertices, last, length = open_walks.pop()
                if length > table[start][table[start] < inf].max():
                    continue
                if length == table[start, last[1]]:
                    walks.setdefault((start, last[1]), set()).add(vertices)
                open_walks += [((*vertices, f[1]), f, length + w) for e, f, w in steps if e == last]
        return walks


def table_in(name, n):
    table = np.full((n, n), inf)
    for row in read(name):
        table[int(row["from"]), int(row["to"])] = float(row["distance"] or inf)
    return table


@pytest.mark.parametrize("seed", range(24))
def test_distances_and_paths(apsp, seed):
    town = Town(seed)
    expected = town.distances()
    for method in ("dense", "sparse", "search"):
        apsp(*town.flags, "--method", method, "--out", "d.csv", "--long")
        assert np.array_equal(table_in("d.csv", town.n), expected), method
    apsp(*town.flags, "--out", "d.bin")
    assert apsp.json("verify", "d.bin")["mismatches"] == 0
    pairs = list(itertools.product(range(town.n), repeat=2))
    write("all", "", pairs)
    write("few", "", pairs[1 :: town.n + 2])
    for source, listed in ((town.flags, "all"), (town.flags, "few"), (["d.bin"], "all")):
        for found in apsp.json("path", *source, "--pairs", listed)["paths"]:
            ends = int(found["from"]), int(found["to"])
            assert found["distance"] == (expected[ends] if expected[ends] < inf else None)
            if found["path"]:
                vertices = list(map(int, found["path"]))
                assert (vertices[0], vertices[-1]) == ends
                assert town.cost(vertices, found["edges"]) == expected[ends]


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5, 8])
def test_measures(apsp, seed):
    town = Town(seed, least=1)
    table = town.distances()
    np.fill_diagonal(table, inf)
    stats = apsp.json("stats", *town.flags)
    assert stats["distance_sum"] == table[table < inf].sum()
    assert stats["diameter"] == apsp.json("diameter", *town.flags)["diameter"]
    assert stats["diameter"] == table[table < inf].max()
    for direction, axis in ("out", 1), ("in", 0):
        found = apsp.json("centrality", *town.flags, "-m", "harmonic", "--direction", direction)
        values = {int(each["vertex"]): each["value"] for each in found["harmonic"]}
        assert values == pytest.approx(dict(enumerate((1 / table).sum(axis) / (town.n - 1))))
    for each in apsp.json("nearest", *town.flags, "--count", 1)["nearest"]:
        assert each["distance"] == table[int(each["from"])].min()
    write("jobs.csv", "", [(v, 1) for v in range(town.n)])
    for each in apsp.json("access", *town.flags, "--amounts", "jobs.csv", "--within", 3)["access"]:
        assert each["values"] == [1 + (table[int(each["vertex"])] <= 3).sum()]
    apsp("report", *town.flags, "--out", "page.html")
    assert "obey its turns" in Path("page.html").read_text()


@pytest.mark.parametrize("seed", [0, 4, 8, 12, 16, 20])
def test_betweenness(apsp, seed):
    town = Town(seed, least=1)
    of_vertices, of_edges = Counter(), Counter()
    for walks in town.shortest_walks().values():
        for walk in walks:
            for v in walk[1:-1]:
                of_vertices[v] += Fraction(1, len(walks))
            for edge in itertools.pairwise(walk):
                of_edges[edge] += Fraction(1, len(walks))
    apsp(*town.flags, "--out", "d.bin")
    for source in town.flags, ["d.bin"], [*town.flags, "--error", 0.4]:
        found = apsp.json("centrality", *source, "-m", "betweenness,edge-betweenness", "--top", 99)
        for each in found["betweenness"]:
            assert each["value"] == pytest.approx(of_vertices[int(each["vertex"])])
        edges = {(int(e["from"]), int(e["to"])): e["value"] for e in found["edge-betweenness"]}
        assert {edge: value for edge, value in edges.items() if value} == pytest.approx(of_edges)


@pytest.mark.parametrize("seed", range(12))
def test_along_the_route(apsp, seed):
    town = Town(seed)
    table = town.distances()
    pairs = list(itertools.product(range(town.n), repeat=2))
    write("trips.csv", "from,to,trips", [(a, b, 1 + a) for a, b in pairs])
    trips = np.arange(1, town.n + 1)[:, None] * (table < inf)

    def cost(distances):
        return (trips * np.where(distances < inf, distances, 0)).sum()

    for method in "search", "sparse":
        flags = *town.flags, "--method", method
        apsp(*flags, "--along", "bit", "--out", "s.csv", "--long")
        assert np.array_equal(table_in("s.csv", town.n), table)
        # Each row is a digit of its own, so a sum tells which edges were taken, and how often.
        uses = np.zeros(len(town.rows))
        for row in read("s.csv"):
            assert list(row) == ["from", "to", "distance", "bit"]
            digits = int(Decimal(row["bit"] or 0))
            uses += [(1 + int(row["from"])) * (digits // 3**k % 3) for k in range(len(uses))]
        found = apsp.json("assign", *flags, "--demand", "trips.csv", "--edges-out", "e.csv")
        assert found["total_cost"] == cost(table)
        flows = [float(row["flow"]) + float(row.get("flow_back", 0)) for row in read("e.csv")]
        assert flows == uses.tolist()

    found = apsp.json("centrality", *town.flags, "-m", "criticality", "--demand", "trips.csv")
    harms = {(int(e["from"]), int(e["to"]), e["edge"]): e for e in found["criticality"]}
    for way in town.ways:
        without, harm = town.distances(way), harms[way[0], way[1], way[3]]
        assert harm["lost"] == trips[without == inf].sum()
        assert harm["value"] == cost(without) - cost(np.where(without < inf, table, inf))


def test_one_way_arcs_leave_the_order_good(apsp):
    """Every vertex is a junction. An order that goes by the arcs' directions needs gigabytes."""
    side = 24
    apsp("generate", "grid", f"{side}x{side}", "--out", "g.gr")
    arcs = [line.split()[1:3] for line in Path("g.gr").read_text().splitlines() if line[0] == "a"]
    flags = "g.gr", "--turns", write("t.csv", "", [(a, b, a) for a, b in arcs]), "--memory", "200M"
    write("trips.csv", "from,to,trips", [(1, side * side, 1)])
    found = apsp.json("assign", *flags, "--demand", "trips.csv", "--method", "sparse")
    assert found["total_cost"] == apsp.json("path", "g.gr", 1, side * side)["distance"]


@pytest.fixture
def block(apsp):
    """With no left turn at b, the way from a to c is round the block."""
    edges = ["ab", "bc", "bx", "xy", "yb"]
    write("block.csv", "from,to,weight", [(*edge, 1) for edge in edges])
    return "block.csv", "--turns", write("left.csv", "", ["abc"])


def test_a_path_may_pass_a_vertex_twice(apsp, block):
    found = apsp.json("path", *block, "a", "c")
    assert ("".join(found["path"]), found["path_edges"]) == ("abxybc", [0, 2, 3, 4, 1])
    assert "left.csv bans 1 turn" in found["reading"]["notes"][-1]
    assert apsp.json("path", *block, "a", "c", "--cutoff", 4)["distance"] is None
    raised = apsp.json("centrality", *block, "-m", "betweenness", "--min-weight", 2, "--from", "a")
    assert raised["betweenness"][0] | {"normalized": 0} == {
        "vertex": "b",
        "value": 4,
        "normalized": 0,
    }


def test_a_penalty_is_exact_or_refused(apsp, block):
    write("left.csv", "", [(*"abc", "inf"), (*"abx", 2**53)])
    assert apsp.json("path", *block, "a", "c")["distance"] == 2**53 + 5
    write("left.csv", "", [(*"abc", "inf"), (*"abx", 2**53 + 1)])
    assert "past 2^53" in apsp.error("path", *block, "a", "c")


def test_verify_knows_turns(apsp, block):
    apsp("block.csv", "--out", "free.bin")
    found = apsp.json("verify", block[0], "free.bin", *block[1:], status=1)
    assert found["first"] == [{"from": "a", "to": "c", "expected": 5, "found": 2}]
    assert "1 turn" in found["warnings"][0]


def test_cycles_are_named_in_the_users_vertices(apsp, block):
    for command in "solve", "verify":
        flags = *block, "--change", write("c.csv", "", [("x", "y", -3)])
        assert "b -> x -> y -> b;" in apsp.error(command, *flags, status=3)
    write("c.csv", "", [(*edge, 0) for edge in ("bx", "xy", "yb")])
    message = apsp.error("centrality", *flags, "-m", "betweenness")
    assert any(f"edge {edge} lies" in message for edge in ("b -> x", "x -> y", "y -> b"))
    write("c.csv", "", [("b", "b", -1)])
    assert "b -> b;" in apsp.error(*flags, status=3)
    # A ban can break a negative cycle.
    write("c.csv", "", [("x", "y", -3)])
    write("left.csv", "", ["ybx"])
    assert apsp.json("path", *flags, "a", "c")["distance"] == 1
    apsp("verify", *flags)


def test_what_cannot_hold_turns_is_refused(apsp, block):
    assert "predecessor" in apsp.error(*block, "--predecessors", "p.npy")
    assert "--turns" in apsp.error("convert", *block, "--out", "g.gr")
    assert "--turns" in apsp.error("centrality", *block, "-m", "local-efficiency")
    assert "destroy" in apsp.error(*block, "--out", "left.csv")
    write("twins.csv", "link_id,from,to,weight", ["1ab1", "2ab5", "3bc1"])
    twins = "twins.csv", "--turns", write("m.csv", "ib_link_id,ob_link_id", ["23"])
    assert apsp.json("path", *twins, "a", "c")["path_edges"] == [1, 2]
    measure = "-m", "edge-betweenness", "--edges-out", "e.csv"
    assert "parallel edges" in apsp.error("centrality", *twins, *measure)
    assert not list(Path().glob("[pge].*"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a,b,q\n", "t.csv:1: "),
        ("q,b,c\na,b,x,2\n", "t.csv:1: "),
        ("a,b,y\n", "no edge leads from 'b' to 'y'"),
        ("a,b\n", "a vertex is missing"),
        ("a,b,c,-1\n", "to ban the turn, write inf"),
        ("a,b,c,#N/A\n", "'#N/A' is not a number"),
        ("a,b,c\n#REF!,b,x\n# A remark\n", "t.csv:2: '#REF!' is a spreadsheet's error"),
        ("a,b,c,soon\n", "'soon' is not a number"),
        ("a,b,c,1\na,b,c,2\n", "t.csv:2: line 1 gives this turn another penalty"),
        ("from,via,to,id\na,b,c,7\n", "'id' may hold the penalties"),
        ("ib_link_id,ob_link_id\n1,2\n", "names edges by their link_id"),
    ],
)
def test_bad_tables(apsp, block, text, cause):
    Path("t.csv").write_text(text)
    assert cause in apsp.error("block.csv", "--turns", "t.csv")


@pytest.mark.parametrize(
    ("text", "distance"),
    [
        ("at,from,to,penalty\nb,a,c,0.1\n", 2.1),
        ("A;B;C;Penalty\r\na;b;c;0,5\r\n", 2.5),
        ("sep=,\na,b,c,1\n# A remark\n", 3),
        ("a b c\na b c inf\n", 5),
        ("from,via,to,penalty\na,b,c,NA\n", 5),
        ("from,via,to\n", 2),
    ],
)
def test_tables_as_they_come(apsp, block, text, distance):
    found = apsp.json("path", "block.csv", "a", "c", "--turns", "-", input=text)
    assert found["distance"] == distance


def test_movements(apsp, town):
    write("links.csv", "link_id,from,to,weight", ["1ab1", "2bc1", "3cd1"])
    flags = "links.csv", "--turns", write("m.csv", "node_id,ib_link_id,ob_link_id", ["b12"])
    found = apsp.json("path", *flags, "a", "d")
    assert found["distance"] is None and "no movement at 1 of" in found["warnings"][0]
    bypass = "--change", write("c.csv", "", ["bd7"])
    assert apsp.json("path", *flags, *bypass, "a", "d")["distance"] == 8
    for row, cause in ("b19", "no edge has the link_id '9'"), ("c12", "not lead into '2' at 'c'"):
        write("m.csv", "node_id,ib_link_id,ob_link_id", [row])
        assert cause in apsp.error(*flags)
    assert "names edges by their link_id" in apsp.error(town, *flags[1:])
