"""A frame is read as its file is, and results join back to the input's rows."""

import io
import pickle
import warnings
from fractions import Fraction

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import apsp

LINKS = "a_node,b_node,direction,t_ab,t_ba,modes\n1,2,0,.1,.2,cw\n2,3,1,.7,,c\n1,3,-1,,9,w\n"


def read_with_warnings(source, options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        graph = apsp.read(source, **options)
    edges = [array.tolist() for array in (*graph.edge_list(), graph.edge_numbers)]
    notes = [note.partition(", separated")[0] for note in graph.notes]
    return graph.directed, edges, notes, [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    ("text", "options", "warning"),
    [
        (LINKS, {"weight": "t"}, None),
        (LINKS, {"weight": "3 * t", "where": "contains(modes, 'c')"}, None),
        (LINKS, {"unweighted": True, "directed": False}, None),
        (LINKS, {"weight": "t_ab", "no_path": np.nan}, "pass weight='t'"),
        ("source,target,cost,reverse_cost\n1,2,4,9\n2,3,-1,1\n", {}, None),
        ("source,target,length,reverse_cost\n1,2,4,9\n", {}, "reverse_weight="),
        ("Source,Target,Type,Weight\na,b,Undirected,2\n", {}, None),
        ("from,to,directed,cost\n1,2.0,True,2\n2,3.0,False,inf\n", {"reverse_weight": "1.0"}, None),
        ("from,to,direction,cost\n1,2,0,4\n", {}, "'direction' went unused"),
        ("from,to,distance\n1,2,\n2,1,3\n", {}, None),
        ("from,to\nMill,mill\n", {}, "are different vertices"),
        ("from,to,cost\n1,2,0\n2,3,5\n7,8,1\n", {"zeros": "missing"}, None),
        ("from,to\n1,2\n3,2\n7,8\n", {"largest_weak_component": True}, None),
    ],
)
def test_a_frame_is_read_as_its_file(text, options, warning, tmp_path):
    (tmp_path / "g.csv").write_text(text)
    of_file = read_with_warnings(tmp_path / "g.csv", options)
    assert read_with_warnings(pd.read_csv(io.StringIO(text)), options) == of_file
    assert [warning in each for each in of_file[-1]] == ([True] if warning else [])


def test_a_frame_names_its_bad_row():
    frame = pd.DataFrame({"from": [1, 2], "to": [2, 3], "p": [0.5, -1]})
    with pytest.raises(apsp.InputError, match=r"row 1: weight= '-log\(p\)' is no number"):
        apsp.read(frame, weight="-log(p)")


def test_ends_in_the_index_and_pivot_tables():
    streets = pd.DataFrame({"u": [1, 1], "v": [2, 2], "key": [4, 7], "id": 9, "length": [5, 3]})
    by_key = apsp.edge_betweenness(streets.set_index(["u", "v", "key"]), by="key")
    assert by_key == {(1, 2, 4): 0, (1, 2, 7): 1}
    edges = pd.DataFrame({"a": [*"xyz"], "b": [*"yzy"], "km": 1})
    with pytest.raises(apsp.InputError, match="its index and columns differ"):
        apsp.read(edges.pivot(index="a", columns="b", values="km"))


def test_lists_of_edges_that_look_a_little_like_pivot_tables():
    chain = pd.DataFrame({"a": [1, 2, 3], "b": [2, 3, 4], "weight": 1})
    for frame in (
        chain[["a", "b"]].set_axis([1, 2], axis=1),
        chain.set_axis(["a", "b", "c"]),
        chain.rename_axis(index="edge", columns="field"),
    ):
        assert apsp.solve(frame)[0].tolist() == [0, 1, 2, 3]


def test_false_in_a_frames_weights_is_no_edge_as_in_an_array():
    frame = pd.DataFrame({"from": [0, 1, 0], "to": [1, 2, 2], "weight": [True, True, False]})
    for source in frame, frame.convert_dtypes():
        with pytest.warns(UserWarning, match="False is no edge"):
            assert apsp.solve(source)[0, 2] == 2
    assert apsp.solve(frame, zeros="edges")[0, 2] == 0
    assert apsp.solve(frame, weight="3 * weight")[0, 2] == 0


@pytest.mark.filterwarnings("ignore:.*different vertices")
@pytest.mark.parametrize(
    ("tails", "heads"), [(["1.0", "1.1"], ["1.1", "2e3"]), ([1, 2], ["01", "3"])]
)
def test_a_frames_ids_stay_as_written_unless_two_are_one(tails, heads):
    frame = pd.DataFrame({"from": tails, "to": heads})
    assert set(apsp.read(frame).labels) == {*tails, *heads}


def test_any_attribute_may_weigh_a_network_with_no_edges():
    assert apsp.stats(nx.empty_graph(2), weight="travel time").reachable_pairs == 0


@pytest.mark.parametrize("convert", [lambda graph: graph, igraph.Graph.from_networkx])
def test_attributes_are_columns(convert):
    graph = nx.DiGraph()
    graph.add_edge(0, 1, length=0.1, toll=False, kind="road")
    graph.add_edge(1, 2, length=0.2, toll=True, kind="rail")
    graph = convert(graph)
    with pytest.warns(UserWarning, match="pass weight='length'"):
        assert apsp.solve(graph)[0, 2] == 2
    assert apsp.solve(graph, weight="toll")[0].tolist() == [0, 0, 1]
    assert apsp.solve(graph, weight="length + 3 * toll")[0, 2] == 3.3
    both = apsp.solve(graph, weight="length", reverse_weight="2 * length", where="kind == 'road'")
    assert both[1].tolist() == [0.2, 0, np.inf]
    with pytest.raises(apsp.InputError, match="'fee' is not a column.*'kind'"):
        apsp.read(graph, weight="2 * fee")


def test_weight_none_ignores_any_weight():
    graph = nx.DiGraph([(0, 1, {"weight": np.inf}), (1, 2, {"weight": [5, 6]})])
    assert apsp.solve(graph, weight=None)[0, 2] == 2
    assert apsp.read(graph, unweighted=True).edges == 1


def test_arrays_take_expressions_on_their_weights():
    for source in ([0, 1], [1, 0], [4, np.inf]), np.array([[0, 4], [np.inf, 0]]):
        assert apsp.solve(source, weight="1 / weight").tolist() == [[0, 0.25], [np.inf, 0]]


def test_fractions_are_not_rounded_into_a_negative_cycle():
    for parts in 3, 7, 49:
        for sign in 1, -1:
            ring = [(v, v + 1, Fraction(sign, parts)) for v in range(parts)] + [(parts, 0, -sign)]
            for source in ring, pd.DataFrame(ring):
                assert apsp.solve(source)[0, parts] == pytest.approx(sign, rel=1e-14)
    assert apsp.solve([(1, 2, Fraction(1, 10)), (2, 1, Fraction(-1, 10))])[1, 0] == -0.1


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_keys_against_networkx(kind):
    random = np.random.default_rng(1)
    graph = kind()
    for e, weight in enumerate(random.permutation(60) + 1):
        graph.add_edge(*random.integers(0, 9, 2).tolist(), key=f"k{e}", weight=int(weight))
    expected = nx.edge_betweenness_centrality(graph, weight="weight")
    found = apsp.edge_betweenness(graph, by="key", normalized=True)
    assert list(found) == list(graph.edges(keys=True))
    assert found == pytest.approx({edge: expected.get(edge, 0) for edge in found})


def test_rows_and_ways_against_networkx(tmp_path):
    random = np.random.default_rng(2)
    ends = random.integers(0, 12, (2, 50))
    times = random.permutation(100).reshape(2, 50) + 1
    links = pd.DataFrame({"a_node": [*ends[0], 98], "b_node": [*ends[1], 99]})
    links = links.assign(
        direction=random.integers(-1, 2, 51), t_ab=[*times[0], 1], t_ba=[*times[1], 1]
    )
    peer = nx.MultiDiGraph()
    for row, a, b, direction, forward, back in links[:50].itertuples():
        if direction >= 0:
            peer.add_edge(a, b, (row, 0), weight=forward)
        if direction <= 0:
            peer.add_edge(b, a, (row, 1), weight=back)
    expected = np.full((51, 2), np.nan)
    expected[:50, 0] = 0
    loads = nx.edge_betweenness_centrality(peer, weight="weight", normalized=False)
    for edge in peer.edges(keys=True):
        expected[edge[2]] = loads.get(edge, 0)
    graph = apsp.read(links, weight="t", largest_weak_component=True)
    apsp.save(graph, tmp_path / "d.bin")
    for source in graph, tmp_path / "d.bin":
        assert_allclose(apsp.edge_betweenness(source, by="way"), expected)
    options = {"weight": "t", "largest_weak_component": True, "edges_out": tmp_path / "out.csv"}
    assert_allclose(
        apsp.edge_betweenness(links, by="edge", **options), [*np.nansum(expected[:50], 1), np.nan]
    )
    saved = pd.read_csv(tmp_path / "out.csv")
    assert saved[links.columns].equals(links)
    assert_allclose(saved[["edge_betweenness", "edge_betweenness_back"]], expected)
    for route in apsp.paths(graph, [(a, b) for a in graph.labels for b in graph.labels]):
        steps = zip(route.path, route.path[1:], route.edges, strict=False)
        taken = [links.t_ab[e] if links.a_node[e] == a else links.t_ba[e] for a, _, e in steps]
        assert sum(taken) == (route.distance or 0)


def test_a_way_back_wins_a_tie_with_a_later_row():
    links = pd.DataFrame({"from": [1, 2], "to": [2, 1], "directed": [0, 1]})
    route = apsp.path(links, 2, 1)
    assert (route.edges, pickle.loads(pickle.dumps(route)).edges) == ([0], [0])
    assert apsp.read(links).with_weights([5, 7]).edge_list()[2].tolist() == [5, 7, 5]


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("missing", [0, 0.5])
def test_the_edges_of_a_matrix(directed, missing):
    random = np.random.default_rng(3)
    matrix = np.where(random.random((9, 9)) < missing, np.inf, random.random((9, 9)))
    graph = apsp.read(matrix, directed=directed)
    tails, heads, weights = graph.edge_list()
    for route in apsp.paths(graph, [(a, 8 - a) for a in range(9)]):
        assert weights[route.edges].sum() == pytest.approx(route.distance or 0)
    by_pair = apsp.edge_betweenness(graph)
    assert_array_equal(
        apsp.edge_betweenness(graph, by="edge"),
        [by_pair[pair] for pair in zip(tails, heads, strict=True)],
    )
