"""Output paths, full disks, signals and terminals."""

import contextlib
import fcntl
import json
import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest


@pytest.fixture
def slow_graph(apsp):
    """Takes many seconds with SLOW_FLAGS."""
    apsp("generate", "random", 15000, "--degree", 40, "--out", "slow.gr")
    return "slow.gr"


SLOW_FLAGS = ["--method", "search", "--threads", 1]


@contextlib.contextmanager
def running(command, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_unnamed_output(process, least_bytes=0):
    while process.poll() is None:
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                if os.readlink(link).endswith("(deleted)") and link.stat().st_size >= least_bytes:
                    return
        time.sleep(0.01)
    pytest.fail("the program ended first")


@pytest.mark.parametrize(
    ("out", "names"),
    [("absent/d.bin", "create that folder"), (".", "a folder"), ("new/", "a folder")],
)
def test_a_bad_path_is_found_before_the_input_is_read(apsp, out, names):
    assert names in apsp.error("absent.gr", "--out", out)


def test_inputs_are_never_overwritten(apsp, chain):
    before = chain.read_text()
    os.symlink(chain, "soft.csv")
    os.link(chain, "hard.csv")
    Path("list").write_text("a\n")
    for out in (chain, "./chain.csv", "soft.csv", "hard.csv"):
        assert "destroy an input" in apsp.error(chain, "--out", out)
    assert "destroy an input" in apsp.error(chain, "--from", "@list", "--labels", "list")
    with open(chain) as stream:
        assert "destroy an input" in apsp.error("-", "--out", chain, stdin=stream)
    assert chain.read_text() == before


def test_outputs_do_not_share_a_file(apsp, chain):
    assert "two outputs" in apsp.error(chain, "--out", "x", "--labels", "./x")
    assert "standard output" in apsp.error(chain, "--out", "-")
    assert "two outputs" in apsp(chain, "--out", "-", "--labels", "/dev/stdout", status=2).stderr


def test_standard_output_holds_the_file_alone(apsp, chain):
    apsp(chain, "--out", "d.bin")
    piped = apsp(chain, "--out", "/dev/stdout", text=False)
    assert piped.stdout == Path("d.bin").read_bytes() and b"diameter" in piped.stderr
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        apsp(chain, "--labels", "/dev/stdout", stdout=log)
    assert Path("log").read_text() == "earlier\na\nb\nc\n"
    assert apsp.json(chain, "--out", "/dev/null")["diameter"] == 3


@pytest.mark.parametrize("out", ["d.bin", "d.csv"])
def test_a_failed_write_changes_nothing(apsp, out):
    apsp("generate", "grid", "30x30", "--out", "g.gr")
    for name in (out, "labels"):
        Path(name).write_text("old")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    flags = ["--out", out, "--labels", "labels"]
    assert out in apsp.error("g.gr", *flags, status=4, preexec_fn=limit_file_size)
    assert sorted(os.listdir()) == sorted(["g.gr", out, "labels"])
    assert Path(out).read_text() == Path("labels").read_text() == "old"


def test_full_device(apsp, chain):
    assert "no space" in apsp.error(chain, "--out", "/dev/full", status=4)
    with open("/dev/full", "w") as full:
        assert "no space" in apsp(chain, stdout=full, status=4).stderr


def test_disk_space_is_checked_first(apsp):
    Path("wide.gr").write_text("p sp 5000000 0\n")
    message = apsp.error("convert", "wide.gr", "--out", "w.npy", status=4)
    assert "needs 90.9 TiB" in message and "is free" in message


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_old_file(apsp, slow_graph, how):
    Path("d.bin").write_text("old")
    with running(apsp.command(slow_graph, *SLOW_FLAGS, "--out", "d.bin", "--json")) as process:
        wait_for_unnamed_output(process, least_bytes=1)
        process.send_signal(how)
        output, _ = process.communicate(timeout=30)
    if how != signal.SIGKILL:
        assert (process.returncode, json.loads(output)) == (130, {"error": "interrupted"})
    assert sorted(os.listdir()) == ["d.bin", slow_graph] and Path("d.bin").read_text() == "old"


def test_interrupt_while_waiting_for_input(apsp):
    with running(apsp.command("-", "--out", "d.bin", "--json"), stdin=subprocess.PIPE) as process:
        wait_for_unnamed_output(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 130
        assert json.load(process.stdout) == {"error": "interrupted"}
    assert not os.listdir()


def test_interrupt_while_waiting_for_a_reader(apsp):
    with running(apsp.command("generate", "grid", "1000x1000")) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 130


def test_terminal_shows_progress_with_time_left(apsp, slow_graph, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    with running(apsp.command(slow_graph, *SLOW_FLAGS), stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b" left" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"interrupted" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"%" in shown and b"\r\x1b[Kapsp: interrupted" in shown


def test_no_binary_on_a_terminal(apsp, chain):
    screen, terminal = pty.openpty()
    assert "garble" in apsp(chain, "--out", "-", stdout=terminal, status=2).stderr
    os.close(terminal)
    os.close(screen)


def finish_after(apsp, chain, change, *flags, **options):
    """The error of a run in whose course `change` is made, once the outputs are open."""
    os.mkfifo("late.csv")
    with running(apsp.command("late.csv", *flags, "--json"), **options) as process:
        with open("late.csv", "w") as pipe:
            change()
            pipe.write(chain.read_text())
        output, _ = process.communicate(timeout=60)
    assert process.returncode == 4
    return json.loads(output)["error"]


def test_a_finished_file_that_cannot_have_its_name_is_kept(apsp, chain):
    flags = ["--out", "d.bin", "--labels", "labels"]
    message = finish_after(apsp, chain, lambda: os.mkdir("d.bin"), *flags)
    assert apsp.json(message.rpartition(" kept as ")[2])["diameter"] == 3
    assert Path("labels").read_text() == "a\nb\nc\n"


def test_a_finished_file_outlives_its_folder(apsp, chain):
    os.mkdir("gone")
    os.mkdir("temporary")
    environment = os.environ | {"TMPDIR": "temporary"}
    flags = ["--out", "gone/d.bin"]
    message = finish_after(apsp, chain, lambda: os.rmdir("gone"), *flags, env=environment)
    (kept,) = Path("temporary").iterdir()
    assert message.endswith(f"kept as {kept}") and apsp.json(kept)["diameter"] == 3


def test_runs_on_two_hosts_do_not_share_a_checkpoint(apsp, slow_graph, on_nfs):
    command = [*on_nfs, *apsp.command(slow_graph, *SLOW_FLAGS, "--resume", "--out", "d.bin")]
    for _ in ("with no checkpoint yet", "with the last one's"):
        with running(command) as one, running(command) as other:
            while one.poll() is None and other.poll() is None:
                time.sleep(0.01)
            loser, winner = (one, other) if other.poll() is None else (other, one)
            assert loser.returncode == 2 and b"another run is using" in loser.stderr.read()
            while not Path("d.bin.resume/plan").exists():
                assert winner.poll() is None
                time.sleep(0.01)


def test_a_run_leaves_the_folder_of_one_that_has_just_begun(apsp, chain):
    os.mkdir("d.bin.resume")
    Path("d.bin.resume/plan.partial").touch()
    with open("d.bin.resume/lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        apsp(chain, "--out", "d.bin")
        assert "another run" in apsp.error(chain, "--out", "d.bin", "--resume")
        assert sorted(os.listdir("d.bin.resume")) == ["lock", "plan.partial"]
    apsp(chain, "--out", "d.bin")
    assert not Path("d.bin.resume").exists()


@pytest.mark.parametrize("closed", [[1], [2], [0, 1, 2]])
def test_closed_streams_send_nothing_into_files(apsp, closed):
    Path("g.csv").write_text("from,to\nNULL,x\n")
    assert "warning" in apsp("g.csv", "--out", "open.bin", "--labels", "open.csv").stderr
    command = apsp.command("g.csv", "--out", "shut.bin", "--labels", "shut.csv")
    subprocess.run(command, preexec_fn=lambda: [os.close(stream) for stream in closed])
    for kind in "bin", "csv":
        assert Path(f"shut.{kind}").read_bytes() == Path(f"open.{kind}").read_bytes()


def test_a_loop_of_links_is_an_error(apsp, chain):
    os.symlink("there.csv", "here.csv")
    os.symlink("here.csv", "there.csv")
    for arguments in ["here.csv", "--out", "d.bin"], [chain, "--out", "here.csv"]:
        assert "symbolic links" in apsp.error(*arguments)


def test_a_lack_of_space_is_found_before_planning(apsp):
    Path("g.gr").write_text("p sp 3000000 0\n")
    done = apsp("g.gr", "--out", "d.bin", "--verbose", status=4)
    assert "d.bin" in done.stderr and "chose" not in done.stderr
