#!/usr/bin/env python3
"""Holds the planner's choice against its own estimate and against every forced plan, for a summary.

Each run is a process of its own, so the GPU's times include starting CUDA. --explain prints every
plan's estimates and time, which is what the constants in the engine's tuning.h files are fitted to.
"""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import graphs
from score import benchmark, check, costs, duration, score

MOST_RATIO = 1.3
SLACK_SECONDS = 0.02
MOST_ERROR = 3
HOPELESS = 30  # A plan whose estimate is so many times its deadline is not run.


@dataclass
class Run:
    answer: dict[str, Any]
    estimate: float
    planning: float

    @property
    def seconds(self) -> float:
        return float(self.answer["seconds"]["total"] - self.answer["seconds"]["read"])

    @property
    def plan(self) -> str:
        return f"{self.answer['method']} on {self.answer['device']}"


def run_once(command: list[str], deadline: float, explain: bool) -> Run | None:
    """None if the plan does not fit, or would not end within `deadline` seconds."""
    estimate = planning = 0.0
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        assert process.stdout and process.stderr
        timer = threading.Timer(min(deadline, threading.TIMEOUT_MAX), process.kill)
        timer.start()
        for line in process.stderr:
            if explain:
                print(" ", line, end="", file=sys.stderr)
            if found := re.search(r"chose .* about (\S+) s", line):
                estimate = float(found[1])
            if found := re.search(r"planning took (\S+) s", line):
                planning = float(found[1])
            if estimate > HOPELESS * deadline:
                process.kill()
        output = process.stdout.read()
        timer.cancel()
    check(process.returncode in (0, 4, -9), f"status {process.returncode} of {command}")
    return Run(json.loads(output), estimate, planning) if process.returncode == 0 else None


def best_run(command: list[str], deadline: float, explain: bool) -> Run | None:
    """Of up to three within half a second."""
    if explain:
        print(*command[1:], file=sys.stderr)
    runs: list[Run] = []
    while len(runs) < 3 and sum(run.seconds for run in runs) < 0.5:
        if not (run := run_once(command, deadline, explain and not runs)):
            break
        runs.append(run)
    best = min(runs, key=lambda run: run.seconds, default=None)
    if explain and best:
        print(f"  took {best.answer['seconds']}", file=sys.stderr)
    return best


def compare(name: str, command: list[str], devices: list[str], options: argparse.Namespace) -> None:
    chosen = best_run(command, math.inf, options.explain)
    assert chosen, f"{name} does not fit"
    deadline = 1.5 * chosen.answer["seconds"]["read"] + options.patience * chosen.seconds + 0.1
    best = chosen
    for device in devices:
        for method in ("dense", "sparse", "search"):
            if f"{method} on {device}" == chosen.plan and chosen.seconds > 10:
                continue
            flags = ["--device", device, "--method", method]
            if forced := best_run([*command, *flags], deadline, options.explain):
                pairs, diameter = forced.answer["reachable_pairs"], forced.answer["diameter"]
                check(pairs == chosen.answer["reachable_pairs"], f"the pairs of {name}")
                check(math.isclose(diameter, chosen.answer["diameter"]), f"the diameter of {name}")
                best = min(best, forced, key=lambda run: run.seconds)
    most = MOST_RATIO + SLACK_SECONDS / best.seconds
    costs(f"{name}: {chosen.plan}", chosen.seconds, f"the best, {best.plan}", best.seconds, most)
    taken = chosen.answer["seconds"]["solve"] - chosen.planning
    error = max(taken / chosen.estimate, chosen.estimate / taken)
    estimate = f"the estimate, {duration(chosen.estimate)}"
    score(f"{name}, after planning", taken, estimate, error, "×", " apart", most=MOST_ERROR)


def inputs(sources: list[str], folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each graph's name, and the arguments that read it."""
    for source in sources:
        path = Path(source)
        if path.is_dir():
            for name, entry in json.loads((path / "expected.json").read_text()).items():
                if "negative_cycle" not in entry:
                    yield name, [str(path / name.partition("#")[0]), *entry.get("flags", [])]
        elif path.is_file():
            yield path.name, [source, "--undirected"]
        else:
            graphs.write(source, folder / "graph.txt")
            yield source, [str(folder / "graph.txt"), "--undirected"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apsp", type=Path)
    parser.add_argument(
        "graphs", nargs="+", help="folders of datasets, undirected edge lists, or such as mesh-100k"
    )
    parser.add_argument("--explain", action="store_true")
    parser.add_argument("--patience", type=float, default=1, help="in times the choice's time")
    options = parser.parse_args()
    cards = json.loads(subprocess.check_output([options.apsp, "devices", "--json"]))["gpus"]
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in inputs(options.graphs, Path(folder)):
            command = [str(options.apsp), *arguments, "--json", "--verbose"]
            compare(name, command, ["cpu", "cuda"] if cards else ["cpu"], options)


if __name__ == "__main__":
    benchmark(main)
