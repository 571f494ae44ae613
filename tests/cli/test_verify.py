"""apsp verify and apsp diff."""

from pathlib import Path

import numpy as np
import pytest

NONE = np.iinfo(np.int32).max


@pytest.fixture
def right(apsp, chain):
    """The chain's distances, which are also saved as dist.bin."""
    apsp(chain, "--out", "dist.bin")
    return np.array([[0, 1, 3], [NONE, 0, 2], [NONE, NONE, 0]], dtype=np.int32)


def test_fresh_solves_and_results_are_right(apsp, datasets):
    for graph in (datasets / "town.tntp", datasets / "hills.txt"):
        apsp(graph, "--out", "dist.bin")
        for files in ([graph], [graph, "dist.bin"], ["dist.bin"], [graph, "--type", "f32"]):
            answer = apsp.json("verify", *files)
            assert (answer["checked_pairs"], answer["mismatches"]) == (answer["vertices"] ** 2, 0)
        assert apsp.json("diff", graph, "dist.bin", "--method", "dense")["mismatches"] == 0
    assert answer["tolerance"]["absolute"] > 0
    assert apsp("verify", "dist.bin", "--quiet").stdout == ""


def test_a_fault_is_named(apsp, chain, right):
    right[0, 2], right[2, 1] = 7, 5
    np.save("theirs.npy", right)
    for command in (["verify", chain, "theirs.npy"], ["diff", "dist.bin", "theirs.npy"]):
        answer = apsp.json(*command, status=1)
        assert (answer["checked_pairs"], answer["mismatches"]) == (9, 2)
        assert answer["first"] == [
            {"from": "a", "to": "c", "expected": 3, "found": 7},
            {"from": "c", "to": "b", "expected": None, "found": 5},
        ]
        assert answer["largest_absolute"]["error"] == 4
        assert answer["clusters"]["rows"]["affected"] == 2
        lines = [line.split() for line in apsp(*command, "-q", status=1).stdout.splitlines()]
        assert ["a", "c", "3", "7"] in lines
        assert apsp.json(*command, "--from", "b")["checked_pairs"] == 3


@pytest.mark.parametrize(
    ("dtype", "raw", "mark"),
    [
        ("<i4", "i32", 1073741823),
        ("<i2", "i16", -1),
        ("<u4", "u32", 0),
        ("<i8", "i64", 2**62 + 1),
        ("<f4", "f32", 1e30),
        ("<f8", "f64", 1e9),
    ],
)
def test_another_programs_mark_for_no_path(apsp, chain, right, dtype, raw, mark):
    theirs = right.astype(dtype)
    theirs[right == NONE] = mark
    theirs.tofile("dump")
    answer = apsp.json("verify", chain, "dump", "--raw", raw, status=1)
    assert answer["false_paths"] == 3
    suggested = answer["patterns"][0].split("--no-path ")[1].rstrip(".")
    apsp("verify", chain, "dump", "--raw", raw, "--no-path", suggested)
    apsp("diff", "dump", "dist.bin", "--raw", raw, "--no-path", mark)


def test_the_mark_is_for_a_matrix_of_weights_too_but_not_for_edges(apsp):
    Path("down.txt").write_text("0 1 -1\n1 2 5\n")
    np.save("theirs.npy", np.array([[0, -1, 4], [5, 0, 5], [5, 5, 0]]))
    assert apsp.json("verify", "down.txt", "theirs.npy", "--no-path", 5, status=1)["edges"] == 2
    np.save("weights.npy", np.array([[0, 4], [-1, 0]]))
    np.save("theirs.npy", np.array([[0, 4], [-1, 0]]))
    apsp("verify", "weights.npy", "theirs.npy", "--no-path", -1)


def test_every_way_to_save_a_matrix(apsp, chain, right):
    reals = np.where(right == NONE, np.inf, right)
    for matrix in (
        np.asfortranarray(right),
        right.astype(">i4"),
        right.ravel(),
        reals.astype("f2"),
    ):
        np.save("theirs.npy", matrix)
        apsp("verify", chain, "theirs.npy")
    np.save("theirs.npy", right[:2, 2:])
    assert apsp.json("verify", chain, "theirs.npy", "--from", "a,b", "--to", "c")["rows"] == 2
    np.pad(right, (0, 5)).tofile("dump")
    assert "8 x 8" in apsp.error("verify", chain, "dump", "--raw", "i32")
    apsp("verify", chain, "dump", "--raw", "i32", "--pitch", 8)
    np.save("theirs.npy", right.T)
    assert "transposed" in apsp("verify", chain, "theirs.npy", status=1).stdout


