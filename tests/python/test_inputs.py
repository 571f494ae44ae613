"""Every kind of input gives the distances of the same graph, or says why it cannot."""

import io
import os
from decimal import Decimal

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

import apsp

INF = np.inf
ROADS = [("b", "a", 4), ("a", "c", 0), ("b", "c", 9), ("b", "a", 7)]
ROAD_DISTANCES = [[0, 4, 4], [INF, 0, 0], [INF, INF, 0]]


def reals(result):
    return np.where(result == result.no_path, INF, result)


def edges_of(weights):
    tails, heads = np.nonzero(np.isfinite(weights))
    return tails, heads, weights[tails, heads]


def as_sparse(weights):
    tails, heads, values = edges_of(weights)
    return sp.coo_array((values, (tails, heads)), shape=weights.shape)


def as_integers(weights, dtype):
    integers = np.full(weights.shape, np.iinfo(dtype).max, dtype)
    integers[np.isfinite(weights)] = weights[np.isfinite(weights)]
    return integers


def as_networkx(weights):
    graph = nx.empty_graph(len(weights), nx.DiGraph)
    graph.add_weighted_edges_from(zip(*edges_of(weights), strict=True))
    return graph


def as_igraph(weights):
    tails, heads, values = edges_of(weights)
    ends = np.column_stack([tails, heads]).tolist()
    return igraph.Graph(len(weights), ends, directed=True, edge_attrs={"weight": values.tolist()})


def as_frame(weights):
    tails, heads, values = edges_of(weights)
    return pd.DataFrame({"Length": values, "To": heads, "From": tails})


