"""Weights and columns, from any sequence to the arrays that the library takes."""

import math
import numbers
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._options import as_list

Array = NDArray[Any]
Columns = dict[str, Array | list[str]]

CLOSED = np.iinfo(np.int64).max
"""The integer that stands for an infinite weight."""


def _too_large(name: str) -> InputError:
    return InputError(f"{name}: a weight is too large for 64 bits; scale the weights down")


def _check_fractions(values: Iterable[Any], name: str) -> None:
    """Beside negative weights, rounding could make a cycle of weight 0 a negative one."""
    reals = [value for value in values if isinstance(value, int | float | Fraction)]
    if not any(value < 0 for value in reals):
        return
    for value in reals:
        if (
            isinstance(value, Fraction)
            and abs(value) < 2**63
            and Fraction(str(float(value))) != value
        ):
            raise InputError(
                f"{name}: {value!r} would be rounded, beside negative weights; "
                "multiply them all by a common denominator"
            )


def as_numbers(values: Any, name: str) -> Array:
    """Booleans, integers or floats."""
    array = np.asarray(values)
    if array.dtype.kind == "O":
        for value in array.flat:
            if not isinstance(value, numbers.Number) or isinstance(value, complex):
                raise InputError(f"{name}: the weight {value!r} is not a real number")
        _check_fractions(array.flat, name)
        whole = all(isinstance(value, numbers.Integral) for value in array.flat)
        try:
            return array.astype(np.int64 if whole else np.float64)
        except OverflowError:
            raise _too_large(name) from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name}: entries of type {array.dtype} are not weights; convert them")
    return array


def check_signed(weights: Array, name: str) -> None:
    if weights.dtype.kind == "u" and int(weights.max(initial=0)) >= 2**63:
        raise _too_large(name)


def _absent(weights: Array, given: Mapping[str, Any]) -> Array:
    absent: Array = weights == math.inf
    if given.get("zeros") == "missing" or (weights.dtype.kind == "b" and "zeros" not in given):
        absent |= weights == 0
    if "no_path" in given:
        absent |= np.isnan(weights) if math.isnan(given["no_path"]) else weights == given["no_path"]
    return absent


def edge_weights(
    values: Any, count: int, name: str, given: Mapping[str, Any]
) -> tuple[Array | None, bool]:
    """Weights as int64 or float64, or None if all weigh 1; and whether any edge is closed.

    A closed edge, such as one whose weight is masked, weighs inf or CLOSED.
    """
    masked = isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values)
    weights = as_numbers(values.filled(1) if masked else values, name)
    if weights.shape != (count,):
        raise InputError(f"{name}: {count} edges have weights of shape {weights.shape}")
    closed = _absent(weights, given) | (values.mask if masked else False)
    unweighted = "unweighted" in given
    if not closed.any():
        check_signed(weights, name)
        wide = np.float64 if weights.dtype.kind == "f" else np.int64
        return None if unweighted else np.asarray(weights, wide, order="C"), False
    if unweighted:
        return np.where(closed, CLOSED, 1), True
    open_weights = weights[~closed]
    check_signed(open_weights, name)
    if weights.dtype.kind == "f" or int(open_weights.max(initial=0)) == CLOSED:
        return np.where(closed, math.inf, weights.astype(np.float64)), True
    return np.where(closed, CLOSED, weights.astype(np.int64)), True


def is_missing(value: Any) -> bool:
    """None, nan and NaT, and pandas.NA, whose comparisons have no truth."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True
    except ValueError:  # an array
        return False


def _column(values: Any) -> Array | list[str]:
    """As in a file: integers, else reals with nan where one is missing, else text."""
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and (dtype.kind == "f" or np.can_cast(dtype, np.int64)):
        return np.ascontiguousarray(values, np.float64 if dtype.kind == "f" else np.int64)
    cells = [None if is_missing(cell) else cell for cell in as_list(values)]
    integers = [int(cell) for cell in cells if isinstance(cell, numbers.Integral | np.bool_)]
    if len(integers) == len(cells) and all(-(2**63) <= cell < 2**63 for cell in integers):
        return np.array(integers, np.int64)
    real = numbers.Real | np.bool_ | Decimal | None
    if all(isinstance(cell, real) for cell in cells) and all(abs(i) <= 2**53 for i in integers):
        return np.array([math.nan if cell is None else float(cell) for cell in cells])
    return ["" if cell is None else str(cell) for cell in cells]


def cells_of(values: Any, name: str) -> Array | list[str]:
    """A column for the library's rules to read."""
    if getattr(values, "dtype", np.object_) == np.object_:
        _check_fractions(values, name)
    return _column(values)


def kept_columns(
    names: Collection[Hashable],
    values_of: Callable[[int], Any],
    name: str,
    given: Mapping[str, Any],
) -> Columns:
    """Those of `names` that keep_columns= asks for. values_of() takes a place among the names."""
    texts = list(map(str, names))
    places: list[int] = []
    for wanted in map(str, given.get("keep_columns", ())):
        if wanted != "*" and wanted not in texts:
            has = ", ".join(map(repr, texts)) or "none"
            raise InputError(f"{name}: keep_columns={wanted!r} is not a column; it has {has}")
        places += [place for place, text in enumerate(texts) if wanted in ("*", text)]
    columns: Columns = {}
    for place in dict.fromkeys(places):
        text = texts[place]
        while text in columns:
            text += f"_{place + 1}"
        columns[text] = _column(values_of(place))
    return columns
