"""All threads beside one, while other programs want every core.

The others are endless loops, one for each core, or copies of the command, as in a process pool.
Times are means, since the harm is in the slow runs.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from score import benchmark, check, costs, timed

CORES = len(os.sched_getaffinity(0))


@contextmanager
def endless_loops(count: int) -> Iterator[None]:
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def run_copies(command: list[str], copies: int) -> set[tuple[int, float]]:
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(copies)]
    answers = [json.loads(run.communicate()[0]) for run in runs]
    return {(answer["diameter"], answer["mean_distance"]) for answer in answers}


def compare(work: str, command: list[str], copies: int, turns: int, threads: int) -> None:
    seconds = {1: 0.0, threads: 0.0}
    answers: set[tuple[int, float]] = set()
    for count in [1, threads] * turns:
        words = [*command, "--threads", str(count)]
        taken, found = timed(lambda: run_copies(words, copies))  # noqa: B023
        seconds[count] += taken / turns
        answers |= found
    check(len(answers) == 1, work)
    costs(f"{work}, {threads} threads", seconds[threads], "one thread", seconds[1], most=1.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apsp")
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--turns", type=int, default=20)
    parser.add_argument("--threads", type=int, default=max(2, CORES))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        dense = Path(folder, "complete.npy")
        generate = [options.apsp, "generate", "complete", "1000", "-q", "-o", dense]
        subprocess.run(generate, check=True)
        for name, graph in (("rome99", options.datasets / "rome99.gr"), ("dense, n = 1000", dense)):
            command = [options.apsp, "stats", str(graph), "--device", "cpu", "--json"]
            with endless_loops(CORES):
                compare(f"{name}, beside {CORES} loops", command, 1, options.turns, options.threads)
            compare(f"{name}, {CORES} at once", command, CORES, options.turns, options.threads)


if __name__ == "__main__":
    benchmark(main)
