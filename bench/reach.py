#!/usr/bin/env python3
"""Times each command under a cutoff on two grids, one four times the other, without the reading.

Time that follows the pairs with a path grows about fourfold, and time for all pairs sixteenfold.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import graphs
from score import benchmark, check, costs

SMALL, LARGE = "grid-250k", "grid-1m"
CUTOFF = 200
MOST_GROWTH = 6
COMMANDS = {
    "the summary": ["solve"],
    "the pairs as CSV": ["solve", "--long", "--reachable-only", "--out", "pairs.csv"],
    "betweenness": ["centrality", "--measure", "betweenness", "--top", "1"],
    "heatmap": ["heatmap", "--out", "map.png"],
    "report": ["report", "--out", "page.html"],
}


def times(apsp: Path, name: str) -> dict[str, float]:
    seconds, pairs = {}, set()
    with tempfile.TemporaryDirectory() as folder:
        n = graphs.write(name, Path(folder, "graph.txt")).shape[0]
        for work, (command, *flags) in COMMANDS.items():
            line = [str(apsp), command, "graph.txt", "--undirected", f"--cutoff={CUTOFF}", *flags]
            found = json.loads(subprocess.check_output([*line, "--json", "--quiet"], cwd=folder))
            seconds[work] = found["seconds"]["total"] - found["seconds"]["read"]
            if "reachable_pairs" in found:
                pairs.add(found["reachable_pairs"])
        with Path(folder, "pairs.csv").open("rb") as lines:
            check(pairs == {sum(1 for _ in lines) - 1 - n}, f"the pairs of {name}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apsp", type=Path)
    apsp = parser.parse_args().apsp.resolve()
    small, large = times(apsp, SMALL), times(apsp, LARGE)
    for work in COMMANDS:
        costs(f"{LARGE} within {CUTOFF}, {work}", large[work], SMALL, small[work], MOST_GROWTH)


if __name__ == "__main__":
    benchmark(main)
