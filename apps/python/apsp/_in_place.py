"""Distances in the caller's own arrays, one or a batch."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, Literal, Unpack, overload

import numpy as np

from . import _core, _gpu
from ._errors import InputError, warn
from ._options import LIMITS, Limits, Zeros, checked, limits, truth
from ._progress import finish
from ._result import Result


def _check_mutable(array: Any) -> None:
    """DLPack may hand out the memory of an array that must never change, as it does JAX's."""
    refusal = TypeError(
        f"cannot solve {type(array).__name__} in place; give plain, writable arrays"
    )
    if hasattr(array, "mask") or not hasattr(array, "__setitem__"):
        raise refusal
    if not isinstance(array, np.ndarray | list) and getattr(array, "ndim", 1) > 0:
        try:
            array[:0] = array[:0]
        except Exception as error:
            raise refusal from error


def _shaped_as(arrays: list[Any], matrices: list[Any]) -> list[Any]:
    """The matrices of each stack, stacked."""
    rest = iter(matrices)
    return [
        next(rest)
        if array.ndim == 2
        else np.array(list(islice(rest, len(array))), np.int32).reshape(array.shape)
        for array in arrays
    ]


@overload
def solve_in_place(
    matrices: Any,
    /,
    *,
    zeros: Zeros | None = None,
    predecessors: Literal[False] = False,
    **options: Unpack[Limits],
) -> None: ...
@overload
def solve_in_place(
    matrices: Any, /, *, zeros: Zeros | None = None, predecessors: bool, **options: Unpack[Limits]
) -> Any: ...
def solve_in_place(
    matrices: Any,
    /,
    *,
    zeros: Zeros | None = None,
    predecessors: bool = False,
    **options: Unpack[Limits],
) -> Any:
    """Replaces weights by distances, with Floyd-Warshall, on the host or the GPU where they lie.

    `matrices` is a square matrix, or a batch: an array of shape (count, n, n) or a list of
    matrices of any sizes. They hold int32, int64, float32 or float64, in contiguous rows. No edge
    and no path are inf, or the integer type's maximum.

    zeros: "missing" makes 0 no edge, as in an adjacency matrix. Otherwise it is an edge, with a
        warning for a matrix that looks like one of those, unless this is "edges".
    predecessors: returns int32 NumPy arrays of the shape of `matrices`, in a list if that is one.
        Entry [i, j] is the vertex before j on a shortest path from i, or -1. Only on the host.

    Raises NegativeCycleError, and InputError for nan or a distance that the type cannot hold. The
    error's `index` is the first faulty matrix of a batch, and the sound ones are solved.
    """
    given = checked(options, LIMITS) | checked({"zeros": zeros}, ("zeros",))
    trace = truth("predecessors", predecessors)
    single = hasattr(matrices, "__dlpack__")
    if not single and not isinstance(matrices, Iterable):
        raise TypeError(f"cannot solve {type(matrices).__name__} in place; give arrays")
    arrays = [matrices] if single else list(matrices)
    for array in dict(zip(map(type, arrays), arrays, strict=True)).values():
        _check_mutable(array)
        if trace and isinstance(array, Result):
            raise InputError("a result's entries are no edges; see apsp.predecessors()")
    batch = not single or matrices.ndim != 2

    def doubt(place: int) -> None:
        warn(
            f"each 0 in {f'matrix {place}' if batch else 'the matrix'} is an edge, though it looks "
            "like an adjacency matrix; pass zeros='missing' if they are none, or zeros='edges'"
        )

    if arrays and _gpu.is_on_gpu(arrays[0]):
        if trace:
            raise InputError("predecessors=True takes arrays on the host; move them there")
        if zeros is None and _gpu.zeros_may_be_missing(arrays[0]):
            doubt(0)
        _gpu.solve_in_place(arrays, batch, zeros == "missing", given)
    else:
        before = _core.solve_in_place(
            arrays, batch, zeros == "missing", None if zeros else doubt, trace, limits(given)
        )
    finish(given)
    if not trace:
        return None
    shaped = _shaped_as(arrays, before)
    return shaped[0] if single else shaped
