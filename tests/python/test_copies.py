"""A plain copy of a result is a matrix of weights, but never silently where that matters."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

import apsp

pytestmark = pytest.mark.filterwarnings("error")


def doubted():
    return pytest.warns(UserWarning, match="copy of a result")


@pytest.mark.parametrize("n", [3, 4, 40])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weights", ["hops", "whole", "tenths", "doubles", "singles"])
def test_routes_on_a_copy_are_doubted(n, directed, weights, rng):
    graph = nx.path_graph(n, nx.DiGraph if directed else nx.Graph)
    graph.add_edges_from(rng.integers(0, n, (n if n > 4 else 0, 2)).tolist())
    count = graph.number_of_edges()
    drawn = {"hops": np.ones(count), "whole": rng.integers(1, 99, count)}
    drawn["tenths"] = drawn["whole"] / 10
    values = drawn.get(weights, rng.uniform(1, 9, count))
    nx.set_edge_attributes(graph, dict(zip(graph.edges, values, strict=True)), "weight")
    options = {"dtype": "float32"} if weights == "singles" else {}
    d = apsp.solve(graph, **options)
    near = apsp.solve(graph, cutoff=3 * values.max(), sparse=True, **options)
    for copy, how in [
        (np.array(d), {}),
        (d + 0, {}),
        (np.asarray(apsp.solve(graph, dtype=float, min_weight=1)).tolist(), {}),
        (np.array(d, float), {"no_path": d.no_path}),
        (np.ma.masked_equal(np.array(d), d.no_path), {}),
        (pd.DataFrame(np.array(d)), {"format": "matrix"}),
        (d.to_pandas(), {"format": "matrix", "no_path": np.nan}),
        (near, {}),
        (csc_array(near), {}),
    ]:
        with doubted():
            apsp.path(copy, 0, 2, **how)


def test_only_questions_about_edges_are_doubted():
    d = apsp.solve(nx.path_graph(5))
    copy = np.asarray(d, float)
    assert_array_equal(apsp.solve(copy), d)
    assert apsp.closeness(copy) == apsp.closeness(d)
    assert apsp.path(copy, 0, 4, zeros="edges").distance == 4
    for source in copy, apsp.solve(copy), pickle.loads(pickle.dumps(apsp.read(copy))):
        for question in (
            apsp.predecessors,
            apsp.betweenness,
            apsp.edge_betweenness,
            apsp.local_efficiency,
            apsp.criticality,
            lambda graph: apsp.skims(graph, {"steps": np.ones(20)}),
            lambda graph: apsp.solve(graph, change=[(1, 2, np.inf)]),
        ):
            with doubted():
                question(source)
    with doubted():
        apsp.solve(copy, unweighted=True)
    with pytest.raises(apsp.InputError, match="no edges"):
        apsp.solve_in_place(d.copy(), predecessors=True)


def test_weights_are_not_doubted(rng, random_weights):
    points = rng.random((300, 2))
    grid = nx.grid_2d_graph(6, 6)
    nx.set_edge_attributes(grid, {edge: rng.integers(1, 4) for edge in grid.edges}, "weight")
    for matrix in (
        cdist(points, points),
        cdist(points, points).astype(np.float32),
        random_weights(40),
        random_weights(40, 1),
        np.ones((5, 5)),
        nx.to_scipy_sparse_array(grid),
        nx.to_scipy_sparse_array(nx.karate_club_graph()),
    ):
        apsp.path(matrix, 0, 1)


@pytest.mark.parametrize(
    ("solved", "copied"),
    [("int32", "int64"), ("int32", "float32"), ("int32", "float64"), ("int64", "float64")],
)
def test_no_path_in_another_type_is_not_silently_an_edge(solved, copied):
    d = apsp.solve([(0, 1, 5)], dtype=solved)
    copy = np.asarray(d, copied)
    with pytest.warns(UserWarning, match=r"it is no path; pass no_path=(\S+)") as caught:
        apsp.solve(copy)
    mark = float(str(caught[0].message).partition("no_path=")[2].split()[0])
    assert apsp.path(copy, 1, 0, no_path=mark).distance is None
    assert apsp.path(copy, 1, 0, no_path=np.inf).distance == copy[1, 0]
