"""Time access beside pandana, its precomputing included, on a street network that OSMnx saved.

Reading the graph is left out of every time. OMP_NUM_THREADS sets the threads of both.
"""

import argparse
import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np
import pandana
import pandas as pd
from score import benchmark, check, faster, timed

import apsp

RADII = [800, 2400]


@contextlib.contextmanager
def output_discarded() -> Iterator[None]:
    """pandana's C++ reports on standard output."""
    sys.stdout.flush()
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def run() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphml")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    streets = nx.convert_node_labels_to_integers(nx.read_graphml(given.graphml))
    edges = nx.to_pandas_edgelist(streets)[["source", "target", "length"]].astype({"length": float})
    places = pd.DataFrame(dict(streets.nodes(data=True))).T[["x", "y"]].astype(float)
    amounts = pd.Series(np.random.default_rng(1).integers(0, 100, len(places)), dtype=float)
    threads = int(os.environ.get("OMP_NUM_THREADS", 0))

    def ours(radii: list[int]) -> tuple[float, Any]:
        graph = apsp.read(edges, weight="length")  # anew, so that nothing is kept for it
        seconds, found = timed(
            lambda: apsp.access(graph, amounts, within=radii, threads=threads, device="cpu")
        )
        return seconds, np.array([found[v] for v in places.index])

    def theirs(radii: list[int]) -> Any:
        network = pandana.Network(
            places.x, places.y, edges.source, edges.target, edges[["length"]], twoway=False
        )
        network.precompute(max(radii))
        network.set(places.index.to_series(), amounts)
        return np.transpose([network.aggregate(radius, decay="flat") for radius in radii])

    for radii in (RADII[:1], RADII[1:], RADII):
        our_runs = [ours(radii) for _ in range(given.repeats)]
        with output_discarded():
            their_runs = [timed(lambda r=radii: theirs(r)) for _ in range(given.repeats)]  # type: ignore[misc]
        # pandana rounds lengths, which moves a few pairs across a radius.
        check(np.mean(our_runs[0][1] == their_runs[0][1]) > 0.95, "access differs from pandana's")
        faster(
            f"access within {' and '.join(map(str, radii))} m, {len(places):,} vertices",
            min(seconds for seconds, _ in our_runs),
            {"pandana": min(seconds for seconds, _ in their_runs)},
            least=3,
        )


if __name__ == "__main__":
    benchmark(run)
