"""solve(sparse=True), against the textbook's Floyd-Warshall."""

import numpy as np
import pytest
from scipy import sparse

import apsp


def entries(found):
    """With inf where nothing is stored."""
    dense = np.full(found.shape, np.inf)
    stored = found.tocoo()
    dense[stored.row, stored.col] = stored.data
    return dense


@pytest.mark.parametrize("cutoff", [None, -1, 0, 60])
@pytest.mark.parametrize("method", [None, "dense", "search"])
@pytest.mark.parametrize(("scale", "dtype"), [(1, None), (1, "float32"), (10, None)])
def test_it_stores_the_pairs_with_a_path(random_weights, closure, cutoff, method, scale, dtype):
    weights = random_weights(120, 0.015) - 1
    expected = closure(weights)
    if cutoff is not None:
        expected[(expected > cutoff) & ~np.eye(120, dtype=bool)] = np.inf
    tails, heads = np.nonzero(np.isfinite(weights))
    graph = apsp.read((tails, heads, weights[tails, heads] / scale), labels=range(120))
    options = {"cutoff": cutoff and cutoff / scale, "method": method, "dtype": dtype}
    found = apsp.solve(graph, sparse=True, **options)
    assert isinstance(found, sparse.csr_array) and found.has_canonical_format
    assert found.dtype == apsp.solve(graph, **options).dtype
    assert np.array_equal(entries(found), expected / scale)


def test_rows_and_columns_of_a_graph_and_of_its_result(datasets):
    town = apsp.read(datasets / "town.gr")
    part = {"rows": [5, 1], "columns": [2, 9, 1], "cutoff": 12}
    whole = apsp.solve(town, dtype=float, **part)
    for source in (town, apsp.solve(town)):
        assert np.array_equal(entries(apsp.solve(source, sparse=True, **part)), whole)
    assert apsp.solve(town, sparse=True, rows=[1], columns=[9], cutoff=0).nnz == 0


def test_a_table_too_large_to_hold_whole():
    n = 100_000
    found = apsp.solve((np.arange(n - 1), np.arange(1, n)), cutoff=2, sparse=True)
    assert found.shape == (n, n) and found.nnz == 3 * n - 3
    assert np.array_equal(found.diagonal(2), np.full(n - 2, 2))


def test_it_stays_on_the_host(datasets):
    with pytest.raises(apsp.InputError, match="on the host"):
        apsp.solve(datasets / "town.gr", sparse=True, on="cuda")
