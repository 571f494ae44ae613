"""Real mounts in a namespace of the test's own, and cgroups mocked by files mounted there."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

MIB = 1 << 20


@pytest.fixture
def contained(apsp):
    """Runs the shell's line `mounts`, then the command. Gives its JSON."""
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    trial = [*unshare, "mount -t tmpfs none /sys/fs/cgroup"]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode != 0:
        pytest.skip("this user may not mount in a namespace")

    def run(mounts, *arguments, status=0):
        line = f"{mounts} && exec {shlex.join(apsp.command(*arguments, '--json'))}"
        done = subprocess.run([*unshare, line], capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    return run


def cgroup(files):
    """The mounts that put the command in a cgroup of version 2 with these files."""
    Path("group").mkdir(exist_ok=True)
    Path("membership").write_text("0::/\n")
    for name, text in files.items():
        Path("group", name).write_text(f"{text}\n")
    return "mount --bind group /sys/fs/cgroup && mount --bind membership /proc/$$/cgroup"


def test_a_quota_limits_the_threads(contained, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    for quota, cores in ("max", len(os.sched_getaffinity(0))), (50_000, 1):
        assert contained(cgroup({"cpu.max": f"{quota} 100000"}), "devices")["cpu"]["cores"] == cores


def test_tiles_in_a_tmpfs_count_as_memory(apsp, contained):
    apsp("generate", "grid", "60x60", "--out", "g.gr")
    os.mkdir("shm")
    mounts = cgroup({"memory.high": 164 * MIB, "memory.stat": f"anon 0\nshmem {100 * MIB}"})
    flags = ["g.gr", "--device", "cpu", "--method", "dense", "--type", "f64", "--scratch", "shm"]
    message = contained(mounts + " && mount -t tmpfs none shm", *flags, status=4)["error"]
    assert "only 64" in message and "name a larger disk" in message


def test_an_output_that_is_a_mount_point_is_found_before_the_input_is_read(contained):
    Path("on_host").write_text("old")
    Path("d.bin").touch()
    os.symlink("d.bin", "link.bin")
    for out in "d.bin", "link.bin":
        found = contained("mount --bind on_host d.bin", "absent.gr", "--out", out, status=2)
        assert "mount its folder instead" in found["error"]
    assert Path("on_host").read_text() == "old"


@pytest.mark.usefixtures("limited")
def test_an_output_needs_no_proc(apsp, contained, chain):
    contained("mount -t tmpfs none /proc", chain, "--out", "d.bin")
    assert apsp.json("d.bin")["diameter"] == 3
