"""apsp nearest and access, local efficiency, and stats from samples."""

import math
import select
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from test_mpi import Ranks, graph, mpi  # noqa: F401


def test_nearest_lists_a_saved_matrix_in_order(apsp: Any) -> None:
    apsp("generate", "grid", "6x7", "--out", "g.gr")
    apsp("g.gr", "--unweighted", "--out", "d.bin")
    expected = [
        {"from": str(i + 1), "to": str(j + 1), "distance": row[j]}
        for i, row in enumerate(np.load("d.bin"))
        for j in np.argsort(row, kind="stable")[1:4]
    ]
    assert apsp.json("nearest", "d.bin", "--count", 3)["nearest"] == expected
    for method in ("auto", "dense", "sparse", "search"):
        found = apsp.json("nearest", "g.gr", "--unweighted", "--count", 3, "--method", method)
        assert found["nearest"] == expected
    assert "(the first 40 of 126;" in apsp("nearest", "d.bin", "--count", 3).stdout


def test_nearest_writes_a_file(apsp: Any, chain: Path) -> None:
    apsp("nearest", chain, "--count", 5, "--to", "c,b", "--out", "n.csv")
    assert Path("n.csv").read_text() == "from,to,distance\na,b,1\na,c,3\nb,c,2\n"
    assert "--count" in apsp.error("nearest", chain, "--count", 0)


def test_access_from_a_graph_and_from_a_result(apsp: Any, chain: Path) -> None:
    Path("jobs.csv").write_text("place,jobs\nc,100\na,1.5\n")
    apsp(chain, "--out", "d.bin")
    for source in (chain, "d.bin"):
        asked = ("access", source, "--amounts", "jobs.csv")
        found = apsp.json(*asked, "--within", "3,2", "--out", "a.csv")
        assert found["cutoff"] == 3
        assert found["access"][0] == {"vertex": "a", "values": [101.5, 1.5]}
        text = "vertex,within_3,within_2\na,101.5,1.5\nb,100,100\nc,100,100\n"
        assert Path("a.csv").read_text() == text
        [decayed] = apsp.json(*asked, "--decay", 0.5, "--from", "a")["access"]
        assert decayed["values"] == pytest.approx([1.5 + 100 * math.exp(-1.5)], rel=1e-15)
        assert "not both" in apsp.error(*asked, "--decay", 1, "--within", 1)
        assert "--within or --decay" in apsp.error(*asked)
        assert "jobs.csv" in apsp.error(*asked, "--within", 1, "--out", "jobs.csv")
    apsp(chain, "--cutoff", 2, "--out", "d.bin")
    assert "no distances above 2" in apsp.error(*asked, "--within", 3)


@pytest.mark.parametrize(
    "text",
    [
        "a 1.5\nc 1000\n",
        "\ufeffJobs in 2024\r\n\r\nplace;jobs\r\na;1,5\r\nc;1.000,0\r\n",
        ",0\na,1.5\nc,1e3\n",
        ",place,jobs\n0,a,1.5\n1,c,1000\n",
        "amount\tarea\tvertex\n1.5\t7\ta\n1000\t8\tc\n",
    ],
)
def test_amounts_as_people_save_them(apsp: Any, chain: Path, text: str) -> None:
    found = apsp.json("access", chain, "--amounts", "-", "--within", 0, input=text)["access"]
    assert [each["values"] for each in found] == [[1.5], [0], [1000]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,1\nx,2\n", ":2: no vertex is labelled 'x'"),
        ("x,1\na,2\n", ":1: no vertex is labelled 'x'"),
        ("a,1\nb,2\na,3\n", ":3: 'a' already has an amount, on line 1"),
        ("a,many\nb,2\n", ":1: the amount 'many' is not a finite number"),
        ("a,1\nb,NA\n", ":2: the amount 'NA' is not a finite number"),
        ("a,1\nb,\nc,2\n", ":2: a row needs a label and an amount"),
        ("a,1,5\nb,2,5\n", ":1: the row has 3 cells"),
        ("place,jobs\n", ": the file lists no amounts"),
    ],
)
def test_bad_amounts(apsp: Any, chain: Path, text: str, message: str) -> None:
    Path("jobs.csv").write_text(text)
    assert "jobs.csv" + message in apsp.error("access", chain, "--amounts=jobs.csv", "--within=1")


