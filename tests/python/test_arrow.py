"""Frames that come through Arrow's stream, and files that other libraries read for us."""

import datetime
import subprocess
import sys
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

import apsp

INF = np.inf
TRIANGLE = {"from": [1, 2, 3], "to": [2, 3, 1], "weight": [5, 6, 7]}
AROUND = [[0, 5, 11], [13, 0, 6], [7, 12, 0]]


def in_pieces(columns):
    """Batches that start inside their buffers, with an empty one among them."""
    table = pa.table(columns)
    padded = pa.concat_tables([table] * 4).combine_chunks().slice(3 * len(table))
    return pa.concat_tables([padded[:1], padded[:0], padded[1:]])


FRAMES = {
    "polars": pl.DataFrame,
    "pyarrow": pa.table,
    "pieces": in_pieces,
    "batch": pa.record_batch,
    "duckdb": lambda columns: duckdb.from_arrow(pa.table(columns)),
}


@pytest.fixture(params=[*FRAMES, "parquet"])
def frame(request, tmp_path):
    def saved(columns):
        pq.write_table(pa.table(columns), tmp_path / "edges")
        return tmp_path / "edges"

    return FRAMES.get(request.param, saved)


def test_three_rows_are_three_edges(frame):
    result = apsp.solve(frame(TRIANGLE))
    assert (result.rows, result.tolist()) == ([1, 2, 3], AROUND)
    other_names = frame(dict(zip("abw", TRIANGLE.values(), strict=True)))
    assert apsp.solve(other_names, weight="w").tolist() == AROUND

    assert apsp.solve(frame({"a": ["a", "b"], "b": ["b", "c"], "cost": [5, 6]}))[0, 2] == 11


def test_a_frame_is_read_as_pandas_is(frame, rng):
    places = [f"{'a long name, ' * (v % 3)}é{v}" for v in range(15)]
    columns = {
        "source": rng.choice(places, 70).tolist(),
        "target": rng.choice(places, 70).tolist(),
        "km": [None if e % 9 == 4 else e / 10 for e in range(70)],
        "lanes": rng.integers(0, 4, 70).tolist(),
        "open": (rng.random(70) < 0.8).tolist(),
        "road": [None if e % 5 == 0 else f"A{e}" for e in range(70)],
    }
    options = {"weight": "km", "no_path": np.nan, "where": "lanes > 0 and open"}
    ours, theirs = (
        apsp.solve(source, **options, keep_columns="road")
        for source in (frame(columns), pd.DataFrame(columns))
    )
    assert ours.rows == theirs.rows
    assert_array_equal(ours, theirs)
    assert_array_equal(ours.graph.columns["road"], theirs.graph.columns["road"])


@pytest.mark.parametrize(
    "kind",
    [
        pa.uint8(),
        pa.int16(),
        pa.uint64(),
        pa.float16(),
        pa.float32(),
        pa.string(),
        pa.large_string(),
    ]
    + [pa.decimal32(9, 2), pa.decimal128(30, 0), pa.decimal256(40, 3)],
    ids=str,
)
def test_types_of_weights(kind):
    weights = pa.array(TRIANGLE["weight"], pa.int8()).cast(kind)
    assert apsp.solve(in_pieces(TRIANGLE | {"weight": weights})).tolist() == AROUND


@pytest.mark.parametrize(
    "labels",
    [
        pa.array(["x", "y", "z"]).dictionary_encode(),
        pa.array(["x", "twelve bytes", "thirteen byte"], pa.string_view()),
        pa.array([b"ab", b"c\0", b"ef"], pa.binary(2)),
        pa.array([datetime.date(2020, 1, day) for day in (1, 2, 3)]),
        pa.array([datetime.datetime(2020, 1, 1, hour) for hour in (1, 2, 3)]),
        pa.array([Decimal("-1.5"), Decimal("2.5"), Decimal("3.5")]),
        pa.array([2**63 + 1, 2**63 + 2, 2**63 + 3], pa.uint64()),
    ],
    ids=lambda labels: str(labels.type),
)
def test_types_of_labels(labels):
    ends = {"from": labels, "to": pa.concat_arrays([labels[1:], labels[:1]])}
    result = apsp.solve(in_pieces(TRIANGLE | ends))
    assert (result.rows, result.tolist()) == (labels.to_pylist(), AROUND)


def test_columns_that_are_not_read_may_hold_anything():
    others = {"osmid": [[1], [2, 3], None], "geometry": [b"\1\xff"] * 3, "tags": [{"a": 1}] * 3}
    table = pa.table(TRIANGLE | others)
    assert apsp.read(table, keep_columns="osmid").columns["osmid"][1] == "(2, 3)"
    with pytest.raises(apsp.InputError, match="'tags' has Arrow's type"):
        apsp.read(table, source="tags", target="to")


