"""apsp diameter, and centrality --top: the same answers as from all pairs."""

import csv

import pytest


@pytest.fixture
def roads(apsp):
    apsp("generate", "grid", "30x20", "--out", "roads.gr")
    return "roads.gr"


def test_a_graph_and_its_saved_result_agree_with_stats(apsp, roads):
    expected = apsp.json("stats", roads)
    apsp(roads, "--out", "dist.bin")
    for source in (roads, "dist.bin"):
        found = apsp.json("diameter", source, "--center")
        for key in ("diameter", "radius", "center", "rows", "columns", "type", "exact"):
            assert found[key] == expected[key]
        assert apsp.json("path", source, *found["diameter_ends"])["distance"] == found["diameter"]
        assert (found["searches"] < 300) == (source == roads)


def test_outputs(apsp, chain):
    assert "center" not in apsp.json("diameter", chain, "--out", "d.csv")
    with open("d.csv", newline="") as file:
        saved = dict(csv.reader(file))
    assert saved == {
        "figure": "value",
        "diameter": "3",
        "diameter_from": "a",
        "diameter_to": "c",
        "radius": "",
    }
    assert "3, from a to c" in apsp("diameter", chain, "--quiet").stdout


@pytest.mark.parametrize("direction", ["out", "in"])
def test_the_top_is_that_of_all_rows(apsp, roads, direction):
    measures = ["closeness", "harmonic", "eccentricity"]
    asked = ["centrality", roads, "-m", ",".join(measures), "--direction", direction, "--top", "6"]
    found = apsp.json(*asked, "--out", "some.csv")
    expected = apsp.json(*asked, "--method", "sparse", "--out", "all.csv")
    for key in (*measures, "rows", "columns", "type"):
        assert found[key] == expected[key]
    with open("some.csv") as some, open("all.csv") as whole:
        assert some.read() == whole.read()