FORMS = {
    "array": lambda w: w,
    "lists": lambda w: w.tolist(),
    "fortran": np.asfortranarray,
    "strided": lambda w: np.repeat(w, 2, axis=1)[:, ::2],
    "masked": np.ma.masked_invalid,
    **{t: lambda w, t=t: w.astype(t) for t in ("f2", "f4", ">f8", "g", "O")},
    **{t: lambda w, t=t: as_integers(w, t) for t in ("i1", "u1", "i2", "i4", "u4", "i8", "u8")},
    **{f: lambda w, f=f: as_sparse(w).asformat(f) for f in ("coo", "csr", "csc", "lil", "dok")},
    "spmatrix": lambda w: sp.csr_matrix(as_sparse(w)),
    "edge arrays": edges_of,
    "float edge arrays": lambda w: tuple(np.array(edges_of(w))),
    "edge tuples": lambda w: list(zip(*edges_of(w), strict=True)),
    "edge frame": as_frame,
    "matrix frame": lambda w: pd.DataFrame(w).iloc[:, ::-1],
    "networkx": as_networkx,
    "igraph": as_igraph,
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_and_option(form, random_weights, closure):
    weights = random_weights(23, 0.15)
    source = FORMS[form](weights)
    result = apsp.solve(source)
    assert result.dtype == np.int32
    assert result.rows == result.columns == list(range(23))
    assert_array_equal(reals(result), closure(weights))
    for options, same in [
        ({"directed": False}, np.minimum(weights, weights.T)),
        ({"unweighted": True}, np.where(weights < INF, 1, INF)),
        ({"no_path": weights.min()}, np.where(weights == weights.min(), INF, weights)),
    ]:
        assert_array_equal(reals(apsp.solve(source, **options)), closure(same), str(options))


def road_igraph():
    return igraph.Graph.TupleList(ROADS, directed=True, weights=True)


def road_networkx():
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from(ROADS)
    return graph


@pytest.mark.parametrize(
    "source",
    [
        ROADS,
        tuple(map(np.array, zip(*ROADS, strict=True))),
        pd.DataFrame(ROADS, columns=["source", "target", "weight"]),
        pd.DataFrame(ROADS, columns=["u", "v", "cost"]).astype({"u": "category", "cost": "Int64"}),
        pd.DataFrame(ROADS),
        pd.DataFrame(ROADS, columns=["source", "target", "weight"], index=[7, 7, 1, 0]),
        road_networkx(),
        road_igraph(),
    ],
)
def test_labels_zero_weights_and_parallel_edges(source):
    result = apsp.solve(source)
    assert result.rows == ["b", "a", "c"]
    assert_array_equal(reals(result), ROAD_DISTANCES)


def test_files(datasets, tmp_path):
    graph = apsp.read(datasets / "town.gr")
    assert graph.labels == range(1, graph.vertices + 1)
    expected = apsp.solve(graph)
    assert_array_equal(apsp.solve(os.fsencode(datasets / "town.mtx")), expected)
    table = tmp_path / "table.csv"
    table.write_text("from,to,km,minutes\n10,30,1,0.1\n30,20,1,0.2\n")
    with pytest.raises(apsp.InputError, match="pass weight=COLUMN or unweighted=True"):
        apsp.read(table)
    result = apsp.solve(table, weight="minutes")
    assert (result.rows, result[0, 1], result.exact) == ([10, 20, 30], 0.3, True)
    with pytest.raises(FileNotFoundError):
        apsp.read(tmp_path / "absent.gr")


def test_a_file_name_and_labels_that_are_not_utf8(tmp_path):
    name = tmp_path / os.fsdecode(b"caf\xe9.txt")
    name.write_bytes(b"from to cost\ncaf\xe9 007 2\n007 \xc3\xa9 3\n")
    with pytest.warns(UserWarning, match="not UTF-8"):
        graph = apsp.read(name)
    assert graph.labels[1:] == ("007", "é")
    assert apsp.path(graph, graph.labels[0], "é").distance == 5


def test_any_hashable_is_a_label():
    nodes = [(0, 1), 1, "1", frozenset([2]), 2.5]
    graph = nx.path_graph(nodes)
    graph.add_node("alone")
    assert apsp.solve(graph).rows == [*nodes, "alone"]
    assert apsp.path(graph, "1", (0, 1)) == (2, ["1", 1, (0, 1)])
    assert apsp.read(graph, largest_component=True).labels == tuple(nodes)
    assert apsp.path(graph, (0, 1), "1", zones=[1]) == (None, [])
    assert apsp.path(graph, (0, 1), "1", zones=[1], through_zones=True).distance == 2


def test_the_vertices_of_edge_arrays():
    assert apsp.read(([2**62, 5], [-3, 5])).labels == (-3, 5, 2**62)
    assert apsp.read(([9, 5], [7, 5])).labels == (5, 7, 9)
    assert apsp.read(([2**70], [1])).labels == (2**70, 1)
    assert apsp.solve(([], [])).shape == (0, 0)
    result = apsp.solve(([3], [1], [Decimal("0.5")]), labels=range(5))
    assert (result.shape, result[3, 1]) == ((5, 5), 0.5)


def test_an_edge_index():
    ends = np.array([[0, 1], [1, 3]])
    assert_array_equal(reals(apsp.solve(edge_index=ends))[0], [0, 1, INF, 2])
    graph = apsp.read(edge_index=ends, edge_weight=[4, 0.5], labels=list("vwxyz"))
    assert (graph.vertices, apsp.path(graph, "v", "y")) == (5, (4.5, list("vwy")))
    assert apsp.betweenness(edge_index=ends) == {0: 0, 1: 1, 2: 0, 3: 0}
    assert apsp.solve(edge_index=np.empty((2, 0), int), labels=range(2)).shape == (2, 2)


@pytest.mark.filterwarnings("ignore:.*all labels are numbers")
@pytest.mark.parametrize("dtype", [None, str])
@pytest.mark.parametrize("last", ["3", "A", "007", "2E3"])
def test_a_frames_ids_are_a_files(last, dtype, tmp_path):
    (name := tmp_path / "edges.csv").write_text(f"from,to\n1.0,2\n2.0,1e+05\n100000,{last}\n")
    frame = pd.read_csv(name, dtype=dtype)
    if dtype is None and last in ("007", "2E3"):  # which pandas has made numbers
        frame["to"] = pd.read_csv(name, dtype=str)["to"]
    ours, theirs = apsp.solve(frame), apsp.solve(name)
    assert sorted(map(str, ours.rows)) == sorted(map(str, theirs.rows))
    assert apsp.path(ours, "1.0", last).distance == 3


def test_ids_that_may_be_codes_are_doubted_in_a_frame():
    with pytest.warns(UserWarning, match="'2.0' is the same vertex as its whole number"):
        assert apsp.read(pd.DataFrame({"from": ["2.0", "2.1"], "to": ["2.1", "2"]})).vertices == 2
    matrix = pd.DataFrame([[0, 5], [7, 0]], [1.0, 2.0], ["1", "2"])
    assert apsp.path(matrix, 2, 1).distance == 7


def test_a_matrix_with_numbered_rows_as_read_csv_gives_it():
    frame = pd.read_csv(io.StringIO(",20,10\n10,5,0\n20,0,7\n"), index_col=0)
    result = apsp.solve(frame)
    assert (result.rows, result.tolist()) == ([10, 20], [[0, 5], [7, 0]])


def test_missing_and_masked_weights():
    expected = [[0, INF], [7, 0]]
    frame = pd.DataFrame([[0, None], [7, 0]], ["a", "b"], ["a", "b"], dtype="Int64")
    with pytest.raises(apsp.InputError, match=r"no_path=numpy\.nan"):
        apsp.solve(frame)
    for result in (
        apsp.solve(frame, no_path=np.nan),
        apsp.solve(([0, 1], [1, 0], np.ma.array([3, 7], mask=[True, False]))),
        apsp.solve(np.ma.array([[0, 255], [7, 0]], np.uint8)),
    ):
        assert_array_equal(reals(result), expected)


def test_times_are_labels():
    days = np.array(["2020-01-01", "2020-01-02", "2020-01-03"], "datetime64[ns]")
    for source in ((days[:2], days[1:]), pd.DataFrame({"from": days[:2], "to": days[1:]})):
        result = apsp.solve(source, rows=days[:1])
        assert (result.columns, result.tolist()) == (list(days), [[0, 1, 2]])


def test_ends_that_differ_only_in_type():
    with pytest.warns(UserWarning, match="2 and '2' are two vertices"):
        apsp.read(pd.DataFrame({"from": [1, 2], "to": ["2", 3]}))
    with pytest.warns(UserWarning, match="all labels are numbers but 'A'"):
        graph = apsp.read(pd.read_csv(io.StringIO("from,to\n1,2\n2,A\n")))
    assert apsp.path(graph, 1, "A").distance == 2
    assert apsp.path(([0.0], [1.0]), 0.0, np.float64(1)) == (1, [0, 1])


@pytest.mark.parametrize("options", [{"weight": None}, {"unweighted": True}])
@pytest.mark.parametrize("weight", [5, "far"])
def test_ignoring_weights(weight, options):
    edges = [(0, 1, weight)]
    frame = pd.DataFrame(edges, columns=["from", "to", "weight"])
    for source in (edges, frame, nx.Graph([(0, 1, {"weight": weight})])):
        assert apsp.solve(source, **options)[0, 1] == 1


def test_large_integers_keep_every_digit():
    result = apsp.solve(([0, 1], [1, 2], [2**60 + 1, 2]))
    assert (result.dtype, result[0, 2]) == (np.int64, 2**60 + 3)


def test_zeros_and_nan_mean_what_the_caller_says():
    weights = np.array([[0, 0, 5], [0, 0, 1], [0, 0, 0]])
    assert apsp.solve(weights, zeros="edges")[0, 2] == 1
    assert apsp.solve(weights, zeros="missing")[0, 2] == 5
    assert apsp.solve(weights > 0)[0, 1] == np.iinfo(np.int32).max
    assert apsp.solve(np.where(weights == 0, np.nan, weights), no_path=np.nan)[0, 2] == 5
    assert apsp.solve([[0, 1e-9], [INF, 0]])[0, 1] == 1e-9
    assert apsp.solve(sp.coo_array(([1, 2], ([0, 0], [1, 1])), shape=(2, 2)))[0, 1] == 1


def test_a_graph_does_not_change_with_its_array():
    weights = np.array([[0.0, 2], [3, 0]])
    graph = apsp.read(weights)
    weights[0, 1] = 100
    assert apsp.solve(graph)[0, 1] == 2


def test_a_missing_attribute_weighs_one_with_a_warning():
    graph = nx.Graph([(0, 1, {"weight": 5}), (1, 2)])
    with pytest.warns(UserWarning, match="1 of the 2 edges") as caught:
        assert apsp.solve(graph)[2, 0] == 6
    assert caught[0].filename == __file__


FRAME = pd.DataFrame({"from": [1, 2], "to": [2, 3], "km": [1, 2], "minutes": [3, 4]})
BLOCKS = sp.bsr_array(np.array([[0, 1], [0, 0]]), blocksize=(2, 2))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (np.zeros((2, 2)), {}, "pass zeros='missing' or zeros='edges'"),
        (np.full((2, 2), np.nan), {}, "is nan"),
        (np.ones((2, 3)), {}, r"shape \(2, 3\)"),
        (np.ones((2, 2), complex), {}, "complex128 are not weights"),
        (np.full((2, 2), 2**63, np.uint64), {}, "too large"),
        (np.ones((2, 2)), {"labels": ["a", "a"]}, "two vertices have the label 'a'"),
        (np.ones((2, 2)), {"labels": ["a"]}, "1 labels for 2"),
        (np.ones((2, 2)), {"weight": "km"}, "weight= does not apply"),
        (np.ones((2, 2)), {"zeros": "no"}, "'edges', 'missing'"),
        (np.ones((2, 2)), {"threads": -1}, "threads"),
        (np.ones((2, 2)), {"dtype": np.int8}, "not int8"),
        (np.ones((2, 5)), {}, "edge_index="),
        (np.ones((2, 2)), {"edge_index": [[0], [1]]}, "gives a graph as well"),
        (None, {"edge_index": [[0, 1]] * 3}, r"shape \(3, 2\)"),
        (None, {"edge_index": [[0], [-1]]}, "integers from 0"),
        (None, {"edge_index": [[0], [2**40]]}, "past the limit"),
        (None, {"edge_index": [[0], [2]], "labels": ["a", "b"]}, "vertex 2, but there are 2"),
        (np.ones((2, 2)), {"rows": "zones"}, "no zones"),
        (np.ones((2, 2)), {"columns": ["--to"]}, "'--to'"),
        (BLOCKS, {}, "zeros in its blocks"),
        (sp.coo_array((10**9, 10**9)), {}, "past the limit"),
        (([0], [1, 2]), {}, "of one length"),
        (([0], [1], [1, 2]), {}, "weights of shape"),
        (([0], [1], [None]), {}, "None is not a real number"),
        (([0], [1], [np.nan]), {}, "nan"),
        (([0], [1], [2**70]), {}, "too large"),
        (([0], [1], [2**63]), {}, "too large"),
        (([0], [1], [2**64 - 1]), {}, "too large"),
        (([0], [1], [2**40]), {"dtype": "int32"}, "use dtype='int64'"),
        (([0, np.nan], [1, 2]), {}, "an end of edge 1 is nan"),
        ((pd.Series([0, None], dtype="Int64"), [1, 2]), {}, "an end of edge 1 is <NA>"),
        ((np.ma.array([0, 1], mask=[0, 1]), [1, 2]), {}, "an end of edge 1 is None"),
        (([0], [7]), {"labels": range(3)}, "7 is not among"),
        (((0, 1), (1, 2)), {}, "single edges in a list"),
        ([(0, 1), (1, 2, 3)], {}, "each edge"),
        (FRAME, {}, "^the frame: columns 'km' and 'minutes' could hold the weights"),
        (FRAME, {"weight": "miles"}, "'miles' is not a column"),
        (FRAME, {"weight": 3}, "weight=3 is not a column"),
        (FRAME.assign(to=[2, None]), {"weight": "km"}, "row 1 lacks an end"),
        (FRAME, {"format": "matrix"}, "no matrix"),
        (pd.DataFrame(np.ones((3, 3))), {}, "pass format="),
        (nx.path_graph(3), {"weight": "lenght"}, "no edge .* has the attribute 'lenght'"),
        (nx.path_graph(3), {"directed": True}, "is undirected"),
        (apsp.read(ROADS), {"directed": False}, "directed= does not apply"),
        (apsp.solve(ROADS), {"dtype": float}, "solved as i32; for dtype='float64', give the graph"),
    ],
)
def test_bad_input_names_the_cause(source, options, message):
    with pytest.raises(apsp.InputError, match=message):
        apsp.solve(source, **options)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (None, {}),
        ({1: {2: 3}}, {}),
        (ROADS, {"cutof": 1}),
        (ROADS, {"cutoff": "1"}),
        (ROADS, {"rows": "ab"}),
        (ROADS, {"directed": "no"}),
        (ROADS, {"memory": "512M"}),
        (np.ones((2, 2)), {"labels": {"a", "b"}}),
    ],
)
def test_wrong_types(source, options):
    with pytest.raises(TypeError):
        apsp.solve(source, **options)