def test_matrices(frame):
    weights = {"b": [5.0, 0, INF], "a": [0.0, INF, 7], "c": [INF, 6, 0]}
    for columns in {"": list("abc")} | weights, weights | {"index": list("abc")}:
        result = apsp.solve(frame({name or "place": cells for name, cells in columns.items()}))
        assert (result.rows, result.tolist()) == (list("abc"), AROUND)
    bare = dict(sorted(weights.items()))
    assert apsp.solve(frame(bare), format="matrix").tolist() == AROUND
    with pytest.raises(apsp.InputError, match="pass format="):
        apsp.solve(frame(bare))
    with pytest.raises(apsp.InputError, match="looks like a matrix"):
        apsp.solve(frame({"place": list("abc"), "b": [5, 0, 1], "c": [1, 6, 0]}))


def test_a_larger_square_with_no_names_is_a_matrix(random_weights, closure):
    weights = random_weights(5, 0.6)
    result = apsp.solve(pl.DataFrame(weights), dtype=float)
    assert result.rows == list(range(5))
    assert_array_equal(result, closure(weights))


@pytest.mark.parametrize("kind", FRAMES)
def test_trips_in_a_frame(kind):
    trips = FRAMES[kind]({"from": [1, 2, 1], "to": [3, 3, 2], "trips": [10, 200, 3000]})
    assert apsp.assign(pa.table(TRIANGLE), trips).tolist() == [3010, 210, 0]


def test_bad_frames(frame):
    with pytest.raises(apsp.InputError, match="row 1 lacks an end"):
        apsp.read(frame(TRIANGLE | {"to": [2, None, 1]}))
    with pytest.raises(apsp.InputError, match="row 2"):
        apsp.read(frame(TRIANGLE | {"weight": [2, 1, None]}))
    with pytest.raises(apsp.InputError, match="fewer than two columns"):
        apsp.read(frame({"from": [1]}))
    with pytest.raises(apsp.InputError, match="is no matrix"):
        apsp.read(frame({"from": [1], "to": [2]}), format="matrix")


def test_a_stream_that_fails_or_is_empty_and_its_memory():
    def batches():
        yield pa.record_batch(TRIANGLE)
        raise OSError("the disk is gone")

    schema, held = pa.table(TRIANGLE).schema, pa.total_allocated_bytes()
    with pytest.raises(apsp.InputError, match="the disk is gone"):
        apsp.read(pa.RecordBatchReader.from_batches(schema, batches()))
    graph = apsp.read(pa.table(TRIANGLE), keep_columns=True)
    assert (graph.vertices, apsp.read(schema.empty_table()).vertices) == (3, 0)
    assert pa.total_allocated_bytes() <= held


def test_a_frame_with_no_stream_is_not_taken_for_a_matrix():
    class Frame:
        columns, shape = list(TRIANGLE), (3, 3)

        def __array__(self, *_, **__):
            return np.array(list(TRIANGLE.values())).T

    with pytest.raises(TypeError, match="no Arrow stream"):
        apsp.solve(Frame())


def test_polars_needs_no_pyarrow_and_parquet_says_that_it_does(tmp_path):
    script = f"""
import sys
sys.modules["pyarrow"] = sys.modules["pandas"] = None
import apsp, polars
frame = polars.DataFrame({TRIANGLE})
print(apsp.solve(frame).tolist())
frame.write_parquet("edges.parquet")
apsp.read("edges.parquet")"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout.decode().strip() == str(AROUND)
    assert b"InputError: edges.parquet needs pyarrow" in done.stderr


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_scipys_files(form, tmp_path):
    matrix = sp.coo_array(([5, 6, 7], ([0, 1, 2], [1, 2, 0]))).asformat(form)
    sp.save_npz(tmp_path / "graph.npz", matrix)
    result = apsp.solve(tmp_path / "graph.npz", labels=list("xyz"))
    assert (result.rows, result.tolist()) == (list("xyz"), AROUND)


def test_damaged_files(tmp_path):
    arrays = {
        "format": "csr",
        "shape": [2, 2],
        "data": [1],
        "indices": [0],
        "indptr": [0, 10**8, 1],
    }
    np.savez(tmp_path / "bad.npz", **arrays)
    np.savez(tmp_path / "other.npz", np.ones((2, 2)))
    pq.write_table(pa.table(TRIANGLE), cut := tmp_path / "cut.parquet")
    cut.write_bytes(cut.read_bytes()[:-9])
    for name, message in ("bad.npz", "damaged"), ("other.npz", "zip"), ("cut.parquet", "cut short"):
        with pytest.raises(apsp.InputError, match=message):
            apsp.read(tmp_path / name)
