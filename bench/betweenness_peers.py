#!/usr/bin/env python3
"""Times betweenness under a cutoff and in small components beside igraph, and to an error beside
NetworKit's KADABRA. Both sides have the same threads, and reading the graph is left out.
"""

import argparse
import os
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import graphs
import igraph
import networkit
import numpy as np
from betweenness import new_york
from scipy import sparse
from score import benchmark, check, faster, timed

import apsp

# Each reaches a few hundred vertices.
MESH_CUTOFF = 30_000
NEW_YORK_CUTOFF = 15_000
SEPARATE_EDGES = 20_000
ERROR = 0.01
SEEDS = range(5)


def betweenness(arcs: sparse.csr_array, **how: Any) -> tuple[float, np.ndarray]:
    """The first question to a graph that has just been read."""
    graph = apsp.read(arcs, directed=False)
    seconds, found = timed(partial(apsp.betweenness, graph, device="cpu", **how))
    return seconds, np.array(list(found.values()))


def beside_igraph(
    work: str, arcs: sparse.csr_array, cutoff: int | None, least: float, repeats: int = 1
) -> None:
    edges = sparse.triu(arcs).tocoo()
    peer = igraph.Graph(n=arcs.shape[0], edges=np.c_[edges.row, edges.col].tolist())
    weights = edges.data.tolist() if edges.data.max() > 1 else None
    theirs = partial(peer.betweenness, weights=weights, cutoff=cutoff)
    other, expected = min((timed(theirs) for _ in range(repeats)), key=itemgetter(0))
    runs = (betweenness(arcs, cutoff=cutoff, threads=1) for _ in range(repeats))
    mine, found = min(runs, key=itemgetter(0))
    check(np.allclose(found, expected, rtol=1e-10, atol=0), work)
    faster(f"{work}, one thread", mine, {"igraph": other}, least)


def beside_kadabra(name: str, arcs: sparse.csr_array) -> None:
    edges = sparse.triu(arcs).tocoo()
    ends = edges.row.astype(np.uint64), edges.col.astype(np.uint64)
    peer = networkit.GraphFromCoo(ends, n=arcs.shape[0])
    _, truth = betweenness(arcs, normalized=True)
    kadabra: Callable[[], Any] = partial(networkit.centrality.KadabraBetweenness, peer, ERROR, 0.1)
    for threads in sorted({1, len(os.sched_getaffinity(0))}):
        networkit.setNumberOfThreads(threads)
        how = {"normalized": True, "error": ERROR, "threads": threads}
        runs = [betweenness(arcs, seed=seed, **how) for seed in SEEDS]
        miss = max(np.abs(found - truth).max() for _, found in runs)
        check(miss <= ERROR, f"the estimate of {name}")
        mine = statistics.median(seconds for seconds, _ in runs)
        other = statistics.median(timed(lambda: kadabra().run())[0] for _ in SEEDS)
        work = f"{name}, betweenness to {ERROR} (off by {miss:.4f}), threads: {threads}"
        faster(work, mine, {"NetworKit's KADABRA": other}, 1)


def unweighted(tails: np.ndarray, heads: np.ndarray) -> sparse.csr_array:
    n = max(tails.max(), heads.max()) + 1
    arcs = sparse.csr_array((np.ones(len(tails), np.int64), (tails, heads)), shape=(n, n))
    return sparse.csr_array(arcs + arcs.T).sign()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    datasets = parser.parse_args().datasets

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "graph.txt")
        for name, arcs, cutoff in (
            ("mesh-100k", graphs.write("mesh-100k", file), MESH_CUTOFF),
            ("new-york", new_york(datasets, file), NEW_YORK_CUTOFF),
        ):
            beside_igraph(f"{name}, betweenness within {cutoff:,}", arcs, cutoff, 5)
    tails = 2 * np.arange(SEPARATE_EDGES)
    apart = unweighted(tails, tails + 1)
    beside_igraph(f"{SEPARATE_EDGES:,} separate edges, betweenness", apart, None, 1, repeats=9)
    beside_kadabra("Enron", unweighted(*np.loadtxt(datasets / "email-Enron.txt.gz", np.int64).T))


if __name__ == "__main__":
    benchmark(main)
