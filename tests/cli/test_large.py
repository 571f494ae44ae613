"""Matrices past memory, and runs that are killed and resumed."""

import json
import os
import random
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

MIB = 1 << 20
CPU = ["--device", "cpu", "--threads", 2]
EVERY_STEP = ["--resume", "--checkpoint-every", 0]


def limit_file_size(size: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def run_and_weigh(apsp: Any, *arguments: object, may_refuse: bool = False) -> tuple[str, int]:
    """The log and the peak resident bytes. A child of this large process would inherit its peak."""
    weigh = (
        "import os, sys; child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ);"
        "_, status, usage = os.wait4(child, 0); print(usage.ru_maxrss);"
        "sys.exit(os.waitstatus_to_exitcode(status))"
    )
    command = [sys.executable, "-S", "-c", weigh, *apsp.command(*arguments, "-q", "-v")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    refused = done.returncode == 4 and "raise --memory" in done.stderr
    assert done.returncode == 0 or (may_refuse and refused), done.stderr
    return done.stderr, int(done.stdout.split()[-1]) * 1024


def same_files(a: str, b: str) -> bool:
    return Path(a).read_bytes() == Path(b).read_bytes()


@pytest.mark.usefixtures("limited")
@pytest.mark.parametrize("flags", [[], ["--zeros", "missing"]])
def test_a_matrix_larger_than_memory(apsp: Any, flags: list[str]) -> None:
    apsp("generate", "complete", 3001, "--max-weight", 10**8, "--out", "w.npy")
    apsp("w.npy", *CPU, *flags, "--out", "whole.bin")
    os.mkdir("tiles")
    limits = ["--memory", "28M", "--scratch", "tiles"]
    log, peak = run_and_weigh(apsp, "w.npy", *CPU, *flags, *limits, "--out", "tiled.bin")
    assert re.search("chose .* in a file", log)
    assert peak <= 28 * MIB < os.path.getsize("w.npy")
    assert same_files("whole.bin", "tiled.bin") and not os.listdir("tiles")


@pytest.mark.usefixtures("limited")
def test_a_core_too_large_to_close_in_memory(apsp: Any) -> None:
    apsp("generate", "random", 3600, "--degree", 10, "--max-weight", 10**12, "--out", "g.gr")
    flags = ["g.gr", *CPU, "--method", "sparse", "--from", ",".join(map(str, range(1, 3600, 23)))]
    apsp(*flags, "--out", "whole.bin")
    log, peak = run_and_weigh(apsp, *flags, "--memory", "44M", "--out", "tiled.bin")
    assert "relaxes the core" in log and peak <= 44 * MIB
    assert same_files("whole.bin", "tiled.bin")


@pytest.mark.usefixtures("limited")
@pytest.mark.parametrize(
    ("side", "command"),
    [
        (36, "solve --method dense --out x.bin"),
        (40, "heatmap --method dense --size 160 --out x.png"),
        (36, "centrality --method dense --measure closeness,betweenness --direction in -o x.csv"),
        (36, "solve --method search --out x.csv --predecessors x.npy"),
        (60, "stats --method sparse"),
        (60, "solve --method sparse --out x.bin"),
        (60, "solve --method search --unweighted --out x.bin"),
    ],
)
def test_the_limit_is_kept_or_refused(apsp: Any, side: int, command: str) -> None:
    apsp("generate", "grid", f"{side}x{side}", "--max-weight", 10**12, "--out", "g.gr")
    name, *flags = command.split()
    arguments = [name, "g.gr", *flags, "--device", "cpu", "--threads", 16]
    _, unlimited = run_and_weigh(apsp, *arguments)
    files = {path: path.read_bytes() for path in Path().glob("x.*")}
    limits = [17, 22, 27, 32]
    assert unlimited > limits[1] * MIB
    for limit in limits:
        _, peak = run_and_weigh(apsp, *arguments, "--memory", f"{limit}M", may_refuse=limit < 32)
        assert peak <= limit * MIB
        assert all(path.read_bytes() == content for path, content in files.items())


@pytest.mark.usefixtures("limited")
def test_no_room_for_tiles(apsp: Any) -> None:
    Path("wide.gr").write_text("p sp 4000 0\n")
    flags = ["--method", "dense", *CPU, "--memory", "24M", "--scratch", "."]
    message = apsp.error("wide.gr", *flags, status=4, preexec_fn=limit_file_size(MIB))
    assert "--scratch" in message and os.listdir() == ["wide.gr"]
    Path("wide.gr").write_text("p sp 5000000 0\n")
    message = apsp.error("wide.gr", "--method", "dense", *CPU, status=4)
    assert "tiles need 45.5 TiB" in message and "--scratch" in message
    assert "folder" in apsp.error("wide.gr", "--scratch", "absent")


def kill_when(command: list[str], ready: Callable[[], bool], delay: float = 0) -> bool:
    """Whether the run was killed before it could end."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not ready():
            time.sleep(0.001)
        time.sleep(delay)
        process.kill()
    return process.returncode != 0 and Path("d.bin.resume").exists()


def saved_rounds() -> int:
    names = [path.name.rpartition("round")[2] for path in Path().glob("d.bin.resume/tiles-*")]
    return max((int(name) for name in names if name.isdigit()), default=0)


def saved_rows(rows: int, entry_bytes: int) -> int:
    try:
        start = 4096 + rows * rows * entry_bytes
        return int(np.count_nonzero(np.fromfile("d.bin.resume/rows", "u8", rows, offset=start)))
    except (FileNotFoundError, ValueError):
        return 0


@pytest.mark.parametrize("seed", range(2))
def test_killed_between_rounds_or_within_them(apsp: Any, seed: int) -> None:
    """In floats, where an update applied twice would change bits."""
    draw = random.Random(seed)
    np.save("w.npy", np.random.default_rng(seed).uniform(1, 1e4, (2100, 2100)).astype("f4"))
    flags = ["w.npy", *CPU, "--method", "dense", "--type", "f32", *EVERY_STEP, "--out"]
    assert apsp.json(*flags, "unbroken.bin")["resumed"] == {"rounds": 0, "rows": 0}
    command = apsp.command(*flags, "d.bin")
    assert kill_when(command, Path("d.bin.resume/plan").exists, draw.uniform(0, 0.02))
    assert kill_when(command, lambda: saved_rounds() > seed, draw.uniform(0, 0.02))
    assert apsp.json(*flags, "d.bin", "--memory", "8G")["resumed"]["rounds"] > seed
    assert same_files("unbroken.bin", "d.bin")
    assert sorted(os.listdir()) == ["d.bin", "unbroken.bin", "w.npy"]


@pytest.fixture
def killed(apsp: Any) -> list[object]:
    """The flags of a run that was killed with some of its rows written."""
    apsp("generate", "grid", "60x60", "--out", "g.gr")
    flags: list[object] = ["g.gr", "--method", "search", "--threads", 1, "--out", "d.bin"]
    assert kill_when(apsp.command(*flags, *EVERY_STEP), lambda: saved_rows(3600, 4) > 0)
    return flags


def test_killed_among_the_rows(apsp: Any, killed: list[object]) -> None:
    expected = apsp.json(*killed[:-1], "unbroken.bin")
    saved = saved_rows(3600, 4)
    with open("d.bin.resume/rows", "r+b") as rows:  # as a power cut may leave it
        rows.seek(4096 + 3600 * 4 * 7)
        rows.write(bytes(64))
    found = apsp.json(*killed, "--resume")
    assert found["resumed"] == {"rounds": 0, "rows": saved - 1}
    assert all(found[key] == expected[key] for key in ("diameter", "reachable_pairs"))
    assert same_files("unbroken.bin", "d.bin") and not Path("d.bin.resume").exists()


def test_another_run_is_refused_and_nothing_is_lost(apsp: Any, killed: list[object]) -> None:
    saved = saved_rows(3600, 4)
    for other in (["--cutoff", 5], ["--type", "i64"], ["--from", 1], ["--device", "cpu"]):
        assert "different options" in apsp.error(*killed, *other, "--resume")
    assert "different graph" in apsp.error(*killed, "--unweighted", "--resume")
    assert "add --resume" in apsp.error(*killed, "--checkpoint-every", 5)
    assert "unfinished run" in apsp.json(*killed, "--from", 1)["warnings"][0]
    graph = Path("g.gr").read_text()
    Path("g.gr").write_text(graph.rstrip() + "0\n")
    assert "different graph" in apsp.error(*killed, "--resume")
    Path("g.gr").write_text(graph)
    plan = Path("d.bin.resume/plan")
    plan.write_text(plan.read_text()[:-9])
    assert "damaged" in apsp.error(*killed, "--resume")
    assert saved_rows(3600, 4) == saved


def test_a_full_disk_keeps_the_checkpoint(apsp: Any, killed: list[object]) -> None:
    saved = saved_rows(3600, 4)
    full = limit_file_size(4096 + 3600 * 4 * saved)
    assert "d.bin" in apsp.error(*killed, "--resume", status=4, preexec_fn=full)
    assert json.loads(apsp(*killed, "--resume", "--json").stdout)["resumed"]["rows"] == saved
    assert apsp.json("d.bin")["reachable_pairs"] == 3600 * 3599


@pytest.mark.usefixtures("limited")
def test_a_plan_that_no_longer_fits_is_named(apsp: Any) -> None:
    apsp("generate", "grid", "45x45", "--max-weight", 10**12, "--out", "g.gr")
    flags = ["g.gr", *CPU, "--method", "dense", *EVERY_STEP, "--out", "d.bin"]
    assert kill_when(apsp.command(*flags), Path("d.bin.resume/plan").exists)
    assert "delete d.bin.resume" in apsp.error(*flags, "--memory", "24M", status=4)


def test_resume_needs_a_result_file(apsp: Any, chain: Path) -> None:
    for flags in ([], ["--out", "d.csv"], ["--out", "/dev/null"]):
        assert "--out" in apsp.error(chain, "--resume", *flags)
    assert "no checkpoint" in apsp(chain, "--resume", "--out", "d.bin").stdout
    assert "already solved" in apsp.error("d.bin", "--resume", "--out", "e.bin")


def test_a_damaged_snapshot_is_solved_again(apsp: Any) -> None:
    apsp("generate", "complete", 2100, "--out", "w.npy")
    flags = ["w.npy", *CPU, "--method", "dense", *EVERY_STEP, "--out"]
    apsp(*flags, "unbroken.bin")
    assert kill_when(apsp.command(*flags, "d.bin"), lambda: saved_rounds() > 0)
    for snapshot in Path("d.bin.resume").glob("tiles-*round[0-9]*"):
        with snapshot.open("r+b") as file:
            file.seek(snapshot.stat().st_size // 3)
            file.write(bytes(16))
    plan = Path("d.bin.resume/plan")
    whole = plan.read_text()
    plan.write_text(re.sub(r"(?m)^([a-z-]+ )\d", r"\g<1>77", whole, count=1))
    assert "damaged" in apsp.error(*flags, "d.bin")
    plan.write_text(whole)
    assert apsp.json(*flags, "d.bin")["resumed"]["rounds"] == 0
    assert same_files("unbroken.bin", "d.bin")


@pytest.mark.usefixtures("limited")
@pytest.mark.parametrize(
    ("command", "limit", "may_refuse"),
    [
        ("stats range.txt --threads 4", 20, True),
        ("stats range.txt --threads 8", 72, False),
        ("solve names.txt --from @few.txt --long --out /dev/null", 36, False),
        ("nearest names.txt --count 200 --json", 36, True),
        ("solve line.txt", 24, True),
        ("stats line.txt --format dot", 24, True),
        ("centrality w.npy --measure harmonic --min-weight 9 --from 5", 48, False),
    ],
)
def test_the_limit_holds_whatever_takes_the_memory(
    apsp: Any, command: str, limit: int, may_refuse: bool
) -> None:
    names = [f"{v}{'n' * 3000}" for v in range(700)]
    texts = {
        "range.txt": lambda: "".join(f"{v} {v + 1} 1e{v * 7 % 599 - 300}\n" for v in range(900)),
        "names.txt": lambda: "".join(f"{name} {names[0]}\n{names[0]} {name}\n" for name in names),
        "few.txt": lambda: "\n".join(names[:12]),
        "line.txt": lambda: "graph { a -- " + "z" * (25 * MIB) + " }",
    }
    for name, text in texts.items():
        if name in command:
            Path(name).write_text(text())
    if "w.npy" in command:
        apsp("generate", "complete", 1600, "--out", "w.npy")
    flags = ["--device", "cpu", "--memory", f"{limit}M"]
    _, peak = run_and_weigh(apsp, *command.split(), *flags, may_refuse=may_refuse)
    assert peak <= limit * MIB


@pytest.mark.usefixtures("limited")
def test_threads_change_no_bit_of_floats_in_tiles(apsp: Any) -> None:
    np.save("w.npy", np.random.default_rng(5).uniform(0.5, 900, (1200, 1200)))
    flags = ["w.npy", "--device", "cpu", "--method", "dense", "--memory", "25M", "--verbose"]
    for threads in 1, 2, 3:
        assert "tiles" in apsp(*flags, "--threads", threads, "--out", f"{threads}.bin").stderr
        assert same_files("1.bin", f"{threads}.bin")


@pytest.mark.usefixtures("limited")
def test_the_plan_leaves_room_for_a_heatmap(apsp: Any) -> None:
    apsp("generate", "grid", "36x36", "--max-weight", 10**12, "--out", "g.gr")
    flags = ["heatmap", "g.gr", *CPU, "--method", "dense", "--size", 700]
    log, peak = run_and_weigh(apsp, *flags, "--memory", "46M", "--out", "x.npy")
    assert re.search("chose .* tiles", log) and peak <= 46 * MIB
