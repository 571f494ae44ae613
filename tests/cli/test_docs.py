"""The manual and --help stay true: their commands run and print what is shown, their links lead
somewhere, and their flags are the program's."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from test_mpi import LAUNCH

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# A line that starts the command, and is neither a benchmark nor a batch script.
CALL = re.compile(r"^(build/apsp|apsp|mpirun) ", re.M)
FLAG = re.compile(r"--[a-z][a-z-]*")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S)


def commands(apsp):
    listing = apsp("--help").stdout.split("Commands")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+) ", listing, re.M)


@pytest.fixture
def shell(apsp, datasets, monkeypatch):
    """Runs a line as typed at the top of a built checkout, but on small grids."""
    shutil.copytree(datasets, "datasets")
    Path("build").mkdir()
    Path("build/apsp").symlink_to(apsp.program)
    Path("build/apsp-mpi").symlink_to(apsp.program + "-mpi")
    folders = [Path("build").resolve(), Path(sys.executable).parent, os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    has_gpu = bool(apsp.json("devices")["gpus"])

    def run(line, shown="..."):
        stated = re.search(r"# exits with (\d+)", line)
        status = int(stated[1]) if stated else 0
        if "--device cuda" in line and not has_gpu:
            status = 4
        if line.startswith("mpirun"):
            if not (Path("build/apsp-mpi").exists() and shutil.which("mpirun")):
                pytest.skip("apsp-mpi was not built")
            monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # Open MPI's own
            line = line.replace("mpirun", shlex.join(LAUNCH))
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", re.sub(r"grid \d+x\d+", "grid 20x30", line)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == status, f"{line}\n{done.stdout}{done.stderr}"
        is_shown = doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS)
        assert is_shown, f"{line}\nprinted\n{done.stdout}and not\n{shown}"

    return run


def examples(page):
    """The page's shell commands, and its Python that needs only NumPy, each with what it prints.
    Only a console block shows that, and `...` stands for anything."""
    for language, text in blocks(page):
        if language == "console":
            for step in re.split(r"^\$ ", text, flags=re.M)[1:]:
                yield step.split("\n", 1)
        elif language == "sh" and CALL.search(text):
            yield from ((line, "...") for line in text.replace("\\\n", "").splitlines())
        elif language == "python" and "import apsp" not in text:
            yield shlex.join(["python3", "-c", text]), "..."


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_the_commands_of_a_page_run_in_order(page, shell):
    shell("build/apsp datasets/town.gr --out dist.bin")  # the README's first
    for line, shown in examples(page):
        shell(line, shown)


def test_the_examples_in_help_run(apsp, shell):
    # Stand-ins for the user's own files.
    apsp("generate", "grid", "8x8", "--out", "roads.gr")
    shutil.copy("roads.gr", "huge.gr")
    shutil.copy("datasets/town.tntp", "city_net.tntp")
    shutil.copy("datasets/town.txt", "friends.txt")
    Path("links.csv").write_text("from,to,minutes,length\nOld Mill,Harbour,4,2.5\n")
    Path("depots.txt").write_text("17\n42\n")
    Path("trips.csv").write_text("from,to\n17,42\n")
    shutil.copy("datasets/town-trips.csv", "city_trips.csv")
    Path("jobs.csv").write_text("place,jobs\n17,250\n42,30\n")
    for name in ("dist.bin", "before.bin", "after.bin"):
        apsp("roads.gr", "--out", name)
    apsp("links.csv", "--out", "town.bin")
    distances = np.load("dist.bin")
    np.save("theirs.npy", distances.astype(np.float64))
    distances.tofile("dump.bin")
    distances.astype(np.float32).tofile("floats.raw")

    for command in commands(apsp):
        lines = apsp(command, "--help").stdout.split("Examples:\n")[1].split("\n\n")[0]
        assert lines.startswith("  apsp ")
        for line in lines.splitlines():
            shell(line.strip())


def test_the_manual_and_help_name_the_same_flags(apsp):
    offered = {flag for each in commands(apsp) for flag in FLAG.findall(apsp(each, "-h").stdout)}
    manual = "".join(page.read_text() for page in PAGES if page.name != "performance.md")
    assert offered - set(FLAG.findall(manual)) == set()
    # Other programs' flags follow their names, so they never open a span of code.
    opening = re.findall(r"(?<![^\s(])`(--[a-z][a-z-]*)", manual)
    assert set(opening) - offered <= {"--bind-to"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [p.name for p in PAGES[1:] if f"]({p.relative_to(ROOT)})" not in readme] == []


def test_the_files_that_developers_are_sent_to_exist():
    for page in (ROOT / "CONTRIBUTING.md", ROOT / "docs/architecture.md"):
        paths = re.findall(r"`([\w.]+/[\w./]*)`", page.read_text())
        assert paths
        assert [p for p in paths if not p.startswith("build") and not (ROOT / p).exists()] == []
