"""The summary, the flags that choose distances, and saved results as input."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

NONE = 2**31 - 1


def test_json_and_matrix(apsp, chain):
    found = apsp.json(chain, "--device", "cpu", "--method", "dense", "--out", "dist.bin")
    expected = {"vertices": 3, "edges": 3, "directed": True, "type": "i32", "exact": True}
    expected |= {"device": "cpu", "method": "dense", "reachable_pairs": 3, "diameter": 3}
    assert {key: found[key] for key in expected} == expected
    seconds = found["seconds"]
    assert seconds.keys() == {"read", "solve", "write", "total"} and min(seconds.values()) > 0
    matrix = np.load("dist.bin", mmap_mode="r")
    assert matrix.offset == 4096 and matrix.dtype == "<i4"
    assert matrix.tolist() == [[0, 1, 3], [NONE, 0, 2], [NONE, NONE, 0]]


@pytest.mark.parametrize(("name", "dtype"), [("i64", "<i8"), ("f32", "<f4"), ("f64", "<f8")])
def test_types(apsp, chain, name, dtype):
    found = apsp.json(chain, "--type", name, "--out", "dist.bin")
    assert (found["type"], found["exact"]) == (name, name == "i64")
    matrix = np.load("dist.bin")
    assert matrix.dtype == dtype
    assert matrix[1].tolist() == [2**63 - 1 if name == "i64" else np.inf, 0, 2]


def test_summary_says_how_the_file_was_read(apsp, town):
    text = apsp(town).stdout
    for words in ("DIMACS", "12 vertices, 29 edges, directed", "121 of 132 pairs"):
        assert words in text


def test_quiet_and_verbose(apsp, chain):
    quiet = apsp(chain, "--quiet", "--out", "dist.bin")
    assert quiet.stdout == quiet.stderr == "" and Path("dist.bin").exists()
    verbose = apsp(chain, "--verbose", "--json")
    assert json.loads(verbose.stdout)["method"] in verbose.stderr


def test_standard_input(apsp, chain):
    assert apsp.json("-", input=chain.read_text())["diameter"] == 3


def test_no_edges(apsp):
    for n in (0, 1, 3):
        found = apsp.json("-", "--out", "dist.bin", input=f"p sp {n} 0\n")
        assert (found["reachable_pairs"], found["diameter"]) == (0, None)
        assert np.load("dist.bin").shape == (n, n)
        assert apsp.json("dist.bin")["vertices"] == n


def test_negative_cycle(apsp, datasets):
    found = apsp.json(datasets / "arbitrage.txt", "--out", "dist.bin", status=3)
    assert found["vertices"] == 4 and "negative" in found["error"]
    start = found["cycle"].index("gold")
    assert found["cycle"][start:] + found["cycle"][:start] == ["gold", "silver", "copper"]
    assert not os.listdir()


def test_labels_cannot_drive_the_terminal(apsp):
    Path("g\x1b[2J.csv").write_bytes(b"from,to,weight\n\x1b[31m,b,-1\nb,\x1b[31m,-1\n")
    failed = apsp("g\x1b[2J.csv", "--json", status=3)
    assert "\x1b[31m" in json.loads(failed.stdout)["cycle"]
    solved = apsp("g\x1b[2J.csv", "--unweighted", "--out", "\x1b[0m")
    assert "\x1b" not in failed.stdout + failed.stderr + solved.stdout + solved.stderr


def test_json_with_a_file_name_that_is_not_utf8(apsp, chain):
    name = os.fsdecode(b"caf\xe9.csv")
    chain.rename(name)
    assert apsp.json(name)["reading"]["file"] == "caf\ufffd.csv"


def test_memory_limit_gives_the_numbers(apsp):
    apsp("generate", "grid", "300x300", "--out", "grid.gr")
    message = apsp.error("grid.gr", "--method", "dense", "--memory", "20M", status=4)
    assert "needs" in message and "MiB" in message


@pytest.mark.parametrize("source", ["graph", "result"])
def test_from_to_and_cutoff(apsp, town, source):
    apsp(town, "--out", "whole.bin")
    whole = np.load("whole.bin")
    Path("to.txt").write_text("9\n1\n12\n3\n")
    flags = ["--from", "12,3,5", "--to", "@to.txt", "--cutoff", "14.5", "--out", "part.bin"]
    flags += ["--labels", "rows.txt", "--column-labels", "columns.txt"]
    found = apsp.json(town if source == "graph" else "whole.bin", *flags)
    expected = whole[np.ix_([11, 2, 4], [8, 0, 11, 2])]
    expected[expected > 14.5] = NONE
    assert np.load("part.bin").tolist() == expected.tolist()
    assert (found["reachable_pairs"], found["diameter"]) == (5, 14)
    assert Path("rows.txt").read_text() == "12\n3\n5\n"
    assert Path("columns.txt").read_text() == "9\n1\n12\n3\n"


def test_incoming_measures_of_a_few_rows_solve_only_those(apsp):
    Path("ring.txt").write_text("".join(f"{v} {(v + 1) % 40} 2\n" for v in range(40)))
    flags = ["--from", "0,10", "--measure", "eccentricity", "--direction", "in", "--json"]
    done = apsp("centrality", "ring.txt", *flags, "--verbose")
    found = {row["vertex"]: row["value"] for row in json.loads(done.stdout)["eccentricity"]}
    assert [found[v] for v in ("0", "5", "10", "11")] == [60, 70, 20, 22]
    assert "2 x 40 result" in done.stderr and "40 x 2 result" not in done.stderr


def test_incoming_measures_are_as_exact_as_the_table(apsp):
    # The way from y to c is too long for exact decimals, but is no part of the table.
    Path("far.txt").write_text("a b 0.1\nb c 0.2\nx c 2e14\ny x 2e14\n")
    flags = ["--from", "a", "--to", "c", "--measure", "eccentricity", "--direction", "in"]
    found = apsp.json("centrality", "far.txt", *flags)
    assert found["eccentricity"] == [{"vertex": "c", "value": 0.3}]


def test_zone_to_zone_table(apsp, datasets):
    flags = ["--from", "zones", "--to", "zones", "--out", "-", "--out-format", "csv"]
    # From 1 to 3 the short way crosses zone 2.
    assert apsp(datasets / "town.tntp", *flags).stdout.splitlines()[:2] == [",1,2,3", "1,0,4,22"]
    assert "\n1,0,4,7\n" in apsp(datasets / "town.tntp", "--through-zones", *flags).stdout
    assert "\n1,0,4,22\n" in apsp(datasets / "town.gr", "--zones", "1,2,3", *flags).stdout


@pytest.mark.parametrize("name", ["town.gr", "town.npy", "town.tntp", "hills.txt"])
def test_a_result_answers_as_its_graph_did(apsp, datasets, name):
    solved = apsp.json(datasets / name, "--out", "first.bin")
    saved = apsp.json("first.bin", "--out", "copy.bin")
    for key in solved.keys() - {"seconds", "warnings"}:
        assert saved[key] == solved[key], key
    apsp(datasets / name, "--out", "second.bin")
    assert len({Path(f"{stem}.bin").read_bytes() for stem in ("first", "second", "copy")}) == 1


def test_a_result_refuses_what_it_cannot_honour(apsp, chain):
    apsp(chain, "--from", "a,b", "--cutoff", "2", "--out", "dist.bin")
    assert "--undirected" in apsp.error("dist.bin", "--undirected")
    assert "solved as i32" in apsp.error("dist.bin", "--type", "f32")
    assert "no row for 'c'" in apsp.error("dist.bin", "--from", "c")
    assert "twice" in apsp.error("dist.bin", "--to", "c,c")
    assert "above 2" in apsp.error("dist.bin", "--cutoff", "3")
    assert "no effect" in apsp("dist.bin", "--method", "dense").stderr


def test_a_damaged_result_is_not_taken_for_a_graph(apsp, town):
    apsp(town, "--out", "dist.bin")
    whole = Path("dist.bin").read_bytes()
    Path("cut.bin").write_bytes(whole[:-100])
    assert "cut short" in apsp.error("cut.bin")
    Path("altered.bin").write_bytes(whole[:4100] + b"\x05" + whole[4101:])
    assert "altered" in apsp.error("altered.bin")
    with open("dist.bin", "rb") as stream:
        assert "saved result" in apsp.error("-", stdin=stream)
