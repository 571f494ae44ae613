"""The command on a GPU. These tests skip where there is none."""

import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from test_turns import Town, table_in

METHODS = ["dense", "sparse", "search"]


@pytest.fixture
def card_bytes(apsp):
    gpus = apsp.json("devices")["gpus"]
    if not gpus:
        pytest.skip("no GPU")
    return gpus[0]["memory_bytes"]


pytestmark = pytest.mark.usefixtures("card_bytes")


@pytest.mark.parametrize("method", METHODS)
def test_both_devices_save_the_same_matrix(apsp, method):
    apsp("generate", "grid", "70x61", "--out", "grid.gr")
    apsp("grid.gr", "--device", "cpu", "--method", "search", "--out", "cpu.bin")
    answer = apsp.json("grid.gr", "--device", "cuda", "--method", method, "--out", "cuda.bin")
    assert (answer["device"], answer["method"]) == ("cuda", method)
    assert 0 < answer["seconds"]["kernels"] < answer["seconds"]["solve"]
    assert np.array_equal(np.load("cuda.bin"), np.load("cpu.bin"))
    assert answer["diameter"] == np.load("cpu.bin").max()


@pytest.mark.parametrize("method", METHODS)
def test_offsets_past_32_bits(apsp, card_bytes, method):
    """Over 46,341 vertices, so the matrix has more entries than an int can count."""
    if card_bytes < 11 << 30:
        pytest.skip("the GPU is too small")
    apsp("generate", "grid", "216x216", "--out", "grid.gr")
    rows = ["grid.gr", "--from", "1,23000,46100,46656"]
    apsp(*rows, "--device", "cpu", "--method", "search", "--out", "cpu.bin")
    apsp(*rows, "--device", "cuda", "--method", method, "--out", "cuda.bin")
    assert np.array_equal(np.load("cuda.bin"), np.load("cpu.bin"))


@pytest.mark.parametrize("method", METHODS)
def test_turns(apsp, method):
    town = Town(7, least=1)
    on_gpu = *town.flags, "--device", "cuda", "--method", method
    apsp(*on_gpu, "--out", "d.csv", "--long")
    assert np.array_equal(table_in("d.csv", town.n), town.distances())
    found, expected = (
        {
            each["vertex"]: each["value"]
            for each in apsp.json("centrality", *flags, "-m", "betweenness")["betweenness"]
        }
        for flags in (on_gpu, (*town.flags, "--device", "cpu"))
    )
    assert found == pytest.approx(expected)


def test_a_matrix_too_large_is_refused_with_the_numbers(apsp):
    Path("huge.gr").write_text("p sp 3000000 1\na 1 2 5\n")
    message = apsp.error("huge.gr", "--device", "cuda", "--method", "dense", status=4)
    assert len(re.findall(r"\d [MGT]i?B", message)) >= 2


def test_ctrl_c_stops_the_kernels_within_a_second(apsp):
    apsp("generate", "random", "30000", "--out", "random.gr")
    flags = ["--device", "cuda", "--method", "dense", "--type", "f64", "--verbose"]
    with subprocess.Popen(apsp.command("random.gr", *flags), stderr=subprocess.PIPE) as process:
        assert any(b"chose dense on cuda" in line for line in process.stderr)
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        # It prints once it has stopped. Closing the context waits for other users of the card.
        sent = time.monotonic()
        process.stderr.readline()
        assert time.monotonic() - sent < 1
        assert process.wait() == 130
