"""OMX and .npz files, against h5py and NumPy."""

import gzip
import io
import os
import resource
from pathlib import Path

import h5py
import numpy as np
import pytest

INF = np.inf
WEIGHTS = np.array([[0, 1, 7], [INF, 0, 2], [INF, INF, 0]])
DISTANCES = np.array([[0, 1, 3], [INF, 0, 2], [INF, INF, 0]])


def omx(name, matrices, missing=None, **lookups):
    with h5py.File(name, "w") as file:
        for key, matrix in matrices.items():
            file.create_dataset(f"data/{key}", data=matrix, compression="gzip")
            if missing is not None:
                file["data"][key].attrs["NA"] = missing
        for key, lookup in lookups.items():
            file[f"lookup/{key}"] = lookup
    return name


def solved(apsp, *arguments, **options):
    return apsp(*arguments, "--out", "-", "--out-format", "csv", **options).stdout


@pytest.mark.parametrize("dtype", ["i32", "i64", "f32", "f64"])
def test_the_layout_is_that_of_omx(apsp, town, dtype):
    apsp(town, "--type", dtype, "--out", "d.omx")
    apsp(town, "--type", "f64", "--out", "d.bin")
    expected = np.load("d.bin")
    with h5py.File("d.omx") as file:
        assert file.attrs["OMX_VERSION"] == b"0.2"
        assert file.attrs["SHAPE"].dtype == "i4" and tuple(file.attrs["SHAPE"]) == expected.shape
        matrix = file["data/distance"]
        assert matrix.chunks and matrix.dtype == ("f4" if dtype == "f32" else "f8")
        assert np.array_equal(matrix, expected)
        assert list(file["lookup/main_index"]) == list(range(1, len(expected) + 1))


def test_many_chunks_and_a_pipe_give_the_same_table(apsp):
    apsp("generate", "grid", "17x19", "--out", "g.gr")
    apsp("g.gr", "--out", "d.bin")
    for kind in ("omx", "npz"):
        report = apsp("g.gr", "--out", f"d.{kind}").stdout
        assert f"{Path(f'd.{kind}').stat().st_size / 1024:.1f} KiB)" in report
        piped = apsp("d.bin", "--out", "-", "--out-format", kind, text=False).stdout
        assert piped == Path(f"d.{kind}").read_bytes()
    with h5py.File("d.omx") as file:
        assert np.array_equal(file["data/distance"], np.load("d.bin"))
    with np.load("d.npz") as arrays:
        assert arrays["distance"].dtype == "i4"
        assert np.array_equal(arrays["distance"], np.load("d.bin"))
        assert list(arrays["rows"]) == list(arrays["columns"]) == list(range(1, 17 * 19 + 1))


def test_labels_are_kept(apsp):
    Path("g.csv").write_text("from,to,weight\nZürich,007,1\n007,5000000000,2\n")
    apsp("g.csv", "--out", "all.omx")
    with h5py.File("all.omx") as file:
        assert [x.decode() for x in file["lookup/labels"]] == ["Zürich", "007", "5000000000"]
    assert solved(apsp, "all.omx") == solved(apsp, "g.csv")
    part = ("g.csv", "--from", "007,Zürich", "--to", "5000000000")
    apsp(*part, "--out", "part.omx")
    with h5py.File("part.omx") as file:
        assert [x.decode() for x in file["lookup/origins"]] == ["007", "Zürich"]
        assert list(file["lookup/destinations"]) == [5000000000]
    assert apsp.json("verify", "g.csv", "part.omx")["checked_pairs"] == 2
    assert "square" in apsp.error("part.omx")
    apsp(*part, "--out", "part.npz")
    arrays = np.load(io.BytesIO(Path("part.npz").read_bytes()))
    assert list(arrays["rows"]) == ["007", "Zürich"] and arrays["distance"].tolist() == [[2], [3]]


def test_a_failure_leaves_the_old_file(apsp, town):
    Path("d.omx").write_text("old")
    Path("g.txt").write_text(f"a b {2**53}\nb c 1\n")
    assert f"from 'a' to 'c', {2**53 + 1}" in apsp.error("g.txt", "--out", "d.omx")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert "cannot write d.omx" in apsp.error(town, "--out", "d.omx", status=4, preexec_fn=limit)
    assert Path("d.omx").read_text() == "old" and sorted(os.listdir()) == ["d.omx", "g.txt"]


