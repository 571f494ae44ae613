#!/usr/bin/env python3
"""Times exact betweenness on large graphs, by the planner's choice, without reading the file.

Every value is checked from a few sources, and their total from all.
"""

import argparse
import csv
import gzip
import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import graphs
import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from score import benchmark, check, faster, takes

GPU_SECONDS = {"social-30k": 0.25, "social-300k": 40, "new-york": 10}
CPU_GRAPHS = ["social-30k"]
LEAST_GAIN = 3
CHECKED_SOURCES = 4


def new_york(datasets: Path, file: Path) -> sparse.csr_array:
    """As graphs.write, with the weights that workloads.h gives it."""
    with gzip.open(datasets / "NY.gr.gz", "rt") as lines:
        ends = np.sort([list(map(int, line.split())) for line in lines if line[0].isdigit()])
    tails, heads = np.unique(ends, axis=0).T
    weights = 100 + (7919 * tails + 104729 * heads) % 2400
    np.savetxt(file, np.c_[tails - 1, heads - 1, weights], "%d")
    graph = sparse.csr_array((weights, (tails - 1, heads - 1)), shape=(heads.max(), heads.max()))
    return sparse.csr_array(graph + graph.T)


def walks(steps: sparse.csr_array, start: np.ndarray) -> np.ndarray:
    """What reaches each vertex of an acyclic graph in one step or more."""
    total = np.zeros_like(start)
    while (start := steps @ start).any():
        total += start
    return total


def dependencies(graph: sparse.csr_array, source: int) -> np.ndarray:
    """Brandes's recurrences, as products with the matrix of the arcs on shortest paths."""
    arcs = graph.tocoo()
    distance = csgraph.dijkstra(graph, indices=source)
    tight = np.isfinite(distance[arcs.row]) & (distance[arcs.row] + arcs.data == distance[arcs.col])
    steps = sparse.csr_array((np.ones(tight.sum()), (arcs.row[tight], arcs.col[tight])), arcs.shape)
    paths = walks(steps.T, np.eye(1, len(distance), source)[0])
    return np.asarray(paths * walks(steps, 1 / np.maximum(paths, 1)))


class Command:
    def __init__(self, apsp: Path, file: Path, flags: list[str]) -> None:
        self.apsp, self.file, self.flags = apsp, file, flags

    def run(self, command: str, *flags: str) -> Any:
        line = [str(self.apsp), command, str(self.file), "--undirected", *self.flags, *flags]
        return json.loads(subprocess.check_output([*line, "--json", "--quiet"]))

    def measure(self, name: str, *flags: str) -> tuple[Any, list[dict[str, str]]]:
        """The summary, and a row for each vertex or edge."""
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "values.csv")
            summary = self.run("centrality", "--measure", name, "--out", str(out), *flags)
            return summary, list(csv.DictReader(out.read_text().splitlines()))


def check_values(command: Command, graph: sparse.csr_array, total: float) -> None:
    sources = np.random.default_rng(1).choice(graph.shape[0], CHECKED_SOURCES, replace=False)
    _, rows = command.measure("betweenness", "--from", ",".join(map(str, sources)))
    found = np.zeros(graph.shape[0])
    found[[int(row["vertex"]) for row in rows]] = [float(row["betweenness"]) for row in rows]
    expected = sum(dependencies(graph, source) for source in sources) / 2
    check(np.allclose(found, expected, rtol=1e-10, atol=1e-12), "the values from a few sources")

    # A path has one vertex inside fewer than it has edges, and its edges add up to its distance.
    stats = command.run("stats")
    edges_total = stats["distance_sum"] / 2
    if graph.data.max() > 1:
        _, rows = command.measure("edge-betweenness")
        loads = np.array([float(row["edge-betweenness"]) for row in rows])
        weights = graph[[int(row["from"]) for row in rows], [int(row["to"]) for row in rows]]
        check(math.isclose(loads @ weights, edges_total, rel_tol=1e-10), "the edges' values")
        edges_total = loads.sum()
    inside = edges_total - stats["reachable_pairs"] / 2
    check(math.isclose(total, inside, rel_tol=1e-10), "the total of the values")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apsp", type=Path)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--gpu", action="store_true", help="allow the GPU, and hold it to targets")
    parser.add_argument("--graphs", nargs="+", help="new-york, or names that graphs.py takes")
    parser.add_argument("--beside", type=Path, metavar="APSP", help="the command of version 0.1.0")
    options = parser.parse_args()
    flags = [] if options.gpu else ["--device", "cpu"]
    for name in options.graphs or (GPU_SECONDS if options.gpu else CPU_GRAPHS):
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "graph.txt")
            is_road = name == "new-york"
            graph = new_york(options.datasets, file) if is_road else graphs.write(name, file)
            command = Command(options.apsp.resolve(), file, flags)
            summary, rows = command.measure("betweenness")
            check_values(command, graph, math.fsum(float(row["betweenness"]) for row in rows))
            work, seconds = f"{name}, betweenness", summary["seconds"]["solve"]
            if options.beside:
                earlier, _ = Command(options.beside.resolve(), file, flags).measure("betweenness")
                faster(work, seconds, {"version 0.1.0": earlier["seconds"]["solve"]}, LEAST_GAIN)
            else:
                most = GPU_SECONDS.get(name, math.inf) if options.gpu else math.inf
                takes(work, seconds, f"{summary['method']} on {summary['device']}", most)


if __name__ == "__main__":
    benchmark(main)
