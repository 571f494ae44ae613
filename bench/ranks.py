"""Two one-thread ranks against one two-thread process, and the bytes that ranks send and hold.

usage: ranks.py BUILD_FOLDER DATASETS [speed|bytes]
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from score import benchmark, check, duration, score

MPIRUN = shlex.split(
    "mpirun --oversubscribe --allow-run-as-root --bind-to none"
    " --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca plm isolated"
)
MIB = 1 << 20


def solve(build: Path, ranks: int, *flags: object) -> Any:
    """With no ranks, by the plain command on two threads."""
    launch = [*MPIRUN, "-n", ranks, build / "apsp-mpi"] if ranks else [build / "apsp"]
    command = [*launch, *flags, "--device", "cpu", "--threads", 1 if ranks else 2, "--json"]
    return json.loads(subprocess.check_output([str(word) for word in command]))


def compare_speed(build: Path, name: str, *flags: object) -> None:
    runs = [(solve(build, 0, *flags), solve(build, 2, *flags)) for _ in range(5)]
    for key in ("diameter", "reachable_pairs"):
        check(len({run[key] for pair in runs for run in pair}) == 1, key)
    threads, ranks = (min(pair[i]["seconds"]["solve"] for pair in runs) for i in (0, 1))
    beside = f"two threads, {duration(threads)}"
    score(f"Two ranks, {name}", ranks, beside, 100 * threads / ranks, " %", " as fast", least=85)


def compare_bytes(build: Path, graph: Path, tiny: Path, n: int, down: int, across: int) -> None:
    ranks = down * across
    share, side = 4 * n * n / ranks, min(1024, n // (4 * down))
    sent = share * (down + across - 2) + share * (across - 1) / across
    held = share + 8 * side * (n / across + (n / down if across > 1 else 0))
    run = solve(build, ranks, graph, "--method", "dense")
    idle = solve(build, ranks, tiny)["ranks"][0]["peak_memory_bytes"]
    for what, counted, formula in (
        ("sent", max(rank["sent_bytes"] for rank in run["ranks"]), sent),
        ("held", max(rank["peak_memory_bytes"] for rank in run["ranks"]) - idle, held),
    ):
        work = f"{down} × {across} ranks, n = {n}, {what} by a rank"
        beside = f"the formula, {formula / MIB:.1f} MiB"
        score(work, run["seconds"]["solve"], beside, counted / MIB, " MiB")


def main() -> None:
    build, datasets, *parts = (Path(word) for word in sys.argv[1:])
    n = 6144
    with tempfile.TemporaryDirectory() as folder:

        def generate(name: str, *recipe: object, heaviest: int = 10**8) -> Path:
            words = [build / "apsp", "generate", *recipe, "--max-weight", heaviest, "-q", "-o"]
            subprocess.run([*map(str, words), Path(folder, name)], check=True)
            return Path(folder, name)

        if Path("bytes") not in parts:
            compare_speed(build, f"dense, n = {n}", generate("complete.npy", "complete", n))
            sydney = datasets / "Sydney_net.tntp.gz"
            compare_speed(build, "sparse, Sydney", sydney, "--through-zones", "--method", "sparse")
            grid = generate("grid.gr", "grid", "300x300", heaviest=1000)
            compare_speed(build, "sparse, 300 x 300 grid", grid, "--method", "sparse")
            flags = [grid, "--undirected", "--method", "sparse"]
            compare_speed(build, "sparse, the same undirected", *flags)
        if Path("speed") not in parts:
            graph, tiny = generate("random.gr", "random", n), generate("tiny.gr", "grid", "2x2")
            for down, across in ((2, 1), (3, 1), (2, 2)):
                compare_bytes(build, graph, tiny, n, down, across)


if __name__ == "__main__":
    benchmark(main)
