"""Threads, signals and forks. What could hang or crash runs in a process of its own."""

import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import apsp

PRELUDE = """
import os, signal, sys, threading, time
import numpy as np
import apsp

# A shell starts its background jobs with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
rng = np.random.default_rng(1)

def expander(n):
    return apsp.read((np.repeat(np.arange(n), 8), rng.integers(0, n, 8 * n), rng.random(8 * n)))

def endless(**options):
    '''Takes far longer than any test waits.'''
    apsp.stats(large, method="search", **options)

large = expander(100_000)
"""


def run(code):
    program = PRELUDE + textwrap.dedent(code)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return done.stdout.decode().split()


def test_a_process_that_can_create_no_thread_goes_on():
    assert run("""
        import ctypes
        small = (np.arange(3000), np.roll(np.arange(3000), 1), np.ones(3000))
        libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(128)
        libc.pthread_attr_init(attributes)
        libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(1 << 60))
        assert libc.pthread_setattr_default_np(attributes) == 0
        try:
            threading.Thread().start()
        except RuntimeError:
            print(int(apsp.stats(apsp.read(small), threads=200, device="cpu").diameter))
    """) == ["2999"]


def test_ctrl_c_interrupts_and_the_next_call_works():
    # The timer is a Python thread, so it fires only if the GIL is free.
    assert run("""
        for _ in range(2):
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            try:
                endless()
            except KeyboardInterrupt:
                print("stopped", apsp.solve([(0, 1, 5)])[0, 1])
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            print("as-before")
    """) == ["stopped", "5", "stopped", "5", "as-before"]


def test_ctrl_c_interrupts_a_wait_for_a_pipe():
    assert run("""
        silent, _ = os.pipe()
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            apsp.read(f"/dev/fd/{silent}")
        except KeyboardInterrupt:
            print("stopped")
    """) == ["stopped"]


def test_a_programs_own_handlers_decide():
    assert run("""
        def note(*_):
            print("noted")
            signal.setitimer(signal.ITIMER_REAL, 0.2)
        def give_up(*_):
            raise TimeoutError
        signal.signal(signal.SIGINT, note)
        signal.signal(signal.SIGALRM, give_up)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            endless()
        except TimeoutError:
            print("timed-out")
    """) == ["noted", "timed-out"]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_solve_fork_solve(device):
    if device == "cuda" and (why := apsp.devices().why_no_gpu):
        pytest.skip(why)
    # A child cannot use its parent's CUDA context, so it must fall back on the CPU. Its graph is
    # large enough for the planner to want the GPU.
    assert run(f"""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        weights = rng.integers(1, 99, (2, 2)).repeat(n := {1500 if device == "cuda" else 200}, 0)
        weights = weights.repeat(n, 1)
        first = apsp.solve(weights, threads=4, device="{device}")
        if (child := os.fork()) == 0:
            signal.alarm(60)
            os._exit(int((apsp.solve(weights, threads=4) != first).any()))
        print(os.waitpid(child, 0)[1], (apsp.solve(weights, threads=4) == first).all())
    """) == ["0", "True"]


def test_the_program_may_end_while_a_daemon_thread_solves():
    assert run("""
        def forever():
            while True:
                apsp.solve(small, progress=lambda *_: started.set())
        small, started = expander(300), threading.Event()
        threading.Thread(target=forever, daemon=True).start()
        print(started.wait(60))
    """) == ["True"]


def test_threads_share_a_graph_and_a_saved_result(random_weights, closure, tmp_path):
    weights = random_weights(120)
    graph, expected = apsp.read(weights), closure(weights)
    apsp.save(graph, tmp_path / "dist.bin")
    saved = apsp.load(tmp_path / "dist.bin")

    def row(i):
        return apsp.solve(saved if i % 2 else graph, rows=[i])[0]

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(row, range(120))), expected)


def test_progress_comes_on_the_calling_thread_and_may_raise(random_weights):
    weights, seen = random_weights(400), []
    apsp.solve(weights, progress=lambda *told: seen.append((*told, threading.get_ident())))
    assert "solving" in {stage for stage, _, _ in seen}
    assert all(0 <= done <= 1 and thread == threading.get_ident() for _, done, thread in seen)
    with pytest.raises(ZeroDivisionError):
        apsp.solve(weights, progress=lambda *_: 1 / 0)


def test_a_progress_bar_shows_on_request(random_weights, capsys):
    weights = random_weights(400)
    apsp.solve(weights, progress=False)
    assert capsys.readouterr() == ("", "")
    apsp.solve(weights, progress=True)
    out, bar = capsys.readouterr()
    assert out == "" and f"solving [{'#' * 30}] 100%" in bar and bar.endswith("\n")


def test_a_lack_of_memory_is_an_exception():
    with pytest.raises(apsp.ResourceError, match="raise memory="):
        apsp.solve(np.ones((50, 50)), memory=1 << 20)


def test_importing_needs_numpy_alone():
    heavy = "{'scipy', 'pandas', 'networkx', 'igraph', 'torch', 'cupy'}"
    assert run(f"print(len({heavy} & set(sys.modules)))") == ["0"]
    assert apsp.devices().cores <= os.cpu_count()
