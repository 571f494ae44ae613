"""Results as arrays and files, and what is read from them, against NetworkX."""

import gc
import pickle
import re
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import apsp


@pytest.fixture(params=[nx.Graph, nx.DiGraph])
def network(request, rng):
    graph = request.param(nx.relabel_nodes(nx.cycle_graph(30), lambda v: f"v{v}"))
    graph.add_edges_from((f"v{a}", f"v{b}") for a, b in rng.integers(0, 30, (40, 2)) if a != b)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] = int(rng.integers(1, 5))
    return graph


@pytest.fixture(params=["graph", "result", "saved", "file"])
def source(request, network, tmp_path):
    if request.param in ("graph", "result"):
        return network if request.param == "graph" else apsp.solve(network)
    apsp.save(network, tmp_path / "dist.bin")
    return apsp.load(tmp_path / "dist.bin") if request.param == "saved" else tmp_path / "dist.bin"


def test_stats(network, source):
    found = apsp.stats(source)
    distances = nx.floyd_warshall_numpy(network)
    assert (found.vertices, found.edges) == (30, network.number_of_edges())
    assert (found.diameter, found.distance_sum) == (distances.max(), distances.sum())
    assert isinstance(found.distance_sum, int) and found.exact
    assert found.center == nx.center(network, weight="weight")
    assert nx.dijkstra_path_length(network, *found.diameter_ends) == found.diameter
    assert sum(pairs for _, pairs in found.histogram) == found.reachable_pairs == 30 * 29


def test_centralities(network, source):
    closeness = nx.closeness_centrality(network, distance="weight")
    assert apsp.closeness(source, direction="in") == pytest.approx(closeness)
    harmonic = {v: x / 29 for v, x in nx.harmonic_centrality(network, distance="weight").items()}
    assert apsp.harmonic(source, direction="in") == pytest.approx(harmonic)
    assert apsp.eccentricity(source) == nx.eccentricity(network, weight="weight")
    for scale in ({"normalized": False}, {"normalized": True}):
        vertices = nx.betweenness_centrality(network, weight="weight", **scale)
        assert apsp.betweenness(source, **scale) == pytest.approx(vertices)
        edges = nx.edge_betweenness_centrality(network, weight="weight", **scale)
        assert apsp.edge_betweenness(source, **scale) == pytest.approx(edges)


def test_paths_and_predecessors(network, source):
    pairs = [(a, b) for a in ("v3", "v17") for b in network]
    labels = list(network)
    before = apsp.predecessors(source)
    for (a, b), (distance, path) in zip(pairs, apsp.paths(source, pairs), strict=True):
        assert (path[0], path[-1]) == (a, b)
        assert distance == nx.dijkstra_path_length(network, a, b)
        assert distance == sum(network.edges[edge]["weight"] for edge in pairwise(path))
        last = before[labels.index(a), labels.index(b)]
        if a == b:
            assert last == -1
        else:
            rest = nx.dijkstra_path_length(network, a, labels[last])
            assert rest + network.edges[labels[last], b]["weight"] == distance


def test_a_part(network, source):
    part = apsp.solve(source, rows=["v7", "v2"], columns=np.array(["v2", "v9", "v0"]), cutoff=4)
    assert (part.rows, part.columns) == (["v7", "v2"], ["v2", "v9", "v0"])
    expected = nx.floyd_warshall_numpy(network)[np.ix_([7, 2], [2, 9, 0])]
    assert_array_equal(part, np.where(expected > 4, part.no_path, expected))


@pytest.mark.parametrize("method", ["dense", "sparse", "search"])
def test_the_method_and_type_are_those_asked_for(method, random_weights, closure):
    weights = random_weights(40, 0.1)
    result = apsp.solve(weights, method=method, device="cpu", dtype=np.float32, threads=2)
    assert (result.method, result.solved_on, result.dtype) == (method, "cpu", np.float32)
    assert not result.exact
    assert_array_equal(result, closure(weights))


def test_undefined_figures_and_sums_past_64_bits():
    assert apsp.eccentricity([("a", "b")]) == {"a": 1, "b": None}
    assert apsp.stats(([], [])).diameter is None
    assert apsp.stats(np.full((4, 4), 2**61)).distance_sum == 12 * 2**61


