#!/usr/bin/env python3
"""Times the summary of meshes and grids, whose cores are large. SciPy checks the diameter."""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import graphs
from scipy.sparse import csgraph
from score import benchmark, check, faster, takes

# How many times as fast as version 0.1.0, and seconds.
ON_CPU = {"mesh-100k": 2}
ON_GPU = {"mesh-1m": 12, "grid-1m": 6, "cube-262k": 5}


def run(apsp: Path, command: str, file: Path, flags: list[str]) -> Any:
    line = [str(apsp), command, str(file), "--undirected", "--json", "--quiet", *flags]
    return json.loads(subprocess.check_output(line))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apsp", type=Path)
    parser.add_argument("--gpu", action="store_true", help="larger graphs, on the planner's device")
    parser.add_argument("--release", type=Path, help="the command of version 0.1.0, to race")
    options = parser.parse_args()
    flags = [] if options.gpu else ["--device", "cpu"]
    with tempfile.TemporaryDirectory() as folder:
        for name in ON_GPU if options.gpu else ON_CPU:
            file = Path(folder) / "graph.txt"
            arcs = graphs.write(name, file)
            answer = run(options.apsp, "solve", file, flags)
            end = int(run(options.apsp, "diameter", file, ["--device", "cpu"])["diameter_ends"][0])
            n = arcs.shape[0]
            check(answer["reachable_pairs"] == n * (n - 1), "the reachable pairs")
            check(answer["diameter"] == csgraph.dijkstra(arcs, indices=end).max(), "the diameter")
            work, seconds = f"{name}, summary", answer["seconds"]["solve"]
            if options.release and not options.gpu:
                before = run(options.release, "solve", file, flags)["seconds"]["solve"]
                faster(work, seconds, {"version 0.1.0": before}, ON_CPU[name])
            else:
                plan = f"{answer['method']} on {answer['device']}"
                takes(work, seconds, plan, ON_GPU.get(name, math.inf))


if __name__ == "__main__":
    benchmark(main)
