"""Weights that are easy to misread: long integers, None, keys, maxima, texts and functions."""

import io
import math
import warnings
from decimal import Decimal
from fractions import Fraction

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

import apsp

pytestmark = pytest.mark.filterwarnings("error")

LONG = 2**53 + 1
ENDS = [0, 1], [1, 0]


def as_frame(weights):
    return pd.DataFrame(
        {"from": ENDS[0], "to": ENDS[1], "weight": pd.Series(weights, dtype=object)}
    )


def as_networkx(weights):
    return nx.DiGraph((u, v, {"weight": w}) for u, v, w in zip(*ENDS, weights, strict=True))


HOLDERS = {
    "lists": lambda w, **options: apsp.solve((*ENDS, w), **options),
    "matrix": lambda w, **options: apsp.solve([[0, w[0]], [w[1], 0]], **options),
    "masked": lambda w, **options: apsp.solve(
        np.ma.array([[0, w[0]], [w[1], 0]], object, mask=np.eye(2)), **options
    ),
    "frame": lambda w, **options: apsp.solve(as_frame(w), **options),
    "matrix frame": lambda w, **options: apsp.solve(
        pd.DataFrame({"a": [0, w[1]], "b": [w[0], 0]}, ["a", "b"]), **options
    ),
    "networkx": lambda w, **options: apsp.solve(as_networkx(w), **options),
    "filtered": lambda w, **options: apsp.solve(as_networkx(w), where="1 > 0", **options),
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("long", [LONG, np.int64(LONG), Decimal(LONG), Fraction(LONG)], ids=repr)
def test_a_long_integer_is_not_rounded(holder, long):
    for other, options in [
        (math.inf, {}),
        (math.nan, {"no_path": math.nan}),
        (1e30, {"no_path": 1e30}),
        (2.0, {}),
    ]:
        result = HOLDERS[holder]([long, other], **options)
        assert result.exact
        assert result.tolist() == [[0, LONG], [2 if other == 2 else result.no_path, 0]], other
    with warnings.catch_warnings(action="ignore"):
        assert not HOLDERS[holder]([long, 0.5]).exact


def test_a_long_integer_in_other_places():
    nullable = pd.Series([LONG, None], dtype="Int64")
    for source in [
        (*ENDS, nullable),
        (*ENDS, pl.Series([LONG, None])),
        (*ENDS, [str(LONG), "inf"]),
        (*ENDS, np.array([LONG, math.inf], object).astype(np.longdouble)),
        as_frame([0, 0]).assign(weight=nullable),
        pl.DataFrame({"from": ENDS[0], "to": ENDS[1], "weight": [LONG, None]}),
        pl.DataFrame({"": ["a", "b"], "a": [0.0, None], "b": [LONG, 0]}),
        pd.DataFrame([[0, LONG], [None, 0]], ["a", "b"], ["a", "b"], "Int64"),
    ]:
        assert int(apsp.solve(source, no_path=math.nan)[0, 1]) == LONG, source
    graph = apsp.read(ENDS).with_weights([LONG, math.inf])
    assert int(apsp.solve(graph, cutoff=Decimal(LONG))[0, 1]) == LONG
    with pytest.raises(apsp.InputError, match="too large"):
        apsp.read((*ENDS, [Decimal("1e400"), 1]))


@pytest.mark.parametrize("options", [{}, {"where": "1 > 0"}, {"unweighted": True}])
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_a_weight_of_none_hides_its_edge(kind, options):
    graph = kind([(0, 1, {"weight": 1}), (1, 2, {"weight": 1}), (0, 2, {"weight": None})])
    assert apsp.path(graph, 0, 2, **options) == (2, [0, 1, 2])
    assert apsp.path(graph, 0, 2, weight=None) == (1, [0, 2])


def test_keys_are_not_silently_weights():
    graph = nx.MultiDiGraph([(0, 1), (0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (4, 5)])
    graph.remove_edge(0, 1, 0)
    edges = list(graph.edges)
    for source in edges, tuple(np.array(edges).T), pd.DataFrame(edges):
        with pytest.warns(UserWarning, match="multigraph's keys"):
            apsp.read(source)
        assert apsp.path(source, 0, 5, weight=None).distance == 5
        assert apsp.path(source, 0, 5, zeros="edges").distance == 1
    assert apsp.path([(0, 1, 0), (1, 2, 1), (2, 3, 1)], 0, 3).distance == 2
    edges = list(nx.MultiGraph([(0, 1), (1, 2), (1, 2), (2, 3)]).edges)
    for source in edges, tuple(np.array(edges).T), pd.DataFrame(edges):
        with pytest.raises(apsp.InputError, match="multigraph's keys"):
            apsp.read(source)
        assert apsp.path(source, 0, 2, zeros="edges").distance == 0


def test_a_long_decimal_is_not_silently_whole():
    with pytest.warns(UserWarning, match="rounded to a whole number"):
        apsp.read([(0, 1, Decimal("9007199254740992.5")), (1, 2, np.inf)])


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint16])
def test_an_image_of_edges_keeps_them(dtype, tmp_path):
    most = int(np.iinfo(dtype).max)
    image = (np.eye(3, k=1) * most).astype(dtype)
    np.save(tmp_path / "image.npy", image)
    for source in image, tmp_path / "image.npy", np.ma.masked_equal(image, 0), np.ma.array(image):
        assert apsp.path(source, 0, 2, zeros="missing").distance == 2 * most
    assert apsp.path(np.ma.masked_equal(image, 0), 0, 2).distance == 2 * most
    complete = ((1 - np.eye(2)) * most).astype(dtype)
    assert apsp.path(complete, 0, 1, zeros="missing").distance == most
    with pytest.warns(UserWarning, match="leaves none"):
        apsp.read(complete)
    with pytest.raises(apsp.InputError, match="zeros="):
        apsp.read(image)
    image[0, 1] = 7
    for source in image, np.ma.masked_equal(image, 0):
        with pytest.warns(UserWarning, match=f"no_path={most}"):
            assert apsp.path(source, 0, 2, zeros="missing").distance == 7 + most
        assert apsp.path(source, 0, 2, zeros="missing", no_path=most).distance is None


