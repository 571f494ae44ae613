"""What the shell and the environment allow: threads and address space."""

import os
import resource
from pathlib import Path

import numpy as np
import pytest

MIB = 1 << 20


def under(**limits):
    def apply():
        for name, most in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))

    return {"preexec_fn": apply}


def cores(apsp, **options):
    return apsp.json("devices", **options)["cpu"]["cores"]


def test_omp_num_threads_is_the_default_thread_count(apsp, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    usual = cores(apsp)
    assert 1 <= usual <= len(os.sched_getaffinity(0))
    counts = {"5": 5, " 3,2": 3, "99999": 1024, "": usual, "0": usual, "x": usual}
    for text, count in counts.items():
        assert cores(apsp, env=os.environ | {"OMP_NUM_THREADS": text}) == count
    assert cores(apsp, env=os.environ | {"OMP_PROC_BIND": "true", "OMP_PLACES": "cores"}) == usual
    one = {min(os.sched_getaffinity(0))}
    assert cores(apsp, preexec_fn=lambda: os.sched_setaffinity(0, one)) == 1


@pytest.mark.usefixtures("limited")
def test_a_run_that_can_create_no_thread_gives_the_same_bytes(apsp):
    if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        pytest.skip("the limit on stacks cannot be raised")
    apsp("generate", "complete", 1500, "--max-weight", 10**8, "--out", "w.npy")
    flags = ["w.npy", "--device", "cpu", "--threads", 3]
    apsp(*flags, "--out", "usual.bin")
    # Each new thread would have a stack of this size.
    no_threads = under(STACK=1 << 40, AS=1 << 36)
    for more in [], ["--checkpoint-every", 0]:
        apsp(*flags, *more, "--out", "alone.bin", **no_threads)
        assert Path("alone.bin").read_bytes() == Path("usual.bin").read_bytes()


@pytest.mark.usefixtures("limited")
@pytest.mark.parametrize("limit", ["AS", "DATA"])
def test_a_limit_on_address_space_is_planned_for(apsp, limit):
    n = 5000  # whose matrix of doubles is 190 MiB
    Path("ring.txt").write_text("".join(f"{i} {(i + 1) % n} 1\n" for i in range(n)))
    tight = under(**{limit: 160 * MIB})
    assert cores(apsp, env=os.environ | {"OMP_NUM_THREADS": "64"}, **tight) == 1
    flags = ["--device", "cpu", "--type", "f64", "--threads", 64]
    apsp("ring.txt", *flags, "--out", "dist.bin", **tight)
    assert (np.load("dist.bin", mmap_mode="r")[7] == (np.arange(n) - 7) % n).all()
    Path("huge.gr").write_text("p sp 100000000 0\n")
    assert "of address space is left; raise ulimit" in apsp.error("huge.gr", status=4, **tight)
