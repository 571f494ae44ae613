"""nearest, access, local_efficiency and sampled stats, against NetworkX."""

import math
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
import pytest

import apsp


def test_nearest_keeps_labels_and_breaks_ties_by_column() -> None:
    grid = nx.grid_2d_graph(4, 5)
    expected = []
    for node in grid:
        lengths = nx.shortest_path_length(grid, node)
        expected += [(node, to, lengths[to]) for to in sorted(grid, key=lengths.get)[1:4]]
    assert apsp.nearest(grid, count=3) == apsp.nearest(apsp.solve(grid), 3) == expected
    with pytest.raises(apsp.InputError, match="count"):
        apsp.nearest(grid, 0)


def test_access_takes_amounts_in_every_form(tmp_path: Path) -> None:
    line = nx.path_graph("abc")
    (tmp_path / "jobs.csv").write_text("vertex,amount\nc,10\na,1\n")
    given = {"c": 10, "a": 1}
    for amounts in (given, pd.Series(given), [1, 0, 10], tmp_path / "jobs.csv"):
        found = apsp.access(line, amounts=amounts, within=[1, 2])
        assert found == {"a": [1, 11], "b": [11, 11], "c": [10, 11]}
    assert apsp.access(line, given, within=0, rows=["c"]) == {"c": [10]}
    assert apsp.access(line, given, decay=1)["b"] == pytest.approx([11 / math.e])


@pytest.mark.parametrize(
    ("amounts", "error", "message"),
    [
        ({"x": 1}, apsp.InputError, "no vertex is labelled 'x'"),
        (pd.Series([1, 2], index=["a", "a"]), apsp.InputError, "'a' twice"),
        ({"a": "1"}, TypeError, "must be a number"),
        ({"a": math.nan}, apsp.InputError, "amount at a is nan"),
        ([1, 2], apsp.InputError, "2 amounts for 3 vertices"),
        ("absent.csv", FileNotFoundError, "absent.csv"),
    ],
)
def test_bad_amounts(amounts: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        apsp.access(nx.path_graph("abc"), amounts, within=1)


def test_local_efficiency_is_that_of_networkx() -> None:
    graph = nx.powerlaw_cluster_graph(120, 3, 0.6, seed=1)
    found = apsp.local_efficiency(graph)
    expected = {v: nx.global_efficiency(graph.subgraph(graph[v])) for v in graph}
    assert found == pytest.approx(expected, rel=1e-12)


def test_sampled_stats_are_marked() -> None:
    graph = nx.grid_2d_graph(12, 12)
    found = apsp.stats(graph, samples=30, seed=3)
    assert (found.estimate, found.samples, found.diameter, found.radius) == (True, 30, 22, 12)
    assert found.mean_distance == pytest.approx(8, abs=found.mean_distance_error)
    assert not apsp.stats(graph).estimate
