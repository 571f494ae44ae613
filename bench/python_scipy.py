#!/usr/bin/env python3
"""Times the Python module beside SciPy, conversions included, and checks that the answers agree."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph as theirs
from score import benchmark, check, duration, faster, takes

import apsp
from apsp import csgraph as ours

RANDOM = np.random.default_rng(1)
MOMENT = 1e-3  # Calls that are shorter may take up to twice SciPy's time.


def best_seconds(call: Callable[[], Any], least_total: float) -> tuple[float, Any]:
    """The fastest of as many calls as fill `least_total` seconds, and the answer.

    Short calls are made three times or more, so that one stall does not decide.
    """
    times: list[float] = []
    total = 0.0
    while total < least_total or (len(times) < 3 and total < 1):
        answer = None  # so that no call pays for freeing the last answer
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
        total += times[-1]
    return min(times), answer


def race(name: str, graph: Any, least_total: float, **options: Any) -> tuple[float, float]:
    """Our seconds and SciPy's."""
    mine, found = best_seconds(partial(getattr(ours, name), graph, **options), least_total)
    other, expected = best_seconds(partial(getattr(theirs, name), graph, **options), least_total)
    if isinstance(found, tuple):
        found, expected = found[0], expected[0]
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    return mine, other


def show(title: str, mine: float, other: float, target: float = 0) -> None:
    faster(title, mine, {"SciPy": other}, target)


def least_ratio(mine: float) -> float:
    return 0.5 if mine < MOMENT else 1


def complete(_: Path) -> None:
    shape = (2048, 2048)
    whole, real = RANDOM.integers(1, 1000, shape).astype(float), RANDOM.random(shape) + 1e-3
    for kind, graph, target in ("integer values", whole, 40), ("arbitrary doubles", real, 25):
        title = f"floyd_warshall, 2,048 vertices, {kind}"
        show(title, *race("floyd_warshall", graph, 1.5), target)


def roads(datasets: Path) -> None:
    lines = (datasets / "rome99.gr").read_text().splitlines()
    arcs = np.array([line.split()[1:] for line in lines if line.startswith("a ")], int)
    graph = sparse.csr_array((arcs[:, 2].astype(float), (arcs[:, 0] - 1, arcs[:, 1] - 1)))
    show("shortest_path, rome99", *race("shortest_path", graph, 1), 10)
    variants: dict[str, dict[str, Any]] = {
        "with predecessors": {"return_predecessors": True},
        "from 100 sources": {"indices": range(100)},
        "from one source": {"indices": 0},
    }
    for title, options in variants.items():
        show(f"shortest_path, rome99, {title}", *race("shortest_path", graph, 0.2, **options))


def sizes(_: Path) -> None:
    """For each size, shows the call that is nearest to its target, or furthest past it."""
    for n in 5, 10, 20, 50, 128, 129, 300, 600:
        races = {}
        for kind, arcs_each in ("scattered", 1), ("sparse", 3), ("complete", n):
            dense = (RANDOM.random((n, n)) + 0.01) * (RANDOM.random((n, n)) < arcs_each / n)
            for form, graph in ("array", dense), ("CSR", sparse.csr_array(dense)):
                names = ["shortest_path", "floyd_warshall", "dijkstra", "johnson", "bellman_ford"]
                for name in names if n <= 50 else names[:3]:  # the others only fall further behind
                    title = f"{name}, {kind} {form}"
                    races[title] = race(name, graph, 0.005)
                    races[f"{title}, predecessors"] = race(
                        name, graph, 0.005, return_predecessors=True
                    )
        margins = {
            title: other / mine / least_ratio(mine) for title, (mine, other) in races.items()
        }
        worst = min(margins, key=margins.__getitem__)
        show(f"{n} vertices, at worst {worst}", *races[worst], least_ratio(races[worst][0]))


def molecule(n: int) -> Any:
    """A chain with a few rings."""
    bonds = np.eye(n, k=1, dtype=bool) | (RANDOM.random((n, n)) < 0.1 / n)
    return np.where(bonds | bonds.T, 1, np.iinfo(np.int32).max).astype(np.int32)


def batch(_: Path) -> None:
    count, most_seconds = 100_000, 5e-6
    mixed = [molecule(n) for n in RANDOM.integers(20, 31, 1000)]
    alike = np.stack([molecule(25) for _ in range(1000)])
    makers: dict[str, Callable[[], Any]] = {
        "a list, 20 to 30 vertices": lambda: [mixed[i % 1000].copy() for i in range(count)],
        "a stack, 25 vertices": lambda: np.tile(alike, (count // 1000, 1, 1)),
    }
    for title, make in makers.items():
        mine = np.inf
        for _attempt in range(3):
            graphs = make()
            sample = [sparse.csr_array(graph == 1, dtype=float) for graph in graphs[-1000:]]
            start = time.perf_counter()
            apsp.solve_in_place(graphs)
            mine = min(mine, (time.perf_counter() - start) / count)
        start = time.perf_counter()
        expected = [theirs.floyd_warshall(graph) for graph in sample]
        other = (time.perf_counter() - start) / len(sample)
        check(all(map(np.array_equal, graphs[-1000:], expected)), title)
        takes(f"Each of 100,000 graphs in {title}", mine, f"SciPy, {duration(other)}", most_seconds)


def main() -> None:
    parts = {part.__name__: part for part in (complete, roads, sizes, batch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, help="the folder with rome99.gr")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    for name in arguments.only:
        parts[name](arguments.datasets)


if __name__ == "__main__":
    benchmark(main)