@pytest.mark.parametrize("bits", [32, 64])
def test_the_wrong_raw_type_is_named(apsp, town, bits):
    apsp(town, "--out", "dist.bin")
    for written, read, said in [("f", "i", "floats read as"), ("i", "f", "integers read as")]:
        np.load("dist.bin").astype(f"{written}{bits // 8}").tofile("dump")
        answer = apsp.json("verify", town, "dump", "--raw", f"{read}{bits}", status=1)
        assert said in answer["patterns"][0]


def test_distances_are_not_taken_for_weights_unawares(apsp, right):
    Path("wrong.csv").write_text(",a,b,c\na,0,1,7\nb,,0,2\nc,,,0\n")
    assert "--format" in apsp.error("diff", "dist.bin", "wrong.csv")
    apsp("diff", "dist.bin", "wrong.csv", "--format", "matrix")
    np.save("theirs.npy", right)
    assert "read as weights" in apsp("verify", "theirs.npy").stderr
    assert apsp("verify", "theirs.npy", "--format", "npy").stderr == ""


def test_tolerance(apsp, right):
    reals = np.where(right == NONE, np.inf, right)
    np.save("a.npy", reals)
    np.save("b.npy", reals * (1 + 1e-9))
    assert apsp.json("diff", "a.npy", "b.npy", status=1)["mismatches"] == 3
    assert "1e-08 relative" in apsp("diff", "a.npy", "b.npy", "--tolerance", "1e-8").stdout
    reals[0, 1] = np.nan
    np.save("b.npy", reals)
    assert apsp.json("diff", "a.npy", "b.npy", status=1)["first"][0]["found"] == "nan"


def test_samples_and_repeats(apsp, town):
    answer = apsp.json("verify", town, "--rows", 3, "--repeat", 3)
    n = answer["vertices"]
    assert (answer["sampled"], answer["checked_pairs"]) == (True, 3 * n)
    assert answer["repeat"] == {
        "runs": 3,
        "compared_pairs": n * n,
        "differing_runs": 0,
        "differences": [0, 0],
        "worst": None,
    }
    assert f"3 of {n} rows" in apsp("verify", town, "--rows", 3).stdout
    assert not apsp.json("verify", town, "--all")["sampled"]


def test_the_gpu_is_right_and_steady(apsp):
    if not apsp.json("devices")["gpus"]:
        pytest.skip("there is no GPU")
    apsp("generate", "grid", "30x33", "--out", "grid.gr")
    for method in ("dense", "sparse"):
        answer = apsp.json(
            "verify", "grid.gr", "--device", "cuda", "--method", method, "--repeat", 3
        )
        assert (answer["device"], answer["checked_pairs"]) == ("cuda", 990 * 990)


