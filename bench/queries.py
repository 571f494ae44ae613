#!/usr/bin/env python3
"""Times one row and one path of a graph that Python has read, beside SciPy and igraph."""

import argparse
import statistics
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import igraph
import numpy as np
from numpy.typing import NDArray
from scipy import sparse, spatial
from scipy.sparse import csgraph
from score import benchmark, check, faster, takes, timed

import apsp

Array = NDArray[Any]
RANDOM = np.random.default_rng(1)


def simple(tails: Array, heads: Array) -> tuple[Array, Array]:
    """Each undirected edge once, and no loop."""
    low, high = np.minimum(tails, heads).astype(np.int64), np.maximum(tails, heads)
    keys = np.unique((low << 32 | high)[low != high])
    return keys >> 32, keys & 0xFFFFFFFF


def mesh(n: int) -> tuple[Array, Array, Array | None]:
    """The Delaunay triangles of random points, weighed by length."""
    points = RANDOM.random((n, 2))
    corners = spatial.Delaunay(points).simplices
    tails, heads = simple(corners.ravel(), np.roll(corners, 1, axis=1).ravel())
    lengths = np.linalg.norm(points[tails] - points[heads], axis=1)
    return tails, heads, 1 + (lengths * 1e6).astype(np.int64)


def social(n: int) -> tuple[Array, Array, Array | None]:
    """Chung and Lu's model, with degrees of about 16 by a power law of exponent 2.3."""
    appeal = (np.arange(n) + 10.0) ** (-1 / 1.3)
    ends = RANDOM.choice(n, (2, 8 * n), p=appeal / appeal.sum())
    ends[0, :n] = np.arange(n)
    return *simple(*RANDOM.permutation(n)[ends]), None


def mean_seconds(calls: Sequence[Callable[[], Any]]) -> tuple[float, list[Any]]:
    runs = [timed(call) for call in calls]
    return statistics.mean(seconds for seconds, _ in runs), [answer for _, answer in runs]


def race(title: str, n: int, edges: tuple[Array, Array, Array | None], questions: int) -> None:
    tails, heads, weights = edges
    unweighted = weights is None
    read = partial(apsp.read, edges[: 2 if unweighted else 3], labels=range(n), directed=False)
    lengths = np.ones(len(tails)) if weights is None else weights.astype(float)
    one_way = sparse.csr_array((lengths, (tails, heads)), shape=(n, n))
    matrix = one_way + one_way.T  # which spares SciPy a transpose in each call
    network = igraph.Graph(n, np.c_[tails, heads], edge_attrs={"weight": lengths.tolist()})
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
    race("A mesh of 100,000 vertices", 100_000, mesh(100_000), questions)
    race("A social graph of 300,000 vertices", 300_000, social(300_000), questions)


if __name__ == "__main__":
    benchmark(main)
