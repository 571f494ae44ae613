#!/usr/bin/env python3
"""Times `apsp stats` on social graphs and nearest-neighbour graphs, which have no small core."""

import argparse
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

# How many times as fast as version 0.1.0, and seconds.
ON_CPU = {"social-100k": 5, "cloud-10k": 4}
ON_GPU = {"social-300k": 0.4, "social-1m": 2, "social-weighted-300k": 5, "cloud-100k": 3}


def stats(apsp: Path, file: Path, flags: list[str]) -> dict[str, Any]:
    command = [str(apsp), "stats", str(file), "--undirected", "--json", "--quiet", *flags]
    answer: dict[str, Any] = json.loads(subprocess.check_output(command))
    return answer


def check_stats(
    answer: dict[str, Any], arcs: sparse.csr_array, apsp: Path, file: Path, flags: list[str]
) -> None:
    """Each vertex's closeness must add up to the answer's sum, and SciPy checks some of them."""
    n = arcs.shape[0]
    _, component = csgraph.connected_components(arcs, directed=False)
    reached = np.bincount(component)[component] - 1
    check(answer["reachable_pairs"] == reached.sum(), "the reachable pairs")

    table = file.with_suffix(".csv")
    command = [str(apsp), "centrality", str(file), "--undirected", "--measure", "closeness"]
    subprocess.run([*command, "--quiet", "-o", str(table), *flags], check=True, capture_output=True)
    vertices, closeness = np.loadtxt(table, delimiter=",", skiprows=1).T
    listed = vertices.astype(int)
    sums = np.zeros(n)
    sums[listed] = reached[listed] ** 2.0 / (answer["vertices"] - 1) / closeness
    check(math.isclose(math.fsum(sums), answer["distance_sum"], rel_tol=1e-14), "the sum")

    sample = [int(answer["diameter_ends"][0]), *listed[:: len(listed) // 4]]
    rows = np.nan_to_num(csgraph.dijkstra(arcs, indices=sample), posinf=0)
    check(np.allclose(rows.sum(axis=1), sums[sample], rtol=1e-13, atol=0), "a row's sum")
    check(math.isclose(rows.max(), answer["diameter"], rel_tol=1e-14), "the diameter")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apsp", type=Path)
    parser.add_argument("--gpu", action="store_true", help="larger graphs, on the planner's device")
    parser.add_argument("--release", type=Path, help="the command of version 0.1.0, to race")
    parser.add_argument("--graphs", nargs="+", help="such as social-30k")
    options = parser.parse_args()
    flags = [] if options.gpu else ["--device", "cpu"]
    with tempfile.TemporaryDirectory() as folder:
        for name in options.graphs or (ON_GPU if options.gpu else ON_CPU):
            file = Path(folder) / "graph.txt"
            arcs = graphs.write(name, file)
            answer = stats(options.apsp, file, flags)
            check_stats(answer, arcs, options.apsp, file, flags)
            work, seconds = f"{name}, `stats`", answer["seconds"]["solve"]
            if options.release and not options.gpu:
                before = stats(options.release, file, flags)["seconds"]["solve"]
                faster(work, seconds, {"version 0.1.0": before}, ON_CPU.get(name, 0))
            else:
                plan = f"{answer['method']} on {answer['device']}"
                takes(work, seconds, plan, ON_GPU.get(name, math.inf) if options.gpu else math.inf)


if __name__ == "__main__":
    benchmark(main)
