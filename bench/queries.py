#!/usr/bin/env python3
"""Times one row and one path of a graph that Python has read, beside SciPy and igraph."""

import argparse
import statistics
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import graphs
import igraph
import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from score import benchmark, check, faster, takes, timed

import apsp

RANDOM = np.random.default_rng(1)


def mean_seconds(calls: Sequence[Callable[[], Any]]) -> tuple[float, list[Any]]:
    runs = [timed(call) for call in calls]
    return statistics.mean(seconds for seconds, _ in runs), [answer for _, answer in runs]


def race(title: str, file: Path, questions: int) -> None:
    matrix = graphs.write(title, file).astype(float)
    n = matrix.shape[0]
    edges = sparse.triu(matrix)
    unweighted = edges.data.max() == 1
    read = partial(apsp.read, file, directed=False)
    network = igraph.Graph(
        n, np.c_[edges.row, edges.col], edge_attrs={"weight": edges.data.tolist()}
    )
    pairs = RANDOM.integers(n, size=(questions, 2)).tolist()

    graph = read()
    takes(f"{title}: the first row", timed(partial(apsp.solve, graph, rows=[0]))[0])
    mine, rows = mean_seconds([partial(apsp.solve, graph, rows=[a]) for a, _ in pairs])
    other, expected = mean_seconds([partial(csgraph.dijkstra, matrix, indices=a) for a, _ in pairs])
    for row, right in zip(rows, expected, strict=True):
        check(np.array_equal(np.where(row[0] == row.no_path, np.inf, row[0]), right), title)
    faster(f"{title}: one more row", mine, {"SciPy": other}, 2)

    graph = read()
    takes(f"{title}: the first path", timed(partial(apsp.path, graph, 0, 1))[0])
    mine, routes = mean_seconds([partial(apsp.path, graph, a, b) for a, b in pairs])
    search = partial(network.get_shortest_path, weights=None if unweighted else "weight")
    other, _ = mean_seconds([partial(search, a, b) for a, b in pairs])
    for (a, b), (distance, path), right in zip(pairs, routes, expected, strict=True):
        if distance is None:
            check(right[b] == np.inf, title)
            continue
        steps = [matrix[step] for step in pairwise(path)]
        check((path[0], path[-1]) == (a, b) and all(steps), title)
        check(distance == sum(steps) == right[b], title)
    faster(f"{title}: one more path", mine, {"igraph": other}, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=20, help="how many of each kind")
    questions = parser.parse_args().questions
    with tempfile.TemporaryDirectory() as folder:
        for name in "mesh-100k", "social-300k":
            race(name, Path(folder) / "edges.txt", questions)


if __name__ == "__main__":
    benchmark(main)
