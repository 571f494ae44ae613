"""Python and the command take the same options, answer alike, and each spells options its own way.

The command is $APSP, or else build/apsp.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

import apsp


@pytest.fixture
def command(root, tmp_path, monkeypatch):
    program = os.path.abspath(os.environ.get("APSP", root / "build/apsp"))
    if not os.path.exists(program):
        pytest.skip("the command is not built")
    monkeypatch.chdir(tmp_path)

    def run(*words, **options):
        for name, value in options.items():
            flag = {"rows": "from", "columns": "to", "dtype": "type"}.get(name, name)
            value = ",".join(map(str, value)) if isinstance(value, list) else value
            value = {"float64": "f64", "int32": "i32"}.get(value, value)
            words += (f"--{flag.replace('_', '-')}={value}",)
        done = subprocess.run([program, *words, "--json"], capture_output=True, timeout=60)
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize("source", ["town.gr", "town.bin"])
@pytest.mark.parametrize("sampling", [{}, {"samples": 3, "seed": 5}])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_weight": 6.5},
        {"min_weight": 6, "method": "dense"},
        {"rows": [9, 2, 4, 7, 1], "columns": [3, 1, 8], "cutoff": 40, "min_weight": 6},
    ],
)
def test_betweenness(command, datasets, source, sampling, options):
    Path("town.gr").write_bytes((datasets / "town.gr").read_bytes())
    apsp.save("town.gr", "town.bin")
    printed = command("centrality", source, measure="betweenness", **sampling, **options)
    found = apsp.betweenness(source, **sampling, **options)
    assert {int(each["vertex"]): each["value"] for each in printed["betweenness"]} == found
    assert found == pytest.approx(apsp.betweenness("town.gr", **sampling, **options))
    assert not options or found != apsp.betweenness(source, **sampling)
    assert printed["method"] == options.get("method", printed["method"])


def test_only_the_drawn_rows_are_solved(command):
    """The first row alone does not fit the type, and this seed does not draw it."""
    Path("g.txt").write_text(f"1 2 {2**40}\n2 3 1\n3 4 1\n4 5 1\n")
    options = {"samples": 2, "seed": 2, "dtype": "int32"}
    assert command("centrality", "g.txt", measure="betweenness", **options)["rows"] == 2
    assert apsp.betweenness("g.txt", **options)
    with pytest.raises(apsp.InputError, match="does not fit"):
        apsp.betweenness("g.txt", dtype="int32")


def test_options_for_a_saved_result(command, datasets):
    apsp.save(datasets / "town.gr", "town.bin")
    assert (
        command("town.bin", dtype="int32")["diameter"]
        == apsp.stats("town.bin", dtype="int32").diameter
    )
    assert "for --type f64, give the graph" in command("town.bin", dtype="float64")["error"]
    with pytest.raises(apsp.InputError, match="for dtype='float64', give the graph"):
        apsp.stats("town.bin", dtype="float64")
    assert "--device and --method have no" in command("town.bin", method="dense")["warnings"][0]
    with pytest.warns(UserWarning, match="device= and method= have no") as caught:
        apsp.stats("town.bin", method="dense")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("text", "options", "flags", "keywords"),
    [
        (
            "1 2 0\n2 1 0\n",
            {},
            "--min-weight W, or count edges with --unweighted",
            "min_weight=W, or count edges with unweighted=True",
        ),
        ("1 2 nan\n", {}, "pass --no-path nan if", "pass no_path=numpy.nan if"),
        ("1 2 1.5\n", {"dtype": "int32"}, "--type i32 needs", "dtype='int32' needs"),
        ("1 2\n", {"rows": "zones"}, "--from zones: ", "rows='zones': "),
        ("1 2\n", {"columns": "zones"}, "--to zones: ", "columns='zones': "),
        ("1 2\n", {"memory": 1}, "raise --memory", "raise memory="),
        # The user's own text stays as it is.
        ("1 2\n", {"weight": "a --to"}, "--weight 'a --to': ", "weight= 'a --to': "),
        ("1 2 x\n1 2 x\n", {"weight": "3"}, "--memory:", "--memory:"),
        ("from to weight\n--from --to -1\n--to --from 0\n", {}, "--from -> --to", "--from -> --to"),
        ("1 2\n", {"rows": ["\a--to\a"]}, r"'\x07--to\x07'", r"'\x07--to\x07'"),
    ],
)
def test_each_spells_the_option(command, text, options, flags, keywords):
    Path("g --memory").write_text(text)
    message = command("centrality", "g --memory", measure="betweenness", **options)["error"]
    assert flags in message and "\a" not in message
    with pytest.raises(apsp.Error) as caught:
        apsp.betweenness("g --memory", **options)
    assert keywords in str(caught.value) and "\a" not in str(caught.value)


def test_notes_and_warnings_are_spelt_too(command):
    Path("g.txt").write_text("# Undirected graph\n1 2\n2 3\n")
    printed = command("g.txt", zones=[2])
    with pytest.warns(UserWarning, match="pass directed=False, or directed=True to keep that"):
        graph = apsp.read("g.txt", zones=[2])
    assert "pass --undirected, or --directed to keep that" in printed["warnings"][0]
    assert "; --through-zones allows it" in printed["reading"]["notes"][-1]
    assert "; through_zones=True allows it" in graph.notes[-1]
