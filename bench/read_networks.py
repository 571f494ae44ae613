"""Time read_graph beside igraph on GraphML and GML, each in a process of its own."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from score import benchmark, check, costs, faster, score

# Its memory is what reading adds once igraph is imported. Ours is the whole process's.
IGRAPH = """
import json, re, sys, time, igraph
def peak(): return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before, start = peak(), time.perf_counter()
graph = igraph.read(sys.argv[1])
run = {"seconds": time.perf_counter() - start, "peak_bytes": peak() - before}
print(json.dumps(run | {"vertices": graph.vcount(), "edges": graph.simplify().ecount()}))
"""

# The start, a node, an edge and the end, laid out as igraph and NetworkX write them.
FORMATS = {
    "GraphML": (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        '  <key id="d0" for="edge" attr.name="weight" attr.type="double"/>\n'
        '  <graph edgedefault="directed">\n',
        '    <node id="n{0}"/>\n',
        '    <edge source="n{}" target="n{}">\n      <data key="d0">{}</data>\n    </edge>\n',
        "  </graph>\n</graphml>\n",
    ),
    "GML": (
        "graph [\n  directed 1\n",
        '  node [\n    id {0}\n    label "v{0}"\n  ]\n',
        "  edge [\n    source {}\n    target {}\n    weight {}\n  ]\n",
        "]\n",
    ),
}


def text(name: str, edges: int) -> Iterator[str]:
    """A random graph with ten edges a vertex, and weights with two decimals."""
    start, node, edge, end = FORMATS[name]
    vertices, random = edges // 10, np.random.default_rng(1)
    yield start
    yield from map(node.format, range(vertices))
    for _ in range(10):
        tails, heads = random.integers(vertices, size=(2, vertices)).tolist()
        yield from map(
            edge.format, tails, heads, (random.integers(1, 10_000, vertices) / 100).tolist()
        )
    yield end


def written(folder: Path, name: str, edges: int) -> Path:
    path = folder / f"{edges}.{name.lower()}"
    if not path.exists():
        with path.open("w") as out:
            out.writelines(text(name, edges))
    return path


def best(repeats: int, *command: str | Path) -> dict[str, Any]:
    runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
    return dict(min(runs, key=lambda run: run["seconds"]))


def compare(program: Path, folder: Path, name: str, edges: int, repeats: int) -> None:
    path, work = written(folder, name, edges), f"{name}, {edges:,} edges"
    ours, theirs = best(repeats, program, path), best(repeats, sys.executable, "-c", IGRAPH, path)
    check(all(ours[key] == theirs[key] for key in ("vertices", "edges")), "the graph's size")
    faster(work, ours["seconds"], {"igraph": theirs["seconds"]}, 1)
    our_mib, their_mib = (run["peak_bytes"] / 2**20 for run in (ours, theirs))
    beside = f"igraph, {their_mib:.0f} MiB"
    score(f"{work}, peak memory", ours["seconds"], beside, our_mib, " MiB", most=int(their_mib))
    larger = best(repeats, program, written(folder, name, 10 * edges))
    check(larger["vertices"] == 10 * ours["vertices"], "the larger graph's size")
    # The leeway is for the larger graph's labels, which no longer fit the cache.
    costs(f"{name}, {10 * edges:,} edges", larger["seconds"], "a tenth", ours["seconds"], 13)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="build/bench/read")
    parser.add_argument("--edges", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="keep the files here for later runs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in FORMATS:
            folder = args.folder or Path(scratch)
            compare(args.program.resolve(), folder, name, args.edges, args.repeats)


if __name__ == "__main__":
    benchmark(main)
