"""Inputs that another program changes while they are in use."""

import os
import subprocess
from pathlib import Path

import pytest


def run_and_change(apsp, arguments, change):
    """The run has opened its input by the time that it waits for its list of rows."""
    os.mkfifo("rows")
    command = apsp.command(*arguments, "--from", "@rows", "--quiet")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        with open("rows", "w") as rows:
            change()
            rows.write("3\n250\n")
        return process.wait(100), process.stderr.read()


def overwrite(name):
    with open(name, "r+b") as file:
        file.seek(-2000, os.SEEK_END)
        file.write(b"\1\0\0\0" * 8)


@pytest.fixture
def matrix(apsp):
    apsp("generate", "complete", 300, "--out", "w.npy")
    os.utime("w.npy", (0, 0))  # The clock of files may be coarse.
    return "w.npy"


@pytest.mark.parametrize("change", [overwrite, lambda name: os.truncate(name, 200)])
@pytest.mark.parametrize("command", ["solve", "stats", "nearest --count 2"])
def test_a_mapped_matrix_that_changes_gives_no_answer(apsp, matrix, change, command):
    arguments = [*command.split(), matrix, "--out", "x.csv"]
    status, message = run_and_change(apsp, arguments, lambda: change(matrix))
    assert status == 2 and "w.npy was changed" in message
    assert not Path("x.csv").exists()


def test_a_matrix_that_is_replaced_stays_as_it_was_read(apsp, matrix):
    apsp(matrix, "--from", "3,250", "--out", "before.csv")
    apsp("generate", "complete", 20, "--out", "new.npy")
    arguments = [matrix, "--out", "after.csv"]
    assert run_and_change(apsp, arguments, lambda: os.replace("new.npy", matrix)) == (0, "")
    assert Path("after.csv").read_text() == Path("before.csv").read_text()
