"""Plain copies of a result, which only their entries tell from a matrix of weights."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._errors import warn
from ._values import Array

_TAILS_SAMPLED = 4
_NEAREST_TRIED = 32
_LEAST_SHARE_TIED = 0.05
"""Among points in a plane, fewer line up by chance."""

EdgesOut = Callable[[int], tuple[Array, Array]]
"""The heads of a vertex's edges, each once, and their weights."""


def _are_distances(edges_out: EdgesOut, n: int) -> bool:
    """Whether, in a sample, no two edges are a shorter way than one, and some are as short."""
    ties = edges = 0
    for tail in range(0, n, max(n // _TAILS_SAMPLED, 1)):
        heads, direct = edges_out(tail)
        if len(heads) < 2 or (farthest := direct.max()) == direct.min():
            continue
        precision = np.float32 if np.all(direct.astype(np.float32) == direct) else np.float64
        rounding = np.finfo(precision).eps * np.abs(direct).max()
        is_tied = np.zeros(len(heads), bool)
        for place in np.argsort(direct)[:_NEAREST_TRIED]:
            ends, onward = edges_out(heads[place])
            offered = direct[place] + onward
            at = np.searchsorted(heads, ends).clip(max=len(heads) - 1)
            is_listed = heads[at] == ends
            # What a cutoff leaves out is farther than all that it keeps.
            slack = offered - np.where(is_listed, direct[at], farthest)
            if np.any((slack < -64 * rounding) & (ends != tail)):
                return False
            is_tied[at[is_listed & (slack <= 2 * rounding)]] = True
        ties, edges = ties + int(is_tied.sum()), edges + len(heads)
    return ties > _LEAST_SHARE_TIED * edges


def holds_distances(matrix: Any, given: Mapping[str, Any]) -> bool:
    """Whether a dense or CSR matrix has an entry for each path of a sparser graph, as results do.

    Its distances are then that graph's, and its routes are not.
    """
    if given.get("zeros") == "edges" or matrix.dtype.kind not in "iuf":
        return False
    most = np.iinfo(matrix.dtype).max if matrix.dtype.kind in "iu" else math.inf

    def edges_out(tail: int) -> tuple[Array, Array]:
        if isinstance(matrix, np.ndarray):
            (heads,) = matrix[tail].nonzero()
            weights = matrix[tail, heads]
        else:
            stored = slice(matrix.indptr[tail], matrix.indptr[tail + 1])
            heads, places = np.unique(matrix.indices[stored], return_index=True)
            weights = matrix.data[stored][places]
        is_edge = (weights < most) & (weights != 0) & (heads != tail)
        if "no_path" in given:
            is_edge &= weights != given["no_path"]
        return heads[is_edge], weights[is_edge].astype(float)

    with np.errstate(all="ignore"):
        return _are_distances(edges_out, matrix.shape[0])


def doubt_marks(entries: Array, name: str, given: Mapping[str, Any]) -> None:
    """A copy in another type, such as asarray(d, float), keeps the number that was "no path"."""
    if "no_path" in given or entries.size == 0 or entries.itemsize < 4 or entries.dtype == np.int32:
        return
    # If any pair has no path, so has one that starts or ends at the first vertex.
    sample = np.concatenate([entries[0], entries[:, 0]])
    for narrow in np.int32, np.int64:
        most = np.iinfo(narrow).max
        if entries.dtype.kind == "f" or np.iinfo(entries.dtype).max > most:
            mark = entries.dtype.type(most)
            if mark in sample:
                warn(
                    f"{name}: an entry of {mark:.0f} is an edge, though among {narrow.__name__} it "
                    f"is no path; pass no_path={mark.item()!r} if so, or else no_path=numpy.inf"
                )