def test_local_efficiency_alone_with_others_and_from_a_result(apsp: Any, chain: Path) -> None:
    expected = {"c": 1 / 2, "a": 1 / 4, "b": 1 / 14}
    apsp(chain, "--out", "d.bin")
    for source in (chain, "d.bin"):
        for measures in ("local-efficiency", "local-efficiency,closeness"):
            found = apsp.json("centrality", source, "--measure", measures)["local-efficiency"]
            assert {each["vertex"]: each["value"] for each in found} == pytest.approx(expected)


def test_an_estimate_is_marked_wherever_it_goes(apsp: Any) -> None:
    apsp("generate", "grid", "12x12", "--out", "g.gr")
    exact = apsp.json("stats", "g.gr")
    asked = ("stats", "g.gr", "--samples", 30)
    found = apsp.json(*asked, "--out", "f.csv", "--histogram", "h.csv")
    assert (exact["estimate"], found["estimate"], found["samples"]) == (False, True, 30)
    assert 0 < abs(found["mean_distance"] - exact["mean_distance"]) < found["mean_distance_error"]
    for key in ("diameter", "radius", "reachable_pairs", "rows"):
        assert found[key] == exact[key]
    assert "estimate,true\n" in Path("f.csv").read_text()
    assert Path("h.csv").read_text().startswith("distance,estimated_pairs\n")
    assert "at 95 % (estimate)" in apsp(*asked, "--quiet").stdout
    assert apsp.json(*asked, "--seed", 2)["mean_distance"] != found["mean_distance"]
    assert "--seed needs --samples" in apsp.error("stats", "g.gr", "--seed", 2)


def test_stats_names_the_quick_ways_before_a_long_run(apsp: Any, chain: Path) -> None:
    assert apsp("stats", chain).stderr == ""
    apsp("generate", "grid", "500x500", "--out", "g.gr")
    command = apsp.command("stats", "g.gr", "--method=search", "--device=cpu", "--threads=1")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        assert running.stderr
        note = running.stderr.readline() if select.select([running.stderr], [], [], 100)[0] else ""
        running.kill()
    assert "apsp diameter" in note and "--samples" in note


def test_ranks_give_what_one_process_does(apsp: Any, mpi: Ranks, graph: str) -> None:  # noqa: F811
    Path("jobs.txt").write_text("".join(f"{v} {v % 7}\n" for v in range(1, 400)))
    apsp("generate", "random", 500, "--degree", 25, "--out", "tight.gr")
    for key, asked in {
        "nearest": ("nearest", graph, "--count", 4),
        "access": ("access", graph, "--amounts", "jobs.txt", "--within", "50,200"),
        "local-efficiency": ("centrality", "tight.gr", "--measure", "local-efficiency"),
        "mean_distance_error": ("stats", graph, "--samples", 40),
    }.items():
        assert mpi(3, *asked)[key] == apsp.json(*asked)[key]


def test_amounts_outside_the_chosen_component_are_left_out(apsp: Any) -> None:
    Path("g.txt").write_text("a b 1\nb a 1\nb d 1\n")
    Path("jobs.txt").write_text("a 2\nb 3\nd 7\n")
    flags = ["--amounts", "jobs.txt", "--within", 5, "--largest-component"]
    found = apsp.json("access", "g.txt", *flags)
    assert [row["values"] for row in found["access"]] == [[5], [5]]
    assert "left out: 1" in found["warnings"][0]


def test_betweenness_ranks_true_ties_in_the_order_of_the_rows(apsp: Any) -> None:
    cube = [(v, v | bit) for v in range(32) for bit in (1, 2, 4, 8, 16) if not v & bit]
    Path("g.txt").write_text("".join(f"{a} {b}\n" for a, b in cube))
    found = apsp.json("centrality", "g.txt", "--undirected", "--measure", "betweenness")
    assert [int(row["vertex"]) for row in found["betweenness"]] == list(range(32))
