"""apsp-mpi on local ranks, against the plain command."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest

# Ranks talk through shared memory, and the launcher through the loopback interface.
LAUNCH = shlex.split(
    "mpirun --oversubscribe --allow-run-as-root"
    " --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca plm isolated"
)


class Ranks:
    def __init__(self, apsp: Any) -> None:
        self.program = apsp.program + "-mpi"

    def part(self, ranks: int, *arguments: object) -> list[str]:
        return ["-n", str(ranks), self.program, *map(str, arguments)]

    def command(self, ranks: int, *arguments: object, binding: str = "none") -> list[str]:
        return [*LAUNCH, "--bind-to", binding, *self.part(ranks, *arguments)]

    def run(self, command: list[str], status: int = 0) -> Any:
        """The JSON answer. A failure must have been told once."""
        done = subprocess.run(
            command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=120
        )
        assert done.returncode == status, done.stderr
        assert status == 0 or done.stderr.count("apsp: ") == 1, done.stderr
        return json.loads(done.stdout)

    def __call__(self, ranks: int, *arguments: object, status: int = 0) -> Any:
        return self.run(self.command(ranks, *arguments, "--json"), status)


@pytest.fixture
def mpi(apsp: Any, monkeypatch: pytest.MonkeyPatch) -> Ranks:
    ranks = Ranks(apsp)
    if not (Path(ranks.program).exists() and shutil.which("mpirun")):
        pytest.skip("apsp-mpi was not built")
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # Open MPI's own
    return ranks


@pytest.fixture
def graph(apsp: Any) -> str:
    """Decimal weights, on a number of vertices that neither tiles nor ranks divide."""
    apsp("generate", "random", 421, "--degree", 3, "--out", "g.gr")
    arcs = [line.split()[1:] for line in Path("g.gr").read_text().splitlines() if line[0] == "a"]
    Path("g.txt").write_text("".join(f"{u} {v} {int(w) / 100}\n" for u, v, w in arcs))
    return "g.txt"


def figures(answer: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in answer.items() if key not in ("seconds", "ranks")}


def plan_of(answer: dict[str, Any], given: list[str]) -> list[str]:
    """The flags for the same plan. Ranks may rightly choose another than one process does."""
    open_keys = [key for key in ("method", "device") if key in answer and f"--{key}" not in given]
    return [word for key in open_keys for word in (f"--{key}", answer[key])]


@pytest.mark.parametrize(
    ("method", "ranks"),
    [("dense", 1), ("dense", 2), ("dense", 3), ("dense", 4), ("sparse", 3), ("search", 4)],
)
def test_the_same_bytes(apsp: Any, mpi: Ranks, graph: str, method: str, ranks: int) -> None:
    flags = [graph, "--method", method, "--device", "cpu", "--out"]
    assert figures(mpi(ranks, *flags, "many.bin")) == figures(apsp.json(*flags, "one.bin"))
    assert Path("many.bin").read_bytes() == Path("one.bin").read_bytes()
    assert sorted(os.listdir()) == ["g.gr", "g.txt", "many.bin", "one.bin"]


def test_ranks_share_a_contraction_if_they_plan_alike(apsp: Any, mpi: Ranks) -> None:
    apsp("generate", "grid", "70x71", "--max-weight", 1000, "--out", "g.gr")
    flags = ["g.gr", "--undirected", "--device", "cpu", "--threads", 1, "--json", "--method"]
    expected = figures(json.loads(apsp(*flags, "sparse").stdout))
    for last, shared in [("sparse", True), ("search", False)]:
        found = mpi.run([*mpi.command(2, *flags, "sparse"), ":", *mpi.part(1, *flags, last)])
        assert figures(found) == expected
        assert (found["ranks"][2]["received_bytes"] > 100_000) == shared


@pytest.mark.parametrize("method", ["dense", "sparse"])
def test_two_ranks_share_a_gpu(apsp: Any, mpi: Ranks, graph: str, method: str) -> None:
    if not apsp.json("devices")["gpus"]:
        pytest.skip("no GPU")
    flags = [graph, "--method", method, "--device", "cuda", "--out"]
    assert figures(mpi(2, *flags, "many.bin")) == figures(apsp.json(*flags, "one.bin"))
    assert Path("many.bin").read_bytes() == Path("one.bin").read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        "solve --method dense --from 9,400,3 --out x.csv --long",
        "solve --out x.bin --predecessors x.npy",
        "stats --method dense",
        "centrality --method dense --measure closeness,harmonic,betweenness --direction in",
        "centrality --method sparse --measure eccentricity,edge-betweenness --out x.csv",
        "heatmap --out x.png",
        "report --out x.html",
        "path 1 300",
    ],
)
def test_the_same_commands(apsp: Any, mpi: Ranks, graph: str, command: str) -> None:
    name, *flags = command.split()
    found = mpi(3, name, graph, *flags)
    files = {path: path.read_bytes() for path in Path().glob("x.*")}
    for path in files:
        path.unlink()
    assert figures(found) == figures(apsp.json(name, graph, *flags, *plan_of(found, flags)))
    assert {path: path.read_bytes() for path in Path().glob("x.*")} == files


def test_a_saved_result_and_a_pipe(apsp: Any, mpi: Ranks, graph: str) -> None:
    os.mkfifo("pipe")
    with open("piped", "wb") as copy, subprocess.Popen(["cat", "pipe"], stdout=copy):
        found = mpi(2, graph, "--out", "pipe")
    expected = apsp.json(graph, "--out", "d.bin", *plan_of(found, []))
    assert Path("piped").read_bytes() == Path("d.bin").read_bytes()
    assert mpi(2, "d.bin")["diameter"] == expected["diameter"]


@pytest.mark.parametrize(("down", "across"), [(3, 1), (2, 2)])
def test_bytes_follow_the_formula(apsp: Any, mpi: Ranks, down: int, across: int) -> None:
    n, ranks = 1536, down * across
    apsp("generate", "random", n, "--max-weight", 10**6, "--out", "g.gr")
    share = 4 * n * n / ranks
    expected = share * (down + across - 2) + share * (across - 1) / across
    for rank in mpi(ranks, "g.gr", "--method", "dense", "--device", "cpu")["ranks"]:
        assert 0 <= rank["sent_bytes"] - expected < 4096
        assert 0 <= rank["received_bytes"] - expected < 4096


def test_the_planner_divides_all_work_but_the_core(apsp: Any, mpi: Ranks, graph: str) -> None:
    def estimate(command: list[str]) -> float:
        log = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True, timeout=120)
        return float(re.findall(r"about (\S+) s", log)[0])

    for method, least, most in [("dense", 2.9, 3.1), ("search", 2.9, 3.1), ("sparse", 1.05, 2.9)]:
        flags = [graph, "--method", method, "--device", "cpu", "--threads", 1, "-q", "-v"]
        assert least < estimate(apsp.command(*flags)) / estimate(mpi.command(3, *flags)) < most


def test_each_rank_keeps_its_limit(apsp: Any, mpi: Ranks, chain: Path) -> None:
    idle = max(rank["peak_memory_bytes"] for rank in mpi(4, chain)["ranks"])
    if idle > 64 << 20:
        pytest.skip("the sanitizer's own memory counts against the limit")
    apsp("generate", "random", 2501, "--max-weight", 10**12, "--out", "g.gr")
    flags = ["g.gr", "--method", "dense", "--device", "cpu", "--out"]
    limit = idle + (16 << 20)
    for rank in mpi(4, *flags, "many.bin", "--memory", limit, "--scratch", ".")["ranks"]:
        assert rank["peak_memory_bytes"] <= limit
    apsp(*flags, "one.bin")
    assert Path("many.bin").read_bytes() == Path("one.bin").read_bytes()


@pytest.mark.usefixtures("limited")
def test_one_rank_whose_heap_is_full_ends_all(mpi: Ranks, chain: Path) -> None:
    idle = max(rank["peak_memory_bytes"] for rank in mpi(2, chain, "--device", "cpu")["ranks"])
    names = [f"{v}{'n' * 3000}" for v in range(700)]
    Path("names.txt").write_text("".join(f"{name} {names[0]}\n" for name in names))
    # No estimate foresees how long the answer's text is.
    flags = ["nearest", "names.txt", "--undirected", "--count", 10, "--device", "cpu", "--json"]
    tight = [*flags, "--memory", idle + (38 << 20)]
    failure = mpi.run([*mpi.command(1, *flags), ":", *mpi.part(1, *tight)], 4)
    assert failure["error"].startswith("rank 1: not enough memory: the next step needs")


@pytest.mark.usefixtures("limited")
def test_ranks_do_not_divide_a_limit_on_address_space(mpi: Ranks) -> None:
    Path("huge.gr").write_text("p sp 100000000 0\n")
    part = mpi.part(2, "huge.gr", "--device", "cpu", "--json")
    command = [*LAUNCH, "--bind-to", "none", *part[:2], "prlimit", f"--as={800 << 20}", *part[2:]]
    assert "of address space is left" in mpi.run(command, 4)["error"]


def test_a_fault_of_all_ranks_is_told_once(mpi: Ranks, datasets: Path) -> None:
    assert "absent.gr" in mpi(3, "absent.gr", status=2)["error"]
    assert len(mpi(3, datasets / "arbitrage.txt", status=3)["cycle"]) > 1
    assert "standard input" in mpi(2, "-", status=2)["error"]


def test_one_failing_rank_ends_all(apsp: Any, mpi: Ranks, graph: str) -> None:
    Path("d.bin").write_text("old")
    flags = ["--method", "dense", "--out", "d.bin", "--json"]
    for third, status, cause in [
        (mpi.part(1, graph, *flags, "--memory", "1M"), 4, "rank 2: not enough memory"),
        (mpi.part(1, "g.gr", *flags), 2, "rank 2: "),
        # Its disk is full when it comes to write its rows.
        (["-n", "1", "prlimit", "--fsize=5000000", *mpi.part(1, "big.gr", *flags)[2:]], 4, "d.bin"),
    ]:
        apsp("generate", "grid", "40x40", "--out", "big.gr")
        others = mpi.command(2, "big.gr" if "big.gr" in third else graph, *flags)
        assert cause in mpi.run([*others, ":", *third], status)["error"]
        assert sorted(os.listdir()) == ["big.gr", "d.bin", "g.gr", "g.txt"]
    assert Path("d.bin").read_text() == "old"


def test_a_full_disk_is_found_before_the_solve(apsp: Any, mpi: Ranks) -> None:
    apsp("generate", "grid", "40x40", "--out", "g.gr")
    flags = ["g.gr", "--method", "dense", "--checkpoint-every", 0, "--out", "d.bin", "--json"]
    first = ["-n", "1", "prlimit", "--fsize=8000000", *mpi.part(1, *flags)[2:]]
    failure = mpi.run([*LAUNCH, "--bind-to", "none", *first, ":", *mpi.part(1, *flags)], 4)
    assert "d.bin" in failure["error"]
    assert os.listdir() == ["g.gr"], "a round was saved"


@pytest.mark.parametrize(
    "flags",
    ["--method search", "--method dense --to 5", "--method dense --from @rows --resume"],
)
def test_each_page_has_one_writer(apsp: Any, mpi: Ranks, on_nfs: list[str], flags: str) -> None:
    apsp("generate", "grid", "21x23" if "dense" in flags else "53x59", "--out", "g.gr")
    rows = np.random.default_rng(1).permutation(21 * 23) + 1
    np.savetxt("rows", rows, "%d")
    words = ["g.gr", "--device", "cpu", *flags.split(), "--json", "--out"]
    part = mpi.part(3, *words, "many.bin")
    mpi.run([*LAUNCH, "--bind-to", "none", *part[:2], *on_nfs, "NFS_WRITES=writes", *part[2:]])
    apsp(*words, "one.bin")
    assert Path("many.bin").read_bytes() == Path("one.bin").read_bytes()

    result, page = os.stat("many.bin"), os.sysconf("SC_PAGESIZE")
    writer_of: dict[int, int] = {}
    for line in Path("writes").read_text().splitlines():
        process, inode, offset, length = map(int, line.split())
        if inode == result.st_ino and offset >= 0:
            for number in range(offset // page, (offset + length - 1) // page + 1):
                assert writer_of.setdefault(number, process) == process, f"page {number}"
    assert len(writer_of) == -(-result.st_size // page)
    assert "dense" in flags or len(set(writer_of.values())) == 3


def test_ranks_resume_among_the_rows(apsp: Any, mpi: Ranks) -> None:
    apsp("generate", "grid", "50x51", "--out", "g.gr")
    flags = ["g.gr", "--method", "sparse", "--device", "cpu", "--resume", "--out"]
    apsp(*flags, "one.bin")
    # The last rank can write its rows, but not their checksums.
    limit = f"--fsize={4096 + 4 * (50 * 51) ** 2}"
    last = ["-n", "1", "prlimit", limit, *mpi.part(1, *flags, "d.bin", "--json")[2:]]
    mpi.run([*mpi.command(1, *flags, "d.bin", "--json"), ":", *last], 4)
    assert mpi(3, *flags, "d.bin")["resumed"]["rows"] < 50 * 51
    assert Path("d.bin").read_bytes() == Path("one.bin").read_bytes()


def test_threads_follow_the_environment(mpi: Ranks, chain: Path) -> None:
    def threads(ranks: int, *flags: object, **variables: str) -> int:
        log = subprocess.check_output(
            mpi.command(ranks, chain, "-v", *flags),
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
            env={k: v for k, v in os.environ.items() if not k.startswith("OMP_")} | variables,
        )
        return int(re.findall(r"threads of the first rank: (\d+)", log)[0])

    usual = threads(1)
    assert threads(1, OMP_PROC_BIND="true", OMP_PLACES="threads") == usual
    assert threads(2) == max(1, usual // 2)
    assert threads(2, OMP_NUM_THREADS="5") == 5
    assert threads(2, "--threads", 3, OMP_NUM_THREADS="5") == 3


def test_a_pinned_rank_is_warned_of(mpi: Ranks, chain: Path) -> None:
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("one core")
    assert (
        "--bind-to none"
        in mpi.run(mpi.command(1, chain, "--json", binding="hwthread"))["warnings"][0]
    )


def test_killed_ranks_resume(mpi: Ranks) -> None:
    np.save("w.npy", np.random.default_rng(1).uniform(1, 1e4, (1400, 1400)).astype("f4"))
    flags = [
        "w.npy",
        "--type",
        "f32",
        "--device",
        "cpu",
        "--resume",
        "--checkpoint-every",
        0,
        "--out",
    ]
    mpi(4, *flags, "unbroken.bin")
    with subprocess.Popen(mpi.command(4, *flags, "d.bin"), stderr=subprocess.DEVNULL) as launcher:
        while not list(Path().glob("d.bin.resume/*round[2-7]")):
            assert launcher.poll() is None
            time.sleep(0.001)
        tasks = Path(f"/proc/{launcher.pid}/task").glob("*/children")
        children = [int(pid) for task in tasks for pid in task.read_text().split()]
        os.kill(children[-1], signal.SIGKILL)
        assert launcher.wait(timeout=60) != 0
    assert "number" in mpi(2, *flags, "d.bin", status=2)["error"]
    assert mpi(4, *flags, "d.bin")["resumed"]["rounds"] > 0
    assert Path("d.bin").read_bytes() == Path("unbroken.bin").read_bytes()
