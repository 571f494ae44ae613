"""--change, and what diff says of it."""

import itertools
import random
from math import inf
from pathlib import Path

import numpy as np
import pytest
from test_turns import read, table_in, write


def closure(n, weights):
    table = np.full((n, n), inf)
    for ends, weight in weights.items():
        table[ends] = weight
    np.fill_diagonal(table, 0)
    for pivot in range(n):
        table = np.minimum(table, table[:, [pivot]] + table[[pivot]])
    return table


@pytest.mark.parametrize("seed", range(12))
def test_against_brute_force(apsp, seed):
    """Directed, undirected, and with rows that lead both ways."""
    rng, n, kind = random.Random(seed), 8, seed % 3
    ends = [(v, (v + 1) % n) for v in range(n)] + [rng.sample(range(n), 2) for _ in range(5)]
    rows = [(a, b, rng.randint(0, 9), kind < 2 or k % 2 == 0) for k, (a, b) in enumerate(ends * 2)]
    write("g.csv", "from,to,minutes,directed", rows)
    weights = {}
    for a, b, weight, one_way in rows:
        for way in [(a, b)] if one_way and kind != 1 else [(a, b), (b, a)]:
            weights[way] = min(weight, weights.get(way, inf))
    before, changes = closure(n, weights), []
    for pair in rng.sample(list(itertools.combinations(range(n), 2)), 9):
        a, b = rng.sample(pair, 2)
        weight = rng.choice([0, 2.5, 20, *[inf] * 3 * ((a, b) in weights)])
        changes.append((a, b, weight))
        weights |= dict.fromkeys([(a, b), (b, a)] if kind == 1 else [(a, b)], weight)
    after = closure(n, weights)
    write("c.csv", ["", "from,to,weight", "from,to,minutes"][seed // 4], changes)
    reading = "--weight", "minutes", *["--undirected"] * (kind == 1)
    apsp("g.csv", *reading, "--out", "before.bin")
    apsp("g.csv", *reading, "--change", "c.csv", "--out", "after.bin")
    apsp("after.bin", "--out", "d.csv", "--long")
    assert np.array_equal(table_in("d.csv", n), after)

    changed = [
        (*ends, before[ends], after[ends]) for ends in map(tuple, np.argwhere(before != after))
    ]
    scenario = *reading, "--change", "c.csv"
    for sides in (
        ["before.bin", "after.bin"],
        ["before.bin", "g.csv", *scenario],
        ["g.csv", *scenario],
    ):
        found = apsp.json("diff", *sides, "--out", "pairs.csv", status=1)["changes"]
        listed = [tuple(float(cell or inf) for cell in row.values()) for row in read("pairs.csv")]
        assert listed == changed
        rises = [b - a for _, _, a, b in changed if max(a, b) < inf]
        assert found["net_change"] == sum(rises)
        assert found["longer"] == sum(rise > 0 for rise in rises)
        assert found["cut_off"] == sum(b == inf for *_, b in changed)


def test_diff_speaks_of_scenarios(apsp, chain):
    write("c.csv", "", [("a", "b", "inf"), ("b", "c", 1.9)])
    apsp(chain, "--out", "before.bin")
    apsp(chain, "--change", "c.csv", "--out", "after.bin")
    for sides in ["before.bin", "after.bin"], [chain, "--change", "c.csv"]:
        text = apsp("diff", *sides, status=1).stdout
        assert "3 pairs in B: 1 longer, 1 shorter, 1 cut off" in text
        assert "+4, from a to c (3 becomes 7)" in text and "-0.1, from b to c" in text
        assert not any(word in text for word in ("updates", "tile", "error", "too long"))
    found = apsp.json("diff", *sides, "--tolerance", 0.1, "--out", "pairs.tsv", status=1)
    assert found["patterns"] == ["No pair is better off in B."]
    assert Path("pairs.tsv").read_text() == "from\tto\ta\tb\na\tb\t1\t\na\tc\t3\t7\n"
    apsp("diff", "before.bin", chain, "--out", "none.csv")
    assert Path("none.csv").read_text() == "from,to,a,b\n"
    assert "B is required" in apsp.error("diff", chain)
    assert "--change" in apsp.error("diff", "before.bin", "after.bin", "--change", "c.csv")
    for output in chain, "c.csv":
        assert "destroy" in apsp.error("diff", *sides, "--out", output)


def test_many_pairs_come_in_order(apsp):
    """More than are listed at once."""
    apsp("generate", "grid", "24x24", "--out", "g.gr")
    apsp("g.gr", "--out", "a.bin")
    apsp("g.gr", "--change", write("c.csv", "", [(1, 576, 0), (576, 1, 0)]), "--out", "b.bin")
    apsp("diff", "a.bin", "b.bin", "--out", "pairs.csv", "--threads", 3, status=1)
    listed = np.loadtxt("pairs.csv", int, delimiter=",", skiprows=1)
    assert np.array_equal(listed[:, :2] - 1, np.argwhere(np.load("a.bin") != np.load("b.bin")))


def test_new_edges_follow_the_last_row(apsp):
    write("g.csv", "name,from,to,time,directed", [("Elm", *"ab3", 0), ("Oak", *"bc3", 1)])
    write("c.csv", "to,from,weight,name", [(*"ac1", "Link"), (*"ab", inf, "")])
    flags = "g.csv", "--weight", "time", "--change", "c.csv"
    assert apsp.json("path", *flags, "b", "a")["path_edges"] == [1, 2]
    apsp("centrality", *flags, "-m", "edge-betweenness", "--edges-out", "e.csv")
    rows = Path("e.csv").read_text().splitlines()
    assert rows[1:] == ["Elm,a,b,3,0,3,0", "Oak,b,c,3,1,3,", "Link,c,a,1,,3,"]
    Path("c.csv").write_text('from,to,weight,name\nc,a,1,"12"\na,c,9,13\n')
    apsp("centrality", *flags, "-m", "edge-betweenness", "--edges-out", "e.csv")
    assert [row.split(",")[0] for row in Path("e.csv").read_text().splitlines()[3:]] == [
        '"12"',
        "13",
    ]


def test_columns_along_the_route(apsp):
    write("g.csv", "from,to,time,km,toll", ["ab312", "bc312"])
    write("c.csv", "from,to,weight,km", [(*"ab2", ""), (*"ca1", 0.5)])
    flags = "--weight", "time", "--change", "c.csv", "--along", "time,km,toll", "--to", "b"
    found = apsp.json("g.csv", *flags, "--from", "a,c", "--out", "s.csv", "--long")
    assert "new edges have no 'toll'" in found["warnings"][0]
    sums = [[float(cell or "nan") for cell in list(row.values())[2:]] for row in read("s.csv")]
    assert np.array_equal(sums, [[2, 2, 1, 2], [3, 3, 1.5, np.nan]], equal_nan=True)


def test_a_label_is_not_lost_as_a_comment(apsp):
    Path("g.csv").write_text('from,to,weight\n"#a",b,1\n')
    assert "in quotes" in apsp.error("g.csv", "--change", "-", input="b,#a,5\n#a,b,2\n")
    assert apsp.json("g.csv", "--change", "-", input='"#a",b,2\n')["diameter"] == 2


def test_other_reading_flags(apsp):
    write("g.csv", "from,to,weight,mode", ["ab1w", "ab5c", "ba5c", "bc5w"])
    write("c.csv", "", ["ab4", "bc2"])
    flags = "g.csv", "--change", "c.csv"
    found = apsp.json("path", *flags, "a", "c", "--where", 'mode == "c"')
    assert (found["distance"], found["path_edges"]) == (6, [1, 3])
    assert apsp.json("path", *flags, "a", "c", "--unweighted")["distance"] == 2
    assert apsp.json("path", *flags, "a", "c", "--no-path", 2)["distance"] is None
    found = apsp.json(*flags, "--largest-component")
    assert found["vertices"] == 2 and "left out 1 row" in found["warnings"][0]
    np.save("m.npy", np.array([[0, 4], [inf, 0]]))
    write("c.csv", "", [(1, 0, 9)])
    assert apsp.json("m.npy", "--change", "c.csv")["diameter"] == 9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,q,1\n", "c.csv:1: "),
        ("q,b,inf\na,b,2\n", "c.csv:1: "),
        ("c,a,inf\n", "no edge leads from 'c' to 'a'"),
        ("a,b\n", "inf to close the edge"),
        ("a,b,nan\n", "not a number"),
        ("a,b,-inf\n", "-inf"),
        ("a,b,1\na,b,2\n", "c.csv:2: line 1 gives this edge another weight"),
        ("from,to,lanes\na,b,2\n", "name it 'weight'"),
    ],
)
def test_bad_tables(apsp, chain, text, cause):
    Path("c.csv").write_text(text)
    assert cause in apsp.error(chain, "--change", "c.csv")
