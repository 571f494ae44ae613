"""change=, turns= and diff(). The command's tests hold the brute force."""

import pickle
from math import inf

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import apsp

BLOCK = [(*edge, 1) for edge in ("ab", "bc", "bx", "xy", "yb")]
TURNS = [("a", "b", "c", 0.5), ("a", "b", "x", None)]


@pytest.mark.parametrize(
    "turns",
    [
        TURNS,
        {row[:3]: row[3] for row in TURNS},
        pd.DataFrame(TURNS),
        pd.DataFrame(TURNS, columns=["from", "via", "to", "penalty"]).iloc[:, ::-1],
        pl.DataFrame(TURNS, schema=["from", "via", "to", "penalty"], orient="row"),
        "turns.csv",
    ],
)
def test_forms_of_a_table(turns, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "turns.csv").write_text("a,b,c,0.5\na,b,x\n")
    for source in BLOCK, apsp.read(BLOCK), apsp.solve(BLOCK):
        assert apsp.solve(source, turns=turns, rows=["a"])[0].tolist() == [0, 1, 2.5, inf, inf]


def test_new_weights_and_changes_keep_the_turns():
    graph = apsp.read(BLOCK, turns=[("a", "b", "c", 4)])
    assert apsp.path(graph, "a", "c").edges == [0, 2, 3, 4, 1]
    assert apsp.path(graph.with_weights([1, 1, 1, 9, 1]), "a", "c") == (6, list("abc"))
    assert apsp.path(graph.with_weights([1, 1, 1, inf, 0.5]), "a", "c").distance == 6
    assert apsp.path(graph, "a", "c", change=[("x", "c", 1)]) == (3, list("abxc"))
    assert apsp.path(pickle.loads(pickle.dumps(graph)), "a", "c").distance == 5
    for method in "search", "sparse":
        for weights, flows in ([1] * 5, [1] * 5), ([1, 1, inf, 1, 1], [1, 1, 0, 0, 0]):
            loaded = apsp.assign(graph.with_weights(weights), {("a", "c"): 1}, method=method)
            assert loaded.tolist() == flows
    with pytest.raises(apsp.InputError, match="with turns=, the way into"):
        apsp.predecessors(graph)
    with pytest.raises(apsp.InputError, match="has turns already"):
        apsp.read(graph, turns=[])


def test_an_undirected_graph_with_any_labels():
    graph = apsp.read(nx.grid_2d_graph(2, 3), turns=[((0, 0), (0, 1), (0, 2))])
    assert graph.directed
    for each in (
        graph,
        graph.with_weights(np.ones(7)),
        apsp.read(graph, change=[((1, 0), (1, 2), 9)]),
    ):
        assert apsp.path(each, (0, 0), (0, 2)).distance == 4
        assert apsp.path(each, (0, 2), (0, 0)).distance == 2


def test_movements_in_frames():
    links = pd.DataFrame(BLOCK, columns=["from", "to", "weight"]).assign(link_id=range(10, 15))
    moves = pd.DataFrame(
        [(10, 12), (12, 13), (13, 14), (14, 11)], columns=["ib_link_id", "ob_link_id"]
    )
    assert apsp.path(links, "a", "c", turns=moves).distance == 5
    skims = apsp.skims(links, along="weight", turns=moves, rows=["a"], columns=["c"])
    assert {name: table.item() for name, table in skims.items()} == {"distance": 5, "weight": 5}


def test_diff():
    closure = [("b", "c", inf), ("x", "y", 3)]
    base = apsp.solve(BLOCK)
    for sides in [BLOCK], [base], [base, BLOCK]:
        found = apsp.diff(*sides, change=closure, rows=["a"])
        assert {key: list(values) for key, values in found.items()} == {
            "from": ["a", "a"],
            "to": ["c", "y"],
            "a": [2, 3],
            "b": [inf, 5],
        }
    assert list(apsp.diff(base, change=closure, rows=["a"], absolute_tolerance=2)["to"]) == ["c"]
    assert len(apsp.diff(base, BLOCK)["a"]) == 0
    with pytest.warns(UserWarning, match="1 of the vertices"):
        apsp.diff(base, BLOCK[1:])


def test_an_output_never_replaces_a_table(tmp_path):
    (path := tmp_path / "closure.csv").write_text("b,c,inf\n")
    with pytest.raises(apsp.InputError, match="is the input"):
        apsp.save(BLOCK, path, change=path)
    with pytest.raises(apsp.InputError, match="is the input"):
        apsp.edge_betweenness(BLOCK, change=path, edges_out=path)
    assert path.read_text() == "b,c,inf\n"


def test_bad_tables():
    with pytest.raises(apsp.InputError, match="change=:2: "):
        apsp.read(BLOCK, change=[("a", "b", 1), ("a", "q", 1)])
    with pytest.raises(TypeError, match="list of"):
        apsp.read(BLOCK, turns=("a", "b", "c"))
    with pytest.raises(FileNotFoundError):
        apsp.read(BLOCK, change="absent.csv")
