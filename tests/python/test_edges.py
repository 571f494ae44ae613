"""A graph's edges and columns from each kind of input, and new weights for them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import networkx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import apsp

TAILS, HEADS, WEIGHTS = ["a", "a", "b", "b", "c"], ["b", "b", "b", "c", "a"], [5, 4, 1, np.inf, 2.5]
COLUMNS: dict[str, list[Any]] = {
    "lanes": [1, 2, 3, 2**60 + 1, 5],
    "toll": [0.1, None, 2, 0, 1],
    "road": ["A1", "7", None, "ford", "B"],
}


def listed(graph: apsp.Graph) -> list[list[Any]]:
    return [array.tolist() for array in graph.edge_list()]


def frame() -> pd.DataFrame:
    return pd.DataFrame({"from": TAILS, "to": HEADS, "weight": WEIGHTS, **COLUMNS})


def file(folder: Path) -> Path:
    frame().to_csv(folder / "g.csv", index=False)
    return folder / "g.csv"


def multigraph(_: Path) -> Any:
    graph = networkx.MultiDiGraph()
    for e, (tail, head, weight) in enumerate(zip(TAILS, HEADS, WEIGHTS, strict=True)):
        cells = {name: values[e] for name, values in COLUMNS.items() if values[e] is not None}
        graph.add_edge(tail, head, weight=weight, **cells)
    return graph


def from_igraph(_: Path) -> Any:
    ends = [("abc".index(t), "abc".index(h)) for t, h in zip(TAILS, HEADS, strict=True)]
    attributes = {"weight": WEIGHTS, **COLUMNS}
    return igraph.Graph(3, ends, True, {}, {"name": list("abc")}, attributes)


@pytest.mark.parametrize("make", [file, lambda _: frame(), multigraph, from_igraph])
def test_edges_and_columns(make: Callable[[Path], Any], tmp_path: Path) -> None:
    source = make(tmp_path)
    assert apsp.read(source).columns == {}
    assert set(apsp.read(source, keep_columns=True).columns) >= {"weight", *COLUMNS}
    assert list(apsp.read(source, keep_columns="toll").columns) == ["toll"]
    with pytest.raises(apsp.InputError, match="'fee' is not a column.*'toll'"):
        apsp.read(source, keep_columns=["fee"])
    read = apsp.read(source, keep_columns=list(COLUMNS))
    apsp.save(read, tmp_path / "d.bin")
    for graph in read, apsp.load(tmp_path / "d.bin").graph:
        assert listed(graph) == [TAILS, HEADS, WEIGHTS]
        assert graph.columns["lanes"].tolist() == COLUMNS["lanes"]
        np.testing.assert_array_equal(graph.columns["toll"], [0.1, np.nan, 2, 0, 1])
        assert graph.columns["road"].tolist() == ["A1", "7", "", "ford", "B"]


def test_closed_edges_keep_their_rows() -> None:
    ends = [3, 1, 2], [1, 2, 3]
    masked = np.ma.array([4, 5, 6], mask=[0, 1, 0])
    assert listed(apsp.read((*ends, masked))) == [*ends, [4, np.inf, 6]]
    assert listed(apsp.read((*ends, masked), unweighted=True))[2] == [1, np.inf, 1]
    assert listed(apsp.read((*ends, [0, -1, 2**60]), no_path=-1))[2] == [0, 2**63 - 1, 2**60]
    assert apsp.read((*ends, [0, -1, 2**63 - 1]), no_path=-1).edges == 2
    assert apsp.read((*ends, [0, 1, 2**63 - 1])).edges == 3


def test_matrices() -> None:
    matrix = np.array([[0, 2, np.inf], [3, 0, 4], [5, np.inf, 0]])
    assert listed(apsp.read(matrix)) == [[0, 1, 1, 2], [1, 0, 2, 0], [2, 3, 4, 5]]
    sparse = scipy.sparse.coo_array(([7, 0, 6], ([1, 0, 1], [0, 1, 0])))
    assert listed(apsp.read(sparse)) == [[1, 0, 1], [0, 1, 0], [7, 0, 6]]
    for source in matrix, sparse:
        with pytest.raises(apsp.InputError, match="not a column"):
            apsp.read(source, keep_columns="toll")


def test_largest_component_keeps_numbers() -> None:
    edges = pd.DataFrame({"from": [9, 1, 2, 2], "to": [1, 2, 10, 1], "id": list("wxyz")})
    graph = apsp.read(edges, unweighted=True, largest_component=True, keep_columns="id")
    assert listed(graph) == [[1, 2], [2, 1], [1, 1]]
    assert graph.edge_numbers.tolist() == [1, 3]
    assert graph.columns["id"].tolist() == ["x", "z"]


def test_with_weights_against_networkx() -> None:
    random = np.random.default_rng(1)
    tails, heads = ([(v, "node") for v in ends] for ends in random.integers(0, 20, (2, 120)))
    graph = apsp.read((tails, heads), directed=False)
    for _ in range(3):
        weights = np.where(random.random(120) < 0.3, np.inf, random.integers(0, 9, 120))
        peer = networkx.MultiGraph()
        peer.add_weighted_edges_from(zip(tails, heads, weights, strict=True))
        graph = graph.with_weights(weights)
        assert listed(graph) == [tails, heads, weights.tolist()]
        expected = networkx.floyd_warshall_numpy(peer, graph.labels)
        np.testing.assert_array_equal(apsp.solve(graph, dtype=float), expected)


@pytest.mark.parametrize("directed", [False, True])
def test_with_weights_where_each_edge_has_its_own_arc(directed: bool) -> None:
    random = np.random.default_rng(2)
    peer = networkx.gnm_random_graph(30, 90, seed=2, directed=directed)
    tails, heads = random.permutation(list(peer.edges)).T.tolist()
    graph = apsp.read((tails, heads), directed=directed)
    whole = random.integers(0, 9, 90)
    closed = np.where(whole == 3, np.inf, whole)
    for weights in (whole, whole * 1.0, whole / 4, closed, whole << 40, random.random(90)):
        graph = graph.with_weights(weights)
        assert listed(graph) == [tails, heads, weights.tolist()]
        assert graph.edge_list()[2].dtype == weights.dtype
        peer.add_weighted_edges_from(zip(tails, heads, weights, strict=True))
        expected = networkx.floyd_warshall_numpy(peer, graph.labels)
        np.testing.assert_allclose(apsp.solve(graph, dtype=float), expected, rtol=1e-14)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1], "2 edges have weights of shape"),
        ([[1, 2]], "2 edges have weights of shape"),
        ([1, np.nan], "from b to c weighs nan"),
        (["1", "far"], "'far' is not a real number"),
    ],
)
def test_with_weights_refuses(weights: Any, message: str) -> None:
    with pytest.raises(apsp.InputError, match=message):
        apsp.read([("a", "b"), ("b", "c")]).with_weights(weights)
