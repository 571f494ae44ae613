"""Replacements for the shortest-path functions of scipy.sparse.csgraph: change the import.

They have SciPy's arguments, shapes, types and exceptions, and this module alone has its way of
reading a graph: in a dense array, nan, inf and what is within 1e-8 of 0 are no edge, and the
duplicates of a COO matrix add up. Whichever is called, apsp picks the fastest method.

Distances may differ from SciPy's by rounding, and a predecessor may be that of another path that is
as short. Every negative cycle raises NegativeCycleError, also where SciPy misses it.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from scipy.sparse.csgraph import NegativeCycleError

from . import _core, _errors
from ._repeats import Repeats, distinct

__all__ = [
    "NegativeCycleError",
    "bellman_ford",
    "dijkstra",
    "floyd_warshall",
    "johnson",
    "shortest_path",
]

_Array = NDArray[Any]
_NONE = -9999

# The arrays of a CSR matrix, and whether they are those of its transpose.
_Compressed = tuple[_Array, _Array, _Array, bool]


def _checked(csgraph: Any) -> Any:
    graph = csgraph if isinstance(csgraph, np.ndarray) or issparse(csgraph) else np.asarray(csgraph)
    shape = graph.shape
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"the graph must be a square matrix, not of shape {shape}")
    if graph.dtype.kind not in "biufc":
        raise TypeError(f"entries of type {graph.dtype} are not weights")
    return graph


def _dense_edges(entries: _Array) -> _Array:
    sizes = np.abs(entries)
    edges: _Array = (sizes > 1e-8) & (sizes < math.inf)
    return edges


def _compressed(graph: Any, floyd: bool, unweighted: bool) -> _Compressed:
    """SciPy's floyd_warshall() reads some entries otherwise than its other functions do."""
    if isinstance(graph, np.ndarray):
        entries = np.asarray(graph, np.float64)
        if not isinstance(graph, np.ma.MaskedArray):
            edges = _dense_edges(entries)
        else:
            edges = ~np.ma.getmaskarray(graph) & ((entries != 0) if floyd else True)
        tails, others = np.nonzero(edges)
        first = np.searchsorted(tails, np.arange(len(entries) + 1))
        weights, transposed = entries[edges], False
    else:
        transposed = graph.format == "csc"
        graph = graph if transposed else graph.tocsr()
        weights = graph.data
        if weights.dtype != np.float64:
            if not floyd and not graph.has_canonical_format:
                graph = graph.astype(np.float64)  # which adds duplicates up
            weights = graph.data.astype(np.float64)
        first, others = graph.indptr, graph.indices
    if unweighted:
        weights = np.where(np.isfinite(weights), 1, math.inf) if floyd else np.ones(len(weights))
    return first, others, weights, transposed


def _run(solver: Any, *arguments: object) -> tuple[_Array, Any]:
    try:
        answer: tuple[_Array, Any] = solver(*arguments)
    except _errors.NegativeCycleError as error:
        raise NegativeCycleError(str(error)) from None
    except _errors.ResourceError as error:
        raise MemoryError(str(error)) from None
    return answer


def _sources(indices: ArrayLike, n: int) -> _Array:
    sources = np.array(indices, np.int64)
    if sources.size > 0 and not -n <= sources.min() <= sources.max() < n:
        raise ValueError(f"indices out of range 0...{n}")
    return sources % max(n, 1)


def _solve(
    graph: Any,
    floyd: bool,
    directed: bool,
    indices: ArrayLike | None,
    predecessors: bool,
    unweighted: bool,
    limit: float = math.inf,
) -> Any:
    rows = places = None
    if indices is not None:
        sources = _sources(indices, graph.shape[0])
        rows, places = distinct(sources.ravel().tolist())
    request = _core.Request(bool(directed), rows, limit, bool(predecessors))
    if isinstance(graph, np.ndarray) and not isinstance(graph, np.ma.MaskedArray):
        entries = np.ascontiguousarray(graph, np.float64)
        answer = _run(_core.solve_dense, entries, bool(unweighted), request)
    else:
        answer = _run(_core.solve_sparse, *_compressed(graph, floyd, unweighted), request)
    tables: tuple[_Array, ...] = answer if predecessors else answer[:1]
    if rows is not None:
        shape = *sources.shape, graph.shape[0]
        tables = tuple(Repeats(places).spread(table).reshape(shape) for table in tables)
    return tables if predecessors else tables[0]


