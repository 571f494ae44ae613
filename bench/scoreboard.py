#!/usr/bin/env python3
"""Runs every benchmark, and prints its figures and targets. docs/performance.md quotes a few.

Each benchmark checks its answers. Those for the GPU run only where there is one. The exit status is
1 if a target is missed, and 2 if an answer is wrong or a benchmark cannot run.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from score import HEADING, MISSED

# The commands of each section. {bench} holds the compiled benchmarks, and {scripts} the others.
ON_CPU = {
    "Dense graphs": ["{bench}/dense_cpu", "{bench}/dense_cpu ceiling --simd AVX2"],
    "Sparse graphs": ["{bench}/sparse {datasets}", "{scripts}/social.py {apsp} {datasets}"],
    "Graphs with no small core": ["{scripts}/search.py {apsp}", "{scripts}/meshes.py {apsp}"],
    "Tables": ["{bench}/table {datasets}"],
    "The planner": ["{scripts}/planner.py {apsp} {datasets} social-100k mesh-100k cloud-10k"],
    "The whole command": ["{scripts}/command.py {apsp} {datasets} --folder {folder}"],
    "Skims and flows": ["{scripts}/transport.py {datasets} --only chicago"],
    "A busy machine": ["{scripts}/busy.py {apsp} {datasets}"],
    "Reading": [
        "{scripts}/read.py {bench}/read",
        "{scripts}/read.py {bench}/read --arcs 100000000 --kinds dimacs",
        "{scripts}/read_networks.py {bench}/read --folder {folder}",
    ],
    "Measures": ["{scripts}/measures.py {apsp} {datasets} --peer-sources 400"],
    "Betweenness of large graphs": ["{scripts}/betweenness.py {apsp} {datasets}"],
    "Questions that need few pairs": [
        "{scripts}/extremes.py {datasets}",
        "{scripts}/betweenness_peers.py {datasets}",
        "{scripts}/reach.py {apsp}",
        "{scripts}/accessibility.py {networks}/westminster.graphml.gz",
    ],
    "Routes": ["{scripts}/routes.py {apsp} {datasets} --folder {folder}"],
    "Batches and Python": [
        "{bench}/batch",
        "{scripts}/python_scipy.py {datasets}",
        "{scripts}/python_networkx.py",
        "{scripts}/molecules.py",
    ],
    "One question at a time": ["{scripts}/queries.py"],
    "Tiles and ranks": [
        "{bench}/tiles cpu 16384 {folder}",
        "{scripts}/ranks.py {build} {datasets}",
    ],
    "Pictures": ["{bench}/pictures {datasets}"],
}
ON_GPU = {
    "Dense graphs": ["{bench}/dense_gpu"],
    "Sparse graphs": ["{bench}/sparse_gpu {datasets}", "{bench}/result_gpu {datasets}"],
    "Graphs with no small core": [
        "{scripts}/search.py {apsp} --gpu",
        "{scripts}/meshes.py {apsp} --gpu",
    ],
    "The planner": ["{scripts}/planner.py {apsp} social-300k cloud-100k cube-262k grid-1m"],
    "The whole command": ["{scripts}/command.py {apsp} {datasets} --only start"],
    "Measures": ["{scripts}/measures.py {apsp} {datasets} --device cuda --graphs Sydney"],
    "Betweenness of large graphs": ["{scripts}/betweenness.py {apsp} {datasets} --gpu"],
    "Batches and Python": ["{bench}/batch --cuda", "{scripts}/python_gpu.py"],
    "Skims and flows": ["{scripts}/transport.py {datasets} --only new_york"],
    "Tiles": ["{bench}/tiles cuda 65536"],
    "Pictures": ["{bench}/pictures {datasets} --cuda"],
}


def run(command: str, places: dict[str, Path]) -> tuple[list[str], bool]:
    """The rows that the command gave, and whether it ran to its end."""
    words = [word.format(**places) for word in command.split()]
    if words[0].endswith(".py"):
        words.insert(0, sys.executable)
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    rows = done.stdout.removeprefix(HEADING + "\n").splitlines()
    whole = done.returncode == 0 or (done.returncode == 1 and MISSED in done.stdout)
    if not whole:
        print(f"{shlex.join(words)} failed:\n{done.stderr}", file=sys.stderr)
    return rows, whole


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder built with the dev preset")
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--only", default="", metavar="PATTERN", help="such as 'Dense|GPU'")
    parser.add_argument("--folder", type=Path, default=Path(), help="on a disk with 10 GB free")
    parser.add_argument("--networks", type=Path, help="by default, networks/ beside the datasets")
    options = parser.parse_args()
    build = options.build.resolve()
    sections = {f"{title} on the CPU": commands for title, commands in ON_CPU.items()}
    if json.loads(subprocess.check_output([build / "apsp", "devices", "--json"]))["gpus"]:
        sections |= {f"{title} on the GPU": commands for title, commands in ON_GPU.items()}

    missed = failed = 0
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        places = {
            "build": build,
            "apsp": build / "apsp",
            "bench": build / "bench",
            "scripts": Path(__file__).resolve().parent,
            "datasets": options.datasets,
            "networks": options.networks or options.datasets.resolve().parent / "networks",
            "folder": Path(folder),
        }
        for title, commands in sections.items():
            if not re.search(options.only, title):
                continue
            print(f"## {title}\n\n{HEADING}", flush=True)
            for command in commands:
                rows, whole = run(command, places)
                print(*rows, sep="\n", flush=True)
                missed += sum(MISSED in row for row in rows)
                failed += not whole
            print()
    print(f"Targets missed: {missed}. Benchmarks that failed: {failed}.")
    return 2 if failed else 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