@pytest.mark.parametrize(
    ("lookups", "labels"),
    [
        ({"main_index": [30, 10, 20]}, "30,10,20"),
        ({"taz": np.array([4, 5, 6], ">u2"), "area": [7, 8, 9]}, "4,5,6"),
        ({"NO": [1e5, 2.0, 3.0]}, "100000,2,3"),
        ({"district": [1, 1, 2], "names": ["x", "y", "é"]}, "x,y,é"),
        ({}, "1,2,3"),
    ],
)
def test_a_matrix_is_a_graph(apsp, lookups, labels):
    a, b, c = labels.split(",")
    expected = f",{labels}\n{a},0,1,3\n{b},,0,2\n{c},,,0\n"
    packed = gzip.compress(Path(omx("w.omx", {"time": WEIGHTS}, **lookups)).read_bytes())
    assert solved(apsp, "w.omx") == expected
    assert solved(apsp, "-", input=packed, text=False).decode() == expected


def test_entries_that_are_no_edge(apsp):
    expected = ",1,2,3\n1,0,1,3\n2,,0,2\n3,,,0\n"
    for dtype, mark, stated in [("i2", 32767, None), ("i4", -1, -1), ("f4", 1e20, 1e20)]:
        omx("w.omx", {"w": np.where(WEIGHTS == INF, mark, WEIGHTS).astype(dtype)}, stated)
        assert solved(apsp, "w.omx") == expected


def test_what_cannot_be_read_is_named(apsp):
    two = omx("two.omx", {"time": WEIGHTS, "toll": 2 * WEIGHTS})
    assert "pass --table with 'time' or 'toll'" in apsp.error(two)
    assert "no matrix 'km'" in apsp.error(two, "--table", "km")
    assert apsp.json(two, "--table", "toll")["diameter"] == 6
    Path("cut.omx").write_bytes(Path(two).read_bytes()[:-10])
    assert "get the whole file" in apsp.error("cut.omx")
    Path("text.omx").write_text("1 2 3\n")
    assert "not HDF5" in apsp.error("text.omx")
    assert "no matrix in /data" in apsp.error(omx("x.omx", {}))
    one = {"w": WEIGHTS}
    assert "lists '1' twice" in apsp.error(omx("x.omx", one, taz=[1, 1, 2]))
    assert "has 2 zones" in apsp.error(omx("x.omx", one, taz=[1, 2]))
    assert "could both hold" in apsp.error(omx("x.omx", one, p=[1, 2, 3], q=[3, 2, 1]))
    with h5py.File("link.omx", "w") as file:
        file["data/w"] = h5py.ExternalLink(two, "/data/time")
    assert "cannot be read as OMX" in apsp.error("link.omx")


def test_verify_and_diff_match_zones_by_label(apsp, chain):
    order = [2, 0, 1]
    turned = DISTANCES[order][:, order]
    theirs = omx("t.omx", {"good": turned, "bad": turned * 2}, names=["c", "a", "b"])
    bare = omx("bare.omx", {"good": DISTANCES})
    apsp(chain, "--out", "d.bin")
    for first in (("verify", chain), ("verify", "d.bin"), ("diff", chain), ("diff", "d.bin")):
        assert apsp.json(*first, theirs, "--table", "good")["checked_pairs"] == 9
        found = apsp.json(*first, theirs, "--table", "bad", "--from", "b", status=1)["first"]
        assert found == [{"from": "b", "to": "c", "expected": 2, "found": 4}]
        apsp(*first, bare)
    apsp(chain, "--out", "d.omx")
    apsp("diff", bare, "d.omx")
    apsp("diff", omx("w.omx", {"w": WEIGHTS}, names=["a", "b", "c"]), "d.bin", "--format", "omx")
    other = omx("o.omx", {"d": DISTANCES}, names=["a", "b", "z"])
    assert apsp.json("diff", "d.omx", other, status=1)["only_in_a"] == ["c"]
    assert "another graph" in apsp.error("verify", chain, other)


def test_libhdf5_is_loaded_only_for_omx(apsp, town):
    traced = {"env": os.environ | {"LD_DEBUG": "files"}}
    assert "libhdf5" not in apsp(town, "--out", "d.bin", **traced).stderr
    assert "libhdf5" in apsp(town, "--out", "d.omx", **traced).stderr
