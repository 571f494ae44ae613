"""Time closeness and betweenness beside igraph and NetworKit, and stats beside the plain summary.

Reading the graph is left out of every time.
"""

import argparse
import json
import math
import random
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from score import benchmark, check, costs, faster, timed

Json = dict[str, Any]

GRAPHS = {
    "rome99": ["rome99.gr"],
    "facebook_combined": ["facebook_combined.txt.gz", "--undirected"],
    "ChicagoRegional": ["ChicagoRegional_net.tntp.gz", "--through-zones", "--weight", "length"],
    "Sydney": ["Sydney_net.tntp.gz", "--through-zones", "--weight", "length"],
}
CLOSENESS = ["centrality", "--measure", "closeness"]
BETWEENNESS = ["centrality", "--measure", "betweenness"]
# Decimal lengths are given to the peers as integers, so that they see the same ties.
PEER_SCALE = 1000


@dataclass
class Workload:
    apsp: Path
    name: str
    graph: list[str]
    repeats: int

    def run(self, command: list[str], *flags: str) -> Json:
        line = [str(self.apsp), command[0], *self.graph, *command[1:], *flags, "--json", "--quiet"]
        answer: Json = json.loads(subprocess.check_output(line))
        return answer

    def seconds(self, command: list[str], device: str) -> float:
        # --top spares the printing of every value, but for closeness also their rows.
        top = ["--top", "1"] if command == BETWEENNESS else []
        runs = [self.run(command, *top, "--device", device)["seconds"] for _ in range(self.repeats)]
        if command == CLOSENESS:
            return min(float(run["solve"]) for run in runs)
        return min(float(run["total"] - run["read"] - run.get("start", 0)) for run in runs)

    def values(self, command: list[str], *flags: str) -> dict[str, float]:
        return {entry["vertex"]: entry["value"] for entry in self.run(command, *flags)[command[-1]]}

    def check(self, what: str, found: dict[str, float], expected: dict[str, float]) -> None:
        close = (math.isclose(found[v], expected[v], rel_tol=1e-9) for v in expected)
        check(expected and all(close), f"{what} of {self.name}")


def beside_summary(work: Workload, device: str) -> None:
    summary = work.seconds(["solve"], device)
    for what, command, target in (("closeness", CLOSENESS, 2), ("stats", ["stats"], 5)):
        costs(f"{work.name}, {what}", work.seconds(command, device), "the summary", summary, target)


def beside_cpu(work: Workload) -> None:
    gpu, cpu = (work.seconds(BETWEENNESS, device) for device in ("cuda", "cpu"))
    faster(f"{work.name}, betweenness", gpu, {"the CPU": cpu}, 5 if work.name == "Sydney" else 0)
    found, expected = (work.values(BETWEENNESS, "--device", device) for device in ("cuda", "cpu"))
    work.check("betweenness", found, expected)


class Peers:
    """The same graph in igraph and NetworKit, which start from `count` sources, or from all."""

    def __init__(self, work: Workload, count: int) -> None:
        # Only this comparison needs them.
        import igraph
        import networkit

        with tempfile.TemporaryDirectory() as scratch:
            arcs, names = Path(scratch, "g.gr"), Path(scratch, "names")
            directed = work.run(["convert"], "--out", str(arcs), "--labels", str(names))["directed"]
            self.labels = names.read_text().split()
            rows = [line.split() for line in arcs.read_text().splitlines() if line[0] == "a"]
        edges = [(int(u) - 1, int(v) - 1, float(w)) for _, u, v, w in rows]
        edges = [(u, v, round(w * PEER_SCALE)) for u, v, w in edges if directed or u < v]
        weighted = any(w != PEER_SCALE for _, _, w in edges)
        self.n = len(self.labels)
        self.scale = PEER_SCALE if weighted else 1
        self.weights = [w for _, _, w in edges] if weighted else None
        self.sources = random.Random(1).sample(range(self.n), min(count or self.n, self.n))
        self.igraph = igraph.Graph(self.n, [edge[:2] for edge in edges], directed)
        self.kit = networkit
        self.networkit = networkit.Graph(self.n, weighted, directed)
        for u, v, w in edges:
            self.networkit.addEdge(u, v, w)

    def scaled(self, call: Callable[[], Any]) -> tuple[float, Any]:
        seconds, answer = timed(call)
        return seconds * self.n / len(self.sources), answer

    def closeness(self) -> tuple[float, float, dict[str, float]]:
        seconds, found = self.scaled(
            lambda: self.igraph.closeness(self.sources, "out", weights=self.weights)
        )
        if len(self.sources) == self.n:
            variant = self.kit.centrality.ClosenessVariant.GENERALIZED
            run = self.kit.centrality.Closeness(self.networkit, True, variant)
        else:
            # Closeness takes no sources, and is these searches and a sum.
            run = self.kit.distance.SPSP(self.networkit, self.sources)
        values = {}
        for v, value in zip(self.sources, found, strict=True):
            reached = len(self.igraph.subcomponent(v, "out")) - 1
            values[self.labels[v]] = value * self.scale * reached / (self.n - 1) if reached else 0
        return seconds, self.scaled(run.run)[0], values

    def betweenness(self) -> tuple[float, float, dict[str, float]]:
        sources = self.sources if len(self.sources) < self.n else None
        seconds, found = self.scaled(
            lambda: self.igraph.betweenness(weights=self.weights, sources=sources)
        )
        if sources:
            run = self.kit.centrality.EstimateBetweenness(self.networkit, len(sources), False, True)
        else:
            run = self.kit.centrality.Betweenness(self.networkit)
        return seconds, self.scaled(run.run)[0], dict(zip(self.labels, found, strict=True))


def beside_peers(work: Workload, sources: int) -> None:
    peers = Peers(work, sources)
    with tempfile.NamedTemporaryFile("w") as chosen:
        print(*(peers.labels[v] for v in peers.sources), sep="\n", file=chosen, flush=True)
        for command, measure, target in (
            (CLOSENESS, peers.closeness, 15),
            (BETWEENNESS, peers.betweenness, 3),
        ):
            ours = work.seconds(command, "cpu")
            igraph, networkit, expected = measure()
            times = {"igraph": igraph, "NetworKit": networkit}
            faster(f"{work.name}, {command[-1]}", ours, times, target)
            work.check(command[-1], work.values(command, "--from", f"@{chosen.name}"), expected)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apsp", type=Path)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--graphs", nargs="+", choices=GRAPHS, default=list(GRAPHS)[:3])
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--peer-sources",
        type=int,
        default=0,
        metavar="K",
        help="run the peers from K sources, and scale their times up",
    )
    args = parser.parse_args()
    for name in args.graphs:
        file, *flags = GRAPHS[name]
        work = Workload(
            args.apsp.resolve(), name, [str(args.datasets / file), *flags], args.repeats
        )
        beside_summary(work, args.device)
        if args.device == "cuda":
            beside_cpu(work)
        else:
            beside_peers(work, args.peer_sources)


if __name__ == "__main__":
    benchmark(main)
