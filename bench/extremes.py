#!/usr/bin/env python3
"""Times the diameter, the eccentricities and the ten closest beside NetworKit, SciPy and all pairs.

Each of apsp's times is of the first question to a graph that has just been read.
"""

import argparse
import math
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import graphs
import networkit
import numpy as np
from betweenness import new_york
from scipy import sparse
from scipy.sparse import csgraph
from score import benchmark, check, costs, faster, timed

import apsp


def first_question(
    arcs: sparse.csr_array, ask: Callable[..., Any], **how: Any
) -> tuple[float, Any]:
    return timed(partial(ask, apsp.read(arcs, directed=False), device="cpu", **how))


def in_networkit(arcs: sparse.csr_array) -> Any:
    edges = sparse.triu(arcs).tocoo()
    ends = edges.row.astype(np.uint64), edges.col.astype(np.uint64)
    return networkit.GraphFromCoo(ends, n=arcs.shape[0])


def country(city: sparse.csr_array, side: int = 4) -> sparse.csr_array:
    """Copies of a city in a square, each joined to its neighbours by 40 roads."""
    n = city.shape[0]
    at = np.arange(0, 8000, 200)
    roads = [
        sparse.csr_array((np.full(len(at), 5000), (tails, heads)), shape=(n, n))
        for tails, heads in ((at, n - 1 - at), (n // 3 + at, 2 * n // 3 + at))
    ]
    same, onward = (sparse.eye_array(side, k=k, dtype=int) for k in (0, 1))
    kron = partial(sparse.kron, format="csr")
    between = kron(kron(same, onward), roads[0]) + kron(kron(onward, same), roads[1])
    return sparse.csr_array(kron(kron(same, same), city) + between + between.T)


def unweighted_diameter(name: str, arcs: sparse.csr_array) -> None:
    mine, found = first_question(arcs, apsp.diameter)
    peer = networkit.distance.Diameter(in_networkit(arcs), networkit.distance.DiameterAlgo.EXACT)
    other, _ = timed(peer.run)
    check(found.diameter == peer.getDiameter()[0], name)
    work = f"{name}, diameter and radius, {found.searches} searches"
    faster(work, mine, {"NetworKit's diameter": other}, 1)


def weighted_diameter(name: str, arcs: sparse.csr_array) -> None:
    mine, found = first_question(arcs, apsp.diameter)
    start, end = found.diameter_ends
    other, row = timed(partial(csgraph.dijkstra, arcs.astype(float), indices=start))
    check(row[end] == row.max() == found.diameter, name)
    work = f"{name}, diameter and radius, {found.searches} searches"
    costs(work, mine, "one search by SciPy", other, 30)


def closest(name: str, arcs: sparse.csr_array) -> None:
    mine, found = first_question(arcs, apsp.closeness, top=10)
    peer = networkit.centrality.TopCloseness(in_networkit(arcs), k=10)
    other, _ = timed(peer.run)
    pairs = zip(found.values(), peer.topkScoresList(), strict=True)
    check(all(math.isclose(a, b, rel_tol=1e-9) for a, b in pairs), name)
    faster(f"{name}, the ten closest", mine, {"NetworKit": other}, 2)


def beside_all_pairs(
    work: str, arcs: sparse.csr_array, ask: Callable[..., Any], least: float
) -> None:
    mine, found = first_question(arcs, ask)
    other, expected = first_question(arcs, ask, method="sparse")
    check(found == expected, work)
    faster(work, mine, {"all pairs": other}, least)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    datasets = parser.parse_args().datasets

    with tempfile.TemporaryDirectory() as folder:
        make = partial(graphs.write, file=Path(folder) / "graph.txt")
        closest("social-100k", make("social-100k"))
        social = make("social-300k")
        closest("social-300k", social)
        unweighted_diameter("social-300k", social)
        unweighted_diameter("social-1m", make("social-1m"))
        weighted_diameter("mesh-1m", make("mesh-1m"))
        roads = new_york(datasets, Path(folder) / "graph.txt")

    weighted_diameter("country-4m", country(roads))
    unweighted_diameter("NewYork, unweighted", roads.sign())
    beside_all_pairs("NewYork, every eccentricity", roads, apsp.eccentricity, 5)
    ring = sparse.csr_array(
        sparse.diags_array([1, 1], offsets=[1, 49_999], shape=(50_000,) * 2, dtype=int)
    )
    beside_all_pairs(
        "A ring of 50,000, diameter",
        ring + ring.T,
        lambda *a, **k: apsp.diameter(*a, **k).diameter,
        1 / 1.5,
    )


if __name__ == "__main__":
    benchmark(main)
