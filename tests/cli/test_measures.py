"""apsp stats and apsp centrality: their outputs and flags."""

import csv
from pathlib import Path

import pytest

ALL = "closeness,harmonic,eccentricity,betweenness,edge-betweenness"


def read_table(path, **options):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, **options))


def figures(answer):
    return {key: answer[key] for key in answer.keys() - {"seconds", "device", "method", "reading"}}


def test_stats_of_a_chain(apsp, chain):
    found = apsp.json("stats", chain, "--out", "s.csv", "--histogram", "h.tsv")
    expected = {
        "reachable_pairs": 3,
        "unreachable_pairs": 3,
        "distance_sum": 6,
        "mean_distance": 2,
        "diameter": 3,
        "diameter_ends": ["a", "c"],
        "radius": None,
        "center": [],
        "effective_diameter": 3,
        "efficiency": pytest.approx(11 / 36),
        "components": 3,
        "weak_components": 1,
        "largest_component": 1,
    }
    assert {key: found[key] for key in expected} == expected
    saved = dict(read_table("s.csv"))
    assert (saved["diameter"], saved["diameter_to"], saved["radius"]) == ("3", "c", "")
    assert read_table("h.tsv", delimiter="\t")[1:] == [["1", "1"], ["2", "1"], ["3", "1"]]
    assert "3, from a to c" in apsp("stats", chain, "--quiet").stdout


@pytest.mark.parametrize("part", [[], ["--from", "3,1,2", "--to", "5,2,4,6", "--cutoff", "900"]])
@pytest.mark.parametrize(
    "command",
    [
        ["stats"],
        ["centrality", "--measure", ALL],
        ["centrality", "--measure", ALL, "--direction", "in", "--min-weight", "4.5"],
    ],
)
def test_a_saved_result_gives_the_graphs_answer(apsp, town, command, part):
    apsp(town, "--out", "dist.bin")
    assert figures(apsp.json(*command, "dist.bin", *part)) == figures(
        apsp.json(*command, town, *part)
    )


def test_json_ranks_every_vertex_and_edge(apsp, chain):
    found = apsp.json("centrality", chain, "--measure", "eccentricity,betweenness,edge-betweenness")
    assert found["eccentricity"] == [
        {"vertex": "b", "value": 2},
        {"vertex": "a", "value": 3},
        {"vertex": "c", "value": None},
    ]
    assert found["betweenness"][0] == {"vertex": "b", "value": 1, "normalized": 0.5}
    assert found["edge-betweenness"][2] == {"from": "a", "to": "c", "value": 0, "normalized": 0}
    assert found["edge-betweenness"][0]["normalized"] == pytest.approx(2 / 6)
    assert not found["estimate"]


def test_top_limits_every_output(apsp, chain):
    flags = ["centrality", chain, "--measure", "closeness,betweenness", "--top", "1"]
    assert len(apsp.json(*flags, "--out", "c.csv")["closeness"]) == 1
    assert read_table("c.csv") == [
        ["vertex", "closeness", "betweenness", "betweenness_normalized"],
        ["a", "0.5", "0", "0"],
        ["b", "0.25", "1", "0.5"],
    ]
    assert apsp(*flags, "--quiet").stdout.splitlines()[:3] == [
        "vertex  closeness",
        "a             0.5",
        "(the top 1 of 3)",
    ]


def test_text_keeps_a_distances_digits_and_lines_up_the_rest(apsp):
    Path("g.txt").write_text("a b 1000000.25\nb c 0.5\n")
    text = apsp("centrality", "g.txt", "--measure", "eccentricity,closeness", "--quiet").stdout
    rows = [line.split() for line in text.splitlines()]
    assert ["a", "1000000.75"] in rows
    assert "--largest-component" in text
    Path("g.txt").write_text("a b 0.1\nb c 0.7\n")
    assert " 0.8, from a to c" in apsp("stats", "g.txt", "--type", "f32").stdout
    text = apsp("centrality", "g.txt", "--measure", "closeness", "--quiet").stdout
    assert text.split()[2:] == ["a", "2.22222", "b", "0.71429", "c", "0.00000"]


def test_a_table_holds_vertices_and_edges_with_their_labels_as_text(apsp):
    Path("g.csv").write_text('from,to\n=A1,"x,y"\n')
    apsp("centrality", "g.csv", "--measure", "eccentricity,edge-betweenness", "--out", "c.csv")
    assert read_table("c.csv") == [
        ["vertex", "from", "to", "eccentricity", "edge-betweenness", "edge-betweenness_normalized"],
        ["'=A1", "", "", "1", "", ""],
        ["x,y", "", "", "", "", ""],
        ["", "'=A1", "x,y", "", "1", "0.5"],
    ]