def test_betweenness_options():
    tied = [(0, 1, 0), (1, 0, 0), (1, 2, 1)]
    with pytest.raises(apsp.InputError, match="min_weight="):
        apsp.betweenness(tied)
    assert apsp.betweenness(tied, min_weight=0.5) == {0: 0, 1: 1, 2: 0}
    line = nx.path_graph(20)
    first, again, other = (apsp.betweenness(line, samples=3, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_negative_cycle_is_shown_in_labels():
    with pytest.raises(apsp.NegativeCycleError) as caught:
        apsp.stats([("s", "a", 1), ("a", "b", 1), ("b", "a", -2)])
    assert sorted(caught.value.cycle) == ["a", "b"]
    assert pickle.loads(pickle.dumps(caught.value)).cycle == caught.value.cycle


def test_a_result_is_the_librarys_memory_and_a_slice_keeps_it(random_weights, closure):
    weights = random_weights(300, 1)
    result = apsp.solve(weights)
    assert isinstance(result, np.ndarray) and not result.flags.owndata
    assert np.shares_memory(result, result._parts()[0].array())
    with pytest.raises(ValueError, match="read-only"):
        result[0, 0] = 1
    row = result[299]
    del result
    gc.collect()
    apsp.solve(weights + 1)
    assert_array_equal(row, closure(weights)[299])


def test_what_comes_from_a_result_is_mere_numbers():
    result = apsp.solve([("a", "b", 1.5)], directed=False)
    for derived in (result + 1, result[:1], result.max(axis=0)):
        assert type(derived) is np.ndarray
    assert type(result.max()) is np.float64
    assert pd.DataFrame(result, result.rows, result.columns).loc["b", "a"] == 1.5
    with pytest.raises(apsp.InputError, match="has no graph"):
        apsp.path(result.T, "a", "b")
    assert not hasattr(apsp.solve([(0, 1)]).astype(float), "no_path")
    assert result.copy()._repr_html_() is None


def test_a_saved_result_is_mapped_and_checked(tmp_path):
    name = tmp_path / "dist.bin"
    result = apsp.solve(nx.path_graph(50))
    apsp.save(result, name)
    loaded = apsp.load(name)
    assert_array_equal(loaded, result)
    assert_array_equal(np.load(name), result)
    with open("/proc/self/maps") as maps:
        starts = [int(line.split("-")[0], 16) for line in maps if str(name) in line]
    assert loaded.ctypes.data - starts[0] in (0, 4096)
    with name.open("r+b") as file:
        file.seek(4096 + 8)
        file.write(b"\x07")
    with pytest.raises(apsp.InputError, match="checksum"):
        apsp.stats(name)


def test_saving(tmp_path):
    graph = tmp_path / "graph.txt"
    graph.write_text("a b 2\n")
    apsp.save(graph, tmp_path / "table.csv")
    table = pd.read_csv(tmp_path / "table.csv", index_col=0)
    assert table.loc["a", "b"] == 2 and np.isnan(table.loc["b", "a"])
    assert apsp.path(table, "a", "b", no_path=np.nan).distance == 2
    with pytest.raises(apsp.InputError, match="is the input"):
        apsp.save(graph, graph)
    with pytest.raises(apsp.InputError):
        apsp.load(graph)
    assert graph.read_text() == "a b 2\n"


def test_a_notebook_shows_a_picture_and_labels_stay_text():
    html = apsp.solve([("<script>", "b", 12345)])._repr_html_()
    assert "data:image/png" in html
    assert "<script>" not in html


def test_a_notebook_clusters_the_vertices_and_has_a_colour_bar():
    graph = nx.empty_graph(["a1", "b1", "a2", "b2", "a3", "b3"])
    graph.add_edges_from([("a1", "a2"), ("a2", "a3"), ("b1", "b2"), ("b2", "b3")])
    html = apsp.solve(graph)._repr_html_()
    assert "".join(re.findall(r"<bdi>(.).</bdi>", html)[:6]) in ("aaabbb", "bbbaaa")
    assert "linear-gradient" in html and "Distance, 0 to 2" in html


def test_rows_and_columns_may_repeat(network, source):
    rows, columns = [7, 2, 7, 7], [2, 9, 9, 0, 2]
    chosen = {"rows": [f"v{v}" for v in rows], "columns": [f"v{v}" for v in columns]}
    expected = nx.floyd_warshall_numpy(network)[np.ix_(rows, columns)]
    part = apsp.solve(source, **chosen)
    assert (part.rows, part.columns) == (chosen["rows"], chosen["columns"])
    assert_array_equal(part, expected)
    assert_array_equal(apsp.solve(source, **chosen, sparse=True).toarray(), expected)
    assert_array_equal(apsp.solve(part, rows=["v2", "v2"]), expected[[1, 1]])
    assert_array_equal(apsp.skims(network, "weight", **chosen)["weight"], expected)
    assert apsp.path(part, "v7", "v9").distance == expected[0, 1]
    before = apsp.predecessors(source, rows=["v7", "v2"])
    assert_array_equal(apsp.predecessors(source, rows=chosen["rows"]), before[[0, 1, 0, 0]])
    with pytest.warns(UserWarning, match="counts once"):
        assert apsp.stats(part).distance_sum == expected[np.ix_([0, 1], [0, 1, 3])].sum()
    with pytest.raises(apsp.InputError, match="listed twice"):
        apsp.save(part, "never written.csv")


@pytest.mark.parametrize(("weight", "dtype"), [(3, float), (0.5, float), (2**53 + 1, "Int64")])
def test_to_pandas(weight, dtype):
    result = apsp.solve([((0, 1), (2, 3), weight)])
    labels = pd.Index([(0, 1), (2, 3)], tupleize_cols=False)
    expected = pd.DataFrame([[0, weight], [None, 0]], labels, labels, dtype)
    pd.testing.assert_frame_equal(result.to_pandas(), expected, check_exact=True)
    pairs = [((0, 1), (0, 1), 0), ((0, 1), (2, 3), weight), ((2, 3), (2, 3), 0)]
    assert list(result.to_pandas(long=True).itertuples(index=False, name=None)) == pairs
    whole = apsp.solve([("a", "b", weight)], directed=False).to_pandas()
    assert whole.loc["b", "a"] == weight and set(whole.dtypes) == {result.dtype}
    whole.loc["b", "a"] = 1