@pytest.mark.usefixtures("right")
def test_results_of_other_graphs(apsp, chain):
    assert "reading flags" in apsp("verify", chain, "dist.bin", "--undirected", status=1).stderr
    Path("longer.csv").write_text("from,to,weight\nc,d,1\nb,c,2\na,b,1\n")
    answer = apsp.json("diff", "dist.bin", "longer.csv", status=1)
    assert (answer["checked_pairs"], answer["mismatches"], answer["only_in_b"]) == (9, 0, ["d"])
    apsp("verify", "longer.csv", "dist.bin", "--from", "a,b", "--to", "c")
    apsp(chain, "--from", "b", "--cutoff", 1, "--out", "part.bin")
    assert "the 3 pairs that both hold" in apsp("diff", "dist.bin", "part.bin").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verify", "chain.csv", "dump"], "--raw"),
        (["verify", "chain.csv", "dump", "--raw", "i64"], "whole number"),
        (["verify", "chain.csv", "dump", "--raw", "i32", "--no-path", "0.5"], "no int32 entry"),
        (["verify", "chain.csv", "dist.bin", "--raw", "i32"], "bare dump"),
        (["verify", "chain.csv", "dist.bin", "--repeat", "2"], "no RESULT"),
        (["verify", "chain.csv", "dist.bin", "--type", "f32"], "--type"),
        (["verify", "chain.csv", "cut.npy"], "cut short"),
        (["verify", "chain.csv", "absent"], "cannot open"),
        (["verify", "chain.csv", "--tolerance", "-1"], "tolerance"),
        (["verify", "chain.csv", "--all", "--rows", "2"], "contradicts"),
        (["diff", "dist.bin", "dist.bin", "--undirected"], "--undirected"),
        (["diff", "dist.bin", "whole.npy", "--undirected", "--no-path", "1"], "--undirected"),
    ],
)
def test_bad_usage(apsp, right, arguments, cause):
    right.tofile("dump")
    np.save("whole.npy", right)
    Path("cut.npy").write_bytes(Path("whole.npy").read_bytes()[:-1])
    assert cause in apsp.error(*arguments)


def test_a_negative_cutoff_keeps_the_diagonal(apsp, datasets):
    graph = datasets / "hills.txt"
    apsp(graph, "--out", "dist.bin")
    apsp("dist.bin", "--cutoff", -1, "--out", "cut.bin")
    assert not np.load("cut.bin").diagonal().any()
    for command in (["verify", graph], ["verify", graph, "dist.bin"], ["diff", graph, "dist.bin"]):
        apsp(*command, "--cutoff", -1)


@pytest.mark.parametrize(
    "text",
    [
        "0 1 3\ninf 0 2\ninf inf 0\n",
        "0,1,3\r\n,0,2\r\n,,0\r\n",
        "\ufeff;c;a;b\nb;2,0;NA;0,0\na;3,0;0,0;1,0\nc;0,0;NA;NA\n",
        '"a" "b" "c"\n"a" 0 1 3\n"b" Inf 0 2\n"c" Inf Inf 0\n',
    ],
)
def test_distances_in_text(apsp, chain, text):
    Path("theirs.txt").write_text(text)
    assert apsp.json("verify", chain, "theirs.txt")["checked_pairs"] == 9
    Path("theirs.txt").write_text(text.replace("3", "4"))
    found = apsp.json("verify", chain, "theirs.txt", status=1)
    assert found["first"] == [{"from": "a", "to": "c", "expected": 3, "found": 4}]


def test_text_that_apsp_wrote_or_that_has_a_mark(apsp, chain):
    apsp(chain, "--from", "c,a", "--to", "b", "--out", "part.csv")
    found = apsp.json("verify", chain, "part.csv")
    assert (found["checked_pairs"], found["exact"]) == (2, True)
    Path("marked.txt").write_text("0 1 3\n-1 0 2\n-1 -1 0\n")
    apsp("verify", chain, "marked.txt", "--no-path", -1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1 3\n9 0\n9 9 0\n", ":2: the row has 2 distances, not 3"),
        ("0 1\n9 0\n", "2 x 2 entries with no labels, but 3 x 3"),
        (",a,b\na,0,far\n", ":2: 'far' is not a distance"),
        (",a,b\na,0,1\na,0,1\n", ":3: 'a' is there twice"),
        (",a,x\na,0,1\n", "'x'"),
        ("from,to,distance\na,b,1\n", "as a matrix"),
    ],
)
def test_bad_distances_in_text(apsp, chain, text, message):
    Path("theirs.txt").write_text(text)
    assert message in apsp.error("verify", chain, "theirs.txt")


@pytest.mark.parametrize(
    ("flags", "place", "value"),
    [
        (["--from", "b"], (1, 0), np.nan),
        (["--cutoff", 2], (0, 2), np.nan),
        (["--cutoff", -1], (1, 1), 5),
    ],
)
def test_a_part_of_a_table_keeps_its_faults(apsp, chain, right, flags, place, value):
    theirs = np.where(right == NONE, np.inf, right)
    theirs[place] = value
    np.save("theirs.npy", theirs)
    assert apsp.json("verify", chain, "theirs.npy", *flags, status=1)["mismatches"] == 1