def test_an_estimate_says_so(apsp, town):
    flags = ["centrality", town, "--measure", "betweenness", "--samples", "3", "--seed", "5"]
    found = apsp.json(*flags)
    assert (found["estimate"], found["samples"], found["seed"]) == (True, 3, 5)
    assert "an estimate, from 3 of" in apsp(*flags).stdout


def test_an_estimate_in_a_file_says_so(apsp, town):
    done = apsp("centrality", town, "--measure", "betweenness", "--samples", 3, "--out", "c.csv")
    assert "the saved betweenness is an estimate" in done.stderr


def test_a_bounded_estimate_is_marked_in_every_output(apsp):
    apsp("generate", "random", "1500", "--out", "g.gr")
    apsp("g.gr", "--out", "dist.bin")
    flags = ["--measure", "betweenness", "--error", "0.05", "--seed", "3", "--top", "4"]
    found = apsp.json("centrality", "g.gr", *flags, "--out", "c.csv")
    assert (found["estimate"], found["error_bound"], found["seed"]) == (True, 0.05, 3)
    assert found["samples"] > 0
    assert figures(apsp.json("centrality", "dist.bin", *flags, "--threads", 1)) == figures(found)
    assert [row[3] for row in read_table("c.csv")] == ["betweenness_error"] + 4 * ["0.05"]
    assert (
        f"an estimate, from {found['samples']} samples" in apsp("centrality", "g.gr", *flags).stdout
    )


def test_a_bounded_estimate_may_be_exact(apsp, town):
    flags = ["centrality", town, "--measure", "closeness,betweenness"]
    found, expected = apsp.json(*flags, "--error", "0.01"), apsp.json(*flags)
    marks = {"estimate": True, "samples": 0, "seed": 1, "error_bound": 0}
    assert figures(found) == figures(expected) | marks


def test_endpoints_count_a_path_for_its_ends(apsp, chain):
    found = apsp.json("centrality", chain, "--measure", "betweenness", "--endpoints")
    assert found["endpoints"]
    assert found["betweenness"][0] == {"vertex": "b", "value": 3, "normalized": 0.5}
    assert [each["value"] for each in found["betweenness"][1:]] == [2, 2]


@pytest.mark.parametrize("part", [[], ["--from", "9,2,7,4,1"]])
def test_an_estimate_solves_only_its_sources(apsp, town, part):
    apsp(town, "--out", "dist.bin")
    flags = ["--measure", "betweenness,edge-betweenness", "--samples", "3", *part]
    solved, saved = (apsp.json("centrality", path, *flags) for path in (town, "dist.bin"))
    assert solved["rows"] == 3
    assert figures(solved) == figures(saved) | {"rows": 3}


def test_the_plan_allows_for_counting_paths(apsp):
    apsp("generate", "grid", "70x70", "--out", "grid.gr")

    def looks_for_a_gpu(*flags):
        done = apsp("centrality", "grid.gr", "--threads", 1, "--verbose", "--measure", *flags)
        return "starting it would take longer" not in done.stderr

    assert looks_for_a_gpu("betweenness")
    assert not looks_for_a_gpu("closeness")
    assert not looks_for_a_gpu("closeness,betweenness", "--samples", 50)


def test_a_zero_cycle_names_an_edge_and_the_way_out(apsp):
    Path("g.txt").write_text("a b 0\nb c 1\n")
    flags = ["centrality", "g.txt", "--undirected", "--measure", "betweenness"]
    message = apsp.error(*flags, "--out", "c.csv")
    assert "a -- b" in message
    assert "--min-weight" in message
    assert not Path("c.csv").exists()
    assert apsp.json(*flags, "--min-weight", "0.01")["betweenness"][0]["value"] == 1


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "--measure"),
        (["--measure", "pagerank"], "edge-betweenness"),
        (["--measure", "closeness,"], "not a measure"),
        (["--measure", "closeness", "--samples", "2"], "--samples"),
        (["--measure", "betweenness", "--seed", "2"], "--samples"),
        (["--measure", "closeness", "--error", "0.1"], "--error estimates"),
        (["--measure", "betweenness", "--error", "0.1", "--samples", "2"], "or --samples"),
        (["--measure", "betweenness", "--error", "5"], "between 0 and 1"),
        (["--measure", "edge-betweenness", "--endpoints"], "--endpoints"),
        (["--measure", "betweenness", "--min-weight", "0"], "above 0"),
        (["--measure", "closeness", "--top", "0"], "--top"),
        (["--measure", "closeness", "--out", "c.npy"], "x.csv"),
        (["--measure", "closeness", "--out", "chain.csv"], "destroy"),
    ],
)
def test_bad_flags_are_refused(apsp, chain, flags, said):
    assert said in apsp.error("centrality", chain, *flags)
