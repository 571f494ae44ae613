"""Graphs and results pickle whole, and a view of a result is that result or refused."""

import copy
import itertools
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import apsp

ROADS = pd.DataFrame(
    [
        ("a", "b", 5, 6, "A1"),
        ("a", "b", 2, np.inf, "B2"),
        ("b", "c", 0.1, 3, "A1"),
        ("x", "a", 1, np.inf, ""),
    ],
    columns=["from", "to", "cost", "back", "road"],
)
GRAPHS = {
    "frame": lambda _: apsp.read(
        ROADS, weight="cost", reverse_weight="back", keep_columns=True, largest_component=True
    ),
    "matrix": lambda _: apsp.read(np.eye(4, k=1) * 2.5, zeros="missing", labels=list("wxyz")),
    "keys": lambda _: apsp.read(nx.MultiGraph([((0, 1), 1, "k"), (1, "1", "l"), (1, "1", "m")])),
    "zones": lambda _: apsp.read([(1, 2), (2, 3), (1, 4), (4, 5), (5, 3)], zones=[2]),
    "scenario": lambda _: apsp.read(
        [("a", "b", 1), ("b", "c", 1), ("b", "d", 2), ("d", "c", 2)],
        turns=[("a", "b", "c"), ("b", "d", "c", 0.5)],
        change=[("b", "d", 3), ("c", "a", 1)],
    ),
    "file": lambda datasets: apsp.read(datasets / "town.gr"),
    "empty": lambda _: apsp.read(([], [])),
}


def again(value, protocol=pickle.DEFAULT_PROTOCOL):
    return pickle.loads(pickle.dumps(value, protocol))


def all_about(graph):
    arrays = *graph.edge_list(), graph.edge_numbers, *graph.columns.values(), apsp.solve(graph)
    facts = graph.labels, graph.directed, graph.zones, graph.notes, list(graph.columns)
    return facts, [array.tolist() for array in arrays], apsp.edge_betweenness(graph, by="key")


@pytest.mark.parametrize("name", GRAPHS)
def test_graphs_and_results_pickle_whole(name, datasets, tmp_path):
    graph = GRAPHS[name](datasets)
    assert all_about(again(graph)) == all_about(copy.deepcopy(graph)) == all_about(graph)
    apsp.save(graph, tmp_path / "dist.bin")
    some = list(graph.labels)[::-2]
    for result in [
        apsp.solve(graph),
        apsp.solve(graph, rows=some * 2, cutoff=4, dtype="float32"),
        apsp.solve(graph, min_weight=3),
        apsp.load(tmp_path / "dist.bin"),
    ]:
        for twin in again(result, 2), again(result, 5), again(result[:]):
            assert type(twin) is apsp.Result and not twin.flags.writeable
            assert_array_equal(twin, result, strict=True)
            for fact in "rows", "columns", "exact", "method", "no_path":
                assert getattr(twin, fact) == getattr(result, fact)
            assert all_about(twin.graph) == all_about(result.graph)
            pairs = list(itertools.product(result.rows, result.columns))
            assert apsp.paths(twin, pairs) == apsp.paths(result, pairs)


def test_a_damaged_file_is_not_pickled(tmp_path):
    apsp.save(nx.path_graph(50), name := tmp_path / "dist.bin")
    with name.open("r+b") as file:
        file.seek(4096 + 8)
        file.write(b"\x07")
    with pytest.raises(apsp.InputError, match="checksum"):
        pickle.dumps(apsp.load(name))


@pytest.fixture
def line():
    return apsp.solve(nx.path_graph("abcd"))


def test_a_view_of_the_whole_is_the_result(line):
    views = line[:], line[...], line[:, :9], line.view(), line.reshape(4, 4), np.asarray(line)
    for view in (
        *views,
        np.asarray(line)[:],
        np.asarray(memoryview(line)),
        np.from_dlpack(line),
        again(line),
    ):
        assert apsp.path(view, "a", "d").path == list("abcd")
        assert apsp.betweenness(view) == {"a": 0, "b": 2, "c": 2, "d": 0}


def test_any_other_view_is_refused(line):
    parts = line[:3, :3], line[::-1, ::-1], line.T, np.asarray(line).T, np.asarray(line)[1:, 1:]
    copies = line.copy(), line.copy()[:], again(line.copy()), np.asarray(line.astype(float))
    for view in (
        *parts,
        *copies,
        line.view(np.uint32),
        np.ma.array(np.asarray(line), mask=np.eye(4)),
    ):
        with pytest.raises(apsp.InputError, match="has no graph"):
            apsp.betweenness(view)
    assert apsp.read(np.array(line[:3, :3])).edges == 6
    with pytest.raises(ValueError):
        np.asarray(line).flags.writeable = True