def _solve_from_nearest(
    graph: Any,
    directed: bool,
    indices: ArrayLike | None,
    predecessors: bool,
    unweighted: bool,
    limit: float,
) -> Any:
    """Solves the row of one more vertex, which has an edge of weight 0 to each source."""
    n = graph.shape[0]
    sources: _Array = np.arange(n) if indices is None else _sources(indices, n).ravel()
    first, others, weights, _ = _compressed(
        graph if isinstance(graph, np.ndarray) else graph.tocsr(), False, unweighted
    )
    end = int(first[-1])
    distances, before = _run(
        _core.solve_sparse,
        np.concatenate([first, [end + len(sources)]]),
        np.concatenate([others[:end], sources]),
        np.concatenate([weights[:end], np.zeros(len(sources))]),
        False,
        _core.Request(bool(directed), [n], limit, bool(predecessors)),
    )
    distances = distances[0, :n]
    if not predecessors:
        return distances
    before = before[0, :n]
    before[sources[distances[sources] == 0]] = _NONE
    # Each round doubles the steps taken towards the roots.
    roots = np.where(before == _NONE, np.arange(n, dtype=np.int32), before)
    while not np.array_equal(further := roots[roots], roots):
        roots = further
    return distances, before, np.where(distances < math.inf, roots, np.int32(_NONE))


def _suits_floyd(graph: Any) -> bool:
    """Whether SciPy's method "auto" is floyd_warshall(), which is so with a quarter of all arcs."""
    if isinstance(graph, np.ma.MaskedArray):
        arcs = graph.count()
    elif isinstance(graph, np.ndarray):
        arcs = int(np.count_nonzero(np.isfinite(graph) & (graph != 0)))
    else:
        arcs = graph.nnz
    return bool(4 * arcs >= graph.shape[0] ** 2)


def shortest_path(
    csgraph: Any,
    method: str = "auto",
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
    indices: ArrayLike | None = None,
) -> Any:
    """The distances from `indices`, or from every vertex, and the predecessors if asked for.

    `method` is "auto", "FW", "D", "BF" or "J". It decides which of SciPy's checks apply.
    """
    graph = _checked(csgraph)
    if method == "auto":
        # Without `overwrite`, all methods read a plain array alike.
        matters = indices is None and (overwrite or type(graph) is not np.ndarray)
        method = "FW" if matters and _suits_floyd(graph) else "J"
    if method == "FW":
        if indices is not None:
            raise ValueError("Cannot specify indices with method == 'FW'.")
        return floyd_warshall(graph, directed, return_predecessors, unweighted, overwrite)
    if method == "D":
        return dijkstra(graph, directed, indices, return_predecessors, unweighted)
    if method not in ("BF", "J"):
        raise ValueError(f"unrecognized method '{method}'")
    return _solve(graph, False, directed, indices, return_predecessors, unweighted)


def floyd_warshall(
    csgraph: Any,
    directed: bool = True,
    return_predecessors: bool = False,
    unweighted: bool = False,
    overwrite: bool = False,
) -> Any:
    """The distances between all vertices. `overwrite` leaves them in a float64 array in C order."""
    graph = _checked(csgraph)
    answer = _solve(graph, True, directed, None, return_predecessors, unweighted)
    plain = overwrite and type(graph) is np.ndarray
    if not (plain and graph.dtype == np.float64 and graph.flags.carray):
        return answer
    graph[...] = answer[0] if return_predecessors else answer
    return (graph, answer[1]) if return_predecessors else graph


def dijkstra(
    csgraph: Any,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
    limit: float = math.inf,
    min_only: bool = False,
) -> Any:
    """The distances from `indices`, as far as `limit`. Negative weights are solved correctly.

    With `min_only`, each vertex's distance from the nearest of `indices`; the predecessors then
    come with a third array, which holds that source.
    """
    graph = _checked(csgraph)
    if not limit >= 0:
        raise ValueError("limit must be >= 0")
    if min_only:
        return _solve_from_nearest(
            graph, directed, indices, return_predecessors, unweighted, float(limit)
        )
    return _solve(graph, False, directed, indices, return_predecessors, unweighted, float(limit))


def johnson(
    csgraph: Any,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
) -> Any:
    """The distances from `indices`, or from every vertex. Negative weights are allowed."""
    return _solve(_checked(csgraph), False, directed, indices, return_predecessors, unweighted)


def bellman_ford(
    csgraph: Any,
    directed: bool = True,
    indices: ArrayLike | None = None,
    return_predecessors: bool = False,
    unweighted: bool = False,
) -> Any:
    """The same as johnson()."""
    return _solve(_checked(csgraph), False, directed, indices, return_predecessors, unweighted)