def test_numbers_held_as_strings():
    text = io.BytesIO()
    nx.write_graphml(nx.DiGraph([("a", "b", {"km": "0.1"}), ("b", "c", {"km": " 2e-1"})]), text)
    graph = nx.parse_graphml(text.getvalue())
    edges = list(graph.edges(data="km"))
    for source in graph, igraph.Graph.from_networkx(graph), nx.to_pandas_edgelist(graph):
        assert apsp.solve(source, weight="km")[0, 2] == 0.3
        assert apsp.solve(source, weight="10 * km")[0, 2] == 3
    assert apsp.solve(edges)[0, 2] == 0.3
    assert apsp.solve([("a", "b", "1"), ("b", "c", 0.5)])[0, 2] == 1.5
    for bad in "1,5", "1_0", "", "far", "sNaN":
        with pytest.raises(apsp.InputError, match=f"'{bad}' is not a real number"):
            apsp.read([("a", "b", bad)])
    with pytest.raises(apsp.InputError, match="not weights"):
        apsp.read([["1", "2", "5"], ["2", "3", "6"], ["3", "1", "7"]])


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("uphill", [0, 3])
def test_a_function_weighs_as_in_networkx(kind, uphill, rng):
    graph = kind()
    for u, v, km in rng.integers(0, 12, (40, 3)).tolist():
        graph.add_edge(u, v, km=km, weight=99)

    def weight(u, v, data):
        km = min(each["km"] for each in data.values()) if graph.is_multigraph() else data["km"]
        return None if km == 5 else km + uphill * (v > u)

    result = apsp.solve(graph, weight=weight, dtype=float)
    lengths = dict(nx.all_pairs_dijkstra_path_length(graph, weight=weight))
    assert_array_equal(result, [[lengths[u].get(v, np.inf) for v in graph] for u in graph])
    assert result.graph.directed == (graph.is_directed() or uphill > 0)


def test_functions_on_parallel_edges_and_elsewhere():
    roads = nx.MultiDiGraph([("a", "b", {"km": 9}), ("a", "b", {"km": 2})])
    least = apsp.path(roads, "a", "b", weight=lambda u, v, d: min(e["km"] for e in d.values()))
    assert (least.distance, least.edges) == (2, [1])
    assert apsp.path(roads, "a", "b", weight=lambda u, v, d: d[0]["km"]).distance == 9
    assert apsp.path(roads, "a", "b", weight=lambda u, v, d: len(d)).distance == 2
    other = igraph.Graph.TupleList([("a", "b", 4)], edge_attrs="km")
    uphill = apsp.solve(other, weight=lambda u, v, d: d["km"] + (u == "a"))
    assert uphill.tolist() == [[0, 5], [4, 0]]
    with pytest.raises(apsp.InputError, match="weight= is a function"):
        apsp.read(as_frame([1, 2]), weight=len)
